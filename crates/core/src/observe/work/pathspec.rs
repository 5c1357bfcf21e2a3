//! Which files a pathspec names.

use std::path::{Path, PathBuf};

use andon_shell::{Pathspec, Spec};
use glob::{MatchOptions, Pattern};

const WILD: [char; 3] = ['*', '?', '['];

/// The files and folders, from the top, that hold all that it names.
pub(super) fn bounds(paths: &Pathspec, top: &Path) -> Vec<PathBuf> {
    let fixed = |spec: &Spec| {
        let path = top.join(&spec.path);
        let parts = path.strip_prefix(top).ok()?.iter();
        Some(parts.take_while(|part| !part.to_string_lossy().contains(WILD)).collect())
    };
    paths.included.iter().filter_map(fixed).chain(paths.whole_tree.then(PathBuf::new)).collect()
}

/// `file` is relative to `top`.
pub(super) fn names(paths: &Pathspec, file: &Path, top: &Path) -> bool {
    let any = |specs: &[Spec]| specs.iter().any(|spec| matches(spec, file, top));
    (paths.whole_tree || any(&paths.included)) && !any(&paths.excluded)
}

fn matches(spec: &Spec, file: &Path, top: &Path) -> bool {
    let path = top.join(&spec.path);
    let options = MatchOptions {
        require_literal_separator: spec.by_shell,
        require_literal_leading_dot: spec.by_shell,
        case_sensitive: true,
    };
    let Ok(wanted) = path.strip_prefix(top) else { return false };
    let text = wanted.to_string_lossy();
    let mut parts = file.ancestors().filter(|part| *part != Path::new(""));
    let fits = |pattern: Pattern| parts.any(|part| pattern.matches_path_with(part, options));
    file.starts_with(wanted) || (text.contains(WILD) && Pattern::new(&text).is_ok_and(fits))
}
