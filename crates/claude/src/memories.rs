//! Where Claude Code keeps its own memories: one store for each folder that it was started in,
//! and one for each kind of subagent.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use andon_host::settings::LARGEST_SETTINGS;
use andon_store::{Bounds, Repo, Workspace, file};
use andon_text::paths;
use serde_json::Value;

use crate::settings::PROJECT_SETTINGS;

/// How many folders are listed to work out what one store's name stands for.
const MOST_VISITS: usize = 200;
/// A longer name is cut here, and gets a hash of the path.
const LONGEST_NAME: usize = 200;

/// A folder of memories.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Store {
    pub folder: PathBuf,
    /// It is known to be about this repository, so its lessons may be committed there.
    pub is_ours: bool,
}

/// The stores in Claude Code's folder, and those of the work tree's subagents.
pub fn all(config: &Path, workspace: &Workspace) -> Vec<Store> {
    let mut stores = of_config(config, workspace);
    let own = workspace.repo.root.join(".claude");
    if own != config {
        stores.extend(of_agents(&own.join("agent-memory"), true));
    }
    // The user chose this scope to keep the memories out of the repository.
    stores.extend(of_agents(&own.join("agent-memory-local"), false));
    for moved in moved_stores(config, &workspace.repo.root) {
        if stores.iter().all(|known| known.folder != moved.folder) {
            stores.push(moved);
        }
    }
    stores
}

/// The folders that settings name in place of the usual one. The user's serves all their projects.
fn moved_stores(config: &Path, root: &Path) -> Vec<Store> {
    let [team, local] = PROJECT_SETTINGS.map(|name| named_folder(&root.join(name)));
    let user = named_folder(&config.join("settings.json"));
    // The team's file came with the clone, and could name any folder of the user's.
    let team = team.map(|folder| Store { is_ours: Bounds::of(root).holds(&folder), folder });
    let [user, local] = [(user, false), (local, true)]
        .map(|(folder, is_ours)| Some(Store { folder: folder?, is_ours }));
    [user, local, team].into_iter().flatten().collect()
}

/// The client ignores a relative path.
fn named_folder(settings: &Path) -> Option<PathBuf> {
    let settings: Value =
        serde_json::from_str(&file::read_text(settings, LARGEST_SETTINGS).ok()?).ok()?;
    let given = Path::new(settings["autoMemoryDirectory"].as_str()?);
    let folder = match given.strip_prefix("~") {
        Ok(rest) => std::env::home_dir()?.join(rest),
        Err(_) => given.to_owned(),
    };
    (folder.is_absolute() && folder.is_dir()).then(|| paths::normalise(&folder))
}

/// The stores in a folder that the user named: a home folder, Claude Code's folder or its
/// `projects`. Any other folder is one store, and naming it says that it belongs here.
pub fn under(folder: &Path, workspace: &Workspace) -> Vec<Store> {
    let in_config = |config: &Path| of_config(config, workspace);
    let layouts =
        [in_config(folder), in_config(&folder.join(".claude")), of_projects(folder, workspace)];
    let found = layouts.into_iter().find(|stores| !stores.is_empty());
    found.unwrap_or_else(|| vec![Store { folder: folder.to_owned(), is_ours: true }])
}

fn of_config(config: &Path, workspace: &Workspace) -> Vec<Store> {
    let projects = of_projects(&config.join("projects"), workspace);
    [projects, of_agents(&config.join("agent-memory"), false)].concat()
}

fn of_projects(projects: &Path, workspace: &Workspace) -> Vec<Store> {
    let store = |project: PathBuf| {
        let folder = Some(project.join("memory")).filter(|folder| folder.is_dir())?;
        let is_ours = belongs_to(&project.file_name()?.to_string_lossy(), workspace);
        Some(Store { folder, is_ours })
    };
    folders_in(projects).into_iter().filter_map(store).collect()
}

fn of_agents(agents: &Path, is_ours: bool) -> Vec<Store> {
    folders_in(agents).into_iter().map(|folder| Store { folder, is_ours }).collect()
}

