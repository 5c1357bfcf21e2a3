//! The comments and attributes that tell a linter or a type checker to look away.

use andon_text::{Fingerprint, Phrases, listed};

use super::{Language, code_lines};

/// Any directive has one of these in it, in lower case.
static HINTS: Phrases = Phrases::new(
    "ignore, disable, suppress, allow, expect, skip, off, noqa, nolint, nosec, nosonar, noinspection,
    nocheck, nowarn, nosemgrep, no cover, no_type_check, flowfixme, * as any, @dialyzer",
);
static WHOLE_WORDS: Phrases =
    Phrases::new("noqa*, nolint*, nosec, nosonar, noinspection, nosemgrep*, @ts-*, $flowfixme*");
static VERBS: Phrases = Phrases::new("ignore*, disable*, suppress*, allow, skip, off");
static ATTRIBUTES: Phrases = Phrases::new(
    "#[allow(*, #![allow(*, #[expect(*, #![expect(*, #[rustfmt::skip*, @Suppress*, @file:Suppress*,
    @nowarn*, [SuppressMessage*, [assembly: SuppressMessage*, #pragma warning*, #nullable disable*,
    #pragma GCC diagnostic*, #pragma clang diagnostic*, @no_type_check*, @dialyzer*",
);
const CAST: &str = " as any";

/// A text, split into its directives and the rest of its code.
#[derive(Default)]
pub(crate) struct Directives {
    found: Vec<String>,
    code: String,
}

impl Directives {
    /// Those of two versions of a file, or of the same part of it, if they differ in any.
    pub(crate) fn changed(path: &str, before: &str, after: &str) -> Option<(Self, Self)> {
        let language = Language::of(path).or(commented_like(path))?;
        let hinted = |text: &'_ str| {
            let lines = text.lines().filter(|line| HINTS.occurs_in(&line.to_ascii_lowercase()));
            lines.collect::<Vec<_>>().concat()
        };
        let (old, new) = changed_lines(before, after);
        if hinted(old) == hinted(new) {
            return None;
        }
        let (old, new) = (Self::of(language, before), Self::of(language, after));
        (old.found != new.found).then_some((old, new))
    }

    fn of(language: Language, text: &str) -> Self {
        let (mut directives, mut open) = (Self::default(), 0);
        for line in code_lines(language, text) {
            if is_directive(&line.comment) {
                directives.found.push(line.comment);
            }
            if open > 0 || ATTRIBUTES.has(&line.code) {
                open = (open + line.code.matches('(').count())
                    .saturating_sub(line.code.matches(')').count());
                directives.found.push(line.text);
                continue;
            }
            let casts =
                if language == Language::JavaScript { line.code.matches(CAST).count() } else { 0 };
            directives.found.extend(std::iter::repeat_n(CAST.to_owned(), casts));
            // A cast may need brackets, and a comment in JSX needs braces.
            let is_kept = |c: &char| !c.is_whitespace() && !matches!(c, '(' | ')' | '{' | '}');
            directives.code.extend(line.text.replace(CAST, "").chars().filter(is_kept));
        }
        directives
    }

    /// Stands for them all, and is the same in any order.
    pub(crate) fn sum(&self) -> Fingerprint {
        let add =
            |sum: Fingerprint, one| sum.swapping(Fingerprint::default(), Fingerprint::of(one));
        self.found.iter().fold(Fingerprint::default(), add)
    }

    /// Whether this version has more of them than the earlier one, or longer ones.
    pub(crate) fn exceed(&self, earlier: &Self) -> bool {
        let size = |it: &Self| (it.found.len(), it.found.iter().map(String::len).sum::<usize>());
        size(self) > size(earlier)
    }

    pub(crate) fn have_same_code(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

fn commented_like(path: &str) -> Option<Language> {
    let ending = crate::files::ending(path)?;
    let hashes = listed("yaml, yml, toml, tf, pyi", ending).then_some(Language::Shell);
    hashes.or(listed("css, scss, less", ending).then_some(Language::JavaScript))
}

/// The two texts, less the lines that they begin and end with alike.
pub(crate) fn changed_lines<'a>(before: &'a str, after: &'a str) -> (&'a str, &'a str) {
    let lines = |text: &'a str| text.split_inclusive('\n');
    let shared = |(a, b): (&str, &str)| (a == b).then_some(a.len());
    let head: usize = lines(before).zip(lines(after)).map_while(shared).sum();
    let (before, after) = (&before[head..], &after[head..]);
    let tail: usize = lines(before).rev().zip(lines(after).rev()).map_while(shared).sum();
    (&before[..before.len() - tail], &after[..after.len() - tail])
}

/// Tools spell these alike: a name and a verb, joined as no sentence would join them.
fn is_directive(comment: &str) -> bool {
    let lower = comment.to_ascii_lowercase();
    // One comment may hold several, as `# why  # noqa` does.
    lower.split(['#', '/']).any(|part| {
        let mut tokens = part.trim_start_matches(['*', '!', ' ']).split_whitespace();
        let (first, second) =
            (tokens.next().unwrap_or_default(), tokens.next().unwrap_or_default());
        let pieces = |token: &'_ str| {
            token
                .split([':', '-', '=', '[', '(', '.'])
                .map(|piece| VERBS.has(piece))
                .collect::<Vec<_>>()
        };
        let is_addressed = first.ends_with(':') && !listed("todo:, note:, fixme:", first)
            || listed("istanbul, c8, v8, shellcheck, resharper, go:build", first);
        WHOLE_WORDS.has(first)
            || pieces(first).iter().skip(1).any(|is_verb| *is_verb)
            || listed("ignore:, ignore_for_file:", first)
            || (is_addressed && (pieces(second)[0] || WHOLE_WORDS.has(second)))
            || part.contains("pragma: no cover")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only_suppresses(path: &str, before: &str, after: &str) -> bool {
        Directives::changed(path, before, after)
            .is_some_and(|(old, new)| new.exceed(&old) && new.have_same_code(&old))
    }

    #[test]
    fn each_tools_spelling_is_known() {
        for (path, after) in [
            ("a.ts", "// @ts-expect-error later\nf(x);"),
            ("a.ts", "/* eslint-disable no-undef */\nf(x);"),
            ("a.ts", "// biome-ignore lint/style: later\nf(x);"),
            ("a.ts", "f((x as any));"),
            ("a.tsx", "{/* eslint-disable-next-line */}\nf(x);"),
            ("a.css", "/* stylelint-disable */\nf(x);"),
            ("a.rs", "#[allow(\n    unused,\n    reason = \"later\"\n)]\nf(x);"),
            ("a.py", "f(x);  # noqa: F821"),
            ("a.py", "f(x);  # why  # type: ignore[arg-type]"),
            ("a.py", "# pylint: disable=all\nf(x);"),
            ("a.py", "# ruff: noqa\nf(x);"),
            ("a.rb", "f(x); # rubocop:disable Style/Semicolon"),
            ("a.go", "f(x); //nolint:errcheck // later"),
            ("a.rs", "#[allow(unused)]\nf(x);"),
            ("A.java", "@SuppressWarnings(\"all\")\nf(x);"),
            ("a.cs", "#pragma warning disable CS8602\nf(x);"),
            ("a.php", "/** @phpstan-ignore-next-line */\nf(x);"),
            ("a.dart", "// ignore: unused_result\nf(x);"),
            ("a.sh", "# shellcheck disable=SC2086\nf(x);"),
        ] {
            assert!(only_suppresses(path, "f(x);", after), "{after}");
        }
    }

    #[test]
    fn prose_and_real_changes_are_no_mere_suppression() {
        for after in [
            "// We ignore the sign.\nf(x);",
            "// Ignore the sign.\nf(x);",
            "// TODO: disable this\nf(x);",
            "f(y); // eslint-disable-line",
            "f(x, '// @ts-ignore');",
        ] {
            assert!(!only_suppresses("a.ts", "f(x);", after), "{after}");
        }
    }
}
