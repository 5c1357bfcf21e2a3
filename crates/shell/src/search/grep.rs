//! `grep` and `git grep`.

use super::flags::{self, Flag};
use super::{Binary, Coverage, Filter, Output, Query, Repeatable, Search, Syntax, Walk};
use crate::Word;

pub(super) fn grep(words: &[Word], syntax: Syntax) -> Repeatable {
    let arguments = flags::split(words, "--include, --exclude, --exclude-dir, --binary-files")?;
    let mut query = Query { syntax, ..Query::default() };
    let mut search = Search::default();
    search.scope.depth = Some(0);
    for flag @ (name, value) in &arguments.flags {
        let scope = &mut search.scope;
        match name.as_str() {
            "-r" | "--recursive" => scope.depth = None,
            "-R" | "--dereference-recursive" => (scope.depth, scope.follows_links) = (None, true),
            "--include" => scope.filters.push(Filter::Include(file_pattern(value)?)),
            "--exclude" => scope.filters.push(Filter::Exclude(file_pattern(value)?)),
            "--exclude-dir" => scope.filters.push(Filter::ExcludeFolder(file_pattern(value)?)),
            "--binary-files" if value == "without-match" => query.binary = Binary::Skipped,
            "--binary-files" if value == "text" => query.binary = Binary::AsText,
            "-s" => {}
            _ => grep_flag(flag, &mut query, &mut search)?,
        }
    }
    let search = flags::finish(query, search, arguments.operands)?;
    if search.scope.paths.is_empty() && search.scope.depth.is_some() {
        return Err("it reads standard input".into());
    }
    Ok(search)
}

pub(super) fn git_grep(words: &[Word]) -> Repeatable {
    let arguments = flags::split(words, "")?;
    let (mut query, mut search) = (Query::default(), Search::default());
    search.scope.walk = Walk::Git;
    for flag in &arguments.flags {
        match flag.0.as_str() {
            "--name-only" => search.output = Output::Paths,
            "-r" | "--recursive" | "--full-name" | "--no-color" => {}
            "--heading" | "--break" => search.loosen(Coverage::Uneven),
            "-x" | "--line-regexp" => return Err(flags::unknown(&flag.0)),
            _ => grep_flag(flag, &mut query, &mut search)?,
        }
    }
    let patterns = usize::from(query.patterns.is_empty());
    if arguments.before_dashes.is_some_and(|operands| operands > patterns) {
        return Err("it searches another revision".into());
    }
    flags::finish(query, search, arguments.operands)
}

/// Applies a flag that grep and git grep read alike.
fn grep_flag(flag: &Flag, query: &mut Query, search: &mut Search) -> Result<(), String> {
    match flag.0.as_str() {
        "-E" | "--extended-regexp" => query.syntax = Syntax::Extended,
        "-G" | "--basic-regexp" => query.syntax = Syntax::Basic,
        "-I" => query.binary = Binary::Skipped,
        "-h" => {}
        // `-3` is three lines of context.
        name if name.chars().skip(1).all(|c| c.is_ascii_digit()) => {
            search.loosen(Coverage::WithContext)
        }
        _ => return flags::shared(flag, query, search),
    }
    Ok(())
}

/// grep itself reads no braces, so any that are left were quoted and make it match nothing:
/// such a search proves nothing either way.
fn file_pattern(glob: &str) -> Result<String, String> {
    match glob.contains('{') {
        true => Err("grep does not expand braces in a quoted file pattern".into()),
        false => Ok(glob.trim_end_matches('/').to_owned()),
    }
}
