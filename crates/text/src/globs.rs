//! Path patterns as people write them in config and plans.

use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};

use crate::paths::System;

const MOST_EXPANSIONS: usize = 256;
const LONGEST_PATTERN: usize = 1024;
const OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: !System::HERE.ignores_case(),
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// Patterns over paths relative to the work tree, read as `.gitignore` reads them: a name with no
/// slash matches at any depth, and a folder covers all that is in it. `{a,b}` is a choice. Case
/// counts where the system minds it.
///
/// They are kept as text and compiled when matched, since most hook calls match none.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Globs(Vec<String>);

impl Globs {
    /// Refuses the first pattern that cannot be read, and says why.
    pub fn new<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> Result<Self, String> {
        let check = |pattern: S| {
            let pattern = pattern.as_ref().trim().replace('\\', "/");
            match compile(&pattern) {
                Ok(_) => Ok(pattern),
                Err(why) => {
                    let pattern = crate::excerpt(&pattern, 60);
                    Err(format!("`{pattern}` is not a valid path pattern: {why}"))
                }
            }
        };
        patterns.into_iter().map(check).collect::<Result<_, _>>().map(Self)
    }

    /// Patterns that are part of andon, and so need no check.
    pub fn built_in(patterns: &[&str]) -> Self {
        Self(patterns.iter().map(|&pattern| pattern.to_owned()).collect())
    }

    pub fn add(&mut self, more: &Self) {
        let new = more.0.iter().filter(|pattern| !self.0.contains(pattern));
        self.0.extend(new.cloned().collect::<Vec<_>>());
    }

    /// Takes out the patterns that start from the home folder or a drive, or that climb with `..`.
    pub fn take_outside(&mut self) -> Vec<String> {
        let leaves = |choice: &String| {
            let first = choice.split('/').next().unwrap_or_default();
            first == "~"
                || first.len() == 2 && first.ends_with(':')
                || choice.split('/').any(|part| part == "..")
        };
        let is_outside = |pattern: &mut String| {
            expand_braces(pattern).is_ok_and(|choices| choices.iter().any(leaves))
        };
        self.0.extract_if(.., is_outside).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn patterns(&self) -> &[String] {
        &self.0
    }

    pub fn matches(&self, path: &str) -> bool {
        self.matching(path).is_some()
    }

    /// [`Self::matches`], compiled once for many paths.
    pub fn matcher(&self) -> impl Fn(&str) -> bool + use<> {
        let patterns: Vec<Pattern> =
            self.0.iter().flat_map(|text| compile(text)).flatten().collect();
        move |path| covers(&patterns, path)
    }

    /// The first pattern that covers `path`.
    pub fn matching(&self, path: &str) -> Option<&str> {
        let path = path.trim_start_matches("./");
        let mut patterns = self.0.iter().map(String::as_str);
        patterns.find(|pattern| compile(pattern).is_ok_and(|choices| covers(&choices, path)))
    }
}

/// Whether one of the patterns matches `path` or a folder that it is in.
fn covers(patterns: &[Pattern], path: &str) -> bool {
    let mut parts = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
    parts.any(|part| patterns.iter().any(|pattern| pattern.matches_with(part, OPTIONS)))
}

fn compile(pattern: &str) -> Result<Vec<Pattern>, String> {
    if pattern.is_empty() {
        return Err("it is empty".into());
    }
    if pattern.len() > LONGEST_PATTERN {
        return Err(format!("it is longer than {LONGEST_PATTERN} bytes"));
    }
    if pattern.starts_with('!') {
        return Err("`!` is not supported; list exceptions under `except`".into());
    }
    let compile_choice = |choice: &String| {
        let choice = choice.trim_end_matches('/');
        let anchored = match choice.contains('/') {
            true => choice.trim_start_matches("./").trim_start_matches('/').to_owned(),
            false => format!("**/{choice}"),
        };
        Pattern::new(&anchored).map_err(|error| error.msg.to_owned())
    };
    expand_braces(pattern)?.iter().map(compile_choice).collect()
}

fn expand_braces(pattern: &str) -> Result<Vec<String>, String> {
    let (mut open, mut done) = (vec![pattern.to_owned()], Vec::new());
    while let Some(pattern) = open.pop() {
        // The last `{` is an innermost one.
        let Some((before, rest)) = pattern.rsplit_once('{') else {
            done.push(pattern);
            continue;
        };
        let (choices, after) = rest.split_once('}').ok_or("a `{` is never closed")?;
        open.extend(choices.split(',').map(|choice| format!("{before}{choice}{after}")));
        if open.len() + done.len() > MOST_EXPANSIONS {
            return Err(format!("its braces give more than {MOST_EXPANSIONS} patterns"));
        }
    }
    Ok(done)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_read_as_in_gitignore() {
        for (pattern, path, expected) in [
            ("tests/**", "tests/a/b.py", true),
            ("tests/**", "src/tests/b.py", false),
            ("migrations/", "db/migrations/1.sql", true),
            ("docs/plans", "docs/plans/a.md", true),
            ("docs/plans", "docs/plans-old/a.md", false),
            ("*.sql", "db/1.sql", true),
            ("src/*.rs", "src/a/b.rs", false),
            ("./src/*.{rs,{c,h}}", "src/a.h", true),
            ("src\\gen\\**", "src/gen/a.rs", true),
        ] {
            assert_eq!(Globs::new([pattern]).unwrap().matches(path), expected, "{pattern} {path}");
        }
    }

    #[test]
    fn patterns_that_leave_the_tree_are_taken_out() {
        let outside = ["~/.ssh", "../a", "a/../../b", "{a,..}/b", "C:/a"];
        let inside = ["/a", "a..b", "~$*.docx", "**/..data"];
        let mut globs = Globs::new(outside.iter().chain(&inside)).unwrap();
        assert_eq!(globs.take_outside(), outside);
        assert_eq!(globs.patterns(), inside);
    }

    #[test]
    fn a_pattern_that_cannot_work_is_refused() {
        for pattern in ["src/{a,b", "!src", "", "a[", &"{a,b}".repeat(20)] {
            assert!(Globs::new([pattern]).is_err(), "{pattern}");
        }
    }
}
