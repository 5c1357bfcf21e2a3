//! The settings that an administrator has put on this machine. Those that come from a server or
//! from device management are out of andon's sight.

use std::path::{Path, PathBuf};

use andon_store::file;

const FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

/// A later file adds to the earlier ones, and overrules them. The first need not exist.
pub(crate) fn files() -> Vec<PathBuf> {
    files_in(Path::new(FOLDER))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let is_fragment = |entry: &std::fs::DirEntry| {
        entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.ends_with(".json") && !name.starts_with('.'))
    };
    let fragments = file::entries(&folder.join("managed-settings.d")).filter(is_fragment);
    let mut files = Vec::from_iter(fragments.map(|entry| entry.path()));
    files.sort();
    files.insert(0, folder.join("managed-settings.json"));
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fragments_follow_the_main_file_in_the_order_of_their_names() {
        let folder = tempfile::tempdir().unwrap();
        let fragments = folder.path().join("managed-settings.d");
        std::fs::create_dir(&fragments).unwrap();
        for name in ["20-b.json", "10-a.json", ".10-a.json", "notes.txt"] {
            std::fs::write(fragments.join(name), "{}").unwrap();
        }
        let files = files_in(folder.path());
        let names = Vec::from_iter(files.iter().filter_map(|path| path.file_name()));
        assert_eq!(names, ["managed-settings.json", "10-a.json", "20-b.json"]);
    }
}
