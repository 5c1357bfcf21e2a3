//! The plugin's files, carried inside the binary.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use andon_store::{Homes, file};
use include_dir::{Dir, include_dir};

static FOLDERS: [(&str, Dir); 5] = [
    ("agents", include_dir!("$CARGO_MANIFEST_DIR/../../agents")),
    (".claude-plugin", include_dir!("$CARGO_MANIFEST_DIR/../../.claude-plugin")),
    (".codex-plugin", include_dir!("$CARGO_MANIFEST_DIR/../../.codex-plugin")),
    ("hooks", include_dir!("$CARGO_MANIFEST_DIR/../../hooks")),
    ("skills", include_dir!("$CARGO_MANIFEST_DIR/../../skills")),
];

pub fn binary_in(plugin: &Path) -> PathBuf {
    plugin.join("bin").join(format!("andon{}", std::env::consts::EXE_SUFFIX))
}

/// The version that the manifest of an installed plugin gives.
pub fn plugin_version(plugin: &Path) -> Option<String> {
    let manifest = file::read(&plugin.join(".claude-plugin/plugin.json"), 1024 * 1024).ok()?;
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).ok()?;
    manifest["version"].as_str().map(str::to_owned)
}

/// When the plugin was last installed.
pub fn written(plugin: &Path) -> Option<SystemTime> {
    file::written(&plugin.join("hooks/hooks.json"))
}

/// Writes the plugin with `binary` as its hook, and removes what an older one left.
/// Each file is replaced by a rename, so hooks that are running are not disturbed.
pub fn write_plugin(homes: &Homes, folder: &Path, binary: &Path) -> io::Result<()> {
    // Pruning through a link would empty whatever it leads to, such as a checkout.
    if folder.is_symlink() {
        return Err(io::Error::other("it is a link; remove the link and install again"));
    }
    // The binary goes first: new hooks may need it, and old hooks can use it.
    let installed = binary_in(folder);
    file::write_program(&installed, &fs::read(binary)?, &homes.retired())?;
    let mut files = BTreeMap::new();
    for (name, carried) in &FOLDERS {
        collect(carried, &folder.join(name), &mut files);
    }
    for (path, bytes) in &files {
        file::write_private(path, bytes)?;
    }
    prune(folder, &|path| path == installed || files.contains_key(path))
}

/// Its binary may be running, even as this very process.
pub fn remove_plugin(homes: &Homes, folder: &Path) -> io::Result<()> {
    if !folder.is_symlink() {
        file::remove_program(&binary_in(folder), &homes.retired())?;
    }
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

fn collect(carried: &Dir<'static>, top: &Path, files: &mut BTreeMap<PathBuf, &'static [u8]>) {
    files.extend(carried.files().map(|file| (top.join(file.path()), file.contents())));
    carried.dirs().for_each(|inner| collect(inner, top, files));
}

fn prune(folder: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            prune(&entry.path(), is_wanted)?;
            // This fails, as it should, unless the folder is now empty.
            _ = fs::remove_dir(entry.path());
        } else if !is_wanted(&entry.path()) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_links_elsewhere_is_refused_and_nothing_there_is_lost() {
        let (scratch, checkout) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (homes, work) =
            (Homes::under(scratch.path().into()), checkout.path().join("bin/andon"));
        file::write_private(&work, b"unsaved").unwrap();
        fs::create_dir(&homes.data).unwrap();
        std::os::unix::fs::symlink(checkout.path(), homes.plugin()).unwrap();

        assert!(
            write_plugin(&homes, &homes.plugin(), &work)
                .unwrap_err()
                .to_string()
                .contains("is a link")
        );
        remove_plugin(&homes, &homes.plugin()).unwrap();
        assert_eq!(fs::read_to_string(&work).unwrap(), "unsaved");
    }
}
