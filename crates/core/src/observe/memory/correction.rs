//! Tells when a prompt corrects how the agent works. Only its words can show that, so it errs on the
//! side of silence, and all that comes of it is a suggestion.

use andon_text::{Phrases, Words, listed};

use crate::record::Occasion;

/// In bytes. A correction comes first, and what follows is often pasted.
const LONGEST_READ: usize = 700;

/// These words change nothing of what the phrases below mean.
static FILLERS: Phrases = Phrases::new(
    "please, pls, just, literally, explicitly, specifically, clearly, really, also, and, but, so,
    ok, okay, still, even, have",
);
static I_SAID: Phrases = Phrases::new(
    "i said, ive said, i told, ive told, i explained, ive explained, i asked you, ive asked you,
    i mentioned, ive mentioned, we discussed, weve discussed, we talked, weve talked, we went over,
    as i said, like i said, as i mentioned, like i mentioned, as i told, like i told",
);
static BEFORE: Phrases =
    Phrases::new("before, already, earlier, twice, times, repeatedly, last session");
static SAID_BEFORE: Phrases = Phrases::new(
    "i already told, i already said, ive already told, ive already said, told you not, told you to,
    told you never, asked you not, i said never, i said not to, i said to use, i keep telling,
    i keep saying, i keep having to tell, times do i to tell, times do i to say, times do i to ask,
    times i told, times i said, times must i, been over this, been through this, repeat myself,
    repeating myself, shouldnt to remind you, having to remind you, i to remind you,
    didnt i tell you, didnt i say, didnt i ask, havent i told, time i tell you, time im telling,
    time ive told, time ive asked, second time youve, third time youve, youve done it again,
    youre doing it again, same mistake again, same mistake as",
);
/// Each is a whole clause.
static ONCE_MORE: Phrases = Phrases::new(
    "i told you, ive told you, for the second time, for the third time, for the fourth time,
    for the hundredth time, third time now",
);
static REPROACHES: Phrases = Phrases::new(
    "you should never, you must never, you were supposed, you werent supposed, youre not supposed,
    you were told, i didnt ask you, i did not ask you, i never asked, i never told you,
    who told you, nobody asked you, not how we, you ignored, hate it when you, hate when you",
);
static FROM_NOW_ON: Phrases = Phrases::new(
    "from now on, from here on, going forward, in future, in the future, next time, as a rule",
);
/// A clause that starts with one of these is no order to the agent.
static SUBJECTS: Phrases = Phrases::new(
    "i, ill, im, we, well, were, it, its, the, a, an, this, that, there, they, all, every, each,
    user, users, someone, people, maybe, if, when, with, release*, version*",
);
static NEVER_AGAIN: Phrases = Phrases::new(
    "dont ever, do not ever, never ever, never again, dont do that again, dont do it again,
    never do that",
);
static ABSOLUTES: Phrases = Phrases::new("never, always, we never, we always");
static PROHIBITIONS: Phrases = Phrases::new("dont, do not, we dont, we do not, we use, no more");
/// What an agent does, where "stop retrying" is what a program does.
static HABITS: Phrases = Phrases::new(
    "adding, asking, making, using, doing, writing, rewriting, creating, changing, touching, putting,
    guessing, assuming, apologi*, committing, pushing, skipping, editing, deleting, telling, saying,
    suggesting, trying, leaving, ignoring, reformatting, mocking, amending, claiming",
);
/// Each is a whole clause.
static OBJECTIONS: Phrases =
    Phrases::new("no, nope, wrong, stop, ugh, whoa, thats wrong, that is wrong, not like that");
static ACCUSATIONS: Phrases =
    Phrases::new("why did you, why didnt you, why would you, why are you, you shouldnt");
static EVERYWHERE: Phrases = Phrases::new(
    "in this repo, in this repository, in this project, in this codebase, on this project,
    on this team, remember that, remember this",
);

/// `has_worked` is false at a session's first prompt, which has nothing to correct.
pub(super) fn read(prompt: &str, has_worked: bool) -> Option<Occasion> {
    let clauses = clauses(&prompt[..prompt.floor_char_boundary(LONGEST_READ)]);
    if clauses.iter().any(repeats) {
        return Some(Occasion::Repetition);
    }
    (has_worked && corrects(&clauses)).then_some(Occasion::Correction)
}

fn repeats(clause: &Words) -> bool {
    // "The file that I told you about before" only points at something.
    let only_refers = clause.iter().any(|word| listed("about, wrong, if", word))
        && !clause.as_str().starts_with("i already told you");
    let is_habit = match Vec::from_iter(clause.iter().take(3))[..] {
        ["you" | "u", "keep", verb] => verb.ends_with("ing"),
        ["you" | "u", "always" | "never", verb] => listed("forget, skip, ignore, listen, do", verb),
        _ => false,
    };
    is_habit
        || tells_what_agent_did(clause) && clause.iter().last() == Some("again")
        || ONCE_MORE.has(clause.as_str().trim_end())
        || clause.starts_with(&Phrases::new("for the last time"))
        || !only_refers
            && (clause.has(&SAID_BEFORE) || clause.starts_with(&I_SAID) && clause.has(&BEFORE))
}

