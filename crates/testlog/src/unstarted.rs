//! Tells a tool that could not start from one that ran and failed.

use andon_text::listed;

use crate::template::fits_any;
use crate::{closing, runners, scan, screen};

/// The tool gave up within so many lines of the start or the end.
const LINES_SEARCHED: usize = 16;

/// A script carries on after these, so they count only where nothing else followed.
const NOT_FOUND: &[&str] = &[
    "{word}: {_}: command not found",
    "{word}: command not found{_}",
    "{/usr/bin/|/bin/|}{sh|dash|ash}: {_}: not found",
    "{/usr/bin/|/bin/|}{bash|sh|zsh|env|timeout|nice|(eval)}:{_} {No|no} such file or directory{_}",
    "{/usr/bin/|/bin/|}{bash|sh|zsh|env|timeout|nice|(eval)}:{_} {P|p}ermission denied{_}",
    "{word}: {_}: cannot execute{_}",
    "{word}: error while loading shared libraries: {_}",
    "mise ERROR {No version is set|Config files in} {_}",
    "make{_}: {word}: {No such file or directory|Command not found}",
];

/// Advice may follow these.
const REFUSED: &[&str] = &[
    // Interpreters. A traceback's `ModuleNotFoundError` is the project's own failure.
    "{_}python{_}: {No module named|can't open file|Error while finding module} {_}",
    "Could not open input file: {_}",
    "ruby: No such file or directory -- {_}",
    "Error: Unable to access jarfile {_}",
    "{ERROR: |Error: |The |}JAVA_HOME {_}{not set|not defined|invalid directory}{_}",
    // Windows
    "'{_}' is not recognized as an internal or external command{_}",
    "{_}: The term '{_}' is not recognized as {_}",
    // Package managers and task runners
    "npm {ERR!|error} {Missing script|missing script|No workspaces found|npx canceled}{_}",
    "npm {ERR!|error} {could not determine executable to run|enoent Could not read package}{_}",
    " {[|\u{2009}|}ERR_PNPM_{NO_SCRIPT|NO_IMPORTER_MANIFEST|NO_PKG_MANIFEST}{_}",
    " {[|\u{2009}|}ERR_PNPM_RECURSIVE_{RUN_NO_SCRIPT|EXEC_FIRST_FAIL}{_}{not found|script}",
    "No projects matched the filters{_}",
    "error{:|} {Command|Script not found} \"{_}",
    "Usage Error: {_}",
    "error: {Failed to spawn:|no such command:|could not find `Cargo.toml`} {_}",
    "error: {no test target named|package ID specification} {_}",
    "error: {'cargo-|toolchain '}{_} is not installed{_}",
    "error: {J|j}ustfile does not contain recipe{_}",
    "{make|gmake}: *** {No targets specified|No rule to make target} {_}Stop.",
    "task: {Task \"|No Taskfile found}{_}",
    "mise ERROR {no task|no tasks defined} {_}",
    "Don't know how to build task {_}",
    "bundler: command not found: {_}",
    "Could not {locate Gemfile|find gem}{_}",
    "Command not found: {_}",
    "{pyenv|rbenv}: {_}{command not found|is not installed}{_}",
    " {x|×} {Could not find task|Missing tasks in project|No package found with name}{_}",
    " NX {Cannot find configuration for task|Cannot find project|Could not find Nx}{_}",
    "{Task|Cannot locate tasks that match} '{_}not found in {_}",
    "[ERROR] {Unknown lifecycle phase|The goal you specified requires a project}{_}",
    "MSBUILD : error MSB{1001|1003|1009|1011}: {_}",
    "** (Mix) {The task \"|Could not find a Mix.Project}{_}",
    "go: {go.mod file not found|cannot find main module}{_}",
    "pattern {word}: directory prefix {_}",
    "xcode{build|-select}: error: {_}",
    "ESLint couldn't find {_}",
    "ERROR: file or directory not found: {_}",
    // Containers
    "{docker: |}Error response from daemon: {_}",
    "{docker: |}Cannot connect to the Docker daemon{_}",
    "service \"{_}\" is not running{_}",
    "no {such service:|configuration file provided:} {_}",
    "OCI runtime exec failed: {_}",
];

/// A page of help may follow these.
const MISUSED: &[&str] = &[
    "{word}: error: {unrecognized arguments|the following arguments are required}: {_}",
    "{word}: {unrecognized|invalid|illegal|bad} option{_}",
    "{error: |Error: |ERROR: |CACError: |}{U|u}nknown {option|flag|command|argument}{:|} {_}",
    "{error: |Error: |}{unexpected argument|Unrecognized option:|No such option:} {_}",
    "{I|i}nvalid option{:|} {'|}-{_}",
    "flag provided but not defined: {_}",
    "● Unrecognized CLI Parameter{_}",
    "error TS5023: {_}",
];

/// Whether the tool itself could not start, so that its status says nothing of the code.
pub fn never_started(output: &str) -> bool {
    let text = screen::plain(output);
    let lines = scan::lines(&text).filter(|line| !line.is_empty());
    let is_aftermath = |line: &&str| {
        closing::is_status(line)
            || listed(
                "npm *, info Visit *, WARN *, Trust them *, mise ERROR Run with *",
                line.trim_start(),
            )
    };
    let last = lines.clone().rev().take(LINES_SEARCHED).find(|line| !is_aftermath(line));
    let mut end = lines.clone().rev().take(LINES_SEARCHED);
    let mut ends = lines.take(LINES_SEARCHED).chain(end.clone());
    // A file that a rule needs is missing from the project, which is a broken build.
    let is_refusal = |line: &str| fits_any(REFUSED, line) && !line.contains(", needed by ");
    let has_sign = last
        .is_some_and(|line| runners::either_way(line, |line| fits_any(NOT_FOUND, line)))
        || end.any(|line| runners::either_way(line, is_refusal))
        || ends.any(|line| runners::either_way(line, |line| fits_any(MISUSED, line)));
    // A test may print any of those lines.
    has_sign && !runners::has_run(&text)
}
