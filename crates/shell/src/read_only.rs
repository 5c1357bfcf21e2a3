//! Commands that are known only to read. Anything unknown is not one.

use andon_text::{listed, paths};

use crate::command::base_name;
use crate::options::Options;
use crate::powershell::cmdlets::cmdlet_reads;
use crate::{Command, Git, Word};

/// Programs that only read, or whose writes [`Script::changes`](crate::Script::changes) finds.
const READERS: &str = "cat, ls, grep, egrep, fgrep, head, tail, wc, echo, printf, pwd, cd, pushd,
    popd, find, sort, uniq, cut, tr, nl, diff, cmp, comm, file, stat, du, df, which, whereis, type,
    basename, dirname, realpath, readlink, jq, yq, column, paste, fold, rev, tac, seq, od, hexdump,
    strings, md5sum, sha1sum, sha256sum, shasum, cksum, printenv, whoami, id, uname, ps, pgrep,
    lsof, nproc, uptime, free, sleep, true, false, test, [, [[, :, read, set, export, local, unset,
    exit, break, continue, wait, expr, bat, eza, ag, less, more, zcat, zgrep, tee, man";

pub(crate) fn only_reads(command: &Command) -> bool {
    let options = |valued| Options::read(&command.args, valued);
    // `./test` is the project's own script, whatever it is called.
    let is_installed = base_name(&command.path) == command.path
        || paths::is_absolute(&command.path) && command.path.replace('\\', "/").contains("/bin/");
    match command.program.as_str() {
        _ if matches!(command.words().as_slice(), [_, "--version" | "--help"]) => is_installed,
        _ if !is_installed => false,
        "git" => command.git().is_some_and(|git| git_reads(&git)),
        "gh" => gh_reads(&options("-R, --repo, -X, --method, -H, -q, --jq, -f, -F")),
        "rg" => !options("-e, -g").has("--pre"),
        "fd" | "fdfind" => !options("-e, -t, -E").has("-x, -X, --exec, --exec-batch"),
        "tree" => !options("-I, -P, -L").has("-o"),
        "date" => !options("-d, -I").has("-s, --set"),
        "xxd" => options("-l, -s, -c, -g").operands.len() < 2,
        "env" | "hostname" => command.args.is_empty(),
        "command" => options("").has("-v, -V"),
        "sed" | "gsed" => scripts_read(&options("-e, --expression, -f, --file"), sed_reads),
        "awk" | "gawk" => scripts_read(&options("-e, -f, --file, -F, -v"), awk_reads),
        program => listed(READERS, program) || cmdlet_reads(program),
    }
}

/// Whether the scripts of sed or awk only read. False if one comes from a file.
fn scripts_read(options: &Options, reads: fn(&str) -> bool) -> bool {
    let mut scripts: Vec<&Word> = options.values("-e, --expression").collect();
    if scripts.is_empty() {
        scripts.extend(options.operands.first());
    }
    !options.has("-f, --file") && scripts.iter().all(|script| reads(&script.text))
}

/// False if the script has a `w` command, which writes a file, or an `e`, which runs a program.
fn sed_reads(script: &str) -> bool {
    let mut chars = script.chars();
    while let Some(c) = chars.next() {
        let (delimiter, fields) = match c {
            'w' | 'W' | 'e' => return false,
            '/' => (Some('/'), 1),
            '\\' => (chars.next(), 1),
            's' | 'y' => (chars.next(), 2),
            // Skip an unknown shell expansion, which is nearly always a line number.
            '$' if chars.as_str().starts_with("((") => (Some(')'), 1),
            '$' if chars.as_str().starts_with('{') => (Some('}'), 1),
            _ => continue,
        };
        for _ in 0..fields {
            while let Some(c) = chars.next().filter(|c| Some(*c) != delimiter) {
                if c == '\\' {
                    chars.next();
                }
            }
        }
    }
    true
}

fn awk_reads(script: &str) -> bool {
    let redirects = |statement: &str| {
        statement.split_once("print").is_some_and(|(_, rest)| rest.contains(['>', '|']))
    };
    !script.contains("system")
        && !script.contains("getline")
        && !script.split([';', '}', '\n']).any(redirects)
}

fn git_reads(git: &Git) -> bool {
    const READS: &str = "status, log, diff, show, blame, annotate, grep, ls-files, ls-tree,
        ls-remote, rev-parse, rev-list, describe, shortlog, cat-file, merge-base, name-rev,
        show-ref, for-each-ref, diff-tree, diff-index, diff-files, check-ignore, check-attr,
        count-objects, range-diff, cherry, whatchanged, show-branch, version, help";
    const CHANGES_REF: &str = "-d, -D, --delete, -m, -M, -c, -C, -u, --set-upstream-to,
        --unset-upstream, --edit-description";
    let options = Options::read(git.args, "--sort, --format");
    let verb = options.operands.first().map(|verb| verb.text.as_str());
    let verb_in = |verbs| verb.is_some_and(|verb| listed(verbs, verb));
    match git.subcommand {
        "branch" | "tag" => {
            let lists = verb.is_none()
                || options.has("-l, --list, --contains, --merged, --no-merged, --points-at");
            lists && !options.has(CHANGES_REF)
        }
        "stash" | "worktree" | "notes" => verb_in("list, show"),
        "remote" | "submodule" => verb.is_none() || verb_in("show, get-url, status"),
        "reflog" => !verb_in("expire, delete, drop"),
        "config" => {
            let gets =
                options.has("--get, --get-all, --get-regexp, -l, --list") || verb_in("get, list");
            gets || options.operands.len() == 1
                && verb.is_some_and(|key| key.contains('.'))
                && !options.has("--unset, --unset-all, --remove-section")
        }
        subcommand => listed(READS, subcommand) && !options.has("--output"),
    }
}

fn gh_reads(options: &Options) -> bool {
    match options.words().as_slice() {
        ["api", ..] => match options.value("-X, --method") {
            Some(method) => method.text.eq_ignore_ascii_case("get"),
            None => !options.has("-f, -F, --field, --raw-field, --input"),
        },
        ["search" | "status", ..] => true,
        [_, verb, ..] => listed("view, list, diff, checks, status, watch", verb),
        _ => false,
    }
}
