//! Rewrites a line of cmd's as PowerShell, which is alike enough in all else.

use andon_text::listed;

use crate::syntax::is_name;

pub(crate) fn as_powershell(line: &str) -> String {
    let line = with_powershell_variables(line);
    let mut is_quoted = false;
    let ends_word = |c: char| {
        is_quoted ^= c == '"';
        c == ' ' && !is_quoted
    };
    let words = Vec::from_iter(line.split(ends_word).filter(|word| !word.is_empty()));
    let is_join = |word: &&str| matches!(*word, "&" | "&&" | "||");
    let commands = words.split_inclusive(is_join).map(|words| match words.split_last() {
        Some((&"&", words)) => command(words) + ";",
        Some((join, words)) if is_join(join) => format!("{} {join}", command(words)),
        _ => command(words),
    });
    Vec::from_iter(commands).join(" ")
}

fn command(words: &[&str]) -> String {
    let lower =
        Vec::from_iter(words.iter().map(|word| word.trim_start_matches('@').to_lowercase()));
    // What a test for a file guards is taken to run.
    let start = match Vec::from_iter(lower.iter().map(String::as_str))[..] {
        ["if", "exist", _, _, ..] => 3,
        ["if", "not", "exist", _, _, ..] => 4,
        ["call", _, ..] => 1,
        _ => 0,
    };
    match lower.get(start) {
        Some(program) if listed("del, erase, rd, rmdir", program) => {
            removal(listed("del, erase", program), &words[start + 1..])
        }
        _ => words[start..].join(" "),
    }
}

/// Switches may be run together, and Git Bash needs their slashes doubled.
fn removal(of_files: bool, words: &[&str]) -> String {
    let is_switch = |word: &str| {
        word.starts_with('/') && word.split('/').all(|it| it.len() < 2 || it.get(1..2) == Some(":"))
    };
    let end = words.iter().position(|word| word.contains(['>', '|'])).unwrap_or(words.len());
    let (switches, names): (Vec<&str>, Vec<&str>) =
        words[..end].iter().partition(|it| is_switch(it));
    let is_deep =
        switches.iter().any(|word| word.split('/').any(|it| it.eq_ignore_ascii_case("s")));
    let paths = names.iter().flat_map(|name| {
        let name = name.trim_matches('"').replace('\\', "/");
        let (folder, last) = name.rsplit_once('/').unwrap_or((".", &name));
        match (of_files, is_deep) {
            (false, _) => vec![name],
            // `del` takes a folder's name for its files.
            (true, false) if last.contains(['.', '*']) => vec![name],
            (true, false) => vec![format!("{name}/*"), name],
            (true, true) if last.contains('*') => vec![format!("{folder}/**/{last}")],
            (true, true) => vec![format!("{name}/**/*"), format!("{folder}/**/{last}")],
        }
    });
    let paths = Vec::from_iter(paths.map(|path| format!("\"{path}\""))).join(",");
    let flag = if is_deep && !of_files { "-Recurse " } else { "" };
    format!("Remove-Item {flag}{paths} {}", words[end..].join(" "))
}

/// cmd's `%NAME%` is PowerShell's `${env:NAME}`.
fn with_powershell_variables(mut line: &str) -> String {
    let mut text = String::new();
    while let Some((before, rest)) = line.split_once('%') {
        text.push_str(before);
        line = match rest.split_once('%').filter(|(name, _)| is_name(name)) {
            Some((name, after)) => {
                text.extend(["${env:", name, "}"]);
                after
            }
            None => {
                text.push('%');
                rest
            }
        };
    }
    text + line
}
