//! A file's tests: for each, what it checks and whether it is switched off.

use andon_text::{Fingerprint, Phrases, listed};

use super::assertion::{self, Assertion, Form, plain};
use super::lines::{CodeLine, Language, closing_line, code_lines, words};
use super::test_marks::{group, is_skip, name};

const LONGEST_STATEMENT: usize = 60;

static TABLE_ATTRIBUTES: Phrases =
    Phrases::new("parametrize, CsvSource, InlineData(, TestCase(, DataRow(, #[case");
/// What is below one of these may fail, or never run, and the test still passes.
static MUFFLERS: Phrases = Phrases::new(
    "withsuppress(*, withcontextlib.suppress(*, ifFalse*, if0:, iffalse*, if(false)*, runCatching*",
);

/// One test or, with no name, all that stands outside the tests.
#[derive(Debug, Default)]
pub(crate) struct TestCase {
    pub name: String,
    /// The class or the block that it is in.
    pub group: String,
    pub line: usize,
    pub last_line: usize,
    pub checks: Vec<Assertion>,
    pub skips: Vec<Assertion>,
    /// Its code, however it is laid out.
    pub body: String,
    /// The same, less its assertions.
    pub set_up: String,
    /// Every word in it.
    pub words: Vec<Fingerprint>,
}

impl TestCase {
    pub(crate) fn check_traces(&self) -> impl Iterator<Item = Fingerprint> {
        self.checks.iter().map(Assertion::trace)
    }

    /// The assertions that can fail it.
    pub(crate) fn assertions(&self) -> impl Iterator<Item = &Assertion> {
        self.checks.iter().filter(|check| check.form != Form::Value)
    }

    pub(crate) fn holds_line(&self, line: usize) -> bool {
        (self.line..=self.last_line).contains(&line)
    }

    fn take_in(&mut self, language: Language, line: &CodeLine, is_check: bool) {
        if is_skip(language, line) {
            self.skips.push(Assertion::of(Form::Statement, std::slice::from_ref(line)));
        }
        let text = plain(&line.text);
        self.body += &text;
        self.set_up += if is_check { "" } else { &text };
        self.words.extend(words(&line.code).map(Fingerprint::of));
        self.last_line = line.number;
    }

    /// Notes the assertions that cannot fail the test. `lines` are those of its body.
    fn find_muffled(&mut self, lines: &[CodeLine]) {
        let indent = lines.iter().find(|line| line.code != "{").map_or(0, |line| line.indent);
        for (index, line) in lines.iter().enumerate() {
            let (code, later) = (plain(&line.code), &lines[index + 1..]);
            let end = || {
                let is_within = |it: &&CodeLine| it.indent > line.indent || it.code == "{";
                later.iter().take_while(is_within).count()
            };
            let muffled = match code.as_str() {
                "return" if line.indent == indent => later,
                "try" | "try:" | "try{" | "begin" if swallows(&later[end()..]) => &later[..end()],
                _ if MUFFLERS.has(&code) => &later[..end()],
                _ => continue,
            };
            for check in &mut self.checks {
                check.is_muffled |= muffled.iter().any(|line| line.number == check.line);
            }
        }
    }
}

/// Whether the lines after a `try` block catch its failure, and do not pass it on.
fn swallows(lines: &[CodeLine]) -> bool {
    let has = |line: &CodeLine, list| words(&line.code).any(|word| listed(list, word));
    let start = lines.iter().take(2).position(|line| has(line, "except, catch, rescue"));
    let Some([catch, rest @ ..]) = start.and_then(|start| lines.get(start..)) else { return false };
    let handler = rest.iter().take_while(|line| line.indent > catch.indent || line.code == "{");
    !handler.chain([catch]).any(|line| has(line, "raise, throw, fail, Fail, reject, done"))
}

/// A file's tests. The first case has no name, and holds the code outside any test.
pub(crate) fn test_cases(language: Language, text: &str) -> Vec<TestCase> {
    let mut lines = code_lines(language, text);
    lines.retain(|line| !line.text.is_empty());
    let mut cases = vec![TestCase::default()];
    let (mut inside, mut attributes_from, mut index) = (None, 0, 0);
    let (mut current_group, mut has_table) = (String::new(), false);
    while let Some(rest @ [line, ..]) = lines.get(index..) {
        let is_closing = line.code.starts_with([')', '}', ']', '{']) || line.code == "end";
        inside = inside.filter(|&indent| line.indent > indent || is_closing);
        let is_attribute = inside.is_none()
            && (listed("@*, #[*", &line.code)
                || (language == Language::Braces && line.code.starts_with('[')));
        has_table |= line.code.contains("]struct") || line.code.contains(".each(");
        let form = assertion::form(language, rest, has_table)
            .or((has_table && assertion::is_row(line)).then_some(Form::Row));
        let may_go_on = is_attribute || form.is_some();
        let length =
            1 + if may_go_on { closing_line(rest, LONGEST_STATEMENT).unwrap_or(0) } else { 0 };
        index += length;
        let own_name = || name(language, line, std::slice::from_ref(line));
        if is_attribute && index < lines.len() && own_name().is_none() {
            continue;
        }
        let attributes = lines.get(attributes_from..index - length).unwrap_or_default();
        attributes_from = index;
        if inside.is_none() {
            current_group = group(line).unwrap_or(current_group);
            let name = if is_attribute { own_name() } else { name(language, line, attributes) };
            if let Some(name) = name {
                let group = current_group.clone();
                cases.push(TestCase { name, group, line: line.number, ..TestCase::default() });
                (inside, has_table) = (Some(line.indent), false);
            }
        }
        let case = if inside.is_some() { cases.last_mut() } else { cases.first_mut() };
        let Some(case) = case else { break };
        let statement = rest.get(..length).unwrap_or(rest);
        attributes.iter().for_each(|line| case.take_in(language, line, false));
        statement.iter().for_each(|line| case.take_in(language, line, form.is_some()));
        if attributes.iter().any(|line| TABLE_ATTRIBUTES.occurs_in(&line.code)) {
            let rows = attributes.iter().filter(|row| !is_skip(language, row));
            case.checks.extend(rows.map(|row| Assertion::of(Form::Row, std::slice::from_ref(row))));
        }
        // A test on one line holds its own check.
        let is_one_line = case.line == line.number
            && Phrases::new("expect(, assert, Assert.")
                .occurs_in(&line.code.replace(&case.name, ""));
        let form = form.or(is_one_line.then_some(Form::Statement));
        case.checks.extend(form.map(|form| Assertion::of(form, statement)));
        if line.opens() < 0 && inside == Some(line.indent) && !line.code.starts_with(')') {
            inside = None;
        }
    }
    for case in cases.iter_mut().skip(1) {
        let [start, end] =
            [case.line, case.last_line].map(|at| lines.partition_point(|line| line.number <= at));
        case.find_muffled(lines.get(start..end).unwrap_or_default());
    }
    cases
}
