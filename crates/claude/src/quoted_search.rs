//! A search that a plan writes as a call and not as a command line:
//! `Grep(pattern: "x", path: "src")`, `Grep pattern="x"`, `Grep("x")`, `Glob "**/*.py" in src`.

use andon_shell::search::{
    Binary, Case, Coverage, Filter, Operand, Output, Query, Repeatable, Scope, Search, Syntax,
    ToolSearch, Walk, unknown_flag,
};
use andon_text::{Phrases, listed};

/// The verbs that open a call: for text, for file names, and for whichever the pattern looks like.
static VERBS: Phrases = Phrases::new("Grep, Glob, Search");

/// `None` unless all of `text` reads as a call, so a sentence that starts with "Grep" is none.
pub(crate) fn parse(text: &str) -> Option<ToolSearch> {
    let (tool, rest) =
        VERBS.iter().find_map(|tool| Some((tool, text.trim().strip_prefix(tool)?)))?;
    if !rest.starts_with(['(', ' ', ':']) || (tool == "Search" && !rest.starts_with('(')) {
        return None;
    }
    let rest = rest.trim_start_matches([' ', ':']);
    let inside = |text, open, close| str::strip_prefix(text, open)?.trim().strip_suffix(close);
    let rest = inside(rest, '(', ')').unwrap_or(rest);
    let arguments = arguments(inside(rest, '{', '}').unwrap_or(rest))?;
    let pattern = arguments.iter().find(|(key, _)| key == "pattern")?.1.clone();
    let names_only = tool == "Glob" || (tool == "Search" && looks_like_glob(&pattern));
    let search = if names_only { glob(&pattern, &arguments) } else { grep(&arguments) };
    Some(ToolSearch { pattern, search })
}

fn looks_like_glob(pattern: &str) -> bool {
    pattern.starts_with('*') || pattern.contains("/*")
}

fn arguments(mut text: &str) -> Option<Vec<(String, String)>> {
    let mut found = Vec::new();
    loop {
        text = text.trim_start_matches([' ', ',']);
        if text.is_empty() {
            return Some(found);
        }
        let (key, rest) = match key(text) {
            Some(named) => named,
            None if found.is_empty() => {
                let rest = text.strip_prefix("for ").unwrap_or(text);
                ("pattern", Some(rest).filter(|rest| rest.starts_with(['"', '\'']))?)
            }
            None => ("path", text.strip_prefix("in ")?),
        };
        let (value, rest) = value(rest.trim_start())?;
        found.push((key.to_owned(), value));
        text = rest;
    }
}

fn key(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('"').unwrap_or(text);
    let end = text.find(|c: char| !c.is_ascii_alphabetic() && !matches!(c, '_' | '-'))?;
    let (key, rest) = text.split_at(end);
    let rest = rest.strip_prefix('"').unwrap_or(rest).trim_start().strip_prefix([':', '='])?;
    (!key.is_empty()).then_some((key, rest))
}

/// A doubled backslash is read as JSON's way to write one, and a single one is kept for the regex.
fn value(text: &str) -> Option<(String, &str)> {
    let mut characters = text.chars();
    let Some(quote) = characters.next().filter(|c| matches!(c, '"' | '\'')) else {
        let (value, rest) = text.split_at(text.find([' ', ',']).unwrap_or(text.len()));
        return Some((value.to_owned(), rest));
    };
    let mut value = String::new();
    loop {
        match characters.next()? {
            c if c == quote => return Some((value, characters.as_str())),
            '\\' => match characters.next()? {
                c if c == quote || c == '\\' => value.push(c),
                c => value.extend(['\\', c]),
            },
            c => value.push(c),
        }
    }
}

fn grep(arguments: &[(String, String)]) -> Repeatable {
    let mut query = Query { syntax: Syntax::Rust, binary: Binary::Skipped, ..Query::default() };
    let mut scope =
        Scope { walk: Walk::Ripgrep { hidden: true, ignored: false }, ..Scope::default() };
    let mut coverage = Coverage::Uneven;
    for (key, value) in arguments {
        let on = value.eq_ignore_ascii_case("true");
        match key.as_str() {
            "pattern" => query.patterns.push(value.clone()),
            "path" => scope.paths.push(Operand { text: value.clone(), glob: false }),
            "glob" | "include" => {
                let globs = value.split(|c| c == ' ' || (c == ',' && !value.contains('{')));
                let globs = globs.filter(|glob| !glob.is_empty());
                scope.filters.extend(globs.map(|glob| Filter::Glob(glob.into())));
            }
            "type" => scope.filters.push(Filter::Type(value.clone())),
            "-i" | "case_insensitive" if on => query.case = Case::Insensitive,
            "-i" | "case_insensitive" | "multiline" if !on => {}
            "-A" | "-B" | "-C" | "context" => coverage = Coverage::WithContext,
            _ if listed("output_mode, -n, -o, head_limit", key) => {}
            _ => return Err(unknown_flag(key)),
        }
    }
    let mode = arguments.iter().find(|(key, _)| key == "output_mode");
    let output = match mode.map(|(_, mode)| mode.as_str()) {
        Some("content") => Output::Lines,
        Some("count") => Output::Counts,
        _ => Output::Paths,
    };
    Ok(Search { query: Some(query), scope, output, coverage, is_totalled: false })
}

fn glob(pattern: &str, arguments: &[(String, String)]) -> Repeatable {
    if pattern.starts_with(['/', '~', '!']) || pattern.contains("..") {
        return Err("its pattern is not relative to the folder".into());
    }
    let mut scope = Scope {
        walk: Walk::Ripgrep { hidden: true, ignored: false },
        filters: vec![Filter::Glob(pattern.trim_start_matches("./").into())],
        ..Scope::default()
    };
    for (key, value) in arguments {
        match key.as_str() {
            "pattern" => {}
            "path" => scope.folder = value.into(),
            _ => return Err(unknown_flag(key)),
        }
    }
    Ok(Search { scope, output: Output::Paths, coverage: Coverage::Uneven, ..Search::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tool_calls_read_the_same_however_they_are_quoted() {
        let expected = parse(r#"Grep(pattern: "a\.b", path: "src")"#).unwrap();
        assert_eq!(expected.pattern, r"a\.b");
        for text in [
            r#"Grep pattern="a\.b" path=src"#,
            r#"Grep({"pattern": "a\\.b", "path": "src"})"#,
            r#"Search(pattern: "a\.b", path: "src")"#,
            r"Grep for 'a\.b' in src",
        ] {
            assert_eq!(parse(text).as_ref(), Some(&expected), "{text}");
        }
        for text in
            ["Grep for the callers", "Grepping \"x\"", "Grep \"x\" and remove it", "Grep(\"x"]
        {
            assert_eq!(parse(text), None, "{text}");
        }
        assert!(parse("Grep(pattern: 'x', multiline: true)").unwrap().search.is_err());
    }
}
