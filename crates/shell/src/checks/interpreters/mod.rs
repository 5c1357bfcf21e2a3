//! Programs that run a script, a module or code that they are given.

mod table;

use andon_text::listed;

use super::role::{is_known_program, role_of_words};
use super::scope::tidy;
use super::{Check, CheckKind, Names, Role, Stack, inline, scripts, tools};
use crate::command::{base_name, plain_name};
use crate::options::Options;
use crate::{Command, RedirectKind, Word};
use table::{INTERPRETERS, Interpreter, JAVASCRIPT, PYTHON, SHELLS, Takes};

const IDLE_MODULES: Names = "pip, ensurepip, venv, virtualenv, http.server, json.tool, json, site,
    pydoc, zipfile, tarfile, base64, timeit, dis, ast, tokenize, platform, sysconfig, uvicorn,
    gunicorn, flask, streamlit, alembic, twine, uv, poetry, pipx, ipykernel";
/// Options of Go's build that take a value. They have one dash, so are not letters.
const GO_VALUED: Names = "-tags, -ldflags, -gcflags, -mod, -modfile, -exec, -C";

pub(super) fn find(name: &str) -> Option<impl Iterator<Item = &'static Interpreter>> {
    let mut rows = INTERPRETERS.iter().filter(move |row| listed(row.programs, name)).peekable();
    rows.peek().is_some().then_some(rows)
}

/// `None` if the command asks the program for something other than a run.
pub(super) fn read(
    command: &Command,
    mut rows: impl Iterator<Item = &'static Interpreter>,
    depth: usize,
) -> Option<Role> {
    rows.find_map(|row| row.role(command, depth))
}

impl Interpreter {
    fn role(&self, command: &Command, depth: usize) -> Option<Role> {
        let args = self.prepared(&command.args);
        let (mut options, mut rest) = Options::leading(&args, self.valued);
        match rest.split_first() {
            Some((verb, after)) if listed(self.verb, &verb.text) => {
                if self.takes == Takes::Nothing {
                    return Some(self.own_program(command, after));
                }
                let (more, after) = Options::leading(after, self.valued);
                options.found.extend(more.found);
                rest = after;
            }
            _ if self.verb.is_empty() || self.verb.ends_with(", ") => {}
            _ => return None,
        }
        let first = rest.first().map_or("", |word| word.text.as_str());
        let has = |names| options.has(names) || listed(names, first);
        if has(self.idle) || options.has("--version, --help") {
            return Some(Role::None);
        }
        if self.stack == JAVASCRIPT && options.has("--test") {
            return tools::read(command, "node:test", &args);
        }
        if has(self.inline) {
            let is_hidden = |word: &Word| !word.literal && word.text.starts_with(['$', '`']);
            let code = args.iter().map(|arg| arg.text.as_str());
            return Some(match rest.first() {
                Some(word) if is_hidden(word) => Role::Unknown,
                _ => inline::read(code, self.stack),
            });
        }
        if options.has(self.module) || self.takes == Takes::Program {
            return Some(module(command, rest, depth));
        }
        if options.has(self.syntax) {
            return Some(self.syntax_check(command, rest));
        }
        match rest.split_first() {
            // The walker has followed every `sh -c` that can be read.
            _ if self.programs == SHELLS && options.has("-c") => Some(Role::Unknown),
            Some((script, args)) if script.text != "-" => self.script(command, script, args, depth),
            _ => Some(self.reads_input(command)),
        }
    }

    /// Respells what `getopt` would misread: `-mpytest`, Go's options and Cargo's `+nightly`.
    fn prepared(&self, args: &[Word]) -> Vec<Word> {
        let mut args = args.to_vec();
        match (self.stack, args.first().map(|word| word.text.as_str())) {
            (Some(Stack::Rust), Some(first)) if first.starts_with('+') => drop(args.remove(0)),
            (Some(Stack::Go), _) => {
                while let Some(option) = args.get(1).filter(|word| word.text.starts_with('-')) {
                    let end = if listed(GO_VALUED, &option.text) { 3 } else { 2 };
                    args.drain(1..end.min(args.len()));
                }
            }
            (PYTHON, _) => {
                let mut options = args.iter().take_while(|word| word.text.starts_with('-'));
                if let Some(at) = options.position(|word| word.text.starts_with("-m"))
                    && args[at].text.len() > 2
                {
                    let module = Word::plain(args[at].text.split_off(2));
                    args.insert(at + 1, module);
                }
            }
            _ => {}
        }
        args
    }

