//! How a tool is described, and the checks that a description yields.

use super::arguments::Arguments;
use super::goals::{self, Goals};
use super::{Check, CheckKind, Names, Role, Stack, scope};
use crate::Command;

/// Options, with commas between them. Spellings of one option have spaces between them, and the
/// first is the one reported. A final `=` means that it takes a value, and `...` that it takes
/// every operand that follows: `"-t --testNamePattern=, --lf --last-failed, --projects..."`.
pub(super) type OptionList = &'static str;

#[derive(Clone, Copy)]
pub(super) struct Tool {
    pub programs: Names,
    /// The operands that it must start with, such as `nextest run`. If the list is empty, or ends
    /// in a comma, it needs none.
    pub subcommands: Names,
    /// Options of which it needs one to be this check; empty if it needs none.
    pub when: OptionList,
    /// The main check, and the tool's name.
    pub main: (CheckKind, &'static str),
    /// A second check of the same scope.
    pub also: Option<(CheckKind, &'static str)>,
    pub without_main: OptionList,
    pub without_also: OptionList,
    /// Options, and whole subcommands, with which it only lists, explains, serves or watches.
    pub idle: OptionList,
    /// Words with which it may run anything.
    pub opaque: Names,
    pub operands: Operands,
    /// Its long options have one dash, so `-race` is not four letters.
    pub one_dash: bool,
    /// Options that take a value, and have no bearing on what is covered. They need no `=`.
    pub valued: OptionList,
    /// Options that name the folder to run in, or a manifest there.
    pub folder: OptionList,
    pub packages: OptionList,
    pub paths: OptionList,
    pub filters: OptionList,
    pub extras: OptionList,
    /// Options that choose another suite. They both leave out and add.
    pub suites: OptionList,
    /// The environment variable that holds more options.
    pub variable: &'static str,
    pub fixes: Fixes,
    pub end_to_end: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Operands {
    Paths,
    /// Names of tests or targets.
    Filters,
    /// Go's patterns, where only `...` takes in the folders below.
    GoPackages,
    /// Bazel's labels, such as `//app/...`.
    Labels,
    /// Projects, by their name, folder or file.
    Projects,
    /// Each operand says what to do, as in `mvn clean verify`.
    Goals(Goals),
    Ignored,
}

#[derive(Clone, Copy)]
pub(super) enum Fixes {
    With(OptionList),
    Unless(OptionList),
}

/// A tool whose name is its program, then its subcommand if it has one.
pub(super) const fn tool(kind: CheckKind, name: &'static str) -> Tool {
    let mut space = 0;
    while space < name.len() && name.as_bytes()[space] != b' ' {
        space += 1;
    }
    let (programs, subcommands) = name.split_at(space);
    Tool {
        programs,
        subcommands: subcommands.trim_ascii(),
        when: "",
        main: (kind, name),
        also: None,
        without_main: "",
        without_also: "",
        idle: "",
        opaque: "",
        operands: Operands::Paths,
        one_dash: false,
        valued: "",
        folder: "",
        packages: "",
        paths: "",
        filters: "",
        extras: "",
        suites: "",
        variable: "",
        fixes: Fixes::With(""),
        end_to_end: false,
    }
}

impl Tool {
    /// Another check by the same program, which shares its options.
    pub(super) const fn with(self, kind: CheckKind, name: &'static str) -> Self {
        let Self { subcommands, main, .. } = tool(kind, name);
        Self { subcommands, main, ..self }
    }

    /// `None` if the arguments ask the program for something else.
    pub(super) fn role(
        &self,
        command: &Command,
        mut arguments: Arguments,
        stack: Option<Stack>,
    ) -> Option<Role> {
        let subcommand = arguments.subcommand(self.subcommands)?;
        if !self.when.is_empty() && !arguments.has(self.when) {
            return None;
        }
        if arguments.has("--help -help, --version")
            || arguments.has_unknown("-h")
            || arguments.has(self.idle)
            || !self.idle.is_empty() && arguments.subcommand(self.idle).is_some()
        {
            return Some(Role::None);
        }
        arguments.operands.drain(..subcommand);
        if command.has_arg(self.opaque) {
            return Some(Role::Unknown);
        }
        let fixes = match self.fixes {
            Fixes::With(options) => arguments.has(options),
            Fixes::Unless(options) => !arguments.has(options),
        };
        let mut check =
            Check { stack, fixes, end_to_end: self.end_to_end, ..command.blank_check() };
        scope::read(self, &arguments, &mut check);
        if let Operands::Goals(goals) = self.operands {
            return Some(goals::read(self, goals, &arguments, &check));
        }
        let main = Some(self.main).filter(|_| !arguments.has(self.without_main));
        let also = self.also.filter(|_| !arguments.has(self.without_also));
        let also = also.map(|also| match (self.main.0, also) {
            (CheckKind::Tests, (CheckKind::Build, tool)) => check.build_for_tests(tool),
            _ => check.named(also),
        });
        Some(Role::of(main.map(|main| check.named(main)).into_iter().chain(also).collect()))
    }
}

impl Check {
    /// A check of this scope, with another kind and tool.
    pub(super) fn named(&self, (kind, tool): (CheckKind, &str)) -> Self {
        Self {
            kind,
            tool: Some(tool.to_owned()),
            end_to_end: self.end_to_end && kind == CheckKind::Tests,
            fixes: self.fixes && kind != CheckKind::Build,
            ..self.clone()
        }
    }
}
