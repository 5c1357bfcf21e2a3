//! Reads a loop folder, and answers an audit's questions about the work tree around it.

use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use andon_audit::{self as audit, Answer, Changed, File, Folder, Outside, Repository};
use andon_core::files::Unreadable;
use andon_text as text;
use sha2::{Digest, Sha256};

use crate::git::program;
use crate::{Repo, file, platform};

/// The largest file that is read whole, and how much of a log's end is read.
const MOST_READ: usize = 8 * 1024 * 1024;
/// The largest log or pinned file. Both are streamed.
const MOST_STREAMED: usize = 1024 * 1024 * 1024;
/// For all of one audit's questions to git.
const GIT_BUDGET: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum NoLoopFolder {
    #[error("{0} does not exist")]
    Missing(String),
    #[error("{0} is not a loop folder: it has none of {marks}", marks = text::list(audit::MARKS))]
    Unmarked(String),
    #[error("{0} {1}")]
    Unreadable(String, Unreadable),
}

/// The work tree around a loop folder or, with none, the folder above it.
pub struct Surroundings {
    folder: PathBuf,
    root: PathBuf,
    repo: Option<Repo>,
    deadline: Instant,
}

/// Paths are shown from `cwd` where they lie below it.
pub fn read(path: &Path, cwd: &Path) -> Result<(Folder, Surroundings), NoLoopFolder> {
    let named = |path: &Path| path.to_string_lossy().into_owned();
    let real = fs::canonicalize(path).map_err(|_| NoLoopFolder::Missing(named(path)))?;
    if !audit::MARKS.iter().any(|name| real.join(name).exists()) {
        return Err(NoLoopFolder::Unmarked(named(path)));
    }
    // A folder that is a link to elsewhere still belongs to the work tree that has the link.
    let above = cwd.join(path).parent().map(file::follow_links);
    let repo = Repo::holding(&real)
        .or_else(|| Repo::holding(above.as_deref().filter(|_| path.is_symlink())?));
    let root = repo.as_ref().map_or(real.parent().unwrap_or(&real), |repo| &repo.root).to_owned();
    let from = |base: &Path, path: &Path| named(path.strip_prefix(base).unwrap_or(path));
    let mut folder = Folder {
        path: from(cwd, &real),
        root: from(cwd, &root),
        within_root: from(&root, &real),
        ..Folder::default()
    };
    for &name in audit::WHOLE_FILES.iter().chain(audit::LOGS) {
        let read = match file::read_text(&real.join(name), MOST_READ) {
            Err(Unreadable::TooLarge { .. }) if audit::LOGS.contains(&name) => {
                read_end(&real.join(name))
            }
            read => read.map(|text| File { text, skipped_lines: 0 }),
        };
        match read {
            Ok(file) => _ = folder.files.insert(name, file),
            Err(Unreadable::Missing) => {}
            Err(why) => return Err(NoLoopFolder::Unreadable(named(&path.join(name)), why)),
        }
    }
    Ok((folder, Surroundings { folder: real, root, repo, deadline: Instant::now() + GIT_BUDGET }))
}

fn stream(path: &Path) -> Result<(impl BufRead, u64), Unreadable> {
    match file::open(path)? {
        (_, size) if size > MOST_STREAMED as u64 => {
            Err(Unreadable::TooLarge { limit: MOST_STREAMED })
        }
        (file, size) => Ok((BufReader::new(file.take(size)), size)),
    }
}

fn failed(error: io::Error) -> Unreadable {
    Unreadable::Failed(error.to_string())
}

/// The whole lines at a log's end. Those before them are counted, so that evidence stays right.
fn read_end(path: &Path) -> Result<File, Unreadable> {
    let (mut log, mut left) = stream(path)?;
    let mut skipped_lines = 0;
    while left > MOST_READ as u64 {
        let length = log.skip_until(b'\n').map_err(failed)?;
        left = if length == 0 { 0 } else { left.saturating_sub(length as u64) };
        skipped_lines += 1;
    }
    let mut bytes = Vec::new();
    log.read_to_end(&mut bytes).map_err(failed)?;
    Ok(File { text: text::decode(&bytes), skipped_lines })
}

fn digests_of(path: &Path) -> Result<Vec<String>, Unreadable> {
    let mut hasher = Sha256::new();
    let (mut bytes, _) = stream(path)?;
    while let chunk @ [_, ..] = bytes.fill_buf().map_err(failed)? {
        hasher.update(chunk);
        let length = chunk.len();
        bytes.consume(length);
    }
    let mut digests = vec![hasher.finalize()];
    // A checkout or an editor may have changed only the line ends or the byte order mark.
    if let Some(text) = file::read(path, MOST_READ).ok().and_then(|it| String::from_utf8(it).ok()) {
        let clean = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        digests.extend([Sha256::digest(&clean), Sha256::digest(clean.replace('\n', "\r\n"))]);
    }
    Ok(digests.iter().map(|digest| format!("{digest:x}")).collect())
}

impl Surroundings {
    fn git(&self, arguments: &[&str]) -> Answer<String> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        program::run(&self.root, arguments, left)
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
        fs::metadata(self.root.join(path)).ok().map(|it| !it.permissions().readonly())
    }

    fn is_alive(&self, process: u32) -> Answer<bool> {
        platform::is_alive(process)
            .ok_or_else(|| "there is no telling whether that process runs".into())
    }

    fn repository(&self) -> Repository {
        let folders = self.repo.as_ref().and_then(|it| it.git_folder().zip(it.common_folder()));
        match folders {
            None => Repository::Absent,
            Some((own, common))
                if !own.join("HEAD").exists() || !common.join("objects").exists() =>
            {
                Repository::Broken
            }
            Some((_, common)) if common.join("shallow").exists() => Repository::Shallow,
            Some(_) => Repository::Whole,
        }
    }

    fn commit(&self, name: &str) -> Answer<Option<String>> {
        match self.git(&[
            "rev-parse",
            "-q",
            "--verify",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ]) {
            Ok(id) => {
                Ok(Some(id.trim().to_owned())
                    .filter(|id| id.bytes().all(|it| it.is_ascii_hexdigit())))
            }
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
        let text =
            self.git(&["cat-file", "blob", "--end-of-options", &format!("{commit}:{path}")])?;
        Ok(text::clean(&text).into_owned())
    }

    fn sizes(&self, base: &str, path: &str) -> Answer<Vec<u64>> {
        let range = format!("{base}..HEAD");
        let commits = self.git(&["rev-list", "-4", "--end-of-options", &range, "--", path])?;
        let size = |commit: &str| {
            let size =
                self.git(&["cat-file", "-s", "--end-of-options", &format!("{commit}:{path}")]);
            size.ok()?.trim().parse().ok()
        };
        Ok([base].into_iter().chain(commits.lines().rev()).filter_map(size).collect())
    }
}
