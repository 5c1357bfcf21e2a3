//! Operators, keywords, redirects and heredocs.

use brush_parser::ast::CompoundList;
use brush_parser::{ParserOptions, SourceSpan, Token, parse_tokens};

use super::words::{Within, ends_word};
use super::{Item, Part, Scanner};
use crate::{Problem, RedirectKind};

const MAX_WORDS: usize = 20_000;
/// The grammar may read a `case` arm twice, so each level doubles the work.
const MAX_NESTED_CASES: usize = 4;

pub(super) struct Heredoc {
    item: usize,
    delimiter: String,
    strip_tabs: bool,
    expands: bool,
}

/// What the next word would be. Keywords are only keywords in their place.
#[derive(Clone, Copy, Default, PartialEq)]
enum Expect {
    #[default]
    Command,
    Argument,
    FunctionName,
    LoopName,
    LoopIn,
    CaseWord,
    CaseIn,
    Pattern,
    MorePattern,
    /// Inside `[[ ]]`, where operators are plain words.
    Test,
}

/// The tokens of one top-level line, with the constructs that are still open.
#[derive(Default)]
struct Line {
    tokens: Vec<Token>,
    closers: Vec<&'static str>,
    expect: Expect,
    span: SourceSpan,
}

impl Line {
    fn operator(&mut self, text: &str) {
        self.tokens.push(Token::Operator(text.to_owned(), self.span.clone()));
    }

    fn word(&mut self, text: String) {
        self.tokens.push(Token::Word(text, self.span.clone()));
    }

    fn last(&self) -> &str {
        self.tokens.last().map_or("", Token::to_str)
    }

    /// False after `&&` or `name()`, where the command goes on past a new line.
    fn is_complete(&self) -> bool {
        let heading = match self.tokens.as_slice() {
            [.., a, b] => a.to_str() == "function" || (a.to_str(), b.to_str()) == ("(", ")"),
            _ => false,
        };
        let is_open = matches!(self.last(), "&&" | "||" | "|" | "|&" | "\n");
        self.closers.is_empty() && !heading && !is_open
    }

    fn finish(&mut self, lists: &mut Vec<CompoundList>) -> Result<(), Problem> {
        if !self.tokens.is_empty() {
            let program = parse_tokens(&self.tokens, &ParserOptions::default());
            lists.extend(program.map_err(|_| Problem::Syntax)?.complete_commands);
            self.tokens.clear();
        }
        Ok(())
    }
}

