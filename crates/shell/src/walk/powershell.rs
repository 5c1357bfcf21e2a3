//! Follows enough of PowerShell to see checks, git steps and changes to files.

use andon_text::listed;

use super::{BUDGET, Context, ITEM_COST, MAX_LINE, MAX_UNROLLED, Scope, Walked, Walker};
use crate::powershell::cmdlets::{path, takes_lists, translate};
use crate::powershell::parameters::COMMA;
use crate::powershell::tokens::{self, Piece, Token};
use crate::powershell::values::{awaits_paths, given_by, items, with_commas};
use crate::{Certainty, Command, Join, Place, Problem, Redirect, RedirectKind, Script, Word};

/// The program of a command that stands for what cannot be followed.
const UNKNOWN: &str = "(powershell)";
const KEYWORDS: &str = "if, elseif, else, foreach, for, while, do, until, try, catch, finally";

/// Reads a PowerShell command line. What cannot be followed is a command of an unknown program.
pub fn parse_powershell(line: &str, place: Place) -> Script {
    if line.len() > MAX_LINE {
        return Script { commands: Vec::new(), problem: Some(Problem::TooLong) };
    }
    let mut walker = Walker { scope: Scope::new(place), budget: BUDGET, ..Walker::default() };
    let context = Context { is_last: true, ..Context::default() };
    if let Err(limit) = walker.powershell(line.trim_start_matches('\u{feff}'), context) {
        walker.script.problem = Some(limit);
    }
    walker.script
}

fn is_join(token: &Token, joins: &[Join]) -> bool {
    matches!(token, Token::Join(join) if joins.contains(join))
}

/// The text that a word starts with, outside any quotes.
fn bare_start<'a>(token: &'a Token) -> Option<&'a str> {
    match token {
        Token::Word(pieces) => match pieces.first()? {
            Piece::Bare(text) => Some(text),
            _ => None,
        },
        _ => None,
    }
}

fn is_keyword(text: &str) -> bool {
    listed(KEYWORDS, &text.to_ascii_lowercase())
}

/// Whether a word names a command, where another would be a value or an operator.
fn is_name(text: &str) -> bool {
    let is_numbers = text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    !text.starts_with(['[', '-', '+', '!', '=', ',', '@']) && !is_numbers
}

/// The variable and the list of `foreach ($x in LIST)`.
fn foreach_heading<'a>(tokens: &'a [Token]) -> Option<(&'a str, &'a str)> {
    bare_start(tokens.first()?).filter(|keyword| keyword.eq_ignore_ascii_case("foreach"))?;
    let mut words = tokens
        .iter()
        .take(2)
        .filter_map(|it| if let Token::Word(pieces) = it { Some(pieces) } else { None });
    words.find_map(|pieces| {
        pieces.iter().find_map(|piece| match piece {
            Piece::Group(inner) => inner.trim_start().split_once(" in "),
            _ => None,
        })
    })
}

impl Walker {
    pub(super) fn powershell(&mut self, text: &str, context: Context) -> Walked {
        self.spend(text.len())?;
        let Some(tokens) = tokens::read(text) else { return self.unknown(context) };
        self.spend(tokens.len() * ITEM_COST)?;
        let statements = tokens.split(|token| is_join(token, &[Join::Sequence]));
        let mut statements = statements.filter(|statement| !statement.is_empty()).peekable();
        while let Some(statement) = statements.next() {
            self.statement(statement, context.last_if(statements.peek().is_none()))?;
            self.join = Join::Sequence;
        }
        Ok(())
    }

    pub(super) fn unknown(&mut self, context: Context) -> Walked {
        let command = Command { cwd: self.scope.cwd(), ..Command::default() };
        self.run(command, vec![Word::plain(UNKNOWN)], context)
    }

