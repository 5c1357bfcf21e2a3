//! `goal.md`: its objectives and its acceptance criteria.

use andon_plan::document::{bare, label};
use andon_text::{Phrases, Words, listed};

/// Of several that a title names, the one listed first stands.
static TOPICS: [(Topic, Phrases); 5] = [
    (Topic::Why, Phrases::new("why, background, context, motivation, problem")),
    (Topic::Other, Phrases::new("scope, non goal*, nongoal*, notes, constraints")),
    (Topic::Criteria, Phrases::new("acceptance, criteria, ac, acs, done when, definition of done")),
    (Topic::Objective, Phrases::new("objective, objectives")),
    (Topic::Goal, Phrases::new("goal, goals")),
];
static BESIDES: Phrases = Phrases::new(
    "also, additionally, separately, in addition, secondly, while you are at it, while at it, and also",
);
static DESCRIBES: Phrases =
    Phrases::new("see, note, the, it, this, we, users, keep, do not, make sure");

#[derive(Debug, Default)]
pub(crate) struct Goal {
    pub objectives: Vec<Passage>,
    pub criteria: Vec<Passage>,
    /// The title, the objectives and the reasons for them.
    pub subject: String,
}

/// A paragraph, a list item or a table row, with all that is nested under it.
#[derive(Debug, Clone)]
pub(crate) struct Passage {
    pub line: usize,
    pub text: String,
    is_item: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Topic {
    Objective,
    /// Stands in for the objective where there is none.
    Goal,
    Criteria,
    Why,
    Other,
}

struct Section {
    topic: Topic,
    /// The number of `#`. A label has none.
    level: usize,
    passages: Vec<Passage>,
}

impl Goal {
    pub(crate) fn read(text: &str) -> Self {
        let mut sections = sections(text);
        sections.retain(|section| !section.passages.is_empty());
        let about = |topic| sections.iter().filter(move |section| section.topic == topic);
        let mut objectives: Vec<Passage> =
            about(Topic::Objective).flat_map(Section::objectives).collect();
        if objectives.is_empty() {
            objectives =
                about(Topic::Goal).next_back().map(Section::objectives).unwrap_or_default();
        }
        let reasons = [Topic::Objective, Topic::Goal, Topic::Why].into_iter().flat_map(about);
        let reasons =
            reasons.flat_map(|section| &section.passages).map(|passage| passage.text.as_str());
        let title = text.lines().find(|line| line.starts_with("# "));
        Self {
            objectives,
            criteria: about(Topic::Criteria).flat_map(Section::criteria).collect(),
            subject: title.into_iter().chain(reasons).collect::<Vec<_>>().join("\n"),
        }
    }
}

impl Section {
    /// A list under a sentence spells that sentence out. A list on its own is several objectives.
    fn objectives(&self) -> Vec<Passage> {
        let Some(first) = self.passages.first() else { return Vec::new() };
        let items = self.passages.iter().filter(|passage| passage.is_item);
        if first.is_item || (first.text.ends_with(':') && Words::new(&first.text).len() <= 4) {
            return items.cloned().collect();
        }
        let adds_one = |sentence: &str| {
            let words = Words::new(sentence);
            words.starts_with(&BESIDES) && !words.has_at(1, &DESCRIBES)
        };
        let is_further = |passage: &&Passage| passage.text.split(['.', ';', ',']).any(adds_one);
        std::iter::once(first).chain(self.passages.iter().filter(is_further)).cloned().collect()
    }