/// A store's name is its folder's path with dashes for all else but letters and digits, so
/// `/app/docs` and `/app-docs` share one. It is ours only if every folder that fits it is.
fn belongs_to(name: &str, workspace: &Workspace) -> bool {
    let (Workspace { homes, repo, .. }, folders) = (workspace, folders_named(name));
    if folders.is_empty() {
        // Claude Code's own worktrees are removed when their work is done.
        let worktrees = dashed(&repo.root.join(".claude/worktrees/").to_string_lossy());
        return name == store_name(&repo.root) || name.starts_with(&worktrees);
    }
    let key = repo.key(homes);
    folders.iter().all(|folder| Repo::discover(folder, None).key(homes) == key)
}

fn folders_named(name: &str) -> Vec<PathBuf> {
    let start = name.get(..LONGEST_NAME).unwrap_or(name);
    let (mut found, mut open) = (Vec::new(), VecDeque::from([top_named(name)]));
    for _ in 0..MOST_VISITS {
        let Some(folder) = open.pop_front() else { return found };
        for path in file::paths(&folder) {
            let whole = dashed(&path.to_string_lossy());
            // Past the cut, only the hash tells which folder is meant.
            let leads_on = start.strip_prefix(&whole).is_some_and(|rest| rest.starts_with('-'))
                || name.len() > LONGEST_NAME && whole.starts_with(start);
            if store_name(&path) != name {
                open.extend((leads_on && path.is_dir()).then_some(path));
            } else if name.len() > LONGEST_NAME {
                return vec![path];
            } else if path.is_dir() {
                found.push(path);
            }
        }
    }
    Vec::new()
}

/// `C--w-app` is on the drive `C:`, in either case.
fn top_named(name: &str) -> PathBuf {
    match name.as_bytes() {
        [letter, b'-', b'-', ..] if letter.is_ascii_alphabetic() => {
            format!("{}:\\", &name[..1]).into()
        }
        _ => "/".into(),
    }
}

fn store_name(folder: &Path) -> String {
    let path = folder.to_string_lossy();
    let name = dashed(&path);
    if name.len() <= LONGEST_NAME {
        return name;
    }
    // Java's hash of a string, in base 36.
    let hash = path
        .encode_utf16()
        .fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let rests =
        std::iter::successors(Some(hash.unsigned_abs()), |rest| (*rest >= 36).then_some(rest / 36));
    let digits = Vec::from_iter(rests.filter_map(|rest| char::from_digit(rest % 36, 36)));
    format!("{}-{}", &name[..LONGEST_NAME], String::from_iter(digits.iter().rev()))
}

/// The client works on UTF-16, so a character outside the basic plane makes two dashes.
fn dashed(path: &str) -> String {
    let kept = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric);
    path.encode_utf16().map(|unit| kept(unit).map_or('-', char::from)).collect()
}

fn folders_in(parent: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<_> = file::paths(parent).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deep(top: &Path) -> PathBuf {
        (0..20).fold(top.to_owned(), |path, n| path.join(format!("deep_földer.{n}")))
    }

    #[test]
    fn a_long_name_is_cut_and_hashed_as_the_client_does_it() {
        let name = store_name(&andon_text::paths::normalise(&deep(Path::new("/tmp/mjz_xgoa4"))));
        assert!(name.len() == 206 && name.ends_with("-deep-f-lder-12--qwz5i"), "{name}");
    }

    #[test]
    fn a_name_from_windows_begins_with_its_drive() {
        assert_eq!(store_name(Path::new(r"C:\w\my app")), "C--w-my-app");
        assert_eq!(["C--w-my-app", "-c--w"].map(top_named), [r"C:\", "/"].map(PathBuf::from));
    }

    #[test]
    fn the_hash_tells_two_folders_with_one_beginning_apart() {
        let top = tempfile::tempdir().unwrap();
        let folders = ["shop", "other"].map(|name| deep(top.path()).join(name));
        folders.iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
        for folder in folders {
            assert_eq!(folders_named(&store_name(&folder)), [folder]);
        }
    }
}
