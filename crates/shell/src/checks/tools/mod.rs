//! The tools that check code, a file for each stack. In each, the first row that fits decides.

mod go;
mod javascript;
mod javascript_tests;
mod jvm;
mod native;
mod others;
mod php;
mod python;
mod ruby;
mod rust;

use std::borrow::Cow;

use andon_text::listed;

use super::arguments::Arguments;
use super::tool::Tool;
use super::{Role, Stack};
use crate::{Command, Word};

static STACKS: &[(Option<Stack>, &[Tool])] = &[
    (Some(Stack::C), native::C),
    (Some(Stack::Dart), others::DART),
    (Some(Stack::Dotnet), others::DOTNET),
    (Some(Stack::Elixir), others::ELIXIR),
    (Some(Stack::Go), go::TOOLS),
    (Some(Stack::JavaScript), javascript_tests::TOOLS),
    (Some(Stack::JavaScript), javascript::TOOLS),
    (Some(Stack::Jvm), jvm::TOOLS),
    (Some(Stack::Php), php::TOOLS),
    (Some(Stack::Python), python::TOOLS),
    (Some(Stack::Ruby), ruby::TOOLS),
    (Some(Stack::Rust), rust::TOOLS),
    (Some(Stack::Shell), others::SHELL),
    (Some(Stack::Swift), native::SWIFT),
    (None, others::ANY),
];

fn rows(program: &str) -> impl Iterator<Item = (Option<Stack>, &'static Tool)> {
    let all = STACKS.iter().flat_map(|(stack, tools)| tools.iter().map(|tool| (*stack, tool)));
    all.filter(move |(_, tool)| listed(tool.programs, program))
}

pub(super) fn knows(program: &str) -> bool {
    rows(program).next().is_some()
}

/// `None` if no tool is this program with these arguments.
pub(super) fn read(command: &Command, program: &str, args: &[Word]) -> Option<Role> {
    // Reading the options is the costly part, so a row whose subcommand is absent is passed over.
    let may_fit = |tool: &Tool| {
        let mut firsts = tool.subcommands.split(',').map(|words| words.split_whitespace().next());
        firsts.any(|first| first.is_none_or(|first| args.iter().any(|arg| arg.text == first)))
    };
    rows(program).filter(|(_, tool)| may_fit(tool)).find_map(|(stack, tool)| {
        let set = command.env.iter().filter(|(name, _)| name == tool.variable);
        let more: Vec<Word> =
            set.flat_map(|(_, text)| text.split_whitespace()).map(Word::plain).collect();
        let args =
            if more.is_empty() { Cow::Borrowed(args) } else { [args, &more].concat().into() };
        tool.role(command, Arguments::read(tool, &args), stack)
    })
}
