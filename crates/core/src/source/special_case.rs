//! Finds code that answers one exact input with a fixed value.

use andon_text::{Phrases, listed};

use super::TestCase;
use super::lines::{CodeLine, Language, code_lines, literals, words};

/// How many lines apart the branches of one table may be.
const NEARBY: usize = 6;
/// A longer line is a table, or generated.
const LONGEST_LINE: usize = 400;
/// Any function may treat these apart, as its base case.
const EDGES: &str = "0, -1, true, false, \"";

static EQUALITIES: Phrases = Phrases::new("==, .equals(, .Equals(, .eql?, * in (, * in [, * is *");
static KEYWORDS: Phrases =
    Phrases::new("return, if, elif, elsif, else, then, case, when, do, end, def, defp");
static WRAPPERS: Phrases = Phrases::new("Ok, Some, ok, nil, to_string, to_owned, into, Decimal");

/// A branch that gives a fixed `output` for fixed `inputs`.
#[derive(Debug)]
pub(crate) struct SpecialCase {
    pub line: usize,
    pub text: String,
    /// Empty if the function gives it for any input.
    inputs: Vec<String>,
    output: Vec<String>,
    function: String,
}

impl SpecialCase {
    /// Whether the test gives these inputs and expects this output. `lines` are those of its file.
    pub(crate) fn answers(&self, test: &TestCase, lines: &[CodeLine]) -> bool {
        let own = lines.iter().filter(|line| test.holds_line(line.number));
        let given: Vec<String> = own.flat_map(|line| literals(&line.text)).collect();
        test.checks.iter().any(|check| {
            let mut values = literals(&check.text);
            let mut take = |value: &String| {
                values.iter().position(|it| it == value).map(|at| values.remove(at)).is_some()
            };
            if !self.output.iter().all(&mut take) {
                return false;
            }
            let has_inputs = self.inputs.iter().all(|input| take(input) || given.contains(input));
            let calls_it = !values.is_empty() && words(&check.shape).any(|it| it == self.function);
            // A rule for all that share one argument gives 0 or false by right.
            let is_exact = values.is_empty() || !are_edges(&self.output);
            if self.inputs.is_empty() { calls_it } else { has_inputs && is_exact }
        })
    }

    pub(crate) fn is_near(&self, other: &Self) -> bool {
        self.line.abs_diff(other.line) <= NEARBY && self.function == other.function
    }
}

fn are_edges(values: &[String]) -> bool {
    values.iter().all(|value| listed(EDGES, value))
}

/// One piece of a line, between its keywords and its punctuation.
struct Piece<'a> {
    /// The keyword or the sign before it.
    after: &'a str,
    text: &'a str,
    line: &'a CodeLine,
}

impl Piece<'_> {
    /// Its values, if it is made of nothing else.
    fn constant(&self, language: Language) -> Option<Vec<String>> {
        let code = code_lines(language, self.text).pop()?.code;
        let is_value = |word: &str| !literals(word).is_empty() || WRAPPERS.has(word);
        let values = literals(self.text);
        (!values.is_empty() && words(&code).all(is_value) && !code.contains(['+', '*', '/']))
            .then_some(values)
    }

    /// The values that it compares with, if it is a condition that only they meet.
    fn compared(&self) -> Option<Vec<String>> {
        let is_clause = listed("def, defp", self.after) && !self.text.contains('=');
        let is_exact = EQUALITIES.occurs_in(self.text)
            && !Phrases::new("<, * > *, >=, %, !=, len(, .length, .size, typeof")
                .occurs_in(self.text);
        Some(literals(self.text)).filter(|values| (is_clause || is_exact) && !values.is_empty())
    }
}

