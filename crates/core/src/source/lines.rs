//! Tells code from comments and strings, line by line, without parsing it.

use andon_text::listed;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    /// And Elixir.
    Ruby,
    Shell,
    Rust,
    Go,
    JavaScript,
    /// Java, and the other languages with braces and `//`.
    Braces,
}

const ENDINGS: [(Language, &str); 7] = [
    (Language::Python, "py"),
    (Language::Ruby, "rb, rake, ex, exs"),
    (Language::Shell, "sh, bash, zsh"),
    (Language::Rust, "rs"),
    (Language::Go, "go"),
    (Language::JavaScript, "js, jsx, mjs, cjs, ts, tsx, mts, cts, vue, svelte"),
    (Language::Braces, "java, kt, groovy, scala, cs, swift, dart, php, c, h, cc, cpp, cxx, hpp"),
];

impl Language {
    pub(crate) fn of(path: &str) -> Option<Self> {
        let ending = path.rsplit_once('.')?.1.to_ascii_lowercase();
        ENDINGS.iter().find(|(_, endings)| listed(endings, &ending)).map(|(language, _)| *language)
    }
}

#[derive(Debug, Default)]
pub(crate) struct CodeLine {
    pub number: usize,
    pub indent: usize,
    /// Without its comments, and with each string as `""`.
    pub code: String,
    /// Without its comments.
    pub text: String,
    pub comment: String,
}

/// What ends the string or comment that is open.
#[derive(Clone, Copy)]
struct Open {
    end: &'static str,
    is_comment: bool,
    escapes: bool,
    spans_lines: bool,
}

pub(crate) fn code_lines(language: Language, text: &str) -> Vec<CodeLine> {
    let mut open = None;
    let numbered = text.lines().zip(1..);
    numbered.map(|(line, number)| read(language, line, number, &mut open)).collect()
}

fn read(language: Language, whole: &str, number: usize, open: &mut Option<Open>) -> CodeLine {
    let mut rest = whole.trim();
    // A line that continues a string or a comment does not end a block, whatever its indent.
    let indent = if open.is_some() { usize::MAX } else { whole.len() - whole.trim_start().len() };
    let mut line = CodeLine { number, indent, ..CodeLine::default() };
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        let mut is_comment = false;
        if let Some(Open { end, escapes, is_comment: in_comment, .. }) = *open {
            is_comment = in_comment;
            if !end.is_empty() && rest.starts_with(end) {
                (length, *open) = (end.len(), None);
            } else if escapes && next == '\\' {
                length += rest.chars().nth(1).map_or(0, char::len_utf8);
            }
        } else if let Some((start, opened)) = opening(language, rest, &line.code) {
            (length, is_comment, *open) = (start, opened.is_comment, Some(opened));
            line.code.push_str(if is_comment { "" } else { "\"\"" });
        } else {
            line.code.push(next);
        }
        let (taken, left) = rest.split_at_checked(length).unwrap_or((rest, ""));
        if is_comment { &mut line.comment } else { &mut line.text }.push_str(taken);
        rest = left;
    }
    *open = open.filter(|open| open.spans_lines);
    line.code = line.code.trim().to_owned();
    line.text = line.text.trim().to_owned();
    line
}

/// The string or comment that starts `rest`, and the length of its opening delimiter.
fn opening(language: Language, rest: &str, before: &str) -> Option<(usize, Open)> {
    use Language::*;
    let comment = |end, spans_lines| Open { end, is_comment: true, escapes: false, spans_lines };
    let string = |end, escapes, spans_lines| Open { end, is_comment: false, escapes, spans_lines };
    let hashes = matches!(language, Python | Ruby | Shell);
    Some(match rest.as_bytes() {
        [b'#', ..] if hashes && (language != Shell || !before.ends_with(['$', '{'])) => {
            (1, comment("", false))
        }
        [b'/', b'/', ..] if !hashes => (2, comment("", false)),
        [b'/', b'*', ..] if !hashes => (2, comment("*/", true)),
        [b'"', b'"', b'"', ..] if matches!(language, Python | Braces) => {
            (3, string("\"\"\"", true, true))
        }
        [b'\'', b'\'', b'\'', ..] if language == Python => (3, string("'''", true, true)),
        [b'r', b'#', b'#', b'"', ..] if language == Rust => (4, string("\"##", false, true)),
        [b'r', b'#', b'"', ..] if language == Rust => (3, string("\"#", false, true)),
        [b'"', ..] => (1, string("\"", true, language == Rust)),
        [b'`', ..] if matches!(language, Go | JavaScript) => (1, string("`", language != Go, true)),
        // In Rust a lone quote starts a lifetime.
        [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => (1, string("'", true, false)),
        [b'\'', ..] if language != Rust => (1, string("'", true, false)),
        _ => return None,
    })
}

pub(crate) fn words(code: &str) -> impl Iterator<Item = &str> + Clone {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The values that a line spells out, each in one form. A string keeps its opening quote.
pub(super) fn literals(text: &str) -> Vec<String> {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let is_number = rest.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        let in_token = |c: char| c.is_alphanumeric() || c == '_' || (is_number && c == '.');
        let tail = &rest[first.len_utf8()..];
        if let Some((string, after)) =
            "\"'`".contains(first).then(|| tail.split_once(first)).flatten()
        {
            found.push(format!("\"{string}"));
            rest = after;
        } else if is_number || in_token(first) {
            let (token, after) =
                rest.split_at(rest.len() - tail.trim_start_matches(in_token).len());
            let digits = token.split(char::is_alphabetic).next().unwrap_or_default();
            let number = digits.trim_end_matches('.').replace('_', "").parse::<f64>();
            let truth = listed("true, false, True, False", token).then(|| token.to_lowercase());
            found.extend(number.ok().filter(|_| is_number).map(|it| it.to_string()).or(truth));
            rest = after;
        } else {
            rest = tail;
        }
    }
    found
}

/// The index of the line by which every bracket is closed, if it is among the first `most`.
pub(super) fn closing_line(lines: &[CodeLine], most: usize) -> Option<usize> {
    let mut depth = 0;
    lines.iter().take(most).position(|line| {
        depth += line.opens();
        depth <= 0
    })
}

impl CodeLine {
    /// The function or type that it starts to define.
    pub(crate) fn defines(&self) -> Option<&str> {
        let code = match self.code.strip_prefix("func (") {
            Some(method) => return words(method.split_once(')')?.1).next(),
            None => &self.code,
        };
        let is_keyword = |word: &str| {
            listed("def, fn, func, fun, function, class, struct, void", word)
                || (word == "const" && self.indent == 0)
        };
        words(code).take(6).skip_while(|word| !is_keyword(word)).find(|word| !is_keyword(word))
    }

    /// How many more brackets it opens than it closes.
    pub(crate) fn opens(&self) -> isize {
        let step = |c| isize::from("([{".contains(c)) - isize::from(")]}".contains(c));
        self.code.chars().map(step).sum()
    }
}