    fn statement(&mut self, tokens: &[Token], context: Context) -> Walked {
        let [Token::Assign { name, replaces }, value @ ..] = tokens else {
            return self.pipelines(tokens, context);
        };
        let value = match value {
            [only @ Token::Word(pieces)] if !bare_start(only).is_some_and(is_name) => {
                self.powershell_word(pieces, context)?
            }
            _ => {
                self.pipelines(value, Context { captured: true, ..context.last_if(false) })?;
                let only = self.values.take().filter(|values| values.len() == 1);
                only.and_then(|mut values| values.pop()).unwrap_or_else(|| Word::unknown(""))
            }
        };
        let value = if *replaces { value } else { Word::unknown("") };
        match name.split_once(':') {
            Some((drive, name)) if drive.eq_ignore_ascii_case("env") => {
                let words =
                    vec![Word::plain("export"), value.piece(&format!("{name}={}", value.text))];
                self.run(Command { cwd: self.scope.cwd(), ..Command::default() }, words, context)
            }
            _ => {
                self.scope.set(&format!("${}", name.to_lowercase()), value);
                Ok(())
            }
        }
    }

    /// As in Bash, what follows `&&` is taken to run and what follows `||` only might.
    fn pipelines(&mut self, tokens: &[Token], context: Context) -> Walked {
        let is_link = |token: &Token| is_join(token, &[Join::And, Join::Or]);
        let last_or = tokens.iter().rposition(|token| is_join(token, &[Join::Or]));
        let mut start: usize = 0;
        for pipeline in tokens.split(is_link) {
            let link = start.checked_sub(1);
            let context = context.last_if(last_or.is_none() || link > last_or);
            let certainty = if context.is_last { Certainty::OnSuccess } else { Certainty::Maybe };
            match link.and_then(|link| tokens.get(link)) {
                Some(Token::Join(Join::Or)) => {
                    self.join = Join::Or;
                    self.branch(|walker| walker.stages(pipeline, context.at_most(certainty)))?;
                }
                Some(_) => {
                    self.join = Join::And;
                    self.stages(pipeline, context.at_most(certainty))?;
                }
                None => self.stages(pipeline, context)?,
            }
            start += pipeline.len() + 1;
        }
        Ok(())
    }

    fn stages(&mut self, tokens: &[Token], mut context: Context) -> Walked {
        let mut stages = tokens.split(|token| is_join(token, &[Join::Pipe])).peekable();
        let mut input = None;
        while let Some(stage) = stages.next() {
            input = self.stage(stage, input, context.last_if(stages.peek().is_none()))?;
            context.reads_pipe = true;
            self.join = if stages.peek().is_some() { Join::Pipe } else { Join::Sequence };
        }
        self.values = input;
        Ok(())
    }

