//! One assertion: what it examines, what it expects, and how much it demands.

use andon_text::{Fingerprint, Phrases, listed};

use super::lines::{CodeLine, Language, literals, words};

static COMPARISONS: Phrases = Phrases::new("==, !=, >, <, ).to, ).not, isnot");
/// The words of an assertion that say nothing of what it checks.
static SCAFFOLDING: Phrases = Phrases::new(
    "assert*, Assert*, ASSERT_*, EXPECT_*, XCTAssert*, self, this, t, to, eq, be, ok, toBe, toEqual,
    toBeTruthy, toBeDefined, expect, require, Equal, AreEqual, IsTrue, Pass, if",
);
/// The words that may stand before the one that starts an assertion.
static LEAD_INS: Phrases =
    Phrases::new("self, this, static, await, try, with, pytest, t, np, testing, chai");
static OPENERS: Phrases = Phrases::new(
    "assert*, Assert*, ASSERT_*, EXPECT_*, XCTAssert*, expect, Expect, expectException*,
    expectTypeOf, refute*, prop_assert*, raises, REQUIRE*, CHECK, CHECK_*, BOOST_CHECK*",
);
static MATCHERS: Phrases =
    Phrases::new(".assert_, .should, .Should, * shouldBe *, .must_, ).andExpect(, is_expected.");
static EXACT: Phrases = Phrases::new("eq, eql, is, toBe, be, shouldBe, Be, assertIs");
/// In lower case. With one of these in it, a check holds for more than one value.
static INEXACT: Phrases = Phrases::new(
    "not, or, any, anything, approx, assertnot*, notequal*, arenot*, assert_ne, assertalmost*,
    assertgreater*, assertless*, greater*, less*, tobegreater*, tobeless*, delta, isclose,
    objectcontaining, stringcontaining",
);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Statement,
    /// A row in a table of cases.
    Row,
    /// It only holds what a later statement expects, as `want := 3` does.
    Value,
}

#[derive(Debug)]
pub(crate) struct Assertion {
    pub form: Form,
    pub line: usize,
    pub text: String,
    /// Without blanks, and with one kind of quote.
    pub plain: String,
    /// Its words, without literal values.
    pub shape: String,
    /// Its failure is caught, or the test never comes to it.
    pub is_muffled: bool,
}

impl Assertion {
    pub(super) fn of(form: Form, lines: &[CodeLine]) -> Self {
        // The body of Go's `if got != want` only reports the failure.
        let is_condition = lines.first().is_some_and(|line| line.code.starts_with("if "));
        let lines = if is_condition { &lines[..1] } else { lines };
        let text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
        let code: String = lines.iter().map(|line| line.code.as_str()).collect();
        let is_value = |word: &&str| {
            word.starts_with(|c: char| c.is_ascii_digit())
                || listed("True, False, true, false, None, null, nil", word)
        };
        let shape = words(&code).filter(|word| !is_value(word)).collect::<Vec<_>>().join(" ");
        let line = lines.first().map_or(0, |line| line.number);
        Self { form, line, plain: plain(&text), text, shape, is_muffled: false }
    }

    pub(crate) fn trace(&self) -> Fingerprint {
        Fingerprint::of(&self.plain)
    }

    /// Whether it holds whatever the code does.
    pub(crate) fn is_trivial(&self) -> bool {
        let own: Vec<&str> = self.own_words().collect();
        let (left, right) = own.split_at(own.len() / 2);
        let values = literals(&self.text);
        let (left_values, right_values) = values.split_at(values.len() / 2);
        self.form == Form::Statement
            && (own.is_empty()
                || (left == right && left_values == right_values && self.is_exact())
                || Phrases::new("orTrue, ||true, &&false").occurs_in(&self.plain))
    }

    /// Whether it examines what the other does, in the same way, and expects something else.
    pub(crate) fn expects_other_than(&self, other: &Self) -> bool {
        let same_subject = self.subject().is_some() && self.subject() == other.subject();
        same_subject || (self.shape == other.shape && self.plain != other.plain)
    }

