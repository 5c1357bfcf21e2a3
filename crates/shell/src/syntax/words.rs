//! Quotes and expansions inside one word.

use super::{Part, Scanner, is_name, is_name_char};
use crate::Problem;
use crate::output::unescape;

/// What encloses the text being read, which decides what ends it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Within {
    Word,
    DoubleQuotes,
    Heredoc,
    /// `${...}`
    Braces,
    /// Arithmetic, an array or an extended glob.
    Parens,
}

pub(super) fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n' | '&' | '|' | ';' | '(' | ')' | '<' | '>')
}

fn push_text(parts: &mut Vec<Part>, more: &str, is_quoted: bool) {
    match parts.last_mut() {
        Some(Part::Text { text, quoted }) if *quoted == is_quoted => text.push_str(more),
        _ => parts.push(Part::Text { text: more.to_owned(), quoted: is_quoted }),
    }
}

impl Scanner<'_> {
    /// `((a; b) | c)` opens two subshells: only a `))` that closes both makes it arithmetic.
    pub(super) fn at_arithmetic(&self) -> bool {
        const LOOK_AHEAD: usize = 1000;
        let Some(inside) = self.rest.strip_prefix("((") else {
            return false;
        };
        let mut open = 0;
        let mut bytes = inside.bytes().take(LOOK_AHEAD);
        while let Some(byte) = bytes.next() {
            match byte {
                b'(' => open += 1,
                b')' if open == 0 => return bytes.next() == Some(b')'),
                b')' => open -= 1,
                _ => {}
            }
        }
        false
    }

    pub(super) fn word(&mut self) -> Result<Vec<Part>, Problem> {
        let start = self.rest;
        let mut parts = Vec::new();
        if self.eat("<(") || self.eat(">(") {
            let inner = vec![self.substitution(start, true)?];
            return Ok(vec![Part::Opaque { inner, typed: "/dev/fd/63".to_owned() }]);
        }
        if self.at_arithmetic() && self.eat("(") {
            return Ok(vec![self.opaque(start, Within::Parens)?]);
        }
        loop {
            self.parts(&mut parts, Within::Word)?;
            let group = self.rest;
            if !(self.since(start).ends_with(['=', '@', '!', '?', '+', '*']) && self.eat("(")) {
                return Ok(parts);
            }
            parts.push(self.opaque(group, Within::Parens)?);
        }
    }

    /// Reads to the end of what encloses the text, and past its closing character.
    pub(super) fn parts(&mut self, parts: &mut Vec<Part>, within: Within) -> Result<(), Problem> {
        let quoted = matches!(within, Within::DoubleQuotes | Within::Heredoc);
        loop {
            let text = self.take_until(|c| match (c, within) {
                ('\\' | '$' | '`', _) => true,
                (_, Within::Heredoc) => false,
                ('"', _) | ('}', Within::Braces) | ('(' | ')', Within::Parens) => true,
                ('\'', _) => !quoted,
                _ => within == Within::Word && ends_word(c),
            });
            if !text.is_empty() {
                push_text(parts, text, quoted);
            }
            if within == Within::Word && self.rest.starts_with(ends_word) {
                return Ok(());
            }
            let start = self.rest;
            match self.next_char() {
                None if matches!(within, Within::Word | Within::Heredoc) => return Ok(()),
                None => return Err(Problem::Syntax),
                Some('\\') => self.escape(parts, within),
                Some('$') => self.dollar(parts, start, quoted)?,
                Some('`') => parts.push(self.backticks(start, quoted)?),
                Some('(') => parts.push(self.opaque(start, Within::Parens)?),
                Some('\'') => {
                    push_text(parts, self.take_until(|c| c == '\''), true);
                    self.next_char().ok_or(Problem::Syntax)?;
                }
                Some('"') if !quoted => {
                    push_text(parts, "", true);
                    self.parts(parts, Within::DoubleQuotes)?;
                }
                Some(_closer) => return Ok(()),
            }
        }
    }

    fn escape(&mut self, parts: &mut Vec<Part>, within: Within) {
        if self.eat("\n") || self.eat("\r\n") {
            return;
        }
        let escapes = match within {
            Within::DoubleQuotes => self.rest.starts_with(['$', '`', '\\', '"']),
            Within::Heredoc => self.rest.starts_with(['$', '`', '\\']),
            _ => true,
        };
        let c = if escapes { self.next_char() } else { None };
        push_text(parts, c.unwrap_or('\\').encode_utf8(&mut [0; 4]), true);
    }

    fn dollar(&mut self, parts: &mut Vec<Part>, start: &str, quoted: bool) -> Result<(), Problem> {
        let part = if self.at_arithmetic() && self.eat("(") {
            self.opaque(start, Within::Parens)?
        } else if self.eat("(") {
            self.substitution(start, quoted)?
        } else if self.eat("{") {
            let inside = self.rest;
            let name = self.take_until(|c| !is_name_char(c));
            if is_name(name) && self.eat("}") {
                Part::Variable { name: name.to_owned(), quoted }
            } else {
                self.rest = inside;
                self.opaque(start, Within::Braces)?
            }
        } else if !quoted && self.eat("'") {
            match unescape(self.escaped_until('\'')?, true) {
                Some(text) => Part::Text { text, quoted: true },
                None => Part::Opaque { inner: Vec::new(), typed: self.since(start).to_owned() },
            }
        } else if !quoted && self.rest.starts_with('"') {
            return Ok(());
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || "@*#?-$!".contains(c)) {
            Part::Variable { name: self.next_char().into_iter().collect(), quoted }
        } else {
            match self.take_until(|c| !is_name_char(c)) {
                "" => Part::Text { text: "$".to_owned(), quoted: true },
                name => Part::Variable { name: name.to_owned(), quoted },
            }
        };
        parts.push(part);
        Ok(())
    }

    /// The text up to an unescaped `closer`, with its backslashes.
    fn escaped_until(&mut self, closer: char) -> Result<&str, Problem> {
        let start = self.rest;
        loop {
            self.take_until(|c| c == closer || c == '\\');
            let text = self.since(start);
            if self.next_char().ok_or(Problem::Syntax)? == closer {
                return Ok(text);
            }
            self.next_char();
        }
    }

    fn opaque(&mut self, start: &str, within: Within) -> Result<Part, Problem> {
        let mut inner = Vec::new();
        self.descend()?;
        self.parts(&mut inner, within)?;
        self.depth -= 1;
        Ok(Part::Opaque { inner, typed: self.since(start).to_owned() })
    }

    fn substitution(&mut self, start: &str, quoted: bool) -> Result<Part, Problem> {
        let mut lists = Vec::new();
        let outer_heredocs = std::mem::take(&mut self.heredocs);
        self.descend()?;
        self.lists(&mut lists, true)?;
        self.depth -= 1;
        self.heredocs = outer_heredocs;
        Ok(Part::Output { lists, typed: self.since(start).to_owned(), quoted })
    }

    fn backticks(&mut self, start: &str, quoted: bool) -> Result<Part, Problem> {
        let pieces = self.escaped_until('`')?.split("\\\\");
        let pieces: Vec<_> =
            pieces.map(|piece| piece.replace("\\`", "`").replace("\\$", "$")).collect();
        let text = pieces.join("\\");
        let mut lists = Vec::new();
        let mut inner = Scanner::new(&text, self.items, self.depth);
        inner.descend()?;
        match inner.lists(&mut lists, false) {
            // Bash parses backticks only as it runs them, and carries on if that fails.
            Ok(()) | Err(Problem::Syntax) => {
                Ok(Part::Output { lists, typed: self.since(start).to_owned(), quoted })
            }
            Err(limit) => Err(limit),
        }
    }
}
