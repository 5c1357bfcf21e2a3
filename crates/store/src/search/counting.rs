//! Counts what a search shows, wherever every program would give the same number.

use std::collections::HashSet;

use andon_plan::tree::Looked;
use andon_shell::search::{Filter, Output, Scope, Search, Walk};

use super::listing::{self, Entry};
use super::pattern::Matcher;
use super::{WorkTree, read};

pub(super) fn count(tree: &WorkTree, search: &Search, edited: &HashSet<String>) -> Looked<usize> {
    // The listing leaves out git's own files, which `find` counts unless a name rules them out.
    let has_ending = |filter: &Filter| matches!(filter, Filter::Name { glob, negated: false, .. } if glob.contains('.') && !glob.starts_with('.'));
    let Scope { walk, paths, filters, .. } = &search.scope;
    let is_whole = paths.is_empty()
        || paths.iter().any(|path| {
            matches!(path.text.trim_end_matches('/'), "." | "..") || path.text.starts_with('/')
        });
    if *walk == Walk::Find && is_whole && !filters.iter().any(has_ending) {
        return Err("it also counts git's own files".into());
    }
    let listing = listing::list(tree, &search.scope)?;
    listing.gap.map_or(Ok(()), Err)?;
    if let Some(gone) = edited.iter().filter(|path| !tree.root.join(path).exists()).min() {
        return Err(format!("{gone} was removed in this session"));
    }
    let (matcher, mut bytes, mut total) = (Matcher::of(search)?, Vec::new(), 0);
    for Entry { path, reached } in &listing.entries {
        tree.in_time()?;
        let (name, is_plan) = (tree.relative(path), tree.is_excluded(path));
        let mut shown = 1;
        if let Some(matcher) = &matcher {
            read(path, &mut bytes)?;
            shown = matcher.count(&bytes).map_err(|why| format!("{why} {name}"))?;
        }
        // A plan matches its own searches, and was written after they ran.
        if edited.contains(&name) && !is_plan {
            return Err(format!("{name} was edited in this session"));
        } else if shown == 0 || tree.excluded.contains(path) {
            continue;
        } else if is_plan {
            return Err(format!("it matches {name}, another plan"));
        } else if let Some(why) = reached.doubt() {
            return Err(format!("it matches {name}, {why}"));
        } else if matcher.is_some() && bytes.contains(&0) {
            return Err(format!("it matches {name}, a binary file"));
        }
        total += if search.output == Output::Paths { 1 } else { shown };
    }
    Ok(total)
}
