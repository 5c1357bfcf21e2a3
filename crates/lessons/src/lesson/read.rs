//! Reads any Markdown file as a lesson.

use andon_text::yaml::{Node, Problem, Value};
use andon_text::{self as text, Globs, Phrases, date, listed};

use super::body::{Outline, PROBLEM, Part, REMEDY};
use super::front::{self, FrontMatter, flatten};
use super::gist::{Gist, Stated};
use super::{Card, LARGEST_LESSON, Lesson, Origin, Standing, Tier, Triggers, VERSION};

const LONGEST_TITLE: usize = 200;
const LONGEST_LINE: usize = 400;
const LONGEST_ID: usize = 200;
static TRIGGER_KEYS: Phrases =
    Phrases::new("paths, commands, errors, guard, surface_trigger_keywords");
/// A file with no body is still a lesson if it has one of these.
static CONTENT_KEYS: Phrases =
    Phrases::new("title, description, anti_pattern_shape, preferred_shape, directive, retired");
/// Our key, and other tools' keys for the same thing.
static SITUATIONS: Phrases = Phrases::new("situations, situation, applies_when, symptoms");
/// Other tools' dates, the latest of which stands in for `last_confirmed`.
static OTHER_DATES: Phrases =
    Phrases::new("last_refreshed, last_updated, updated, date, created, added");

/// Why a file is not used. Each reads on from the file's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NotALesson {
    #[error("is an index, not a lesson")]
    Index,
    #[error("is empty")]
    Empty,
    #[error("is not a text file")]
    Binary,
    #[error("is larger than the limit of {} KB", LARGEST_LESSON / 1024)]
    TooLarge,
    #[error("has an unresolved merge conflict at line {0}")]
    Conflict(usize),
    #[error("has front matter with no closing `---`")]
    Unclosed,
    #[error("is in version {0} of the lesson format, which needs a newer andon")]
    Newer(u64),
    #[error("has a mistake in its front matter at {0}")]
    Mistake(Problem),
}

/// Whether a file lists lessons rather than being one.
pub fn is_index(path: &str) -> bool {
    let name = file_stem(path);
    // `README.ja.md` is an index, and `index.lock.md` is not.
    let translated = name.split_once('.').filter(|(name, _)| name.eq_ignore_ascii_case("readme"));
    let name = translated.map_or(name, |(name, _)| name);
    listed("memory, readme, index", &name.to_ascii_lowercase())
}

/// A file's name without its folder and extension.
pub(crate) fn file_stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `path` becomes the card's, and gives the id unless the front matter does.
pub fn parse(path: &str, origin: Origin, text: &str) -> Result<Lesson, NotALesson> {
    if is_index(path) {
        return Err(NotALesson::Index);
    }
    if text.len() > LARGEST_LESSON {
        return Err(NotALesson::TooLarge);
    }
    if text.contains('\0') {
        return Err(NotALesson::Binary);
    }
    let text = text::clean(text);
    if let Some(line) = conflict(&text) {
        return Err(NotALesson::Conflict(line));
    }
    let (front, body) = split(&text)?;
    let version = front.all("version").find_map(|node| node.whole_number().ok());
    if let Some(version) = version.filter(|version| *version > VERSION) {
        return Err(NotALesson::Newer(version));
    }
    if body.trim().is_empty() && CONTENT_KEYS.iter().all(|key| front.line(key).is_none()) {
        return Err(NotALesson::Empty);
    }
    lesson(path, origin, &front, body).map_err(|problem| {
        let above = text.lines().take_while(|line| line.trim().is_empty()).count() + 1;
        NotALesson::Mistake(Problem { line: problem.line + above, ..problem })
    })
}

/// The line where a conflict starts. A lesson about merging may show one in a code fence.
fn conflict(text: &str) -> Option<usize> {
    let mut fenced = false;
    let start = text.lines().position(|line| {
        fenced ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        !fenced && line.starts_with("<<<<<<<")
    });
    start.map(|index| index + 1)
}

