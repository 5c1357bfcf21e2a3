//! A file's tests: for each, what it checks and whether it is switched off.

use andon_text::{Fingerprint, Phrases, listed};

use super::lines::{CodeLine, Language, closing_line, code_lines, words};

const LONGEST_STATEMENT: usize = 60;

static SKIPS: Phrases = Phrases::new(
    "mark.skip, mark.xfail, pytest.skip(, pytest.xfail(, @skip, unittest.skip, expectedFailure,
    .skipTest(, SkipTest, __test__ = False, #[ignore, #[should_panic, #[cfg(any())], t.Skip,
    @Disabled, @Ignore, assumeTrue(false, this.skip(",
);

static BLOCKS: Phrases = Phrases::new("it, test, specify, scenario, describe, context, suite");
static COMPARISONS: Phrases = Phrases::new("==, !=, >, <, ).to, ).not, isnot");
/// The words of an assertion that say nothing of what it checks.
static SCAFFOLDING: Phrases =
    Phrases::new("assert*, self, to, eq, toBe, toEqual, toBeTruthy, expect");
/// The words that may stand before the one that starts an assertion.
static LEAD_INS: Phrases =
    Phrases::new("self, await, with, let, const, var, pytest, t, np, testing");
static TEST_ATTRIBUTES: Phrases =
    Phrases::new("test, rstest, Test, ParameterizedTest, Fact, Theory");
static TABLE_ATTRIBUTES: Phrases = Phrases::new("parametrize, CsvSource");
static SWITCHES: Phrases = Phrases::new("skip, skipIf, only, todo, failing, fails, fixme");

/// One test or, with no name, all that stands outside the tests.
#[derive(Debug, Default)]
pub(crate) struct TestCase {
    pub name: String,
    pub line: usize,
    pub checks: Vec<Assertion>,
    pub skips: Vec<Assertion>,
    /// Its code, however it is laid out.
    pub body: String,
    /// Every word in it.
    pub words: Vec<Fingerprint>,
}

impl TestCase {
    pub(crate) fn check_traces(&self) -> impl Iterator<Item = Fingerprint> {
        self.checks.iter().map(Assertion::trace)
    }
}

#[derive(Debug)]
pub(crate) struct Assertion {
    pub line: usize,
    pub text: String,
    /// Without blanks, and with one kind of quote.
    pub plain: String,
    /// Its words, without literal values.
    pub shape: String,
}

impl Assertion {
    fn of(lines: &[CodeLine]) -> Self {
        let text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
        let code: String = lines.iter().map(|line| line.code.as_str()).collect();
        let is_value = |word: &&str| {
            word.starts_with(|c: char| c.is_ascii_digit())
                || listed("True, False, true, false, None, null, nil", word)
        };
        let shape = words(&code).filter(|word| !is_value(word)).collect::<Vec<_>>().join(" ");
        Self { line: lines.first().map_or(0, |line| line.number), plain: plain(&text), text, shape }
    }

    pub(crate) fn trace(&self) -> Fingerprint {
        Fingerprint::of(&self.plain)
    }

    /// What it examines, less what it expects.
    pub(crate) fn subject(&self) -> Option<&str> {
        self.plain.get(..COMPARISONS.iter().filter_map(|sign| self.plain.find(sign)).min()?)
    }

    /// Whether it holds whatever the code does.
    pub(crate) fn is_trivial(&self) -> bool {
        words(&self.shape).all(|word| SCAFFOLDING.has(word))
            || Phrases::new("orTrue, ||true").occurs_in(&self.plain)
    }
}

fn plain(text: &str) -> String {
    let kept = text.chars().filter(|c| !c.is_whitespace() && !matches!(c, ',' | ';'));
    kept.map(|c| if c == '\'' { '"' } else { c }).collect()
}

/// A file's tests. The first case has no name, and holds the code outside any test.
pub(crate) fn test_cases(language: Language, text: &str) -> Vec<TestCase> {
    let mut lines = code_lines(language, text);
    lines.retain(|line| !line.text.is_empty());
    let mut cases = vec![TestCase::default()];
    let (mut inside, mut attributes_from, mut index) = (None, 0, 0);
    while let Some(rest @ [line, ..]) = lines.get(index..) {
        let is_closing = line.code.starts_with([')', '}', ']', '{']) || line.code == "end";
        inside = inside.filter(|&indent| line.indent > indent || is_closing);
        let is_attribute = inside.is_none() && listed("@*, #[*", &line.code);
        let may_go_on = is_attribute || is_check(rest);
        let length =
            1 + if may_go_on { closing_line(rest, LONGEST_STATEMENT).unwrap_or(0) } else { 0 };
        index += length;
        if is_attribute && index < lines.len() {
            continue;
        }
        let attributes = lines.get(attributes_from..index - length).unwrap_or_default();
        attributes_from = index;
        if let Some(name) = inside.is_none().then(|| name(language, line, attributes)).flatten() {
            cases.push(TestCase { name, line: line.number, ..TestCase::default() });
            inside = Some(line.indent);
        }
        let case = if inside.is_some() { cases.last_mut() } else { cases.first_mut() };
        let Some(case) = case else { break };
        let returns_at_once = listed("return, return;", &line.code) && line.number == case.line + 1;
        for one in attributes.iter().chain(rest.iter().take(length)) {
            if is_skip(language, one) || (returns_at_once && inside.is_some()) {
                case.skips.push(Assertion::of(std::slice::from_ref(one)));
            }
            case.body += &plain(&one.text);
            case.words.extend(words(&one.code).map(Fingerprint::of));
        }
        if attributes.iter().any(|line| TABLE_ATTRIBUTES.occurs_in(&line.code)) {
            let rows = attributes.iter().filter(|row| !is_skip(language, row));
            case.checks.extend(rows.map(|row| Assertion::of(std::slice::from_ref(row))));
        }
        // A test on one line holds its own check.
        if is_check(rest) || (case.line == line.number && line.code.contains("expect(")) {
            case.checks.push(Assertion::of(rest.get(..length).unwrap_or(rest)));
        }
        if line.opens() < 0 && inside == Some(line.indent) && !line.code.starts_with(')') {
            inside = None;
        }
    }
    cases
}

fn name(language: Language, line: &CodeLine, attributes: &[CodeLine]) -> Option<String> {
    let has_test_attribute =
        attributes.iter().flat_map(|line| words(&line.code)).any(|word| TEST_ATTRIBUTES.has(word));
    let first = words(&line.code).next()?;
    if matches!(language, Language::JavaScript | Language::Ruby)
        && listed("it, test, specify, scenario", first.trim_start_matches(['x', 'f']))
        && !line.code.contains(".describe")
    {
        let title = line.text.split(['"', '\'', '`']).nth(1)?;
        return (!title.is_empty()).then(|| title.to_owned());
    }
    let name = line.defines().filter(|_| !listed("class, const", first))?;
    let is_test = match language {
        Language::Rust => {
            has_test_attribute && !attributes.iter().any(|line| line.code == "#[cfg(test)]")
        }
        Language::Go => name.starts_with("Test"),
        _ => has_test_attribute || name.starts_with("test"),
    };
    is_test.then(|| name.to_owned())
}

/// Whether the first of these lines starts an assertion, or gives a value for one.
fn is_check(lines: &[CodeLine]) -> bool {
    let [line, rest @ ..] = lines else { return false };
    let code = line.code.as_str();
    let first = words(code).find(|word| !LEAD_INS.has(word)).unwrap_or_default();
    let fails = |line: &CodeLine| Phrases::new("t.Error, t.Fatal").occurs_in(&line.code);
    listed("assert*, Assert*, expect*, refute*, want*, prop_assert*, raises", first)
        || Phrases::new(".assert_, .should").occurs_in(code)
        || code.starts_with("require.")
        || (first == "if" && (fails(line) || rest.first().is_some_and(fails)))
        // A row in a table of cases.
        || (code.starts_with('{') && code.ends_with("},"))
}

fn is_skip(language: Language, line: &CodeLine) -> bool {
    let mut words = words(&line.code);
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let has_blocks = matches!(language, Language::JavaScript | Language::Ruby);
    let is_prefixed = first.strip_prefix(['x', 'f']).is_some_and(|block| BLOCKS.has(block));
    let is_pending = listed("skip, pending", first) && !line.code.contains('=');
    SKIPS.occurs_in(&line.code)
        || (has_blocks && (is_prefixed || (BLOCKS.has(first) && SWITCHES.has(second))))
        || (language == Language::Ruby && is_pending)
}
