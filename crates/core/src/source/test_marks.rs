//! How each language marks a test, a group of tests, and a test that is switched off.

use andon_text::{Phrases, listed};

use super::lines::{CodeLine, Language, words};

static SKIPS: Phrases = Phrases::new(
    "mark.skip, mark.xfail, pytest.skip(, pytest.xfail(, @skip, unittest.skip, expectedFailure,
    .skipTest(, SkipTest, __test__ = False, #[ignore, #[should_panic, #[cfg(any())], t.Skip,
    @Disabled, @Ignore, assumeTrue(false, this.skip(, t.skip(, markTestSkipped, markTestIncomplete,
    ->skip(, (Skip =, * Skip = \"\", [Ignore, [Explicit, Assert.Ignore, Assert.Inconclusive,
    Assert.Skip, XCTSkip, XCTExpectFailure, .disabled(, GTEST_SKIP, (enabled = false, @tag :skip,
    @tag skip:, @moduletag :skip, @Skip(",
);
static BLOCKS: Phrases = Phrases::new("it, test, specify, scenario, describe, context, suite");
static SWITCHES: Phrases = Phrases::new("skip, skipIf, only, todo, failing, fails, fixme");
static TEST_ATTRIBUTES: Phrases = Phrases::new(
    "test, rstest, Test, ParameterizedTest, Fact, Theory, TestCase, TestMethod, DataTestMethod",
);

/// The name of the test that the line starts, if it starts one.
pub(super) fn name(language: Language, line: &CodeLine, attributes: &[CodeLine]) -> Option<String> {
    let has_test_attribute =
        attributes.iter().flat_map(|line| words(&line.code)).any(|word| TEST_ATTRIBUTES.has(word));
    let first = words(&line.code).next()?;
    let is_block = listed("it, test, testWidgets, specify, scenario", unprefixed(first));
    if (is_block || first == "TEST_CASE")
        && has_blocks(language)
        && !line.code.contains(".describe")
    {
        return title(line);
    }
    if listed("TEST, TEST_F, TEST_P", first) {
        return words(&line.code).nth(2).map(str::to_owned);
    }
    let name = match line.defines() {
        Some(_) if has_test_attribute && line.code.contains("fun `") => {
            line.code.split('`').nth(1)?
        }
        Some(name) => name,
        // A method with a return type, such as `async Task`.
        None if has_test_attribute && line.code.starts_with("public ") => {
            words(line.code.split_once('(')?.0).last()?
        }
        None => return None,
    };
    let is_test = match language {
        _ if words(&line.code).take(3).any(|word| listed("class, const, struct", word)) => false,
        Language::Rust => {
            has_test_attribute && !attributes.iter().any(|line| line.code == "#[cfg(test)]")
        }
        Language::Go => name.starts_with("Test"),
        _ => has_test_attribute || name.starts_with("test"),
    };
    is_test.then(|| name.to_owned())
}

/// The name of the class or the block of tests that the line starts, if it starts one.
pub(super) fn group(line: &CodeLine) -> Option<String> {
    let mut start = words(&line.code).take(4);
    match start.find(|word| listed("class, mod, describe, context, group", word))? {
        "class" | "mod" => start.next().map(str::to_owned),
        _ => title(line),
    }
}

pub(super) fn is_skip(language: Language, line: &CodeLine) -> bool {
    let mut words = words(&line.code);
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_prefixed = first != unprefixed(first) && BLOCKS.has(unprefixed(first));
    let is_pending = listed("skip, pending", first) && !line.code.contains('=');
    // As in `it("adds", { skip: true }, ...)`, or after the body in Dart.
    let has_option = (BLOCKS.has(first) || line.code.starts_with("},"))
        && Phrases::new("skip:, :skip, pending:, todo:").occurs_in(&line.code);
    let is_off = is_prefixed || has_option || (BLOCKS.has(first) && SWITCHES.has(second));
    SKIPS.occurs_in(&line.code)
        || (has_blocks(language) && is_off)
        || (language == Language::Ruby && is_pending)
}

fn has_blocks(language: Language) -> bool {
    matches!(language, Language::JavaScript | Language::Ruby | Language::Braces)
}

/// `xit` is `it` switched off, and `fit` switches off the rest.
fn unprefixed(word: &str) -> &str {
    word.strip_prefix(['x', 'f']).unwrap_or(word)
}

fn title(line: &CodeLine) -> Option<String> {
    let rest = &line.text[line.text.find(['"', '\'', '`'])?..];
    let title = rest[1..].split(&rest[..1]).next()?;
    (!title.is_empty()).then(|| title.to_owned())
}