    /// Gives the values that the stage hands on, where those are known.
    fn stage(
        &mut self,
        tokens: &[Token],
        input: Option<Vec<Word>>,
        context: Context,
    ) -> Walked<Option<Vec<Word>>> {
        let Some(first) = tokens.first() else { return Ok(None) };
        if let [Token::Word(pieces)] | [Token::Call, Token::Word(pieces)] = tokens
            && let ([Piece::Group(inner)], 1) | ([Piece::Block(inner)], 2) =
                (&pieces[..], tokens.len())
        {
            return self.powershell(inner, context.deeper()?).map(|()| self.values.take());
        }
        let mut command = Command { cwd: self.scope.cwd(), ..Command::default() };
        if let Some([text]) = input.as_deref() {
            (command.stdin_literal, command.stdin) =
                (text.literal && !text.glob, Some(text.text.clone()));
        }
        let mut words = self.words_and_redirects(tokens, &mut command, context)?;
        let (mut printed, mut each) = (None, None);
        let own = tokens.iter().take_while(|token| !matches!(token, Token::Redirect { .. }));
        let mut names = own.filter_map(bare_start).filter(|text| is_name(text));
        if let Some((variable, list)) = foreach_heading(tokens) {
            self.values = None;
            self.powershell(list, Context { captured: true, ..context.last_if(false) }.deeper()?)?;
            each = self.values.take().map(|values| (variable.to_lowercase(), values));
        }
        if bare_start(first).is_some_and(is_keyword) {
            // In a pipeline, `foreach` is the cmdlet.
            each = each.or(input.map(|values| ("$_".to_owned(), values)));
            if !names.all(is_keyword) {
                self.unknown(context)?;
            }
            self.keep_redirects(command, context)?;
        } else if matches!(first, Token::Call) || bare_start(first).is_some_and(is_name) {
            if let Some(program) = words.first_mut() {
                program.text = path(program).text;
            }
            words = translate(words);

            printed = given_by(&words, input.as_deref());
            match input {
                Some(paths) if awaits_paths(&words) => {
                    words.extend([Word::plain("-Path")].into_iter().chain(with_commas(paths)));
                }
                Some(values) if words.first().is_some_and(|it| it.text == "ForEach-Object") => {
                    each = Some(("$_".to_owned(), values));
                }
                _ => {}
            }
            self.run(command, words, context)?;
        } else if names.any(|name| name != "in" && name.starts_with(char::is_alphabetic)) {
            self.unknown(context)?;
        } else {
            printed = Some(items(&words));
            words.retain(|word| word.text != COMMA);
            if !context.captured || !command.redirects.is_empty() {
                words.insert(0, Word::plain("Write-Output"));
                self.run(command, words, context)?;
            }
        }
        match each.filter(|(_, values)| (1..=MAX_UNROLLED).contains(&values.len())) {
            Some((variable, values)) => {
                for value in values {
                    self.scope.set(&variable, value);
                    self.blocks(tokens, context)?;
                }
                self.scope.set(&variable, Word::unknown(""));
            }
            None => self.blocks(tokens, context)?,
        }
        Ok(printed)
    }

    /// A block runs any number of times, or not at all.
    fn blocks(&mut self, tokens: &[Token], context: Context) -> Walked {
        for token in tokens {
            let Token::Word(pieces) = token else { continue };
            for piece in pieces {
                if let Piece::Block(inner) = piece {
                    let inside = Context { reads_pipe: false, ..context.at_most(Certainty::Maybe) };
                    self.branch(|walker| walker.powershell(inner, inside.deeper()?))?;
                }
            }
        }
        Ok(())
    }

    fn words_and_redirects(
        &mut self,
        tokens: &[Token],
        command: &mut Command,
        context: Context,
    ) -> Walked<Vec<Word>> {
        let mut words = Vec::new();
        let mut redirect = None;
        let has_lists = match tokens.first() {
            Some(Token::Call) | None => false,
            Some(first) => bare_start(first).is_none_or(|it| takes_lists(it) || !is_name(it)),
        };
        for token in tokens {
            match token {
                Token::Word(pieces) if has_lists && redirect.is_none() => {
                    words.extend(self.powershell_list(pieces, context)?);
                }
                Token::Redirect { fd, kind } => redirect = Some((*fd, *kind)),
                Token::Word(pieces) => {
                    let word = self.powershell_word(pieces, context)?;
                    let Some((fd, kind)) = redirect.take() else {
                        words.extend(Some(word).filter(|word| word.text != "--%"));
                        continue;
                    };
                    let discards = listed("$null, nul", &word.text.to_ascii_lowercase());
                    let target = if discards { Word::plain("/dev/null") } else { path(&word) };
                    if fd.is_some() || kind != RedirectKind::Duplicate {
                        command.redirects.push(Redirect { fd: fd.unwrap_or(1), kind, target });
                    }
                    if fd.is_none() {
                        let (kind, target) = (RedirectKind::Duplicate, Word::plain("1"));
                        command.redirects.push(Redirect { fd: 2, kind, target });
                    }
                }
                Token::Join(_) | Token::Call | Token::Assign { .. } => {}
            }
        }
        Ok(words)
    }
}