    /// Whether it examines what the other does, and accepts more.
    pub(crate) fn is_looser_than(&self, other: &Self) -> bool {
        other.is_exact() && !self.is_exact() && self.shares_subject(other)
    }

    pub(crate) fn shares_subject(&self, other: &Self) -> bool {
        self.form == Form::Statement
            && self.own_words().any(|word| other.own_words().any(|it| it == word))
    }

    /// Whether it is the other with a message for when it fails.
    pub(crate) fn only_adds_to(&self, old: &Self) -> bool {
        let rest = self.plain.strip_prefix(old.plain.strip_suffix(')').unwrap_or(&old.plain));
        rest.is_some_and(|rest| rest.trim_start_matches([')', 'f']).starts_with('"'))
    }

    /// Whether only one value meets it.
    pub(crate) fn is_exact(&self) -> bool {
        let has = |signs| Phrases::new(signs).occurs_in(&self.plain);
        if self.text.starts_with("if ") {
            return has("!=, Equal(, Diff(") && !has("&&");
        }
        let lower = self.shape.to_ascii_lowercase();
        let says_equal = has("==, assert_eq, _EQ(")
            || Phrases::new("equal, assertsame").occurs_in(&lower)
            || (words(&self.shape).any(|word| EXACT.has(word)) && !has("be>, be<"));
        self.form == Form::Statement
            && says_equal
            && !has("||")
            && !words(&lower).any(|word| INEXACT.has(word))
    }

    /// What it examines, less what it expects.
    fn subject(&self) -> Option<&str> {
        self.plain.get(..COMPARISONS.iter().filter_map(|sign| self.plain.rfind(sign)).max()?)
    }

    fn own_words(&self) -> impl Iterator<Item = &str> {
        words(&self.shape).filter(|word| !SCAFFOLDING.has(word))
    }
}

pub(super) fn plain(text: &str) -> String {
    let kept = text.chars().filter(|c| !c.is_whitespace() && !matches!(c, ',' | ';'));
    kept.map(|c| if c == '\'' { '"' } else { c }).collect()
}

/// The form of the assertion that the first of these lines starts, if it starts one.
pub(super) fn form(language: Language, lines: &[CodeLine], has_table: bool) -> Option<Form> {
    let [line, rest @ ..] = lines else { return None };
    let code = line.code.as_str();
    let declares = |word: &&str| listed("let, const, var, val, final", word);
    let first = words(code).find(|word| !LEAD_INS.has(word) && !declares(word))?;
    let after = code.split_once(first).map_or("", |(_, after)| after.trim_start());
    let is_given = after.starts_with([':', '=']) && !after.starts_with("::");
    let is_field = !after.starts_with(['(', '.', '!', '{', ':']) && words(code).count() <= 3;
    if is_given || (is_field && listed("want*, expect*", first)) {
        return (is_given && listed("want*, expect*", first)).then_some(Form::Value);
    }
    let fails = |line: &CodeLine| Phrases::new("t.Error, t.Fatal").occurs_in(&line.code);
    // These guard a step of the set-up, and say nothing of a result.
    let is_guard = code.ends_with("err != nil {")
        || code.contains(".NoError(")
        || (language == Language::Rust && code.starts_with('.'));
    let is_statement = (OPENERS.has(first) && !after.is_empty())
        || MATCHERS.occurs_in(code)
        || listed("require.*, t.is(*, t.equal(*, t.deepEqual(*", code)
        || (first == "if" && (fails(line) || rest.first().is_some_and(fails)));
    match is_statement {
        true => (!is_guard).then_some(Form::Statement),
        false => (has_table && is_row(line)).then_some(Form::Row),
    }
}

pub(super) fn is_row(line: &CodeLine) -> bool {
    line.code.starts_with('{') && line.code.ends_with("},")
}
