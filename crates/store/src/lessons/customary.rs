//! The folders in which teams keep lessons without having heard of andon.

use std::path::{Path, PathBuf};

use andon_lessons::lesson::Lesson;
use andon_text::{any_listed, listed, name_words};

const KINDS_OF_NOTE: &str =
    "template, postmortem, post, mortem, incident, report, lesson*, learn*, solution";
const FOLDERS: [&str; 9] = [
    "docs/solutions",
    "docs/learnings",
    "docs/lessons",
    "docs/lessons-learned",
    "docs/gotchas",
    "docs/postmortems",
    "docs/post-mortems",
    "docs/incidents",
    ".claude/lessons",
];

/// Those that the work tree has.
pub(super) fn folders(root: &Path) -> Vec<PathBuf> {
    FOLDERS.iter().map(|folder| root.join(folder)).filter(|folder| folder.is_dir()).collect()
}

/// Whether a file in one of them is a lesson. Nobody has said so, and `docs/lessons` may be a course.
pub(super) fn is_lesson(path: &Path, lesson: &Lesson) -> bool {
    let name = name_words(&path.file_stem().unwrap_or_default().to_string_lossy());
    let only_names_kind =
        |word: &String| word.parse::<u32>().is_ok() || listed(KINDS_OF_NOTE, word);
    let is_blank_form = any_listed("template", &name) && name.iter().all(only_names_kind);
    let may_be_course = path.ancestors().any(|folder| folder.ends_with("docs/lessons"));
    let tells_of_failure = lesson.kind.as_deref() == Some("feedback")
        || !lesson.situations.is_empty()
        || lesson.card.states_shape
        || !(lesson.card.anti_pattern.is_empty() || lesson.card.preferred.is_empty());
    !is_blank_form && (tells_of_failure || !may_be_course)
}
