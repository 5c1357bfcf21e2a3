//! Where Claude Code keeps its own memories: one store for each folder that it was started in,
//! and one for each kind of subagent.

use std::path::{Path, PathBuf};

use andon_store::{Repo, Workspace, file};

/// How many folders are listed to work out what one store's name stands for.
const MOST_VISITS: usize = 200;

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
    stores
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
        return name == dashed(&repo.root.to_string_lossy()) || name.starts_with(&worktrees);
    }
    let key = repo.key(homes);
    folders.iter().all(|folder| Repo::discover(folder, None).key(homes) == key)
}

fn folders_named(name: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut open = vec![(PathBuf::from("/"), name)];
    for _ in 0..MOST_VISITS {
        let Some((folder, rest)) = open.pop() else { return found };
        let Some(rest) = rest.strip_prefix('-') else { continue };
        for entry in file::entries(&folder) {
            match rest.strip_prefix(&dashed(&entry.file_name().to_string_lossy())) {
                Some("") if entry.path().is_dir() => found.push(entry.path()),
                Some(rest) if rest.starts_with('-') => open.push((entry.path(), rest)),
                _ => {}
            }
        }
    }
    Vec::new()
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
