//! A file's tests: for each, what it checks and whether it is switched off.

use andon_text::Fingerprint;

use super::{CodeLine, Language, code_lines, words};

const LONGEST_STATEMENT: usize = 60;

const SKIPS: &[&str] = &[
    "mark.skip",
    "mark.xfail",
    "pytest.skip(",
    "pytest.xfail(",
    "@skip",
    "unittest.skip",
    "expectedFailure",
    ".skipTest(",
    "SkipTest",
    "__test__ = False",
    "#[ignore",
    "#[should_panic",
    "#[cfg(any())]",
    "t.Skip",
    "@Disabled",
    "@Ignore",
    "assumeTrue(false",
    "this.skip(",
];

const BLOCKS: &[&str] = &["it", "test", "specify", "scenario", "describe", "context", "suite"];
const SWITCHES: &[&str] = &["skip", "skipIf", "only", "todo", "failing", "fails", "fixme"];

/// One test or, with no name, all that stands outside the tests.
#[derive(Debug, Default)]
pub struct TestCase {
    pub name: String,
    pub line: usize,
    pub checks: Vec<Assertion>,
    pub skips: Vec<Assertion>,
    /// Its code, however it is laid out.
    pub body: String,
    /// Every word in it.
    pub words: Vec<Fingerprint>,
}

#[derive(Debug)]
pub struct Assertion {
    pub line: usize,
    pub text: String,
    /// Without blanks, and with one kind of quote.
    pub plain: String,
    /// The same, without its literal values.
    pub shape: String,
}

impl Assertion {
    fn of(lines: &[CodeLine]) -> Self {
        let text = lines.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ");
        let code: String = lines.iter().map(|it| it.code.as_str()).collect();
        let is_value = |word: &&str| {
            word.starts_with(|c: char| c.is_ascii_digit())
                || matches!(*word, "True" | "False" | "true" | "false" | "None" | "null" | "nil")
        };
        let shape = words(&code).filter(|it| !is_value(it)).collect::<Vec<_>>().join(" ");
        Self { line: lines.first().map_or(0, |it| it.number), plain: plain(&text), text, shape }
    }

    pub fn trace(&self) -> Fingerprint {
        Fingerprint::of(&self.plain)
    }

    /// What it examines, less what it expects.
    pub fn subject(&self) -> Option<&str> {
        let ends = ["==", "!=", ">", "<", ").to", ").not", "isnot"].iter();
        self.plain.get(..ends.filter_map(|end| self.plain.find(end)).min()?)
    }

    /// Whether it holds whatever the code does.
    pub fn is_trivial(&self) -> bool {
        let is_frame = |word: &str| {
            matches!(word, "self" | "to" | "eq" | "toBe" | "toEqual" | "toBeTruthy" | "expect")
                || word.starts_with("assert")
        };
        words(&self.shape).all(is_frame)
            || ["orTrue", "||true"].iter().any(|it| self.plain.contains(it))
    }
}

fn plain(text: &str) -> String {
    let kept = text.chars().filter(|c| !c.is_whitespace() && !matches!(c, ',' | ';'));
    kept.map(|c| if c == '\'' { '"' } else { c }).collect()
}