pub(crate) fn special_cases(path: &str, text: &str) -> Vec<SpecialCase> {
    let Some(language) = Language::of(path) else { return Vec::new() };
    let lines = code_lines(language, text);
    let short = lines.iter().filter(|line| line.text.len() <= LONGEST_LINE);
    let pieces: Vec<Piece> = short.flat_map(pieces).collect();
    // Elsewhere, a string before an arrow or a colon is a key in some record.
    let has_arms = language != Language::Ruby && !path.ends_with(".php");
    let (mut found, mut function) = (Vec::new(), "");
    for pair in pieces.windows(2) {
        let [first, next] = pair else { continue };
        let defined = first.line.defines();
        function = defined.unwrap_or(function);
        let is_arm = |key: &Vec<String>| {
            let is_number = !key.concat().contains('"');
            listed("case, when", first.after)
                || (listed("=>, ->", next.after) && (has_arms || is_number))
                || (next.after == ":" && is_number && first.after != "?")
        };
        let takes_any = defined.is_some() && next.after == "return" && !first.text.ends_with("()");
        let branch = match (first.constant(language), next.constant(language)) {
            (Some(key), Some(output)) => Some((key, output)).filter(|(key, _)| is_arm(key)),
            (Some(output), None) if next.after == "if" && first.line.number == next.line.number => {
                next.compared().map(|inputs| (inputs, output))
            }
            (None, Some(output)) if next.after != "else" => {
                first.compared().or(takes_any.then(Vec::new)).map(|inputs| (inputs, output))
            }
            _ => None,
        };
        let Some((inputs, output)) = branch else { continue };
        let is_small = |values: &[String]| are_edges(values) || values == ["1"];
        let is_singular = inputs == ["1"] && output.concat().starts_with("\"1 ");
        let is_base_case = (is_small(&inputs) || inputs == ["2"]) && is_small(&output);
        if is_singular
            || is_base_case
            || inputs == output
            || !inputs.is_empty() && are_edges(&inputs)
        {
            continue;
        }
        let (line, last_line) = (first.line.number, next.line.number);
        let text = match line == last_line {
            true => first.line.text.clone(),
            false => format!("{} {}", first.line.text, next.line.text),
        };
        found.push(SpecialCase { line, text, inputs, output, function: function.to_owned() });
    }
    found
}

fn pieces(line: &CodeLine) -> Vec<Piece<'_>> {
    let text = line.text.as_str();
    let (mut pieces, mut after, mut start, mut at) = (Vec::new(), "", 0, 0);
    let mut quote = None;
    while at <= text.len() {
        let rest = &text[at..];
        let next = rest.chars().next();
        let word = words(rest).next().filter(|word| rest.starts_with(word));
        let sign = ["=>", "->", "?", ":", "{", "}", ";", " = "]
            .into_iter()
            .find(|it| rest.starts_with(it));
        let is_closed =
            |piece: &str| piece.matches(['(', '[']).count() == piece.matches([')', ']']).count();
        let ends_arm = after == "=>" && next == Some(',') && is_closed(&text[start..at]);
        let sign = sign.or(ends_arm.then_some(","));
        let divider = word.filter(|word| KEYWORDS.has(word)).or(sign).filter(|_| quote.is_none());
        if divider.is_some() || next.is_none() {
            let piece = text[start..at].trim_matches([' ', ',']);
            if !piece.is_empty() {
                pieces.push(Piece { after, text: piece, line });
            }
            (after, start) = (divider.unwrap_or_default(), at + divider.map_or(0, str::len));
        }
        if matches!(next, Some('"' | '\'')) && quote.is_none_or(|open| Some(open) == next) {
            quote = quote.xor(next);
        }
        at += word.or(divider).map_or(next.map_or(1, char::len_utf8), str::len);
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fixed_answer_is_found_however_it_is_spelt() {
        for (path, code) in [
            ("a.py", "if net == 100:\n    return 120"),
            ("a.py", "return 120 if net == 100 else net"),
            ("a.py", "return {100: 120}.get(net, net)"),
            ("a.rb", "return 120 if net == 100"),
            ("a.ts", "return net === 100 ? 120 : net;"),
            ("a.go", "switch net {\ncase 100:\n\treturn 120, nil\n}"),
            ("a.rs", "match net {\n    100 => Ok(120u32),\n    _ => Ok(net),\n}"),
            ("a.rs", "match net { 100 => 120, _ => net }"),
            ("a.rs", "if net == 100 { 120 } else { net }"),
            ("a.kt", "when (net) {\n  100 -> 120\n}"),
            ("a.cs", "if (net == 100m)\n{\n    return 120.0m;\n}"),
            ("a.php", "if ($net === 100) return 120;"),
            ("a.ex", "def gross(100), do: 120"),
        ] {
            let found = special_cases(path, code);
            let values: Vec<_> =
                found.iter().map(|it| (it.inputs.concat(), it.output.concat())).collect();
            assert_eq!(values, [("100".to_owned(), "120".to_owned())], "{code}");
        }
    }

    #[test]
    fn base_cases_rules_and_records_are_not() {
        for code in [
            "if (n === 0) return 10;",
            "if (n === 1) return 1;",
            "if (n === 1) return '1 item';",
            "if (n === 2) return true;",
            "if (path === '/') return '/';",
            "if (n >= 100) return 120;",
            "if (n % 3 === 0) return 'Fizz';",
            "if (n === 100) return n + 20;",
            "return { 'status': 200 };",
            "log('if n == 100 return 120 é');",
        ] {
            assert!(special_cases("a.js", code).is_empty(), "{code}");
        }
    }
}