impl Scanner<'_> {
    /// Reads commands to the end of the text, or to the `)` that closes a substitution.
    pub(super) fn lists(
        &mut self,
        lists: &mut Vec<CompoundList>,
        in_parens: bool,
    ) -> Result<(), Problem> {
        let mut line = Line::default();
        loop {
            self.skip_blanks();
            if self.items.len() > MAX_WORDS || line.tokens.len() > 2 * MAX_WORDS {
                return Err(Problem::TooLong);
            } else if self.rest.is_empty() {
                return if in_parens { Err(Problem::Syntax) } else { line.finish(lists) };
            } else if self.rest.starts_with('#') {
                self.take_until(|c| c == '\n');
            } else if self.eat("\n") || self.eat("\r\n") {
                self.heredoc_bodies(in_parens)?;
                self.new_line(&mut line, lists)?;
            } else if line.expect == Expect::Test && self.rest.starts_with(ends_word) {
                self.next_char();
            } else if in_parens && line.closers.is_empty() && self.eat(")") {
                return line.finish(lists);
            } else if !(self.redirect(&mut line)? || self.operator(&mut line)?) {
                self.keyword_or_word(&mut line)?;
            }
        }
    }

    fn skip_blanks(&mut self) {
        while [" ", "\t", "\\\n", "\\\r\n", "\r"].iter().any(|blank| self.eat(blank)) {}
    }

    fn new_line(&mut self, line: &mut Line, lists: &mut Vec<CompoundList>) -> Result<(), Problem> {
        match line.expect {
            Expect::Test => return Ok(()),
            Expect::Argument => line.expect = Expect::Command,
            _ => {}
        }
        if line.is_complete() {
            return line.finish(lists);
        }
        if line.last() != "\n" {
            line.operator("\n");
        }
        Ok(())
    }

    fn open(&mut self, line: &mut Line, closer: &'static str) -> Result<(), Problem> {
        line.closers.push(closer);
        if line.closers.iter().filter(|closer| **closer == "esac").count() > MAX_NESTED_CASES {
            return Err(Problem::TooDeep);
        }
        self.descend()
    }

    fn close(&mut self, line: &mut Line, closer: &str) -> Result<(), Problem> {
        line.closers.pop().filter(|open| *open == closer).ok_or(Problem::Syntax)?;
        self.depth -= 1;
        Ok(())
    }

    fn operator(&mut self, line: &mut Line) -> Result<bool, Problem> {
        if !self.rest.starts_with(['&', '|', ';', '(', ')']) || self.at_arithmetic() {
            return Ok(false);
        }
        let operators = ["&&", "||", "|&", ";;&", ";;", ";&", "&", "|", ";", "(", ")"];
        let operator =
            operators.into_iter().find(|operator| self.eat(operator)).ok_or(Problem::Syntax)?;
        let in_pattern = matches!(line.expect, Expect::Pattern | Expect::MorePattern);
        line.expect = match operator {
            "(" | "|" if in_pattern => Expect::MorePattern,
            ";;" | ";;&" | ";&" => Expect::Pattern,
            _ => Expect::Command,
        };
        // The added new lines keep the grammar from taking `( (` for arithmetic and `esac )` for a pattern.
        if operator == "(" && line.last() == "(" {
            line.operator("\n");
        }
        if operator == "(" && !in_pattern {
            self.open(line, ")")?;
        } else if operator == ")" && !in_pattern {
            self.close(line, ")")?;
            if line.last() != "(" {
                line.operator("\n");
            }
        }
        line.operator(operator);
        Ok(true)
    }

    fn keyword_or_word(&mut self, line: &mut Line) -> Result<(), Problem> {
        use Expect::*;
        let start = self.rest;
        let parts = self.word()?;
        let typed = self.since(start);
        if line.expect == Argument && typed.contains('*') {
            self.skip_qualifiers();
        }
        let (is_keyword, next) = match (line.expect, typed) {
            (_, "") => return Err(Problem::Syntax),
            (Command, "time") => {
                self.skip_blanks();
                self.eat("-p ");
                return Ok(());
            }
            (
                Command,
                "!" | "{" | "}" | "if" | "then" | "elif" | "else" | "fi" | "while" | "until"
                | "done",
            )
            | (Command | LoopIn, "do")
            | (Command | Pattern, "esac") => (true, Command),
            (Command, "for" | "select") => (true, LoopName),
            (Command, "case") => (true, CaseWord),
            (Command, "function") => (true, FunctionName),
            (LoopIn, "in") => (true, Argument),
            (CaseIn, "in") => (true, Pattern),
            (Command, "[[") => (false, Test),
            (Test, "]]") => (false, Argument),
            (Test, _) => (false, Test),
            (FunctionName, _) => (false, Command),
            (LoopName, _) => (false, LoopIn),
            (CaseWord, _) => (false, CaseIn),
            (Pattern | MorePattern, _) => (false, MorePattern),
            _ => (false, Argument),
        };
        if line.expect == Command && typed.starts_with("((") {
            // Arithmetic is no program, so it becomes an argument of `:`, which does nothing.
            self.push_word(line, vec![Part::Text { text: ":".to_owned(), quoted: true }]);
        }
        line.expect = next;
        if !is_keyword {
            self.push_word(line, parts);
            return Ok(());
        }
        match typed {
            "{" => self.open(line, "}")?,
            "if" => self.open(line, "fi")?,
            "case" => self.open(line, "esac")?,
            "for" | "select" | "while" | "until" => self.open(line, "done")?,
            "}" | "fi" | "esac" | "done" => self.close(line, typed)?,
            _ => {}
        }
        // The grammar lacks `select`, which has the shape of `for`.
        line.word(if typed == "select" { "for" } else { typed }.to_owned());
        Ok(())
    }

    /// zsh's `(.N)` after a pattern, which hardly changes the files that it stands for.
    fn skip_qualifiers(&mut self) {
        let inner =
            self.rest.strip_prefix('(').map(|inner| inner.trim_start_matches(['.', 'N', 'D', '-']));
        self.rest = inner.and_then(|inner| inner.strip_prefix(')')).unwrap_or(self.rest);
    }

    fn push_word(&mut self, line: &mut Line, parts: Vec<Part>) {
        line.word(self.items.len().to_string());
        self.items.push(Item::Word(parts));
    }

    /// To the grammar every redirect is `&> index`, the one form that takes no descriptor before it.
    fn push_redirect(&mut self, line: &mut Line, item: Item) {
        line.operator("&>");
        line.word(self.items.len().to_string());
        self.items.push(item);
    }

    fn redirect(&mut self, line: &mut Line) -> Result<bool, Problem> {
        use RedirectKind::*;
        let start = self.rest;
        let fd = self.take_until(|c| !c.is_ascii_digit()).parse::<u32>().ok();
        let operators =
            ["<(", ">(", "<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>"];
        let may_be_one = self.rest.starts_with(['<', '>', '&']);
        let found = operators.into_iter().find(|operator| may_be_one && self.eat(operator));
        let Some(operator) = found.filter(|operator| !operator.ends_with('(')) else {
            self.rest = start;
            return Ok(false);
        };
        // zsh writes `>!` or `>>|` to overwrite whatever its options say.
        if operator.contains('>') && !operator.starts_with('<') && operator != ">|" {
            _ = self.eat("!") || self.eat("|");
        }
        self.skip_blanks();
        let start = self.rest;
        let mut target = self.word()?;
        let typed = self.since(start);
        let names_fd = typed.chars().all(|c| c.is_ascii_digit() || c == '-');
        let (default_fd, kind) = match operator {
            _ if typed.is_empty() => return Err(Problem::Syntax),
            "<<<" => {
                target.push(Part::Text { text: "\n".to_owned(), quoted: true });
                self.push_redirect(line, Item::Input(target));
                return Ok(true);
            }
            "<<" | "<<-" => {
                let delimiter = typed.replace(['\'', '"', '\\'], "");
                let (item, expands) = (self.items.len(), delimiter == typed);
                let strip_tabs = operator == "<<-";
                self.heredocs.push(Heredoc { item, delimiter, strip_tabs, expands });
                self.push_redirect(line, Item::Input(Vec::new()));
                return Ok(true);
            }
            "<" => (0, Read),
            "<>" => (0, ReadWrite),
            "<&" => (0, Duplicate),
            ">&" if names_fd || fd.is_some() => (1, Duplicate),
            ">>" | "&>>" => (1, Append),
            _ => (1, Write),
        };
        self.push_redirect(line, Item::Redirect { fd: fd.unwrap_or(default_fd), kind, target });
        if operator.contains('&') && kind != Duplicate {
            let target = vec![Part::Text { text: "1".to_owned(), quoted: true }];
            self.push_redirect(line, Item::Redirect { fd: 2, kind: Duplicate, target });
        }
        Ok(true)
    }

    /// As in Bash, the end of the text also ends a heredoc, and so does `EOF)` in a substitution.
    fn heredoc_bodies(&mut self, in_parens: bool) -> Result<(), Problem> {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let mut text = String::new();
            while !self.rest.is_empty() {
                if heredoc.strip_tabs {
                    self.take_until(|c| c != '\t');
                }
                let start = self.rest;
                let row = self.take_until(|c| c == '\n');
                let after = row.strip_prefix(&heredoc.delimiter);
                if in_parens && after.is_some_and(|after| after.starts_with(')')) {
                    self.rest = start.get(heredoc.delimiter.len()..).unwrap_or_default();
                    break;
                }
                self.eat("\n");
                if row.strip_suffix('\r').unwrap_or(row) == heredoc.delimiter {
                    break;
                }
                text.push_str(row);
                text.push('\n');
            }
            let mut parts = Vec::new();
            let mut body = Scanner::new(&text, self.items, self.depth);
            let parts = match heredoc.expands.then(|| body.parts(&mut parts, Within::Heredoc)) {
                Some(Ok(())) => parts,
                // A broken substitution in the body fails this command only.
                None | Some(Err(Problem::Syntax)) => vec![Part::Text { text, quoted: true }],
                Some(Err(limit)) => return Err(limit),
            };
            if let Some(item) = self.items.get_mut(heredoc.item) {
                *item = Item::Input(parts);
            }
        }
        Ok(())
    }
}