    fn script(
        &self,
        command: &Command,
        script: &Word,
        args: &[Word],
        depth: usize,
    ) -> Option<Role> {
        let name = base_name(&script.text);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let as_program = |name: &str| {
            let words: Vec<Word> =
                std::iter::once(Word::plain(name)).chain(args.to_vec()).collect();
            Some(role_of_words(command, &words, depth))
        };
        let all = || std::iter::once(script).chain(args).cloned().collect::<Vec<_>>();
        match self.takes {
            Takes::ScriptOrTask
                if !listed("js, mjs, cjs, jsx, ts, mts, cts, tsx, dart, exs", extension) =>
            {
                None
            }
            // A package with a host in its name is not the project's.
            Takes::Package
                if script
                    .text
                    .split_once('/')
                    .is_some_and(|(host, _)| host.trim_matches('.').contains('.')) =>
            {
                as_program(name.split('@').next().unwrap_or(name))
            }
            Takes::Package => {
                let path = tidy(&script.text, command.cwd.as_deref());
                let path = if path.is_empty() { ".".to_owned() } else { path };
                Some(scripts::by_hand(command, path, args, self.stack))
            }
            _ if !script.literal && !script.text.contains('/') => Some(Role::Unknown),
            _ if tools::knows(name) => as_program(name),
            _ if scripts::is_installed(&script.text) || extension == "phar" => as_program(stem),
            _ if name.ends_with("_test.rb") || name.starts_with("test_") && extension == "rb" => {
                tools::read(command, "minitest", &all())
            }
            _ => Some(scripts::read(command, &script.text, args, self.stack)),
        }
    }

    fn own_program(&self, command: &Command, args: &[Word]) -> Role {
        // By convention, Cargo's `xtask` is the project's task runner.
        if command.has_arg("xtask") {
            return Role::Unknown;
        }
        let end = args.iter().position(|arg| arg.text == "--").unwrap_or(args.len());
        let (own, passed) = args.split_at(end);
        let own = own.iter().filter(|arg| !listed("-q, --quiet, --release", &arg.text));
        let words: Vec<Word> = own.chain(passed.iter().skip(1)).cloned().collect();
        scripts::by_hand(
            command,
            format!("{} run", plain_name(&command.program)),
            &words,
            self.stack,
        )
    }

    /// It is no lint, as it would then pass for the project's.
    fn syntax_check(&self, command: &Command, files: &[Word]) -> Role {
        let paths = files.iter().map(|file| tidy(&file.text, command.cwd.as_deref())).collect();
        let tool = Some(format!("{} syntax", plain_name(&command.program)));
        let (kind, stack) = (CheckKind::Other, self.stack);
        Role::Checks(vec![Check { kind, tool, stack, paths, ..command.blank_check() }])
    }

    fn reads_input(&self, command: &Command) -> Role {
        let from_file =
            command.redirects.iter().any(|redirect| redirect.kind == RedirectKind::Read);
        match &command.stdin {
            Some(code) if self.programs != SHELLS => {
                inline::read([code.as_str()].into_iter(), self.stack)
            }
            None if !command.reads_pipe && !from_file => Role::None,
            _ => Role::Unknown,
        }
    }
}

/// A module may be the project's own, so one that only shares its name with `ls` is unknown.
fn module(command: &Command, words: &[Word], depth: usize) -> Role {
    let name = words.first().map_or("", |word| word.text.as_str());
    match role_of_words(command, words, depth) {
        Role::Checks(checks) => Role::Checks(checks),
        Role::None if is_known_program(base_name(name)) => Role::None,
        role if listed("uv, poetry", name) => role,
        _ if listed(IDLE_MODULES, name) => Role::None,
        _ => Role::Unknown,
    }
}
