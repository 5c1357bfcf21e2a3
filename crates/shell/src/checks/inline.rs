//! Code that is given to an interpreter on the command line, or as its input.

use super::{Names, Role, Stack};

const RUNNERS: Names = "pytest, unittest, doctest, runpy, call_command, execute_from_command_line,
    get_runner, jest, vitest, mocha, jasmine, node:test, bun:test, Deno.test, minitest, Minitest,
    test_helper, _test.rb, rspec, RSpec, Rake, phpunit, PHPUnit, Test::More, Test::Harness";

/// The ways in which each language starts another program, or runs a file.
fn starters(stack: Option<Stack>) -> Names {
    match stack {
        Some(Stack::Python) => {
            "subprocess, system(, popen(, exec(, execv, execvp, execl, execlp, spawn(, pexpect,
            create_subprocess_exec, create_subprocess_shell"
        }
        Some(Stack::JavaScript) => {
            "child_process, execa, execSync, spawn(, spawnSync, Deno.Command, Deno.run, Bun.$, $`"
        }
        _ => "system, exec, spawn, popen, Open3, shell_exec, passthru, proc_open, `, %x, qx",
    }
}

pub(super) fn read<'a>(mut code: impl Iterator<Item = &'a str>, stack: Option<Stack>) -> Role {
    let could_test = |code: &str| {
        let mut names = RUNNERS.split(',').chain(starters(stack).split(','));
        names.any(|name| mentions(code, name.trim()))
    };
    if code.any(could_test) { Role::Unknown } else { Role::None }
}

/// Whether the code has this name, other than as a part of a longer word.
fn mentions(code: &str, name: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    code.match_indices(name).any(|(at, _)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        let runs_on = name.starts_with(is_letter) && before.ends_with(is_letter)
            || name.ends_with(is_letter) && after.starts_with(is_letter);
        // `unittest.mock` runs nothing.
        !runs_on && !after.starts_with(".mock")
    })
}
