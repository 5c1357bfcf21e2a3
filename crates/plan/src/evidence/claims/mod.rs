//! What a plan says was seen, and how sure we are that it says so.

mod printed;

use std::collections::HashSet;
use std::rc::Rc;
use std::slice::Iter;

use andon_shell::search::ReadToolSearch;
use andon_text::Phrases;

use super::layout::{Form, Line};
use super::output;
use super::quoted::{QuotedCommand, after_prompt, split_result};
use super::wording::{self, Tense};
use printed::only_file;

const MOST_CLAIMS: usize = 2000;
const MOST_COMMANDS: usize = 500;

static LEADS_TO_OUTPUT: Phrases = Phrases::new(
    "returns, returned, finds, found, gives, gave, shows, showed, prints, printed, yields,
    output, result, and",
);

pub(super) struct Claim {
    pub line: usize,
    pub command: Option<Rc<QuotedCommand>>,
    pub subject: Subject,
    pub certainty: Certainty,
    /// It stands right under its command, and can be the output of no other.
    pub is_direct: bool,
}

pub(super) enum Subject {
    Line {
        path: String,
        number: Option<usize>,
        text: String,
    },
    /// A path in a listing, or of a file said to match.
    File(String),
    NoMatches,
    /// How many lines the whole search gives.
    Count(usize),
    /// How many lines of this file match.
    CountIn(String, usize),
    /// The first line of output that cannot itself be checked.
    Transcript(String),
    /// A command that tests something. If the claim is firm, it is said to have run.
    Validation,
}

/// How sure it is that a claim was meant literally, which decides what follows if it is false.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    /// It is dropped, as it was probably never meant as a quotation.
    Remark,
    /// It is unverified.
    Loose,
    /// It is contradicted, unless the plan speaks of the very words that differ.
    UnlessPlanned,
    /// It is contradicted.
    Firm,
}

impl Certainty {
    fn firm_if(is_firm: bool) -> Self {
        if is_firm { Self::Firm } else { Self::Loose }
    }
}

pub(super) fn find(lines: &[Line], read_tool: ReadToolSearch) -> Vec<Claim> {
    let run_reports = lines.iter().filter(|line| output::RUN_REPORTS.has(line.text));
    let mut finder = Finder {
        run_reports: run_reports.filter_map(block).collect(),
        read_tool,
        claims: Vec::new(),
        commands: 0,
        running: None,
        awaits_validation: false,
    };
    let mut lines = lines.iter();
    while finder.claims.len() < MOST_CLAIMS
        && finder.commands < MOST_COMMANDS
        && let Some(line) = lines.next()
    {
        finder.read(line, &mut lines);
    }
    without_repeats(finder.claims)
}

/// A command's output is one piece of evidence only where nothing better has been made of it.
fn without_repeats(mut claims: Vec<Claim>) -> Vec<Claim> {
    let is_transcript = |claim: &Claim| matches!(claim.subject, Subject::Transcript(_));
    let better =
        claims.iter().filter(|claim| !is_transcript(claim) && claim.certainty > Certainty::Remark);
    let covered: HashSet<String> =
        better.filter_map(|claim| Some(claim.command.as_ref()?.text.clone())).collect();
    claims.retain(|claim| {
        !is_transcript(claim)
            || claim.command.as_ref().is_none_or(|command| !covered.contains(&command.text))
    });
    claims
}

fn block(line: &Line) -> Option<usize> {
    match line.form {
        Form::Code { block, .. } => Some(block),
        _ => None,
    }
}

/// The command whose output the next lines may be.
struct OpenCommand {
    command: Rc<QuotedCommand>,
    /// Whether it stood after a prompt or was said to have run.
    reported: bool,
    tense: Tense,
    block: Option<usize>,
    has_output: bool,
    /// The file that lines without a path come from.
    file: Option<String>,
    /// The line of its next output, while nothing else has come between.
    next_line: Option<usize>,
}

struct Finder {
    read_tool: ReadToolSearch,
    claims: Vec<Claim>,
    commands: usize,
    running: Option<OpenCommand>,
    /// The blocks that hold a compiler's or test runner's output.
    run_reports: HashSet<usize>,
    awaits_validation: bool,
}