fn split(text: &str) -> Result<(FrontMatter, &str), NotALesson> {
    let (source, body) = text::front_matter(text);
    if let Some(front) = source.and_then(FrontMatter::read) {
        return Ok((front, body));
    }
    let mut lines = text.trim_start().lines();
    let opened = lines.next().is_some_and(|line| line.trim_end() == "---");
    match opened && lines.next().and_then(front::split_key).is_some() {
        true => Err(NotALesson::Unclosed),
        false => Ok((FrontMatter::default(), text)),
    }
}

fn lesson(path: &str, origin: Origin, front: &FrontMatter, body: &str) -> Result<Lesson, Problem> {
    let outline = Outline::read(body);
    let id = text::one_line(front.line("id").as_deref().unwrap_or(file_stem(path)), LONGEST_ID);
    let line = |key, derived: Option<String>| {
        text::one_line(&front.line(key).or(derived).unwrap_or_default(), LONGEST_LINE)
    };
    let title = title_in_words(front, &outline);
    let [description, anti_pattern, preferred] =
        &["description", "anti_pattern_shape", "preferred_shape"]
            .map(|key| front.line(key).unwrap_or_default());
    let stated_title = title.as_deref().unwrap_or_default();
    let gist =
        Gist::of(&Stated { title: stated_title, description, anti_pattern, preferred }, &outline);
    let from_name = || front.line("title").as_deref().unwrap_or(&id).replace(['-', '_'], " ");
    let incidents = lines(front, "incidents");
    let stated = front.one("confirmed_recurrences")?.map(Node::whole_number).transpose()?;
    let recurrences = stated.unwrap_or(0).max(incidents.len().saturating_sub(1) as u64);
    let card = Card {
        // A starter has no file for a message to point to.
        path: if origin == Origin::Starter { String::new() } else { path.to_owned() },
        origin,
        title: text::one_line(&title.unwrap_or_else(from_name), LONGEST_TITLE),
        summary: line("description", outline.opening().and_then(Part::line)),
        gist,
        category: front.line("category").map(|name| text::one_line(&name, LONGEST_ID)),
        anti_pattern: line("anti_pattern_shape", outline.under(&PROBLEM).find_map(Part::line)),
        preferred: line("preferred_shape", outline.under(&REMEDY).find_map(Part::line)),
        states_shape: !anti_pattern.is_empty(),
        confirmed: confirmed(front)?,
        recurrences: u32::try_from(recurrences).unwrap_or(u32::MAX),
        standing: standing(front)?,
        id,
    };
    let mut keywords = words(front, "surface_trigger_keywords");
    keywords.extend(lines(front, "tags"));
    let stated_tier = front.line("evidence").and_then(|given| Tier::named(&given));
    let kind = front.line("type").map(|kind| kind.to_lowercase());
    // A host's feedback memory records what its user said.
    let is_feedback = kind.as_deref() == Some("feedback");
    Ok(Lesson {
        keywords,
        situations: SITUATIONS.iter().flat_map(|key| lines(front, key)).collect(),
        triggers: triggers(front)?,
        directive: directive(front, &card),
        states_remedy: !preferred.is_empty(),
        evidence: stated_tier.or(is_feedback.then_some(Tier::Reported)),
        incidents,
        kind,
        body: body.trim_start_matches('\n').trim_end().to_owned(),
        card,
    })
}

/// A memory's `name` is often only its file's name again, and then a heading says more.
fn title_in_words(front: &FrontMatter, outline: &Outline) -> Option<String> {
    let is_words = |name: &String| name.contains(' ') || !name.contains(['-', '_']);
    front.line("title").filter(is_words).or_else(|| outline.title.clone())
}

/// Each item under `key`, as a line.
fn lines(front: &FrontMatter, key: &str) -> Vec<String> {
    unquoted(front.all(key).flat_map(Node::items).map(flatten))
}

/// Each item under `key`, where `a, b` with no brackets is a list too.
fn words(front: &FrontMatter, key: &str) -> Vec<String> {
    unquoted(front.all(key).flat_map(|node| match &node.value {
        Value::Text(text) => front::split_commas(text).into_iter().map(str::to_owned).collect(),
        _ => node.items().iter().map(flatten).collect::<Vec<_>>(),
    }))
}

