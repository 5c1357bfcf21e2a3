//! Finds the category files, and lays them over the built-in categories.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_lessons::category::{self, Category, LARGEST_FILE, Source};
use andon_text::paths;

use crate::{Bounds, Homes, Repo, file};

/// In one folder. Far fewer fit in what is pushed into a session.
const MOST_FILES: usize = 200;
const MOST_PROBLEMS: usize = 5;

#[derive(Debug, Default)]
pub struct Loaded {
    /// Those in effect.
    pub categories: Vec<Category>,
    pub archived: Vec<Category>,
    /// One sentence for each file that was skipped.
    pub troubles: Vec<String>,
}

fn folders(homes: &Homes, repo: &Repo) -> [(PathBuf, Source); 2] {
    [
        (homes.config.join("categories"), Source::User),
        (repo.root.join(".andon/categories"), Source::Project),
    ]
}

/// Reading the built-in ones takes as long as all the rest of a prompt, and they have no mistakes.
pub(crate) fn troubles(homes: &Homes, repo: &Repo) -> Vec<String> {
    match folders(homes, repo).iter().any(|(folder, _)| folder.symlink_metadata().is_ok()) {
        true => load(homes, repo).troubles,
        false => Vec::new(),
    }
}

pub(crate) fn load(homes: &Homes, repo: &Repo) -> Loaded {
    let mut loaded = Loaded { categories: category::built_in(), ..Loaded::default() };
    for (folder, source) in folders(homes, repo) {
        loaded.read_folder(&folder, source, &repo.root);
    }
    loaded.archived = loaded.categories.extract_if(.., |category| category.archived).collect();
    loaded
}

impl Loaded {
    fn read_folder(&mut self, folder: &Path, source: Source, root: &Path) {
        let name = paths::relative(root, folder);
        let bounds = (source == Source::Project && folder.exists()).then(|| Bounds::of(root));
        let leads_outside = |path: &Path| bounds.as_ref().is_some_and(|bounds| !bounds.holds(path));
        let skipped = |name: &str| {
            format!(
                "{name} leads outside the work tree, so it is skipped. Categories of your own \
                 belong in `categories` beside your own config."
            )
        };
        if leads_outside(folder) {
            return self.troubles.push(skipped(&name));
        }
        let paths = match yaml_files(folder).map_err(file::unreadable) {
            Ok(paths) => paths,
            Err(Unreadable::Missing) => return,
            Err(why) => return self.troubles.push(format!("{name} {why}.")),
        };
        let count = paths.len();
        if count > MOST_FILES {
            let trouble =
                format!("{name} has {count} files. Only the first {MOST_FILES} are read.");
            self.troubles.push(trouble);
        }
        let mut file_of_id = HashMap::new();
        for path in paths.iter().take(MOST_FILES) {
            let name = paths::relative(root, path);
            if path.is_symlink() && leads_outside(path) {
                self.troubles.push(skipped(&name));
                continue;
            }
            let trouble = match self.read_file(path, &name, source) {
                Ok(id) => {
                    let Some(other) = file_of_id.insert(id.clone(), name.clone()) else { continue };
                    format!(
                        "{name} and {other} both define `{id}`. Where they differ, {name} is used."
                    )
                }
                Err(why) => {
                    let stop = if why.ends_with('?') { "" } else { "." };
                    format!("{name}{why}{stop} The file is skipped until that is mended.")
                }
            };
            self.troubles.push(trouble);
        }
    }

    /// The category's id, or what is wrong, worded to follow the file's name.
    fn read_file(&mut self, path: &Path, name: &str, source: Source) -> Result<String, String> {
        let yaml = file::read_text(path, LARGEST_FILE).map_err(|why| format!(" {why}"))?;
        category::lay_over(&mut self.categories, source, name, &yaml).map_err(|problems| {
            let shown = problems.iter().take(MOST_PROBLEMS);
            let shown: Vec<String> =
                shown.map(|problem| format!("{}: {}", problem.line, problem.message)).collect();
            format!(":{}", shown.join("; line "))
        })
    }
}

/// In the order of their names, without the hidden files that editors and macOS leave.
fn yaml_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_yaml = |entry: &std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        !name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".yml"))
    };
    let entries = std::fs::read_dir(folder)?.flatten();
    let mut paths: Vec<PathBuf> = entries.filter(is_yaml).map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}
