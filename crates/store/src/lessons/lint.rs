//! Checks the lessons, and the files that cite them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use andon_lessons::category::{self, Category};
use andon_lessons::citations::{self, Target};
use andon_lessons::lesson::{Card, LARGEST_LESSON, Lesson, Origin, id_key};
use andon_lessons::push::{self, MOST_DIRECTIVES, MOST_TOKENS};
use andon_text as text;
use andon_text::{excerpt, paths, same_name};
use serde::Serialize;

use super::Sources;
use crate::categories::{self, Loaded};
use crate::file;

pub const NO_SITUATIONS: &str = "no-situations";
/// Each suggestion is a pass over all the lessons.
const MOST_SUGGESTIONS: usize = 50;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// How many lessons, and how many files of instructions, were checked.
    pub lessons: usize,
    pub documents: usize,
    pub push_tokens: usize,
    pub findings: Vec<Finding>,
    /// What could be better, and is no failure.
    pub notes: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub path: String,
    pub line: usize,
    pub message: String,
}

/// `documents` are the files of instructions in which citations are checked too.
pub fn lint(sources: &Sources, documents: &[PathBuf]) -> Report {
    let lessons = sources.all().lessons;
    let categories = categories::load(&sources.homes, &sources.repo);
    let mut lint = Lint::new(sources, &lessons);
    let files = sources.scan();
    for file in &files {
        if let Err(trouble) = sources.read(file) {
            lint.unreadable(&sources.shown(&file.path), &trouble);
        }
    }
    for trouble in &categories.troubles {
        lint.unreadable(category_file(trouble), trouble);
    }
    for path in documents {
        match file::read_text(path, LARGEST_LESSON) {
            Ok(text) => lint.citations(path, &text),
            Err(why) => lint.unreadable(&sources.shown(path), &why.to_string()),
        }
    }
    // The user's own lessons, and those of other branches, cannot be mended in this work tree.
    let own = |lesson: &&Lesson| lesson.card.origin == Origin::Project;
    let discovered = files.iter().filter(|file| file.is_discovered);
    let discovered: HashSet<String> = discovered.map(|file| sources.shown(&file.path)).collect();
    for Lesson { card, situations, .. } in lessons.iter().filter(own) {
        let text = lint.text_of(card);
        lint.citations(&sources.repo.root.join(&card.path), &text);
        // Another tool's notes have that tool's categories.
        if !discovered.contains(&card.path) {
            lint.category(card, &text, &categories);
        }
        if situations.is_empty() {
            lint.note(NO_SITUATIONS, card, "has no `situations`");
        }
        lint.report.lessons += 1;
    }
    lint.budget(&categories.categories);
    let mut report = Report { documents: documents.len(), ..lint.report };
    // Nobody asked for those folders to be checked, so they fail nothing.
    report.notes.extend(report.findings.extract_if(.., |found| discovered.contains(&found.path)));
    for list in [&mut report.findings, &mut report.notes] {
        list.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    }
    report
}

struct Lint<'a> {
    sources: &'a Sources,
    lessons: &'a [Lesson],
    /// The key of every name by which a lesson may be cited.
    names: HashSet<String>,
    /// The folders that hold lessons.
    folders: HashSet<PathBuf>,
    report: Report,
}

impl<'a> Lint<'a> {
    fn new(sources: &'a Sources, lessons: &'a [Lesson]) -> Self {
        let (mut names, mut folders) = (HashSet::new(), HashSet::from([sources.project_folder()]));
        for Lesson { card, .. } in lessons {
            let path = sources.repo.root.join(&card.path);
            let stem = Path::new(&card.path).file_stem().unwrap_or_default().to_string_lossy();
            // Imported memories link to one another by `name`, or without `feedback_`.
            for key in [&card.id, &*stem, &card.title].map(id_key) {
                names.extend(key.strip_prefix("feedback").map(str::to_owned));
                names.insert(key);
            }
            let folder = path.parent().filter(|folder| !sources.repo.root.starts_with(folder));
            folders.extend(folder.map(Path::to_owned));
        }
        let mut lint = Self { sources, lessons, names, folders, report: Report::default() };
        for Lesson { card, .. } in lessons {
            let text = lint.text_of(card);
            lint.names.extend(field(&text, "name").map(|(_, name)| id_key(name)));
        }
        lint
    }

    fn text_of(&self, card: &Card) -> String {
        file::read_text(&self.sources.repo.root.join(&card.path), LARGEST_LESSON)
            .unwrap_or_default()
    }

