//! Finds where a Markdown file cites lessons.

use std::collections::HashSet;
use std::sync::LazyLock;

use andon_text::listed;
use regex::Regex;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Citation {
    pub line: usize,
    pub target: Target,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Target {
    /// A lesson's id or name.
    Name(String),
    /// A lesson's file, as a path that goes through `.andon/lessons` or ends in a memory's name.
    File(String),
    /// A link to some Markdown file. It cites a lesson only if it leads into a folder of lessons.
    Link(String),
}

static LINK: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:\]\(|^\s*\[[^\]]+\]:\s*)<?([^\s()<>#:]+\.md)\b"));
static WIKI: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:^|[^\w\]!])\[\[(\w[^\[\]|#,]*)(?:[|#][^\[\]]*)?\]\]"));
static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"[\w./~:*<>{}$-]+\(?"));
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\bandon lesson (?:show|confirm)(?: +--json)? +([\w][\w.-]*)"));
static NAMED: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[Ll]essons?:? +`(\w+(?:[-_]\w+)+)`"));
static CUE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)\b(?:see|per|lessons?|memory|related)\b"));

#[expect(clippy::unwrap_used, reason = "the patterns are constants")]
fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

pub fn find(text: &str) -> Vec<Citation> {
    let mut citations = Vec::new();
    let (mut fence, mut in_list) = (None, false);
    for (index, line) in text.lines().enumerate() {
        let mark = ["```", "~~~"].into_iter().find(|mark| line.trim_start().starts_with(mark));
        if mark.is_some() && (fence.is_none() || fence == mark) {
            fence = fence.xor(mark);
            continue;
        }
        let mut targets = consulted(line, &mut in_list);
        targets.extend(anywhere(line));
        if fence.is_none() {
            targets.extend(in_prose(line));
        }
        let mut seen = HashSet::new();
        targets.retain(|target| {
            !is_placeholder(target.name()) && seen.insert(target.name().to_owned())
        });
        citations.extend(targets.into_iter().map(|target| Citation { line: index + 1, target }));
    }
    citations
}

impl Target {
    /// The id that it would have as a lesson.
    pub fn name(&self) -> &str {
        let (Self::Name(text) | Self::File(text) | Self::Link(text)) = self;
        text.rsplit('/').next().unwrap_or(text).trim_end_matches(".md")
    }
}

/// The ids of `fsi_entries_consulted`, on its own line or as items below it.
fn consulted(line: &str, in_list: &mut bool) -> Vec<Target> {
    let line = line.split('#').next().unwrap_or(line).trim();
    let ids = match line.strip_prefix("fsi_entries_consulted:") {
        Some(ids) => {
            *in_list = ids.is_empty();
            ids
        }
        None => {
            let item = line.strip_prefix("- ").filter(|_| *in_list);
            *in_list = item.is_some();
            item.unwrap_or_default()
        }
    };
    let ids = ids.split(',').map(|id| id.trim_matches([' ', '[', ']', '"', '\'']));
    ids.map(|id| Target::Name(id.to_owned())).collect()
}

/// The forms that mean a lesson even in a block of code.
fn anywhere(line: &str) -> Vec<Target> {
    let files =
        words(line).filter(|word| word.contains(".andon/lessons/") && word.ends_with(".md"));
    let commands = captured(&COMMAND, line).map(|id| id.trim_end_matches('.'));
    // In "andon lesson show prints a lesson", the next word is no id.
    let is_code = line.contains('`') || line.trim_start_matches([' ', '$']).starts_with("andon");
    let commands = commands.filter(|id| is_code || id.contains(['-', '_']));
    let files = files.map(|path| Target::File(path.to_owned()));
    files.chain(commands.map(|id| Target::Name(id.to_owned()))).collect()
}

fn in_prose(line: &str) -> Vec<Target> {
    let has_cue = CUE.is_match(line);
    let mut targets: Vec<_> = words(line).filter_map(|word| memory(word, has_cue)).collect();
    targets.extend(captured(&NAMED, line).map(|id| Target::Name(id.to_owned())));
    // Every second piece is a code span, where brackets are code.
    let prose = line.split('`').step_by(2).collect::<Vec<_>>().join(" ");
    targets.extend(captured(&WIKI, &prose).map(|id| Target::Name(id.trim().to_owned())));
    let links = captured(&LINK, &prose);
    targets.extend(links.map(|path| Target::Link(path.replace("%20", " "))));
    targets
}

/// A cited memory, named like `feedback_some_topic`. "feedback-loop" and `feedback_id` are not.
fn memory(word: &str, has_cue: bool) -> Option<Target> {
    let name = word.rsplit('/').next()?;
    let topic = name.strip_prefix("feedback").filter(|topic| topic.starts_with(['_', '-']))?;
    if name.ends_with(".md") {
        return Some(Target::File(word.to_owned()));
    }
    let parts: Vec<&str> = topic.split(['_', '-']).skip(1).collect();
    let is_code = name != word
        || name.contains(['.', '(', ':'])
        || parts
            .last()
            .is_some_and(|last| listed("id, ids, url, at, count, type, text, enabled", last));
    let enough = if topic.starts_with('_') { 2 } else { 3 } - usize::from(has_cue);
    (!is_code && parts.len() >= enough).then(|| Target::Name(name.to_owned()))
}

/// The words and paths of a line, without addresses on the web.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = WORD.find_iter(line).map(|found| found.as_str());
    let bare = words.map(|word| word.trim_start_matches("**").trim_end_matches(['.', ':']));
    bare.map(|word| word.strip_suffix("**").unwrap_or(word)).filter(|word| !word.contains("://"))
}

