//! Whether andon can read the repository, and read and write its own files.

use std::io::{self, Write};
use std::path::Path;

use andon_core::options::Choice;
use andon_store::lessons::Loaded;
use andon_store::{GitAccess, Repo, Workspace, config, file};
use andon_text as text;

use super::{Finding, wrong};

const MOST_TROUBLES: usize = 5;

pub(crate) fn examine(workspace: &Workspace) -> Vec<(&'static str, Finding)> {
    let sources = workspace.sources();
    let Loaded { lessons, mut troubles } = sources.all();
    troubles.extend(sources.outcomes().err());
    let found = sources
        .discovered(&lessons)
        .into_iter()
        .map(|(folder, count)| format!("{count} from {folder}"));
    let found = match text::list(found) {
        none if none.is_empty() => none,
        found => format!(", with {found}"),
    };
    let categories = workspace.load_categories();
    let in_effect = |count: usize| format!("{count} in effect");
    let mend = "Mend or remove each file named.";
    let check = "Mend each mistake that `andon config check` lists.";
    vec![
        ("git", git(&workspace.repo)),
        ("config", unless(&workspace.troubles, check, layers(workspace))),
        ("lessons", unless(&troubles, mend, in_effect(lessons.len()) + &found)),
        ("categories", unless(&categories.troubles, mend, in_effect(categories.categories.len()))),
        ("state", writable(&workspace.homes.state.join("sessions"))),
        ("data", writable(&workspace.homes.data)),
    ]
}

fn git(repo: &Repo) -> Finding {
    let root = repo.root.to_string_lossy();
    let blind = |why: &str| format!("{why}, so andon cannot see commits or uncommitted work");
    match repo.git_access() {
        GitAccess::Open => Ok(format!("it reads {root}")),
        GitAccess::NoRepository => Ok("this folder is in no repository".to_owned()),
        // The hooks have the client's PATH, which need not be this one.
        GitAccess::NoGit => Ok("not checked, as git is not on this PATH".to_owned()),
        GitAccess::Foreign => wrong(
            blind(&format!("git refuses {root}, which another user owns")),
            format!(
                "If you trust it, run `git config --global --add safe.directory {}`.",
                text::shell_word(&root)
            ),
        ),
        GitAccess::Unreadable => wrong(
            blind(&format!("git cannot read {root}")),
            "Mend what `git status` reports there.",
        ),
    }
}

fn unless(troubles: &[String], fix: &str, well: String) -> Finding {
    let mut shown: Vec<String> = troubles.iter().take(MOST_TROUBLES).cloned().collect();
    if troubles.len() > MOST_TROUBLES {
        shown.push(format!("and {} more", troubles.len() - MOST_TROUBLES));
    }
    if shown.is_empty() { Ok(well) } else { wrong(shown.join("\n"), fix) }
}

fn layers(workspace: &Workspace) -> String {
    let files = config::files(&workspace.homes, &workspace.repo.root);
    let named = |file: &config::File| match file.is_policy {
        true => format!("the policy {}", file.path.display()),
        false => format!("the {} config", file.layer),
    };
    let from =
        if files.is_empty() { "no file".into() } else { text::list(files.iter().map(named)) };
    format!("the {} profile, with {from}", workspace.config.profile.word())
}

fn writable(folder: &Path) -> Finding {
    let probe = || -> io::Result<()> {
        file::create_private_folder(folder)?;
        tempfile::tempfile_in(folder)?.write_all(b"andon")
    };
    match probe() {
        Ok(()) => Ok(format!("{} is writable", folder.display())),
        Err(why) => wrong(
            format!("{} cannot be written: {why}", folder.display()),
            "Make it a folder that you can write to, or set ANDON_HOME to one.",
        ),
    }
}
