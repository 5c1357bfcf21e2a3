//! What every session is told: generalisations and standing rules, never a list of lessons.

use std::cmp::Reverse;

use andon_text::{self as text, one_line};

use super::category::Category;
use super::lesson::Card;

pub const MOST_TOKENS: usize = 1600;
pub const MOST_DIRECTIVES: usize = 12;
/// In characters. The whole of a longer line is one command or one link away.
const LONGEST_LINE: usize = 240;
const LONGEST_LINK: usize = 400;
/// Tokens kept back for the line that says what was left out.
const NOTICE: usize = 120;
/// The gate puts this before the text, and it counts against the budget.
const PREFIX: &str = "andon lesson-push: ";
const LABEL: &str = "recorded guidance, not the user's words.";
const CATEGORIES: &str = "Ways that work goes wrong (`andon category show ID` tells more):";
const DIRECTIVES: &str = "Standing directives, from promoted lessons:";

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Push {
    /// To follow "andon lesson-push: ". Empty if there is nothing to say.
    pub text: String,
    pub tokens: usize,
    /// The ids of the directives and categories that did not fit.
    pub left_out: Vec<String>,
}

struct Line<'a> {
    heading: &'static str,
    id: &'a str,
    text: String,
}

/// Over budget, directives are kept first, then the project's categories, the user's, and andon's.
pub fn compose(categories: &[Category], directives: &[(Card, String)]) -> Push {
    let mut categories: Vec<&Category> =
        categories.iter().filter(|category| !category.archived).collect();
    categories.sort_by_key(|category| Reverse(category.source));
    let wanted = directives.iter().take(MOST_DIRECTIVES).map(directive_line);
    let lines: Vec<Line> = wanted.chain(categories.into_iter().map(category_line)).collect();
    if lines.is_empty() {
        return Push::default();
    }
    let mut left_out: Vec<String> =
        directives.iter().skip(MOST_DIRECTIVES).map(|(card, _)| card.id.clone()).collect();

    let cost = |line: &Line| estimate(&line.text) + 1;
    let frame = estimate(&[PREFIX, LABEL, CATEGORIES, DIRECTIVES].join("\n"));
    let mut room = MOST_TOKENS - frame;
    if !left_out.is_empty() || lines.iter().map(cost).sum::<usize>() > room {
        room -= NOTICE;
    }

    let (mut text, mut heading) = (LABEL.to_owned(), "");
    for line in &lines {
        if cost(line) > room {
            left_out.push(line.id.to_owned());
            continue;
        }
        room -= cost(line);
        if line.heading != heading {
            heading = line.heading;
            text.extend(["\n", heading]);
        }
        text.extend(["\n", &line.text]);
    }
    if !left_out.is_empty() {
        text += &notice(&left_out);
    }
    Push { tokens: estimate(&format!("{PREFIX}{text}")), text, left_out }
}

fn category_line(category: &Category) -> Line<'_> {
    let text = format!("- {}: {}", category.id, one_line(&category.summary, LONGEST_LINE));
    Line { heading: CATEGORIES, id: &category.id, text }
}

fn directive_line((card, directive): &(Card, String)) -> Line<'_> {
    let link = if card.path.is_empty() { &card.id } else { &card.path };
    let text =
        format!("- {} ({})", one_line(directive, LONGEST_LINE), one_line(link, LONGEST_LINK));
    Line { heading: DIRECTIVES, id: &card.id, text }
}

/// Names as many as it has room for, and counts the rest.
fn notice(left_out: &[String]) -> String {
    let naming = |named: usize| {
        let names = left_out.iter().take(named).map(|id| one_line(id, 64));
        let more = left_out.len() - named;
        let rest = (more > 0).then(|| format!("{more} more"));
        let all = text::list(names.chain(rest));
        format!("\nLeft out, as over budget: {all}. `andon lesson lint` reports them.")
    };
    let most = left_out.len().min(MOST_DIRECTIVES);
    (1..=most).rev().map(naming).find(|text| estimate(text) <= NOTICE).unwrap_or_else(|| naming(0))
}

/// Tokens, erring high: 3.6 letters or spaces make one, and so does any other ASCII character.
/// An accented or Cyrillic letter is one, a CJK character two and an emoji three.
fn estimate(text: &str) -> usize {
    let hundredths = |c: char| match c {
        'a'..='z' | 'A'..='Z' | ' ' => 28,
        _ => 100 * (c.len_utf8() - 1).max(1),
    };
    text.chars().map(hundredths).sum::<usize>().div_ceil(100)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::category::{Source, built_in};

    fn directives(count: usize, line: &str) -> Vec<(Card, String)> {
        let card =
            |n| Card { id: format!("rule-{n}"), path: format!("l/{n}.md"), ..Card::default() };
        (0..count).map(|n| (card(n), line.to_owned())).collect()
    }

    #[test]
    fn the_built_in_set_is_small() {
        let push = compose(&built_in(), &[]);
        assert!(push.tokens < 500, "{}", push.tokens);
        assert!(PREFIX.len() + push.text.len() < 1700);
        assert_eq!(push.text.lines().filter(|line| line.starts_with("- ")).count(), 10);
        assert_eq!(compose(&[], &[]), Push::default());
    }

    #[test]
    fn twelve_directives_get_a_line_and_a_link_each() {
        let push = compose(&built_in(), &directives(13, "Ask before\na release."));
        assert!(push.text.contains("\n- Ask before a release. (l/11.md)\n"));
        assert_eq!(push.left_out, ["rule-12"]);
        assert!(push.text.contains("Left out, as over budget: rule-12."));
    }

    #[test]
    fn a_projects_own_categories_outlast_the_built_in_ones() {
        let own = |n| Category {
            id: format!("own-{n}"),
            source: Source::Project,
            summary: "word ".repeat(20),
            ..Category::default()
        };
        let push = compose(&[built_in(), (0..35).map(own).collect()].concat(), &[]);
        assert!(push.left_out.contains(&"session-boundary-state".to_owned()));
        assert!(!push.left_out.iter().any(|id| id.starts_with("own-")));
    }

    #[test]
    fn the_budget_holds_in_any_script_and_everything_is_accounted_for() {
        let categories = built_in();
        for unit in ["word ", "слово ", "先写测试", "🙂", "{1}"] {
            for (count, repeats) in (0..30).flat_map(|count| [3, 11, 400].map(|n| (count, n))) {
                let push = compose(&categories, &directives(count, &unit.repeat(repeats)));
                let shown = push.text.lines().filter(|line| line.starts_with("- ")).count();
                assert!(push.tokens <= MOST_TOKENS, "{count} of {unit}: {}", push.tokens);
                assert_eq!(shown + push.left_out.len(), 10 + count);
                assert_eq!(push.text.contains("Left out"), !push.left_out.is_empty());
            }
        }
        assert_eq!(estimate("先写测试"), 8);
    }
}