    /// Prose beside a list only introduces it.
    fn criteria(&self) -> Vec<Passage> {
        let has_list = self.passages.iter().any(|passage| passage.is_item);
        self.passages.iter().filter(|passage| passage.is_item || !has_list).cloned().collect()
    }
}

fn topic(title: &str) -> Option<Topic> {
    let words = Words::new(title);
    let is_named = |phrases| words.positions(phrases).next().is_some_and(|at| at <= 2);
    TOPICS.iter().find(|(_, phrases)| is_named(phrases)).map(|(topic, _)| *topic)
}

/// The level, the topic and the rest of a line that opens a section.
fn opening(line: &str, is_underlined: bool) -> Option<(usize, Option<Topic>, &str)> {
    let title = line.trim().trim_start_matches('#');
    let level = if is_underlined { 2 } else { line.trim().len() - title.len() };
    let (name, rest) = label(title.trim()).unwrap_or((title, ""));
    let is_label = || {
        name != title && !bare(line).is_item && !line.starts_with([' ', '\t']) && !is_numbered(name)
    };
    match level {
        0 => topic(name).filter(|_| is_label()).map(|topic| (0, Some(topic), rest)),
        _ => Some((level, topic(name).filter(|_| !is_numbered(name)), rest)),
    }
}

/// Whether it starts as `AC1` or `AC-1` does.
fn is_numbered(text: &str) -> bool {
    let rest = text.trim_start_matches(['*', ' ']).strip_prefix("AC");
    rest.is_some_and(|rest| {
        rest.trim_start_matches(['-', ' ']).starts_with(|c: char| c.is_ascii_digit())
    })
}

fn sections(text: &str) -> Vec<Section> {
    let is_rule = |line: &str| line.trim().len() >= 3 && line.chars().all(|c| "-=|: ".contains(c));
    let mut sections: Vec<Section> = Vec::new();
    let (mut in_fence, mut in_comment, mut after_blank, mut under_heading) =
        (false, false, true, false);
    let mut list_indent = None;
    let mut lines = text.lines().zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        let is_fence = listed("```*, ~~~*", line.trim_start());
        let is_code = in_fence || is_fence;
        in_fence ^= is_fence;
        let is_comment = in_comment || (!is_code && line.trim_start().starts_with("<!--"));
        in_comment = is_comment && !line.contains("-->");
        if is_comment || line.trim().is_empty() || is_rule(line) {
            after_blank = true;
            continue;
        }
        let follows_on = !std::mem::take(&mut after_blank);
        let is_over_rule = lines.peek().is_some_and(|(next, _)| is_rule(next));
        let is_row = line.trim_start().starts_with('|');
        let passage =
            |text: &str, is_item| Passage { line: number, text: text.to_owned(), is_item };
        let is_underlined =
            is_over_rule && !is_row && !follows_on && topic(line).is_some() && line.len() < 30;

        if let Some((level, topic, rest)) = opening(line, is_underlined).filter(|_| !is_code) {
            let is_list = |section: &&mut Section| {
                section.topic == Topic::Criteria && level > section.level && section.level > 0
            };
            match sections.last_mut().filter(is_list) {
                Some(list) if is_numbered(line.trim_start_matches('#')) => {
                    list.passages.push(passage(line.trim_start_matches(['#', ' ']), true));
                    under_heading = true;
                }
                // A subheading that groups criteria.
                Some(_) if topic.is_none() => under_heading = false,
                _ => {
                    let passages =
                        (!rest.is_empty()).then(|| passage(rest, false)).into_iter().collect();
                    let topic = topic.unwrap_or(Topic::Other);
                    sections.push(Section { topic, level, passages });
                    (list_indent, under_heading) = (None, false);
                }
            }
            after_blank = level > 0;
            continue;
        }
        let Some(section) = sections.last_mut().filter(|_| !(is_row && is_over_rule)) else {
            continue;
        };
        let item = bare(line);
        let is_item = !is_code && (item.is_item || is_row || is_numbered(item.text));
        let is_nested = list_indent.is_some_and(|indent| item.indent > indent + 1);
        match section.passages.last_mut() {
            Some(last) if is_code && !is_fence => last.text += &format!(" `{}`", line.trim()),
            _ if is_code => {}
            Some(last) if under_heading || is_nested || (follows_on && !is_item) => {
                last.text += &format!(" {}", item.text);
            }
            _ => {
                list_indent = is_item.then_some(item.indent);
                section.passages.push(passage(item.text, is_item));
            }
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goal_is_read_however_it_is_laid_out() {
        for text in [
            "# Goal\n## Objective\nExport CSV.\n## Acceptance Criteria\nAll of:\n- [ ] a\n  - how\n- [x] b\n## Out of scope\n- c",
            "# Goal: CSV\n**Objective:** Export CSV.\n\n**Acceptance criteria**\n1. a\n```\n# run\n- x\n```\n2) b",
            "Objective\n---------\nExport CSV,\nso that it:\n- opens\n- sums\n\nCRITERIA:\nAC1: a\nAC2: b",
            "## Goal\nExport CSV.\n<!--\n## Goal\nOld\n-->\n## ACs\n| id | what |\n|---|---|\n| 1 | a |\n| 2 | b |",
            "## 1. Objective\n- Export CSV.\n## 2. Acceptance criteria\n### AC-1: a\n- how\n### AC-2\nb",
        ] {
            let goal = Goal::read(text);
            assert_eq!((goal.objectives.len(), goal.criteria.len()), (1, 2), "{goal:?}");
        }
    }

    #[test]
    fn a_second_objective_is_seen_however_it_is_added() {
        for more in ["## Objective 2\nAdd login.", "Also add login.", "\nObjective: add login."] {
            let goal = Goal::read(&format!("## Objective\nExport CSV.\n{more}"));
            assert_eq!(goal.objectives.len(), 2, "{more}");
        }
    }
}