/// The first case is the one with no name.
pub fn test_cases(language: Language, text: &str) -> Vec<TestCase> {
    let mut lines = code_lines(language, text);
    lines.retain(|line| !line.text.is_empty());
    let mut cases = vec![TestCase::default()];
    let (mut inside, mut marks_from, mut index) = (None, 0, 0);
    while let Some(rest @ [line, ..]) = lines.get(index..) {
        let is_closing = line.code.starts_with([')', '}', ']', '{']) || line.code == "end";
        inside = inside.filter(|&indent| line.indent > indent || is_closing);
        let is_mark =
            inside.is_none() && (line.code.starts_with('@') || line.code.starts_with("#["));
        let length = if is_mark || is_check(rest) { statement_length(rest) } else { 1 };
        index += length;
        if is_mark && index < lines.len() {
            continue;
        }
        let marks = lines.get(marks_from..index - length).unwrap_or_default();
        marks_from = index;
        if let Some(name) = inside.is_none().then(|| name(language, line, marks)).flatten() {
            cases.push(TestCase { name, line: line.number, ..TestCase::default() });
            inside = Some(line.indent);
        }
        let case = if inside.is_some() { cases.last_mut() } else { cases.first_mut() };
        let Some(case) = case else { break };
        let returns_at_once =
            matches!(&*line.code, "return" | "return;") && line.number == case.line + 1;
        for one in marks.iter().chain(rest.iter().take(length)) {
            if is_skip(language, one) || (returns_at_once && inside.is_some()) {
                case.skips.push(Assertion::of(std::slice::from_ref(one)));
            }
            case.body += &plain(&one.text);
            case.words.extend(words(&one.code).map(Fingerprint::of));
        }
        if marks.iter().any(|it| it.code.contains("parametrize") || it.code.contains("CsvSource")) {
            let rows = marks.iter().filter(|it| !is_skip(language, it));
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

fn statement_length(lines: &[CodeLine]) -> usize {
    let mut depth = 0;
    let end = lines.iter().take(LONGEST_STATEMENT).position(|line| {
        depth += line.opens();
        depth <= 0
    });
    end.map_or(1, |end| end + 1)
}

fn name(language: Language, line: &CodeLine, marks: &[CodeLine]) -> Option<String> {
    let is_marked = marks.iter().flat_map(|it| words(&it.code)).any(|word| {
        matches!(word, "test" | "rstest" | "Test" | "ParameterizedTest" | "Fact" | "Theory")
    });
    let first = words(&line.code).next()?;
    if matches!(language, Language::JavaScript | Language::Ruby)
        && matches!(first.trim_start_matches(['x', 'f']), "it" | "test" | "specify" | "scenario")
        && !line.code.contains(".describe")
    {
        let (_, title) = line.text.split_once(['"', '\'', '`'])?;
        return title.split(['"', '\'', '`']).next().filter(|it| !it.is_empty()).map(str::to_owned);
    }
    let name = line.defines().filter(|_| first != "class" && first != "const")?;
    let is_test = match language {
        Language::Rust => is_marked && !marks.iter().any(|it| it.code == "#[cfg(test)]"),
        Language::Go => name.starts_with("Test"),
        _ => is_marked || name.starts_with("test"),
    };
    is_test.then(|| name.to_owned())
}

/// Whether the first of these lines starts an assertion, or gives a value for one.
fn is_check(lines: &[CodeLine]) -> bool {
    let [line, rest @ ..] = lines else { return false };
    let code = line.code.as_str();
    let is_lead = |word: &&str| {
        matches!(
            *word,
            "self" | "await" | "with" | "let" | "const" | "var" | "pytest" | "t" | "np" | "testing"
        )
    };
    let first = words(code).find(|word| !is_lead(word)).unwrap_or_default();
    let fails = |it: &CodeLine| it.code.contains("t.Error") || it.code.contains("t.Fatal");
    ["assert", "Assert", "expect", "refute", "want", "prop_assert"].iter().any(|it| first.starts_with(it))
        || first == "raises"
        || [".assert_", ".should"].iter().any(|it| code.contains(it))
        || code.starts_with("require.")
        || (first == "if" && (fails(line) || rest.first().is_some_and(fails)))
        // A row in a table of cases.
        || (code.starts_with('{') && code.ends_with("},"))
}

fn is_skip(language: Language, line: &CodeLine) -> bool {
    let mut words = words(&line.code);
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let has_blocks = matches!(language, Language::JavaScript | Language::Ruby);
    SKIPS.iter().any(|skip| line.code.contains(skip))
        || (has_blocks && BLOCKS.contains(&first) && SWITCHES.contains(&second))
        || (has_blocks && first.strip_prefix(['x', 'f']).is_some_and(|it| BLOCKS.contains(&it)))
        || (language == Language::Ruby
            && matches!(first, "skip" | "pending")
            && !line.code.contains('='))
}
