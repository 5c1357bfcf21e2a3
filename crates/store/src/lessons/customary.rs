//! The folders in which teams keep lessons without having heard of andon.

use std::path::{Path, PathBuf};

use andon_lessons::lesson::Lesson;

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
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_blank_form = name.trim_start_matches(|c: char| !c.is_alphabetic()) == "template";
    let may_be_course = path.ancestors().any(|folder| folder.ends_with("docs/lessons"));
    let tells_of_failure = lesson.kind.as_deref() == Some("feedback")
        || !lesson.situations.is_empty()
        || lesson.card.states_shape
        || !(lesson.card.anti_pattern.is_empty() || lesson.card.preferred.is_empty());
    !is_blank_form && (tells_of_failure || !may_be_course)
}
