//! What a plan says was seen, and how sure we are that it says so.

use std::collections::HashSet;
use std::rc::Rc;
use std::slice::Iter;

use andon_shell::search::{Coverage, Output, ReadToolSearch, Search};
use andon_text::Phrases;

use super::layout::{Form, Line};
use super::output::{self, OutputLine};
use super::quoted::{QuotedCommand, after_prompt, split_result};
use super::wording::{self, NoResult, Tense};
use crate::history::heads;

const MOST_CLAIMS: usize = 2000;
const MOST_COMMANDS: usize = 500;

static LEADS_TO_OUTPUT: Phrases = Phrases::new(
    "returns, returned, finds, found, gives, gave, shows, showed, prints, printed, yields,
    output, result, and",
);
static MARKS_NEW_FILE: Phrases = Phrases::new("new, create, created");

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

/// What a line of output claims, and how surely.
type Reading = (Subject, Certainty);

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
                self.claim_validation(line, &command.text, Certainty::Firm);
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
        let is_past = line.tense <= Tense::Unclear && !wording::is_still_to_do(lead, text);
        self.claim_validation(line, split_result(command).0, Certainty::firm_if(is_past));
    }

    fn claim_validation(&mut self, line: &Line, command: &str, certainty: Certainty) {
        self.commands += 1;
        let command = Some(Rc::new(QuotedCommand::command(command, self.read_tool)));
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
                if !result.trim_start().starts_with('=') || result.trim_start().starts_with("=>") {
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

    fn nothing_found(&mut self, line: &Line, text: &str) -> bool {
        let Some(running) = self.running.as_mut().filter(|running| !running.has_output) else {
            return false;
        };
        let Some(search) = &running.command.search else { return false };
        let counts = search
            .as_ref()
            .is_ok_and(|search| search.is_totalled || search.output == Output::Counts);
        let is_zero = counts && wording::words(text).eq(["0"]);
        let nothing = wording::says_nothing_found(text).or(is_zero.then_some(NoResult::Plainly));
        let Some(nothing) = nothing else { return false };
        (running.has_output, running.block) = (true, block(line));
        let is_observed = running.reported || line.tense == Tense::Observed;
        let is_firm =
            is_observed && nothing == NoResult::Plainly && !wording::is_result_to_come(text);
        self.claim(line, Subject::NoMatches, Certainty::firm_if(is_firm));
        true
    }

    /// Whether `text` gives the number of a search's hits.
    fn counted(&mut self, line: &Line, text: &str) -> bool {
        let Some(running) = self.running.as_mut().filter(|running| !running.has_output) else {
            return false;
        };
        let Some(Ok(search)) = &running.command.search else { return false };
        let Some((number, is_bare)) = wording::says_how_many(text) else { return false };
        let is_printed = is_bare && shows_a_number(search);
        if is_bare && !is_printed
            || !is_bare && search.output == Output::Counts && only_file(search).is_none()
        {
            return false;
        }
        (running.has_output, running.block) = (true, block(line));
        // In words, an author counts uses or places, which need not be the search's lines.
        let is_firm = is_printed && running.reported && search.coverage == Coverage::OneEach;
        self.claim(line, Subject::Count(number), Certainty::firm_if(is_firm));
        true
    }

    /// [`Self::output`], for a line of its own.
    fn pasted(&mut self, line: &Line, text: &str) -> bool {
        let is_first = self.running.as_ref().is_some_and(|open| !open.has_output);
        let is_output = self.output(line, text);
        let is_next = |open: &&mut OpenCommand| {
            open.next_line == Some(line.number) && open.block == block(line)
        };
        let Some(open) = self.running.as_mut().filter(is_next) else { return is_output };
        if is_output {
            open.next_line = Some(line.number + 1);
        }
        let does_work = open.command.script.iter().flat_map(heads).next().is_some();
        let is_shown =
            open.reported && open.block.is_some() && open.tense.max(line.tense) == Tense::Observed;
        let is_checked = is_output && open.command.search.is_some();
        if is_first && !is_checked && is_shown && does_work && !text.starts_with('#') {
            self.claim(line, Subject::Transcript(text.to_owned()), Certainty::Firm);
        }
        is_output
    }

    /// Whether `text` reads as a line of output.
    fn output(&mut self, line: &Line, text: &str) -> bool {
        let is_data = output::located(text).is_some() || output::numbered(text).is_some();
        if !is_data
            && !output::is_path(text)
            && (self.nothing_found(line, text) || self.counted(line, text))
        {
            return true;
        }
        let command = self.running.as_ref().map(|running| Rc::clone(&running.command));
        let found = match command.as_ref().map(|command| &command.search) {
            Some(Some(Ok(search))) => self.under_search(line, text, search),
            Some(Some(Err(_))) => quotation(text).map(|at| (subject(at), Certainty::Loose)),
            Some(None) => quotation(text).map(|at| (subject(at), Certainty::Remark)),
            None => quotation(text).map(|at| (subject(at), self.certainty_alone(line, at))),
        };
        let Some((subject, certainty)) = found else { return false };
        if let Some(running) = &mut self.running {
            (running.has_output, running.block) = (true, block(line));
        }
        self.claim(line, subject, certainty);
        true
    }

    fn under_search(&mut self, line: &Line, text: &str, search: &Search) -> Option<Reading> {
        let running = self.running.as_mut()?;
        let name = output::without_remark(text).trim_end();
        if output::is_path(name) && search.output != Output::Paths {
            // ripgrep puts the path on a line of its own when it writes to a terminal.
            if only_file(search).is_none() {
                running.file = Some(name.to_owned());
            }
            return None;
        }
        if output::is_path(name) {
            // In a script, or in a list below the search, a path need not be its output.
            let is_script = matches!(line.form, Form::Code { script: true, .. });
            let is_pasted = block(line).is_some() && (running.reported || !is_script);
            let is_firm = (is_pasted || line.tense == Tense::Observed && !is_script)
                && !wording::mentions(text.strip_prefix(name).unwrap_or(""), &MARKS_NEW_FILE);
            return Some((Subject::File(name.into()), Certainty::firm_if(is_firm)));
        }
        let in_file = |(number, text)| {
            Some(OutputLine { path: running.file.as_deref()?, number: Some(number), text })
        };
        let at = output::numbered(text).and_then(in_file).or_else(|| output::located(text))?;
        // A search of one file prints no path, so `a.b: c` is a line of that file.
        let is_own_text =
            at.number.is_none() && only_file(search).is_some_and(|file| file != at.path);
        if search.query.is_none() || is_own_text || !at.text.contains(char::is_alphanumeric) {
            return None;
        }
        match at.text.trim().parse::<usize>() {
            Ok(count) if search.output == Output::Counts => {
                let is_firm = count == 0 || search.coverage == Coverage::OneEach;
                return Some((
                    Subject::CountIn(at.path.into(), count),
                    Certainty::firm_if(is_firm),
                ));
            }
            Ok(_) if at.number.is_none() => {
                return Some((Subject::File(at.path.into()), Certainty::Firm));
            }
            _ => {}
        }
        let is_respaced = at.text.starts_with(' ') && !at.text.starts_with("  ");
        let is_reworded = is_respaced || block(line).is_none() && at.text.contains('`');
        // `41-45`, a column number, or a revision before the path.
        let is_other_shape = at.text.starts_with(|c: char| c.is_ascii_digit())
            || at.number.is_none() && output::is_other_field(at.text);
        let is_firm = !is_other_shape
            && !output::is_diagnostic(at.text)
            && (!is_reworded || output::is_code(at.text));
        Some((subject(at), Certainty::firm_if(is_firm)))
    }

    /// The certainty of `path:line:text` that no command stands above.
    fn certainty_alone(&self, line: &Line, at: OutputLine) -> Certainty {
        let in_a_report = block(line).is_some_and(|block| self.run_reports.contains(&block));
        // `host.name:5432:db:user` has the same shape, but neither code nor a file in a folder.
        let is_verbatim = block(line).is_some()
            && !at.text.starts_with(char::is_whitespace)
            && (at.text.contains([' ', '(', '=', '<'])
                || at.path.rsplit_once('/').is_some_and(|(_, name)| name.contains('.')));
        let is_quotation =
            (is_verbatim || output::is_code(at.text) || output::is_indented_code(at.text))
                && !in_a_report
                && !output::is_diagnostic(at.text)
                && !at.text.starts_with(|c: char| c.is_ascii_digit());
        match is_quotation {
            true => Certainty::firm_if(block(line).is_some() || line.tense == Tense::Observed),
            false => Certainty::Remark,
        }
    }
}

fn quotation(text: &str) -> Option<OutputLine<'_>> {
    output::located(text)
        .filter(|at| at.number.is_some() && at.text.contains(char::is_alphanumeric))
}

fn subject(at: OutputLine) -> Subject {
    Subject::Line { path: at.path.into(), number: at.number, text: at.text.into() }
}

fn only_file(search: &Search) -> Option<String> {
    let [only] = search.scope.paths.as_slice() else { return None };
    let is_file = !only.glob && only.text.rsplit('/').next()?.trim_start_matches('.').contains('.');
    is_file.then(|| only.text.clone())
}

/// Whether all that the search prints is one number.
fn shows_a_number(search: &Search) -> bool {
    search.is_totalled || search.output == Output::Counts && only_file(search).is_some()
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
