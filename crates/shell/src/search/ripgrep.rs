//! `rg`.

use andon_text::listed;

use super::flags;
use super::{Binary, Case, Coverage, Filter, Output, Query, Repeatable, Search, Syntax, Walk};
use crate::Word;

const WITH_VALUES: &str = "-g, --glob, -t, --type, -T, --type-not, -d, --max-depth, --maxdepth,
    --color, --sort, -j, --threads, -M, --max-columns";
const COSMETIC: &str = "-N, --no-line-number, -I, --no-heading, --trim, --column, --sort,
    --sort-files, -j, --threads, --no-config";

pub(super) fn ripgrep(words: &[Word]) -> Repeatable {
    let arguments = flags::split(words, WITH_VALUES)?;
    let mut query = Query { syntax: Syntax::Rust, binary: Binary::Skipped, ..Query::default() };
    let mut search = Search::default();
    let (mut hidden, mut ignored, mut names_only) = (false, false, false);
    let mut unrestricted = 0;
    for flag @ (name, value) in &arguments.flags {
        let scope = &mut search.scope;
        match name.as_str() {
            "-s" | "--case-sensitive" => query.case = Case::Sensitive,
            "-S" | "--smart-case" => query.case = Case::Smart,
            "-g" | "--glob" => scope.filters.push(Filter::Glob(value.clone())),
            "-t" | "--type" => scope.filters.push(Filter::Type(value.clone())),
            "-T" | "--type-not" => scope.filters.push(Filter::NotType(value.clone())),
            "-d" | "--max-depth" | "--maxdepth" => scope.depth = Some(flags::number(name, value)?),
            "-L" | "--follow" => scope.follows_links = true,
            "-." | "--hidden" => hidden = true,
            "--no-ignore" => ignored = true,
            "-u" | "--unrestricted" => unrestricted += 1,
            "--count-matches" => {
                (search.output, search.coverage) = (Output::Counts, Coverage::Uneven)
            }
            "--heading" | "-p" | "--pretty" | "--vimgrep" => search.loosen(Coverage::Uneven),
            "--files" => names_only = true,
            _ if listed(COSMETIC, name) => {}
            _ => flags::shared(flag, &mut query, &mut search)?,
        }
    }
    search.scope.walk =
        Walk::Ripgrep { hidden: hidden || unrestricted > 1, ignored: ignored || unrestricted > 0 };
    if unrestricted > 2 && query.binary == Binary::Skipped {
        query.binary = Binary::Mentioned;
    }
    if names_only {
        search.scope.paths = arguments.operands;
        return Ok(Search { output: Output::Paths, ..search });
    }
    flags::finish(query, search, arguments.operands)
}
