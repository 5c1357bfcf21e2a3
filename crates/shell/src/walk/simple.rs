//! Builds a simple command, and follows the commands that it runs in turn.

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Element};

use andon_text::listed;

use super::powershell_words::powershell_source;
use super::wrappers::peel;
use super::{Context, ITEM_COST, Walked, Walker};
use crate::find::{Find, with_names};
use crate::options::Options;
use crate::syntax::{Item, Part, is_name};
use crate::{Command, Join, Redirect, RedirectKind, Word};

impl Walker {
    pub(super) fn simple(&mut self, simple: &ast::SimpleCommand, context: Context) -> Walked {
        let mut command = Command::default();
        if let Some(piped) = self.piped.take() {
            (command.stdin, command.stdin_literal) = (Some(piped.text), piped.literal);
        }
        let mut typed: Vec<_> = simple.word_or_name.iter().collect();
        let before = simple.prefix.iter().flat_map(|prefix| &prefix.0);
        for element in before.chain(simple.suffix.iter().flat_map(|suffix| &suffix.0)) {
            match element {
                Element::IoRedirect(redirect) => self.redirect(redirect, &mut command, context)?,
                Element::Word(word) => typed.push(word),
                // The scanner turns these into plain words, so the grammar never sees one.
                Element::AssignmentWord(..) | Element::ProcessSubstitution(..) => {}
            }
        }

        let typed: Vec<_> = typed.iter().map(|word| context.word(&word.value)).collect();
        let only_assigns = typed.iter().all(|parts| is_assignment(parts));
        let mut words: Vec<Word> = Vec::new();
        for parts in typed {
            let declares =
                |first: &Word| listed("export, local, declare, readonly, typeset", &first.text);
            if !(is_assignment(parts) && words.first().is_none_or(declares)) {
                self.fields(parts, &mut words, context)?;
                continue;
            }
            let word = self.joined(parts, context)?;
            match word.text.split_once('=').filter(|_| words.is_empty()) {
                Some((name, value)) if only_assigns => match name.split_once(['+', '[']) {
                    Some((name, _)) => self.scope.set(name, Word::unknown("")),
                    None => self.scope.set(name, word.piece(value)),
                },
                Some((name, value)) => command.env.push((name.to_owned(), value.to_owned())),
                None => words.push(word),
            }
        }
        command.cwd = self.scope.cwd();
        self.run(command, words, context)
    }