impl Finder {
    fn read(&mut self, line: &Line, following: &mut Iter<Line>) {
        let is_over =
            |running: &mut OpenCommand| running.has_output && running.block != block(line);
        self.running.take_if(is_over);
        let awaited = std::mem::take(&mut self.awaits_validation);
        let text = line.text.trim_start_matches(['⏺', '●', '⎿', ' ']);
        if let Some(rest) = after_validation_label(text) {
            self.validation(line, rest);
        } else if awaited && line.form != Form::Heading {
            self.validation(line, text);
        } else if let Some(command) = said_to_have_run(line) {
            let command = QuotedCommand::command(command, self.read_tool);
            if command.search.is_none() {
                self.claim_run(line, command, Certainty::Firm);
            }
        }
        if line.form == Form::Heading {
            self.running = None;
        } else if line.form == Form::Prose && text.contains('`') && output::located(text).is_none()
        {
            self.sentence(line, text);
        } else if !self.command_line(line, text, following) && !self.pasted(line, text) {
            let interrupts = line.form == Form::Prose && !text.ends_with(':');
            self.running.take_if(|_| interrupts);
        }
    }

    fn claim(&mut self, line: &Line, subject: Subject, certainty: Certainty) {
        let running = self.running.as_ref();
        let is_pasted = block(line).is_some() && running.is_some_and(|running| running.reported);
        let certainty = match running.map_or(line.tense, |running| running.tense.max(line.tense)) {
            Tense::Observed | Tense::Unclear => certainty,
            Tense::Planned if is_pasted => match (&subject, certainty) {
                (Subject::Line { .. }, Certainty::Firm) => Certainty::UnlessPlanned,
                // A step may well be what creates a file or removes the last match.
                _ => Certainty::Remark,
            },
            Tense::Planned | Tense::Expected => return,
        };
        let command = running.map(|running| Rc::clone(&running.command));
        let is_direct =
            is_pasted && running.is_some_and(|open| open.next_line == Some(line.number));
        self.claims.push(Claim { line: line.number, command, subject, certainty, is_direct });
    }

    fn start(&mut self, line: &Line, command: QuotedCommand, reported: bool) {
        self.commands += 1;
        let file = command.search.iter().flatten().find_map(only_file);
        // Two searches in a row may have their output mixed below them.
        let is_second = self.running.as_ref().is_some_and(|open| {
            open.command.search.is_some()
                && !open.has_output
                && open.next_line.is_none_or(|next| next == line.number)
        });
        self.running = Some(OpenCommand {
            next_line: (!is_second).then_some(line.number + 1),
            command: Rc::new(command),
            reported,
            tense: line.tense,
            block: block(line),
            has_output: false,
            file,
        });
    }

