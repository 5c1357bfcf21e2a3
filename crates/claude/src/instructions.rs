//! The files of a work tree from which Claude Code takes instructions.

use std::path::{Path, PathBuf};

use andon_text::listed;

const NAMES: &str = "claude.md, claude.local.md, agents.md, skill.md";
/// Every Markdown file in these is a skill's, a command's, a subagent's or a rule's.
const FOLDERS: [&str; 5] =
    [".claude/skills", ".claude/commands", ".claude/agents", ".claude/rules", "skills"];

/// Those that git does not ignore, and the personal ones at the top, which it usually does.
pub fn find(root: &Path) -> Vec<PathBuf> {
    let walk = |top: &Path, honour_ignores: bool| {
        let mut walk = ignore::WalkBuilder::new(top);
        walk.standard_filters(honour_ignores).hidden(false).follow_links(!honour_ignores);
        // Another work tree has its own lessons.
        walk.filter_entry(|entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_other_tree = is_folder && entry.path().join(".git").exists();
            !is_other_tree && entry.file_name() != ".git" && entry.file_name() != "node_modules"
        });
        walk.build().flatten().map(ignore::DirEntry::into_path)
    };
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut files: Vec<_> = walk(root, true).filter(|path| listed(NAMES, &name(path))).collect();
    let in_folders = FOLDERS.iter().flat_map(|folder| walk(&root.join(folder), false));
    files.extend(in_folders.filter(|path| name(path).ends_with(".md")));
    files.extend(["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"].map(|top| root.join(top)));
    files.retain(|path| path.is_file());
    files.sort();
    files.dedup();
    files
}
