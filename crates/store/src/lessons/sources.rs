//! The places that one work tree's lessons come from.

use std::fs;
use std::path::{Path, PathBuf};

use andon_core::config::{Config, Setup};
use andon_core::files::{self, Unreadable};
use andon_core::options::LessonOptions;
use andon_lessons::lesson::{self, LARGEST_LESSON, Lesson, NotALesson, Origin};
use andon_text::{self as text, paths};

use super::customary;
use super::scan::{LessonFile, MOST_ENTRIES, Scan, is_markdown};
use crate::{Bounds, Homes, Repo, config, file};

#[derive(Debug, Clone)]
pub struct Sources {
    setup: Setup,
    pub(super) homes: Homes,
    pub(super) repo: Repo,
    pub(super) options: LessonOptions,
}

#[derive(Debug, Default)]
pub struct Loaded {
    pub lessons: Vec<Lesson>,
    /// One sentence for each file or folder that was skipped.
    pub troubles: Vec<String>,
}

impl Sources {
    pub fn new(homes: &Homes, repo: &Repo, config: &Config) -> Self {
        let (setup, options) = (config.setup, config.options.lessons.clone());
        Self { setup, homes: homes.clone(), repo: repo.clone(), options }
    }

    /// Where a work tree's lessons may be. A name such as `docs/solutions` trusts no clone's link.
    pub(super) fn bounds(&self, root: &Path) -> Bounds {
        let elsewhere =
            self.options.trusted.iter().filter(|folder| files::names_outside(root, folder));
        Bounds::of(root).trusting(elsewhere.map(|folder| resolve(root, folder)).collect())
    }

    /// Every file that may hold a lesson, by origin and then by path. None is opened.
    pub(super) fn scan(&self) -> Vec<LessonFile> {
        let mut scan = Scan::default();
        self.scan_tree(&mut scan, &self.repo, &self.options);
        for held in self.repo.held_trees() {
            let config = config::load(self.setup, &self.homes, &held.root, None).config;
            self.scan_tree(&mut scan, &held, &config.options.lessons);
        }
        scan.folder(&self.user_folder(), Origin::User);
        scan.sorted()
    }

    fn scan_tree(&self, scan: &mut Scan, repo: &Repo, options: &LessonOptions) {
        scan.bounds = Some(self.bounds(&repo.root));
        scan.folder(&project_folder(repo), Origin::Project);
        let places = |folders: &[String]| {
            Vec::from_iter(folders.iter().map(|folder| resolve(&repo.root, folder)))
        };
        let named = places(&options.folders);
        named.iter().for_each(|path| scan.named(path, Origin::Project));
        // A list that is skipped does not take the place of the user's.
        if !named.is_empty() && named.iter().all(|path| scan.has_refused(path)) {
            places(&self.options.trusted).iter().for_each(|path| scan.named(path, Origin::Project));
        }
        if options.discover {
            customary::folders(&repo.root).iter().for_each(|folder| scan.discovered(folder));
        }
        scan.bounds = None;
        for key in repo.all_keys(&self.homes) {
            scan.folder(&self.homes.shared_lessons(&key), Origin::Shared);
        }
    }

    /// The customary folders from which some of `lessons` come, each with their number.
    pub fn discovered(&self, lessons: &[Lesson]) -> Vec<(String, usize)> {
        let counted = |folder: PathBuf| {
            let folder = self.shown(&folder);
            let inside = lessons.iter().filter(|it| Path::new(&it.card.path).starts_with(&folder));
            Some((inside.count(), folder))
                .filter(|(count, _)| *count > 0)
                .map(|(n, folder)| (folder, n))
        };
        customary::folders(&self.repo.root).into_iter().filter_map(counted).collect()
    }

    /// The lesson in a file, or one sentence that names the file and says why it was skipped.
    /// A discovered file need not hold one.
    pub(super) fn read(&self, file: &LessonFile) -> Result<Option<Lesson>, String> {
        let path = self.shown(&file.path);
        if file.is_outside {
            return Err(format!(
                "{} leads outside the work tree, so no lesson is read from it. {}",
                text::excerpt(&path, 200),
                self.how_to_trust()
            ));
        }
        // A committed link could point at a secret, so its target has to be Markdown too.
        let target = file.path.is_symlink().then(|| file::follow_links(&file.path));
        let is_markdown = is_markdown(&target.as_ref().unwrap_or(&file.path).to_string_lossy());
        let why = match file::read_text(&file.path, LARGEST_LESSON) {
            Ok(_) if !is_markdown => "is not a Markdown file".to_owned(),
            Ok(text) => match lesson::parse(&path, file.origin, &text) {
                Ok(lesson) if file.is_discovered && !customary::is_lesson(&file.path, &lesson) => {
                    return Ok(None);
                }
                Ok(lesson) => return Ok(Some(lesson)),
                Err(NotALesson::Empty) if file.is_discovered => return Ok(None),
                Err(why) => why.to_string(),
            },
            Err(Unreadable::NotAFile) if file.path.is_dir() => match fs::read_dir(&file.path) {
                Ok(_) => format!("holds more than {MOST_ENTRIES} files"),
                Err(error) => format!("cannot be listed: {error}"),
            },
            Err(why) => why.to_string(),
        };
        Err(text::excerpt(&format!("{path} {why}, so no lesson is read from it."), 600))
    }

    pub(super) fn how_to_trust(&self) -> String {
        let config = self.homes.config.join("config.yaml");
        format!(
            "Your own config, {}, can name such a folder under `lessons.folders`.",
            config.display()
        )
    }

    /// The lessons that ship with andon, unless config turns them off.
    pub(super) fn starters(&self) -> Vec<Lesson> {
        if self.options.starters { andon_lessons::starters::lessons() } else { Vec::new() }
    }

    /// Every copy of every lesson, the retired and the overridden too.
    pub fn copies(&self) -> Loaded {
        let mut all = Loaded::default();
        for file in self.scan() {
            match self.read(&file) {
                Ok(lesson) => all.lessons.extend(lesson),
                Err(trouble) => all.troubles.push(trouble),
            }
        }
        all.lessons.extend(self.starters());
        all
    }

    /// Every lesson in effect.
    pub fn all(&self) -> Loaded {
        let mut all = self.copies();
        let mut used = lesson::in_effect(all.lessons.iter().map(|lesson| &lesson.card)).into_iter();
        all.lessons.retain(|_| used.next() == Some(true));
        all
    }

    /// For what can be rebuilt from the lessons. Each work tree has its own.
    pub(super) fn cache_folder(&self) -> PathBuf {
        self.homes.data.join("cache").join(self.repo.tree_key().to_string())
    }

    /// Where new lessons go, to be committed.
    pub fn project_folder(&self) -> PathBuf {
        project_folder(&self.repo)
    }

    /// Where the user's own lessons are.
    pub fn user_folder(&self) -> PathBuf {
        self.homes.data.join("lessons")
    }

    /// A path relative to the work tree if it is inside, and otherwise absolute.
    pub fn shown(&self, path: &Path) -> String {
        paths::relative(&self.repo.root, path)
    }
}

fn project_folder(repo: &Repo) -> PathBuf {
    repo.root.join(".andon/lessons")
}

fn resolve(root: &Path, folder: &str) -> PathBuf {
    let folder = PathBuf::from(folder.replace('\\', "/"));
    let under_home = folder.strip_prefix("~").ok().zip(std::env::home_dir());
    let path = under_home.map_or_else(|| root.join(&folder), |(rest, home)| home.join(rest));
    paths::normalise(&path)
}
