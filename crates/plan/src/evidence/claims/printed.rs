//! What the lines below a command claim that it printed.

use std::rc::Rc;

use andon_shell::search::{Coverage, Output, Search};
use andon_text::Phrases;

use super::{Certainty, Finder, OpenCommand, Subject, block};
use crate::document::file_name;
use crate::evidence::layout::{Form, Line};
use crate::evidence::output::{self, OutputLine};
use crate::evidence::wording::{self, NoResult, Tense};
use crate::history::heads;

static MARKS_NEW_FILE: Phrases = Phrases::new("new, create, created");

/// What a line of output claims, and how surely.
type Reading = (Subject, Certainty);

impl Finder {
    pub(super) fn nothing_found(&mut self, line: &Line, text: &str) -> bool {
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
    pub(super) fn counted(&mut self, line: &Line, text: &str) -> bool {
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
        let is_own = block(line).is_none() || running.next_line.is_some();
        let is_observed = running.reported || line.tense == Tense::Observed;
        let is_firm = is_printed
            && is_own
            && is_observed
            && search.coverage == Coverage::OneEach
            && !wording::is_result_to_come(text);
        self.claim(line, Subject::Count(number), Certainty::firm_if(is_firm));
        true
    }

    /// [`Self::output`], for a line of its own.
    pub(super) fn pasted(&mut self, line: &Line, text: &str) -> bool {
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
    pub(super) fn output(&mut self, line: &Line, text: &str) -> bool {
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

pub(super) fn only_file(search: &Search) -> Option<String> {
    let [only] = search.scope.paths.as_slice() else { return None };
    let is_file = !only.glob && file_name(&only.text).trim_start_matches('.').contains('.');
    is_file.then(|| only.text.clone())
}

/// Whether all that the search prints is one number.
fn shows_a_number(search: &Search) -> bool {
    search.is_totalled || search.output == Output::Counts && only_file(search).is_some()
}
