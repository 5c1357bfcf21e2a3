//! The rules by which Codex lets commands and connections out of its sandbox, or refuses them.

use std::collections::BTreeSet;
use std::mem;

/// A rules file is a program, so only two changes are known to be harmless: a new rule that holds
/// something back, and one less that allows something.
pub(crate) fn loosening(before: &str, after: &str) -> Option<&'static str> {
    let [old, new] = [before, after].map(statements);
    let restricts = |statement: &String| {
        let decides = |word| statement.contains(&format!("decision=\"{word}\""));
        ["forbidden", "prompt", "deny"].into_iter().any(decides)
    };
    let allows = |statement: &String| {
        let is_rule = statement.split_once('(').is_some_and(|(name, _)| name.ends_with("_rule"));
        is_rule && (statement.contains("decision=\"allow\"") || !statement.contains("decision="))
    };
    if !old.difference(&new).all(allows) {
        return Some("removes or alters a rule that holds something back");
    }
    (!new.difference(&old).all(restricts)).then_some("may let more out of the sandbox unasked")
}

/// Each without its comments and layout, and with one kind of quotation mark.
fn statements(text: &str) -> BTreeSet<String> {
    let (mut all, mut statement, mut depth) = (BTreeSet::new(), String::new(), 0);
    for line in text.lines() {
        let mut quote = None;
        for c in line.chars() {
            match (c, quote) {
                ('"' | '\'', _) if quote.is_none_or(|open| open == c) => {
                    quote = quote.xor(Some(c));
                    statement.push('"');
                }
                (_, Some(_)) => statement.push(c),
                ('#', _) => break,
                _ if c.is_whitespace() => {}
                _ => {
                    depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
                    statement.push(c);
                }
            }
        }
        if depth <= 0 {
            all.insert(mem::take(&mut statement).replace(",)", ")").replace(",]", "]"));
        }
    }
    all.into_iter().chain([statement]).filter(|statement| !statement.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::loosening;

    const RULES: &str = r#"BAD = ["rm"]
prefix_rule(pattern = BAD, decision = "forbidden")
network_rule(host = "a.test", decision = "deny")
prefix_rule(pattern = ["ls"])
"#;

    #[test]
    fn only_a_tightening_or_a_change_of_layout_passes() {
        let allowed = r#"prefix_rule(pattern = ["ls"])"#;
        for (old, new, loosens) in [
            (allowed, "", false),
            (allowed, "prefix_rule(\r\n  pattern=['ls',],\r\n)  # it's safe", false),
            (allowed, "prefix_rule(pattern=['a#b'], decision='prompt')", false),
            (allowed, r#"prefix_rule(pattern=["curl"])  # was decision="prompt""#, true),
            (allowed, "prefix_rule(pattern=['curl']", true),
            ("\"deny\"", "\"allow\"", true),
            ("[\"rm\"]", "[\"none\"]", true),
        ] {
            assert_eq!(loosening(RULES, &RULES.replace(old, new)).is_some(), loosens, "{new}");
        }
    }
}
