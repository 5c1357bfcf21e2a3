//! Whether an edit has changed nothing but comments.

use andon_text::Phrases;

use super::{Language, code_lines};
use crate::files;

/// In bytes. A longer change is taken for code without being read.
const LONGEST_READ: usize = 8 * 1024;

/// Comments that a compiler or a test runner acts on.
static DIRECTIVES: Phrases = Phrases::new("//go:, #!/, @ts-,  ```, >>>");

/// The texts are a whole file, or the same part of one.
pub(crate) fn differ_only_in_comments(path: &str, before: &str, after: &str) -> bool {
    match Language::of(path) {
        Some(language) => has_same_code(language, before, after),
        None => line_comment(path).is_some_and(|mark| {
            let is_code =
                |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(mark);
            before.lines().filter(is_code).eq(after.lines().filter(is_code))
        }),
    }
}

/// Of other files, only whole lines of comment are known.
fn line_comment(path: &str) -> Option<&'static str> {
    match files::ending(path).unwrap_or(files::name(path)) {
        "yaml" | "yml" | "toml" | "ini" | "cfg" | "tf" | "Makefile" => Some("#"),
        "sql" | "lua" | "hs" => Some("--"),
        _ => None,
    }
}

fn has_same_code(language: Language, before: &str, after: &str) -> bool {
    let (old, new) = (before.as_bytes(), after.as_bytes());
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let from_the_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = from_the_end.take_while(|(a, b)| a == b).count();
    let start = start_of_context(language, &before[..before.floor_char_boundary(head)]);
    let [old, new] = [before, after].map(|text| {
        let end = text.ceil_char_boundary(text.len() - tail);
        &text[start..text[end..].find('\n').map_or(text.len(), |rest| end + rest)]
    });
    let directives = |text: &'_ str| {
        text.lines().filter(|line| DIRECTIVES.occurs_in(line)).collect::<Vec<_>>().concat()
    };
    old.len().max(new.len()) <= LONGEST_READ
        && code(language, old) == code(language, new)
        && directives(old) == directives(new)
}

/// Where the last line starts or, if that is inside a block comment or a long string, where that does.
fn start_of_context(language: Language, text: &str) -> usize {
    let open = match language {
        Language::Python => {
            let quotes = text.match_indices("\"\"\"").enumerate().last();
            quotes.filter(|(index, _)| index % 2 == 0).map(|(_, (at, _))| at)
        }
        Language::Ruby | Language::Shell => None,
        _ => text.rfind("/*").filter(|at| !text[*at..].contains("*/")),
    };
    text[..open.unwrap_or(text.len())].rfind('\n').map_or(0, |end| end + 1)
}

/// Each line's indent and text, without comments, docstrings and empty lines.
fn code(language: Language, text: &str) -> Vec<(usize, String)> {
    let is_python = language == Language::Python;
    let mut in_docstring = false;
    let mut lines = Vec::new();
    for line in code_lines(language, text) {
        if line.indent != usize::MAX {
            in_docstring = is_python && line.code == "\"\"" && line.text.starts_with("\"\"\"");
        }
        if !in_docstring && !line.text.is_empty() {
            lines.push((if is_python { line.indent } else { 0 }, line.text));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Language::*;
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn a_comment_is_never_code_and_a_call_always_is(head in "[aé{} \\n]{0,20}", words in "[aéè ]{0,9}", others in "[aéè ]{0,9}") {
            let [before, after] = [&words, &others].map(|words| format!("{head}// {words}\né"));
            prop_assert!(has_same_code(Go, &before, &after));
            let called = format!("{after}f()");
            prop_assert!(!has_same_code(Go, &before, &called));
        }
    }

    #[test]
    fn settings_and_sql_have_lines_of_comment() {
        assert!(differ_only_in_comments("a.yaml", "a: 1", "# why\na: 1"));
        assert!(differ_only_in_comments("a.sql", "-- one\nselect 1", "select 1"));
        assert!(!differ_only_in_comments("a.yaml", "a: 1", "# a: 1"));
        assert!(!differ_only_in_comments("a.csv", "1", "# 2\n1"));
    }

    #[test]
    fn comments_and_docstrings_are_no_code() {
        for (language, before, after, expected) in [
            (Go, "x, _ := f()\n", "x, _ := f() //nolint:errcheck\n", true),
            (Rust, "a();\n// één\nb();\n", "a();\n// één of twee\n\nb();\n", true),
            (Braces, "/**\n * The fee.\n */\nint f;", "/**\n * The net fee.\n */\nint f;", true),
            (
                Python,
                "def f():\n  \"\"\"A\n  b\n  \"\"\"",
                "def f():\n  \"\"\"A\n  c\n  \"\"\"",
                true,
            ),
            (Python, "x = \"\"\"A\n  b\n  \"\"\"", "x = \"\"\"A\n  c\n  \"\"\"", false),
            (Python, "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n", false),
            (JavaScript, "f();\n", "// f();\n", false),
            (JavaScript, "get('http://a');", "get('http://b');", false),
            (JavaScript, "glob('a/*');\nf(1);", "glob('a/*');\nf(2);", false),
            (JavaScript, "// @ts-ignore\nf(1);", "f(1);", false),
        ] {
            assert_eq!(has_same_code(language, before, after), expected, "{after}");
        }
    }
}
