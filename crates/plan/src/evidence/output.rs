//! One line of pasted output: its shape, and whether a file holds its text.

use andon_text::{Phrases, listed};

use crate::document::file_name;

/// A line that shows that its block is the output of a compiler or a test run.
pub(super) static RUN_REPORTS: Phrases = Phrases::new(
    "FAIL*, --- FAIL*, PASS*, === RUN*, Traceback*, error*, warning*, panic*, E  *, ====*",
);
static SEVERITIES: Phrases = Phrases::new("error, warning, note, fatal, help, info, in, undefined");
static ERROR_TYPE_ENDINGS: Phrases = Phrases::new("Error, Exception, Warning");
static PROSE_WORDS: Phrases = Phrases::new("the, a, an, to, this, that, here");

/// `path:41:text` or `path:text`.
#[derive(Debug, Clone, Copy)]
pub(super) struct OutputLine<'a> {
    pub path: &'a str,
    pub number: Option<usize>,
    pub text: &'a str,
}

pub(super) fn located(line: &str) -> Option<OutputLine<'_>> {
    let (path, rest) = line.split_once(':').filter(|(path, _)| is_path(path))?;
    let (number, text) = numbered(rest).unzip();
    Some(OutputLine { path, number, text: text.unwrap_or(rest) })
}

/// `41:text`, as a search of one file prints it.
pub(super) fn numbered(line: &str) -> Option<(usize, &str)> {
    let (number, text) = line.split_once(':')?;
    Some((number.parse().ok()?, text))
}

/// Whether `text` can only be a path: it has a folder or an extension, and no odd characters.
pub(super) fn is_path(text: &str) -> bool {
    let name = file_name(text);
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    let ordinary = |c: char| c.is_alphanumeric() || "/._-+@~[]()".contains(c);
    text.chars().all(ordinary)
        && !text.starts_with(['(', '[', '-', '+'])
        && !text.contains("//")
        && !is_context_line(text)
        && (text.contains('/') || extension.is_some_and(|e| e.starts_with(char::is_alphabetic)))
}

/// `a.py-40-else:` would otherwise read as a path before a colon.
fn is_context_line(text: &str) -> bool {
    let name = file_name(text);
    let mut extensions = name.trim_start_matches('.').split('.').skip(1);
    extensions.any(|extension| extension.contains('-'))
        || !name.contains('.') && name.split('-').skip(1).any(|part| part.parse::<u32>().is_ok())
}

/// Whether the text after `path:line:` is a tool's complaint about that line.
pub(super) fn is_diagnostic(text: &str) -> bool {
    let first = text.trim_start().split([' ', ':', '[', '(']).next().unwrap_or_default();
    let is_code = |word: &str| {
        let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
        digits.len() < word.len() && digits.len() >= 3 && digits.parse::<u32>().is_ok()
    };
    numbered(text).is_some()
        || text.starts_with("in ")
        || text.starts_with(' ')
            && !text.starts_with("  ")
            && (SEVERITIES.has(&first.to_ascii_lowercase())
                || ERROR_TYPE_ENDINGS.iter().any(|kind| first.ends_with(kind))
                || is_code(first))
}

/// Whether the text after `path:line: ` is source code, and not a remark about that place.
pub(super) fn is_code(text: &str) -> bool {
    static KEYWORDS: Phrases = Phrases::new(
        "def, fn, func, function, class, struct, enum, impl, trait, interface, type, pub,
        public, private, protected, static, const, let, var, async, await, import, from, export,
        return, use, package, if, elif, for, while, raise, throw, new, final, void, abstract,
        extends, implements, in, not, as, is, and, or, mut, default",
    );
    let text = without_remark(text).trim();
    let unquoted: String = text.split(['"', '\'']).step_by(2).collect();
    let tokens: Vec<&str> = unquoted.split_whitespace().collect();
    let is_plain = |token: &&str| token.chars().all(char::is_alphabetic) && !KEYWORDS.has(token);
    let has_a_phrase = tokens.windows(2).any(|pair| pair.iter().all(is_plain))
        || tokens.iter().any(|token| PROSE_WORDS.has(&token.to_ascii_lowercase()));
    let ends_a_statement = text.ends_with([';', '{']) && text.contains(['(', '=', '{', ':']);
    let declares = text.contains(['(', '=', ':'])
        && tokens
            .first()
            .is_some_and(|first| KEYWORDS.has(first) && !listed("use, new, in, not", first));
    let assigns = tokens.get(1).is_some_and(|token| matches!(*token, "=" | ":=" | "+="));
    !text.contains('`') && (ends_a_statement || !has_a_phrase && (declares || assigns))
}

/// Whether `text` is indented code, such as `    self.flush(rows)`, and not an aligned remark.
pub(super) fn is_indented_code(text: &str) -> bool {
    let mut tokens = text.split_whitespace();
    let first = tokens.next().unwrap_or_default();
    let is_call = first.contains('(') && text.ends_with([')', ',']);
    let is_statement =
        listed("return, raise, await, assert, import, from, class", first) && tokens.count() <= 3;
    (text.starts_with("  ") || text.starts_with('\t')) && (is_call || is_statement)
}

/// Whether what follows `name:` is a path, as after a revision, or a summary such as `(3 hits)`.
pub(super) fn is_other_field(text: &str) -> bool {
    text.starts_with('(') || text.split(':').next().is_some_and(is_path)
}

/// `text` without what the plan's author may have added after it.
pub(super) fn without_remark(text: &str) -> &str {
    const MARKS: [&str; 14] =
        [" #", " //", " /*", "<-", "←", "⬅", " →", " -> ", " -- ", " - ", "—", " – ", " (", " ["];
    let text = text.trim_start();
    // A bracket opens a remark only if it closes at the end: `if (x) {` is all code.
    let find = |mark: &&str| match *mark {
        " (" => text.rfind(mark).filter(|_| text.ends_with(')')),
        " [" => text.rfind(mark).filter(|_| text.ends_with(']')),
        _ => text.find(mark),
    };
    let end = MARKS.iter().filter_map(find).filter(|&at| at > 0).min();
    end.map_or(text, |end| text.split_at(end).0)
}

/// Text as it is compared: with no white space, and one kind of quotation mark and of slash.
pub(super) fn without_whitespace(text: &str) -> String {
    let plain = |c| match c {
        '\'' | '“' | '”' | '‘' | '’' => '"',
        '\\' => '/',
        _ => c,
    };
    text.chars().filter(|c| !c.is_whitespace()).map(plain).collect()
}

/// Whether `file`, already [`without_whitespace`], holds `quoted`. `...` stands for anything.
pub(super) fn holds(file: &str, quoted: &str) -> bool {
    let quoted = without_whitespace(quoted)
        .replace(['…', char::REPLACEMENT_CHARACTER], "...")
        .replace("[...]", "...");
    let mut pieces = quoted.split("...");
    pieces.try_fold(file, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}