fn corrects(clauses: &[Words]) -> bool {
    let says = |phrases| clauses.iter().any(|clause| clause.has(phrases));
    let opens = |phrases| clauses.iter().any(|clause| clause.starts_with(phrases));
    let objects = clauses.first().is_some_and(|first| OBJECTIONS.has(first.as_str().trim_end()));
    let has_rule = clauses.iter().any(|clause| {
        clause.starts_with(&ABSOLUTES) && clause.len() > 2 && clause.iter().nth(1) != Some("mind")
    });
    let blames = says(&ACCUSATIONS) || clauses.iter().any(tells_what_agent_did);
    let is_general = says(&EVERYWHERE)
        || clauses.iter().any(|it| listed("ever, always", it.as_str().trim_end()));
    says(&REPROACHES)
        || opens(&NEVER_AGAIN)
        || orders_for_good(clauses)
        || clauses.iter().any(halts_a_habit)
        || has_rule && objects
        || (has_rule || opens(&PROHIBITIONS)) && (blames || is_general)
}

/// As in "next time, ask first", and unlike "next time the job runs".
fn orders_for_good(clauses: &[Words]) -> bool {
    clauses.iter().enumerate().any(|(at, clause)| {
        let opening = FROM_NOW_ON.iter().find_map(|phrase| clause.as_str().strip_prefix(phrase));
        let following = clauses.get(at + 1).map_or("", Words::as_str);
        let mut rest =
            opening.into_iter().flat_map(|rest| [rest, following]).flat_map(str::split_whitespace);
        rest.next().is_some_and(|word| !SUBJECTS.has(word))
    })
}

fn tells_what_agent_did(clause: &Words) -> bool {
    let mut words = clause.iter();
    let is_past = |verb: &str| {
        verb.ends_with("ed") && verb != "need"
            || listed("did, didnt, forgot, broke, left, ran", verb)
    };
    matches!(words.next(), Some("you" | "u" | "youve")) && words.next().is_some_and(is_past)
}

/// As in "stop adding comments". "Stop using the cache" is about one thing, and so is a request.
fn halts_a_habit(clause: &Words) -> bool {
    match Vec::from_iter(clause.iter().take(3))[..] {
        ["stop" | "quit", verb, ref rest @ ..] => {
            HABITS.has(verb)
                && !rest
                    .iter()
                    .any(|next| listed("the, it, this, these, when, after, once, if", next))
        }
        _ => false,
    }
}

/// The user's own clauses, without what they quote or paste.
fn clauses(prompt: &str) -> Vec<Words> {
    let unfenced = prompt.trim_start().split("```").step_by(2).flat_map(str::lines);
    let lines = unfenced.filter(|line| !line.starts_with(['>', '<', '\t', ' ', '#', '|']));
    let unquoted = lines.flat_map(|line| line.split(['"', '`', '“', '”']).step_by(2));
    let clauses = unquoted.flat_map(|text| text.split(['.', ',', ';', ':', '!', '?', '—', '(']));
    let plain = |clause: &str| {
        let words = Words::new(clause);
        Words::new(&Vec::from_iter(words.iter().filter(|word| !FILLERS.has(word))).join(" "))
    };
    clauses.flat_map(|clause| clause.split(" - ")).map(plain).filter(|it| !it.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn having_said_it_before_counts_even_in_a_new_session() {
        for prompt in [
            "I've told you twice, the fixtures are generated",
            "I already said to leave the lockfile alone",
            "How many times do I have to say it? No emojis.",
            "you keep adding default exports",
            "For the last time: use pnpm",
            "As I mentioned before, we use uv",
            "You forgot to run the tests again",
            "I told you not to touch the vendored code",
        ] {
            assert_eq!(read(prompt, false), Some(Occasion::Repetition), "{prompt}");
        }
    }

    #[test]
    fn a_correction_needs_work_to_correct() {
        for prompt in [
            "No, never edit the generated client by hand.",
            "Why did you amend my commit? Don't rewrite my history.",
            "We don't use mocks in this repo",
            "From now on, run the linter before you commit",
            "please stop adding comments to every line",
            "I didn't ask you to reformat it",
            "You skipped the migration. Always run it first.",
        ] {
            assert_eq!(read(prompt, true), Some(Occasion::Correction), "{prompt}");
            assert_eq!(read(prompt, false), None, "{prompt}");
        }
    }

    #[test]
    fn requests_and_reports_in_the_same_words_are_neither() {
        for prompt in [
            "no, the other file",
            "No, don't rename it yet",
            "no, never mind that",
            "the spinner never stops, and it always leaks",
            "Always return 404 for an unknown id",
            "can you keep going?",
            "open the file I told you about before",
            "sorry, I told you the wrong port before",
            "In the future we may want a cache",
            "next time the job runs it should resume",
            "stop using the cache",
            "stop retrying on 404s",
            "The second time you call init() it crashes",
            "How many times do I need to call flush()?",
            "Write the handler like you did for orders",
            "Going forward with option B",
            "You need a key for that. Don't print it.",
            "Make the banner say \"I told you before\"",
            "It prints:\n```\nI told you not to call this\n```",
        ] {
            assert_eq!(read(prompt, true), None, "{prompt}");
        }
    }
}