    pub(super) fn redirect(
        &mut self,
        redirect: &ast::IoRedirect,
        command: &mut Command,
        context: Context,
    ) -> Walked {
        let ast::IoRedirect::OutputAndError(index, _) = redirect else {
            // `|&`, which the grammar adds by itself.
            let target = Word::plain("1");
            command.redirects.push(Redirect { fd: 2, kind: RedirectKind::Duplicate, target });
            return Ok(());
        };
        match context.item(&index.value) {
            Some(Item::Input(parts)) => {
                let input = self.joined(parts, context)?;
                (command.stdin, command.stdin_literal) = (Some(input.text), input.literal);
            }
            Some(&Item::Redirect { fd, kind, ref target }) => {
                let mut fields = Vec::new();
                self.fields(target, &mut fields, context)?;
                let target = fields.pop().filter(|_| fields.is_empty()).unwrap_or_default();
                command.redirects.push(Redirect { fd, kind, target });
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn run(
        &mut self,
        mut command: Command,
        words: Vec<Word>,
        context: Context,
    ) -> Walked {
        peel(&mut command, words);
        if command.path.is_empty() {
            return self.keep_redirects(command, context);
        }
        if let Some((marker, names)) = command.runs_for.take() {
            let words = [&[Word::plain(&command.path)], &command.args[..]].concat();
            let runs = with_names(&words, &marker, &names).into_iter();
            return self.run_each(runs.map(|words| (command.clone(), words)), context);
        }
        let powershell = powershell_source(&command);
        let read = if powershell.is_some() { Self::powershell } else { Self::source };
        if let Some(source) = powershell.or_else(|| inline_source(&command)) {
            let inner = context.deeper()?;
            let follow = |walker: &mut Self| read(walker, &source.text, inner);
            let shell = command.clone();
            // An unknown expansion may run anything, so the shell itself is then listed too.
            if source.literal {
                self.keep_redirects(command, context)?;
            } else {
                self.emit(command, context)?;
            }
            if shell.program == "eval" {
                return follow(self);
            }
            return self.subshell(|walker| {
                walker.scope.start_shell(&shell);
                follow(walker)
            });
        }
        self.scope.apply(&command);
        let listing = self.listings.of(&command);
        let executed = Find::read(&command).map(|find| find.executed(listing)).unwrap_or_default();
        command.deleted = listing.map(|listing| listing.deleted.clone());
        self.emit(command, context)?;
        let started =
            |cwd| Command { cwd, wrappers: vec!["find".to_owned()], ..Command::default() };
        self.run_each(executed.into_iter().map(|(cwd, words)| (started(cwd), words)), context)
    }

    /// Follows the commands that `find` or `xargs` starts.
    fn run_each(
        &mut self,
        mut runs: impl Iterator<Item = (Command, Vec<Word>)>,
        context: Context,
    ) -> Walked {
        runs.try_for_each(|(command, words)| {
            self.spend(words.iter().map(|word| ITEM_COST + word.text.len()).sum())?;
            self.subshell(|walker| walker.run(command, words, context.deeper()?))
        })
    }

    /// Lists redirects that belong to no single program as a command with no name.
    pub(super) fn keep_redirects(&mut self, command: Command, context: Context) -> Walked {
        if !command.redirects.iter().any(Redirect::writes_file) {
            return Ok(());
        }
        let join = self.join;
        let nameless = Command { redirects: command.redirects, ..Command::default() };
        self.emit(Command { cwd: self.scope.cwd(), ..nameless }, context)?;
        self.join = join;
        Ok(())
    }

    fn emit(&mut self, command: Command, context: Context) -> Walked {
        // Every argument may later be resolved against the folder.
        let folder = command.cwd.as_ref().map_or(0, |cwd| cwd.as_os_str().len());
        let paths = 1 + command.args.len() + command.redirects.len();
        self.spend(folder * paths + command.stdin.as_ref().map_or(0, String::len))?;
        self.script.commands.push(Command {
            join: std::mem::replace(&mut self.join, Join::Sequence),
            reads_pipe: context.reads_pipe,
            captured: context.captured,
            certainty: context.certainty,
            decides_status: context.is_last,
            ..command
        });
        Ok(())
    }
}

fn is_assignment(parts: &[Part]) -> bool {
    let Some(Part::Text { text, quoted: false }) = parts.first() else {
        return false;
    };
    text.split_once('=').is_some_and(|(target, _)| {
        let target = target.strip_suffix('+').unwrap_or(target);
        is_name(target.split_once('[').map_or(target, |(name, _)| name))
    })
}

/// The shell text that a command is given to run.
fn inline_source(command: &Command) -> Option<Word> {
    // Text that opens with an unknown expansion names no program, and reading it would list the
    // commands of its substitution a second time.
    let is_readable = |text: &Word| text.literal || !text.text.starts_with(['$', '`']);
    match command.program.as_str() {
        "eval" => {
            let texts: Vec<_> = command.args.iter().map(|arg| arg.text.as_str()).collect();
            let literal = command.args.iter().all(|arg| arg.literal);
            Some(Word { text: texts.join(" "), literal, glob: false }).filter(is_readable)
        }
        "bash" | "sh" | "zsh" | "dash" | "ksh" | "ash" => {
            let (options, operands) =
                Options::leading(&command.args, "-o, -O, --rcfile, --init-file");
            if options.has("-n, --version, --help") {
                None
            } else if options.has("-c") {
                operands.first().cloned().filter(is_readable)
            } else if options.has("-s") || operands.first().is_none_or(|word| word.text == "-") {
                command.input()
            } else {
                None
            }
        }
        _ => None,
    }
}
