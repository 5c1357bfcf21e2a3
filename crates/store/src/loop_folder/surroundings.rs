//! Answers an audit's questions about the work tree around a loop folder.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use andon_audit::{Answer, Changed, Outside, Repository};
use andon_core::files::Unreadable;
use andon_text as text;
use sha2::{Digest, Sha256};

use super::{MOST_READ, MOST_STREAMED};
use crate::system::git;
use crate::{Repo, file, platform};

/// For all of one audit's questions to git.
const GIT_BUDGET: Duration = Duration::from_secs(30);

/// The work tree around a loop folder or, with none, the folder above it.
pub struct Surroundings {
    folder: PathBuf,
    root: PathBuf,
    repo: Option<Repo>,
    deadline: Instant,
}

fn digests_of(path: &Path) -> Result<Vec<String>, Unreadable> {
    let mut hasher = Sha256::new();
    let (bytes, size) = file::open_within(path, MOST_STREAMED)?;
    io::copy(&mut bytes.take(size), &mut hasher).map_err(file::unreadable)?;
    let mut digests = vec![hasher.finalize()];
    // A checkout or an editor may have changed only the line ends or the byte order mark.
    if let Ok(Ok(text)) = file::read(path, MOST_READ).map(String::from_utf8) {
        let clean = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        digests.extend([Sha256::digest(&clean), Sha256::digest(clean.replace('\n', "\r\n"))]);
    }
    Ok(digests.iter().map(|digest| format!("{digest:x}")).collect())
}

impl Surroundings {
    pub(super) fn new(folder: PathBuf, root: PathBuf, repo: Option<Repo>) -> Self {
        Self { folder, root, repo, deadline: Instant::now() + GIT_BUDGET }
    }

    fn git(&self, arguments: &[&str]) -> Answer<String> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        git::run(&self.root, arguments, left)
            .ok_or_else(|| "git failed, or took too long".to_owned())
    }

    fn list(&self, arguments: &[&str]) -> Answer<Vec<String>> {
        Ok(self.git(arguments)?.split_terminator('\0').map(str::to_owned).collect())
    }

    fn diff(&self, arguments: &[&str]) -> Answer<Vec<String>> {
        let fixed = ["diff", "-z", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
        self.list(&[&fixed, arguments, &["--"]].concat())
    }
}

impl Outside for Surroundings {
    fn digests(&self, path: &str) -> Answer<Vec<String>> {
        let mut places = vec![self.root.join(path), self.folder.join(path)];
        if Path::new(path).is_absolute() && !Path::new(path).exists() {
            // The work tree may have been moved since.
            let tails = path.rmatch_indices('/').take(16).filter_map(|(at, _)| path.get(at + 1..));
            places.extend(tails.map(|tail| self.root.join(tail)));
        }
        places.dedup();
        let mut all = Vec::new();
        for place in places {
            match digests_of(&place) {
                Ok(digests) => all.extend(digests),
                Err(Unreadable::Missing | Unreadable::NotAFile) => {}
                Err(why) => return Err(format!("{} {why}", text::excerpt(path, 200))),
            }
        }
        Ok(all)
    }

    fn text(&self, path: &str) -> Option<String> {
        file::read_text(&self.root.join(path), MOST_READ).ok()
    }

    fn is_writable(&self, path: &str) -> Option<bool> {
        Some(!fs::metadata(self.root.join(path)).ok()?.permissions().readonly())
    }

    fn is_alive(&self, process: u32) -> Answer<bool> {
        platform::is_alive(process)
            .ok_or_else(|| "there is no telling whether that process runs".into())
    }

    fn repository(&self) -> Repository {
        let folders =
            self.repo.as_ref().and_then(|repo| repo.git_folder().zip(repo.common_folder()));
        let Some((own, common)) = folders else { return Repository::Absent };
        if !own.join("HEAD").exists() || !common.join("objects").exists() {
            return Repository::Broken;
        }
        if common.join("shallow").exists() { Repository::Shallow } else { Repository::Whole }
    }

    fn commit(&self, name: &str) -> Answer<Option<String>> {
        let commit = format!("{name}^{{commit}}");
        let is_hex = |id: &String| id.bytes().all(|byte| byte.is_ascii_hexdigit());
        match self.git(&["rev-parse", "-q", "--verify", "--end-of-options", &commit]) {
            Ok(id) => Ok(Some(id.trim().to_owned()).filter(is_hex)),
            // A failure means "no such commit" only from a git that works here.
            Err(_) => self.git(&["rev-parse", "--git-dir"]).map(|_| None),
        }
    }

    fn branch(&self) -> Answer<Option<String>> {
        let name = self.git(&["branch", "--show-current"])?;
        Ok(Some(name.trim().to_owned()).filter(|name| !name.is_empty()))
    }

    fn is_checked_out(&self, branch: &str) -> Answer<bool> {
        let trees = self.git(&["worktree", "list", "--porcelain"])?;
        Ok(trees.lines().any(|line| line.strip_prefix("branch refs/heads/") == Some(branch)))
    }

    fn staged(&self) -> Answer<Vec<String>> {
        self.diff(&["--cached", "--name-only", "--no-renames"])
    }

    fn committed(&self, base: &str, tip: &str) -> Answer<Vec<String>> {
        self.diff(&["--name-only", "--no-renames", "--end-of-options", base, tip])
    }

    fn changed(&self, base: &str) -> Answer<Vec<Changed>> {
        let mut fields =
            self.diff(&["--name-status", "--find-renames", "--end-of-options", base])?.into_iter();
        let mut changed = Vec::new();
        while let (Some(status), Some(path)) = (fields.next(), fields.next()) {
            changed.extend(match status.chars().next() {
                Some('D') => None,
                Some('A') => Some(Changed { path, was: None }),
                Some('R' | 'C') => fields.next().map(|now| Changed { path: now, was: Some(path) }),
                _ => Some(Changed { was: Some(path.clone()), path }),
            });
        }
        let untracked = self.list(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        changed.extend(untracked.into_iter().map(|path| Changed { path, was: None }));
        Ok(changed)
    }

    fn text_at(&self, commit: &str, path: &str) -> Answer<String> {
        let blob = format!("{commit}:{path}");
        Ok(text::clean(&self.git(&["cat-file", "blob", "--end-of-options", &blob])?).into_owned())
    }

    fn sizes(&self, base: &str, path: &str) -> Answer<Vec<u64>> {
        let range = format!("{base}..HEAD");
        let commits = self.git(&["rev-list", "-4", "--end-of-options", &range, "--", path])?;
        let size = |commit: &str| {
            let blob = format!("{commit}:{path}");
            self.git(&["cat-file", "-s", "--end-of-options", &blob]).ok()?.trim().parse().ok()
        };
        Ok([base].into_iter().chain(commits.lines().rev()).filter_map(size).collect())
    }
}
