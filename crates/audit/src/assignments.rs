//! `NAME=value` in a script or an env file, read as text.

use std::collections::BTreeMap;

use andon_text::listed;

const DECLARERS: &str = "export, readonly, declare, typeset, local, :, -*";
/// Values are cut to this length, which also bounds what a chain of `A=$B` can copy.
const LONGEST_VALUE: usize = 1024;
const DEEPEST_DEFAULT: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Assignments(BTreeMap<String, Value>);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Value {
    pub line: usize,
    pub text: String,
}

impl Value {
    pub(crate) fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }
}

/// A finite number. A lone comma is a decimal one, unless three digits follow it.
pub(crate) fn amount(text: &str) -> Option<f64> {
    let is_decimal =
        |(whole, part): (&str, &str)| !text.contains('.') && (part.len() != 3 || whole == "0");
    let comma = if text.split_once(',').is_some_and(is_decimal) { "." } else { "" };
    text.replace(',', comma).parse().ok().filter(|number: &f64| number.is_finite())
}

impl Assignments {
    /// The last assignment stands, but an indented one may be under a condition, and so does not
    /// replace an earlier one.
    pub(crate) fn of_script(text: &str) -> Self {
        let mut all = Self::default();
        let mut heredoc: Option<&str> = None;
        for (index, line) in text.lines().enumerate() {
            if let Some(end) = heredoc {
                heredoc = (line.trim() != end).then_some(end);
                continue;
            }
            heredoc = heredoc_end(line);
            let is_indented = line.starts_with([' ', '\t']);
            let words = words(line);
            for word in words.iter().filter(|word| !listed(DECLARERS, word)) {
                let defaulted =
                    || Some((word.strip_prefix("${")?.split_once(":=")?.0, word.as_str()));
                let assigned = word.split_once('=').filter(|(name, _)| is_name(name));
                let Some((name, value)) = assigned.or_else(defaulted) else { break };
                if !is_indented || all.get(name).is_none() {
                    all.set(name, value, index + 1);
                }
            }
        }
        all
    }

    /// Names may be in any case here, with spaces around `=`.
    pub(crate) fn of_env(text: &str) -> Self {
        let mut all = Self::default();
        for (index, line) in text.lines().enumerate() {
            let Some((name, value)) = line.split_once('=') else { continue };
            let name = name.trim().trim_start_matches("export ").trim();
            if is_name(name) {
                all.set(&name.to_uppercase(), &words(value).join(" "), index + 1);
            }
        }
        all
    }

    /// An empty value is no value.
    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| !value.text.is_empty())
    }

    pub(crate) fn flag(&self, name: &str) -> Option<bool> {
        match self.get(name)?.text.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" | "enabled" => Some(true),
            "false" | "no" | "off" | "0" | "disabled" | "none" => Some(false),
            _ => None,
        }
    }

    /// The line that sets it, or else the first.
    pub(crate) fn line(&self, name: &str) -> usize {
        self.0.get(name).map_or(1, |value| value.line)
    }

    fn set(&mut self, name: &str, value: &str, line: usize) {
        let mut text = value;
        for _ in 0..DEEPEST_DEFAULT {
            let Some(expanded) = self.expand(text) else { break };
            text = expanded;
        }
        let text = text.trim().chars().take(LONGEST_VALUE).collect();
        self.0.insert(name.to_owned(), Value { line, text });
    }

    /// `$NAME`, `${NAME}` or `${NAME:-default}`, as it comes out with nothing in the environment.
    fn expand<'a>(&'a self, text: &'a str) -> Option<&'a str> {
        let rest = text.strip_prefix('$')?;
        let inner = rest.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(rest);
        let (name, after) = inner.split_at(inner.find(|c| !is_in_name(c)).unwrap_or(inner.len()));
        let known = self.get(name).map(|value| value.text.as_str());
        if after.is_empty() {
            return known;
        }
        let default = after.trim_start_matches(':').strip_prefix(['-', '='])?;
        Some(known.unwrap_or(default))
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_in_name)
}

/// The word that ends the here-document which this line opens.
fn heredoc_end(line: &str) -> Option<&str> {
    let (before, after) = line.split_once("<<")?;
    let after = after.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let word = after.split(|c| !is_in_name(c)).next()?;
    (word.starts_with(char::is_alphabetic) && !before.contains('#') && !before.contains("(("))
        .then_some(word)
}

/// A line's words up to its comment, without their quotes.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut quote, mut depth) = (None, 0usize);
    for c in line.chars() {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (None, '“' | '‘') => quote = Some(if c == '“' { '”' } else { '’' }),
            (Some(open), _) if c == open => quote = None,
            (None, '#') if word.is_empty() => break,
            (None, _) if depth == 0 && (c.is_whitespace() || c == ';') => {
                words.push(std::mem::take(&mut word))
            }
            (None, '(' | '{') => {
                depth += 1;
                word.push(c);
            }
            (None, ')' | '}') => {
                depth = depth.saturating_sub(1);
                word.push(c);
            }
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_is_read_however_it_is_written() {
        for script in [
            "N=3",
            "export N='3' # not 9",
            "N=\"${N:-3}\"",
            "readonly N=${N:-\"3\"}",
            ": \"${N:=3}\"",
            "declare -ri M=1 N=3",
            "M=1; N=3",
            "N=9\nN=3\n# N=8",
            "N=3\nN=${N:-9}",
            "M=3\nN=${N:-${M}}",
            "N=3\nif x; then\n  N=9\nfi",
            "N=3\ncat <<'EOF'\nN=9\nEOF",
            "N=3\necho N=9",
        ] {
            assert_eq!(Assignments::of_script(script).get("N").unwrap().text, "3", "{script}");
        }
        for script in ["# N=3", "N=", "N=\"${N:-}\"", "MY_N=3"] {
            assert_eq!(Assignments::of_script(script).get("N"), None, "{script}");
        }
    }

    #[test]
    fn amounts_may_have_commas() {
        let read = ["0,5", "0,125", "1,250", "1,250.5", "inf"].map(amount);
        assert_eq!(read, [Some(0.5), Some(0.125), Some(1250.0), Some(1250.5), None]);
    }
}