    fn add(&mut self, rule: &'static str, path: &str, line: usize, message: String) {
        self.report.findings.push(Finding { rule, path: path.to_owned(), line, message });
    }

    fn note(&mut self, rule: &'static str, card: &Card, message: &str) {
        let (path, message) = (card.path.clone(), message.to_owned());
        self.report.notes.push(Finding { rule, path, line: 1, message });
    }

    fn unreadable(&mut self, path: &str, trouble: &str) {
        let why = trouble.strip_prefix(path).unwrap_or(trouble).trim_start_matches([':', ' ']);
        let digits = why.split_once("line ").and_then(|(_, at)| at.split([':', ',', ' ']).next());
        let line = digits.and_then(|digits| digits.parse().ok()).unwrap_or(1);
        self.add("unreadable", path, line, why.to_owned());
    }

    fn citations(&mut self, path: &Path, text: &str) {
        let folder = path.parent().unwrap_or(path);
        for citation in citations::find(text) {
            if self.is_dangling(&citation.target, folder) {
                let name = citation.target.name();
                let ids = self.lessons.iter().map(|lesson| lesson.card.id.as_str());
                let hint = match self.report.findings.len() < MOST_SUGGESTIONS {
                    true => text::suggestion(name, ids),
                    false => String::new(),
                };
                let message = format!("there is no lesson `{}`{hint}", excerpt(name, 100));
                self.add("missing-lesson", &self.sources.shown(path), citation.line, message);
            }
        }
    }

    fn is_dangling(&self, target: &Target, folder: &Path) -> bool {
        if self.names.contains(&id_key(target.name())) {
            return false;
        }
        let (Target::File(path) | Target::Link(path)) = target else { return true };
        let places = [folder, &self.sources.repo.root].map(|top| top.join(path));
        let places = places.map(|place| paths::normalise(&place));
        let among_lessons =
            |place: &PathBuf| place.parent().is_some_and(|up| self.folders.contains(up));
        let means_a_lesson = matches!(target, Target::File(_)) || places.iter().any(among_lessons);
        means_a_lesson && !places.iter().any(|place| place.exists())
    }

    fn category(&mut self, card: &Card, text: &str, all: &Loaded) {
        let Some(name) = &card.category else {
            return self.note("no-category", card, "has no `category`");
        };
        if [&all.categories, &all.archived].iter().all(|set| category::find(set, name).is_none()) {
            let hint = text::suggestion(name, all.categories.iter().map(|known| known.id.as_str()));
            let line = line_of(text, "category");
            let message = format!("there is no category `{name}`{hint}");
            self.add("unknown-category", &card.path, line, message);
        }
    }

    fn budget(&mut self, categories: &[Category]) {
        let promoted = |lesson: &Lesson| Some((lesson.card.clone(), lesson.directive.clone()?));
        let directives: Vec<_> = self.lessons.iter().filter_map(promoted).collect();
        let push = push::compose(categories, &directives);
        self.report.push_tokens = push.tokens;
        if push.left_out.is_empty() {
            return;
        }
        let left_out = |(card, _): &&(Card, String)| push.left_out.first() == Some(&card.id);
        let (path, line) = match directives.iter().find(left_out) {
            Some((card, _)) => (&*card.path, line_of(&self.text_of(card), "directive")),
            None => (".andon/categories", 1),
        };
        let message = format!(
            "sessions get at most {MOST_DIRECTIVES} directives and {MOST_TOKENS} tokens, which \
             leaves out {}; drop a directive, or archive a category",
            text::list(&push.left_out)
        );
        self.add("push-over-budget", path, line, message);
    }
}

/// The file that a sentence about a category file opens with.
fn category_file(trouble: &str) -> &str {
    let end_of = |ending: &&str| Some(trouble.find(ending)? + ending.len());
    let end = [".yaml", ".yml"].iter().filter_map(end_of).min();
    end.and_then(|end| trouble.get(..end)).unwrap_or(".andon/categories")
}

fn line_of(text: &str, key: &str) -> usize {
    field(text, key).map_or(1, |(line, _)| line)
}

/// The line and the value of the first `key:` in a file.
fn field<'t>(text: &'t str, key: &str) -> Option<(usize, &'t str)> {
    text.lines().enumerate().find_map(|(index, line)| {
        let (_, value) = line.split_once(':').filter(|(name, _)| same_name(name, key))?;
        Some((index + 1, value.trim_matches([' ', '"', '\''])))
    })
}