fn captured<'a>(pattern: &'a Regex, line: &'a str) -> impl Iterator<Item = &'a str> {
    pattern.captures_iter(line).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// `ID`, `<name>`, `feedback_*` and the like stand for any lesson.
fn is_placeholder(name: &str) -> bool {
    name.contains(['*', '<', '>', '{', '$'])
        || name.ends_with(['_', '-'])
        || !name.chars().any(|c| c.is_alphabetic() && !c.is_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        find(text).iter().map(|citation| citation.target.name().to_owned()).collect()
    }

    #[test]
    fn every_form_of_citation_is_found_once() {
        for (text, name) in [
            ("Read [this](.andon/lessons/ci/slow-ci.md#why).", "slow-ci"),
            ("Read [this](slow-ci.md \"title\").", "slow-ci"),
            ("[ref]: docs/solutions/slow-ci.md", "slow-ci"),
            ("As in [[slow-ci|the CI lesson]].", "slow-ci"),
            ("It is in `.andon/lessons/slow-ci.md`.", "slow-ci"),
            ("Follow **feedback_slow_ci**.", "feedback_slow_ci"),
            ("Follow [feedback_ci.md](feedback_ci.md).", "feedback_ci"),
            ("See feedback-slow-ci.", "feedback-slow-ci"),
            ("```sh\nandon lesson show slow\n```", "slow"),
            ("The lesson `slow-ci` applies.", "slow-ci"),
            ("fsi_entries_consulted: [\"slow-ci\"] # and no other", "slow-ci"),
            ("fsi_entries_consulted:\n  - slow-ci\nverify:\n  - make", "slow-ci"),
        ] {
            assert_eq!(names(text), [name], "{text}");
        }
    }

    #[test]
    fn ordinary_words_and_code_are_not_citations() {
        for text in [
            "A short feedback-loop and feedback-driven design teach a lesson about CI.",
            "See `feedback_id`, feedback_send_mail() and src/feedback_form_view.py.",
            "Memories are named `feedback_*.md`, and lessons .andon/lessons/<id>.md.",
            "Run `andon lesson show ID`.\nThen andon lesson show prints it.",
            "Add a `[[bin]]` table, or test [[ -f x ]] and rows[[1]].",
            "```toml\n[[test]]\nfeedback_poll_rate = 1\n```",
            "[Theirs](https://example.com/feedback_slow_ci.md)",
            "fsi_entries_consulted: []",
        ] {
            assert_eq!(names(text), [""; 0], "{text}");
        }
    }
}