    fn validation(&mut self, line: &Line, text: &str) {
        let mut spans = text.split('`').skip(1).step_by(2);
        let command = match (spans.find(|span| span.contains(' ')), after_prompt(text)) {
            (Some(span), _) => after_prompt(span).unwrap_or(span),
            (None, Some(command)) => command,
            _ if block(line).is_some() && !text.is_empty() => text,
            _ => match text.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
                Some((span, _)) => span,
                None if text.is_empty() || text.ends_with(':') => {
                    self.awaits_validation = true;
                    return;
                }
                None if text.starts_with(char::is_lowercase) => {
                    return self.unmarked_validation(line, text);
                }
                None => return,
            },
        };
        let lead = text.split('`').next().unwrap_or_default();
        let is_past = line.tense <= Tense::Unclear && !wording::is_not_own_run(lead, text);
        self.claim_validation(line, split_result(command).0, Certainty::firm_if(is_past));
    }

    fn claim_validation(&mut self, line: &Line, command: &str, certainty: Certainty) {
        self.claim_run(line, QuotedCommand::command(command, self.read_tool), certainty);
    }

    fn claim_run(&mut self, line: &Line, command: QuotedCommand, certainty: Certainty) {
        self.commands += 1;
        let command = Some(Rc::new(command));
        let subject = Subject::Validation;
        self.claims.push(Claim {
            line: line.number,
            command,
            subject,
            certainty,
            is_direct: false,
        });
    }

    /// Without backticks, nothing shows where the command ends. Each prefix of the text is tried
    /// as the command, and counts only if the session ran it.
    fn unmarked_validation(&mut self, line: &Line, text: &str) {
        let ends = text.match_indices(' ').map(|(at, _)| at).chain([text.len()]).take(16);
        for start in ends.map(|end| text.split_at(end).0.trim_end_matches(['.', ',', ';'])) {
            self.claim_validation(line, start, Certainty::Remark);
        }
    }

    /// A line that is a command, perhaps with its result after an arrow or in a comment.
    fn command_line(&mut self, line: &Line, text: &str, following: &mut Iter<Line>) -> bool {
        let prompted = after_prompt(text);
        let mut whole = prompted.unwrap_or(text).to_owned();
        let mut ahead = following.clone();
        while whole.ends_with(" \\")
            && ahead.len() + 20 > following.len()
            && let Some(next) = ahead.next()
        {
            whole.pop();
            whole.push_str(next.text);
        }
        let (command, result) = split_result(&whole);
        let command = match prompted {
            Some(_) => Some(QuotedCommand::command(command, self.read_tool)),
            // In prose, "find the caller" is no command.
            None if line.form == Form::Prose && !command.contains(['-', '"', '\'']) => None,
            None => QuotedCommand::search(command, self.read_tool),
        };
        let Some(command) = command else { return false };
        *following = ahead;
        self.start(line, command, prompted.is_some());
        if let Some(running) = self.running.as_mut().filter(|_| wording::is_hypothetical(result)) {
            running.tense = Tense::Expected;
        }
        self.output(line, result);
        true
    }

    /// Prose with inline code, in which a search may be followed by its result.
    fn sentence(&mut self, line: &Line, text: &str) {
        let pieces: Vec<&str> = text.split('`').collect();
        let mut understood = false;
        for (index, span) in pieces.iter().enumerate().skip(1).step_by(2) {
            let before = pieces[index - 1];
            let after = pieces.get(index + 1).copied().unwrap_or_default();
            let prompted = after_prompt(span);
            // In a table, `\|` is how a pipe is written, and may or may not be meant as one.
            let is_ambiguous = text.starts_with('|') && span.contains("\\|");
            if let Some(mut search) =
                QuotedCommand::search(prompted.unwrap_or(span), self.read_tool)
            {
                if is_ambiguous {
                    search.search = Some(Err("a table hides what its `\\|` means".into()));
                }
                self.start(line, search, prompted.is_some() || wording::is_report(text));
                let result =
                    if wording::announces_nothing_found(before) { "no matches" } else { after };
                // A result followed by more code, as in "no matches in `src`", has exceptions.
                let is_cut = index + 2 < pieces.len() && !result.contains(['.', ';', '|']);
                let result = format!("{result}{}", if is_cut { "`" } else { "" });
                // "`grep x` = 0" means that nothing calls x, and not that nothing matches.
                let is_equation = result.trim_start().starts_with("= ");
                if !is_equation || wording::words(&result).next().is_some_and(|word| word != "0") {
                    _ = self.nothing_found(line, &result) || self.counted(line, &result);
                }
                understood = true;
            } else if wording::words(before).all(|word| LEADS_TO_OUTPUT.has(&word)) {
                let is_whole = index == 1 && pieces.len() == 3;
                let is_quotation = output::located(span).is_some_and(|at| at.number.is_some());
                let is_result = wording::says_nothing_found(span).is_some();
                if is_quotation || is_result || is_whole && after.trim().is_empty() {
                    understood |= self.output(line, span);
                }
            }
        }
        self.running.take_if(|_| !understood);
    }
}

/// The command in "I ran `pytest -k total`".
fn said_to_have_run<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (lead, rest) = line.text.split_once('`')?;
    let is_past =
        line.form == Form::Prose && line.tense <= Tense::Unclear && wording::ends_with_ran(lead);
    Some(rest.split_once('`')?.0).filter(|_| is_past)
}

fn after_validation_label(text: &str) -> Option<&str> {
    let (label, rest) = text.split_once(':')?;
    let label = label.trim_matches(['*', '_', ' ']);
    label.eq_ignore_ascii_case("validation").then(|| rest.trim_start_matches(['*', '_', ' ']))
}