fn unquoted(items: impl Iterator<Item = String>) -> Vec<String> {
    let items = items.map(|item| front::strip_quotes(&item).to_owned());
    items.filter(|item| !item.is_empty()).collect()
}

fn triggers(front: &FrontMatter) -> Result<Triggers, Problem> {
    front.all("triggers").flat_map(Node::items).try_for_each(check_trigger_keys)?;
    if let Some((entry, meant)) =
        front.misspelt(&["triggers", "paths", "commands", "errors", "guard"])
    {
        let message = format!("`{}` is not a trigger; did you mean `{meant}`?", entry.key);
        return Err(Problem { line: entry.line, message });
    }
    for key in ["paths", "commands", "errors"] {
        let unclosed = |node: &&Node| {
            node.text().is_ok_and(|text| text.starts_with('[') && !text.contains(']'))
        };
        if let Some(node) = front.all(key).find(unclosed) {
            return Err(node.problem(format!("the list of `{key}` has no closing `]`")));
        }
    }
    front.all("paths").try_for_each(|node| node.texts().map(drop))?;
    let line = front.all("paths").next().map_or(1, |node| node.line);
    let guard = front.one("guard")?;
    let triggers = Triggers {
        paths: Globs::new(words(front, "paths")).map_err(|message| Problem { line, message })?,
        commands: words(front, "commands"),
        errors: lines(front, "errors"),
        guard: guard.map(Node::flag).transpose()?.unwrap_or(false),
    };
    match guard.filter(|_| triggers.guard) {
        Some(node) if triggers.paths.is_empty() && triggers.commands.is_empty() => {
            Err(node.problem("`guard` needs `paths` or `commands` to guard"))
        }
        _ => Ok(triggers),
    }
}

/// Refuses an unknown key under `triggers`. Prose there is allowed, as other tools write it.
fn check_trigger_keys(node: &Node) -> Result<(), Problem> {
    let is_ours = |key: &str| TRIGGER_KEYS.iter().any(|ours| front::is_spelling_of(key, ours));
    let mut entries = node.entries().unwrap_or_default().iter();
    let Some(entry) = entries.find(|entry| !is_ours(&entry.key)) else { return Ok(()) };
    let key = text::one_line(&entry.key, 40);
    let hint = text::suggestion(&key, TRIGGER_KEYS.iter());
    Err(Problem { line: entry.line, message: format!("`{key}` is not a trigger{hint}") })
}

/// `directive: true` promotes the lesson under its title.
fn directive(front: &FrontMatter, card: &Card) -> Option<String> {
    let node = front.all("directive").next()?;
    let line = match node.flag() {
        Ok(promoted) => promoted.then(|| card.title.clone())?,
        Err(_) => text::one_line(&flatten(node), LONGEST_LINE),
    };
    (!line.is_empty()).then_some(line)
}

fn moment(node: &Node) -> Result<i64, Problem> {
    let moment = node.text().ok().map(front::strip_quotes).and_then(date::moment);
    moment.ok_or_else(|| node.unexpected("a date such as 2026-03-09"))
}

fn confirmed(front: &FrontMatter) -> Result<Option<u32>, Problem> {
    let stated = front.all("last_confirmed").map(moment).collect::<Result<Vec<_>, _>>()?;
    let others = OTHER_DATES.iter().flat_map(|key| front.all(key)).flat_map(moment);
    Ok(stated.into_iter().max().or_else(|| others.max()).map(date::day_of))
}

fn standing(front: &FrontMatter) -> Result<Standing, Problem> {
    let added = front.all("added").flat_map(moment).max().unwrap_or(0);
    let retired = match front.one("retired")? {
        Some(node) if let Ok(retired) = node.flag() => retired.then_some(added),
        dated => dated.map(moment).transpose()?,
    };
    Ok(Standing { since: retired.unwrap_or(0).max(added), retired: retired.is_some() })
}
