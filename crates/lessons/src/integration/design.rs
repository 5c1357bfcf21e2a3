//! A plan's chosen and rejected options, and which of their words describe the design itself.

use andon_plan::battery::{self, DesignOption, Verdict};
use andon_plan::document::Topic;
use andon_text::{self as text, Phrases, Words};

/// What follows one of these is not part of the design.
static EXCLUDES_REST: Phrases = Phrases::new(
    "instead of, rather than, in place of, as opposed to, unlike, never, not, no, nothing, nor,
    dont, doesnt, wont, cannot, without, avoid*, replac*, stop using, stops, abandon*, eliminat*,
    prevent*, remove, removes, removing, away from, switch from, move from, get rid of, reject*,
    rules out, over, versus, vs, because, since, otherwise, today, currently",
);
/// A clause with one of these speaks of a design that the plan leaves behind.
static EXCLUDES_CLAUSE: Phrases = Phrases::new(
    "avoided, replaced, removed, dropped, abandoned, is gone, goes away, ruled out, would, used to,
    anti pattern, antipattern, loses, the old",
);
/// The labels under which a chosen option tells what could go wrong.
static RISKS: Phrases = Phrases::new(
    "failure mode*, if wrong, risk*, con, cons, downside*, drawback*, trade*, fallback",
);

/// Each is compared with every lesson.
const MOST_INTENTIONS: usize = 150;

pub struct Designs {
    pub title: String,
    /// What it chose, or else what it gives as its approach.
    pub approach: String,
    /// The line of each, and what it proposes.
    pub(super) chosen: Vec<(usize, String)>,
    /// The same for what it says that it will do, outside any option.
    pub(super) intended: Vec<(usize, String)>,
    pub(super) rejected: Vec<DesignOption>,
}

impl Designs {
    pub fn read(plan: &str) -> Self {
        let plan = text::clean(plan);
        let lines: Vec<&str> = plan.lines().collect();
        let battery::Design { title, mut options, mut intentions } = battery::design(&plan);
        let chosen = options.iter().filter(|option| option.verdict == Verdict::Chosen);
        let chosen =
            Vec::from_iter(chosen.map(|option| (*option.lines.start(), proposal(option, &lines))));
        intentions.retain(|it| !options.iter().any(|option| option.lines.contains(&it.line)));
        options.retain(|option| option.verdict == Verdict::Rejected);
        intentions.truncate(MOST_INTENTIONS);
        let decided =
            intentions.iter().filter(|it| chosen.is_empty() && it.topics.has(Topic::Decision));
        let approach = chosen.iter().map(|(_, text)| text).chain(decided.map(|it| &it.text));
        let approach = Vec::from_iter(approach.map(String::as_str)).join("\n");
        let intended = intentions.into_iter().map(|it| (it.line, it.text)).collect();
        Self { title, approach, chosen, intended, rejected: options }
    }
}

/// What a chosen option proposes, up to where it starts to list its risks.
fn proposal(option: &DesignOption, lines: &[&str]) -> String {
    let (first, last) = (*option.lines.start(), *option.lines.end());
    let own = lines.get(first.saturating_sub(1)..last).unwrap_or_default();
    // A table's row gives its risks in cells with no label.
    if option.in_passing || own.first().is_none_or(|line| line.contains('|')) {
        return option.name.clone();
    }
    let sentences = own.iter().flat_map(|line| line.split_inclusive(". "));
    let proposed = sentences.take_while(|sentence| !Words::new(sentence).starts_with(&RISKS));
    proposed.collect::<Vec<_>>().join(" ")
}

/// The words of `text` that describe a design, less those that say what it is not. `shape` may
/// hold a negation of its own, as in "a call with no time-out", and that one excludes nothing.
pub(crate) fn affirmed(text: &str, shape: &Words) -> String {
    let shape = format!(" {} ", shape.as_str());
    let mut kept: Vec<String> = Vec::new();
    for sentence in text.split(". ").flat_map(|sentence| sentence.split([';', '—', '(', ')'])) {
        for clause in sentence.split([',', ':']).map(Words::new) {
            let words: Vec<&str> = clause.iter().collect();
            let is_outside_shape = |at: &usize| {
                let pair = words.iter().skip(*at).take(2).copied().collect::<Vec<_>>().join(" ");
                !shape.contains(&format!(" {pair} "))
            };
            let end = clause.positions(&EXCLUDES_REST).find(is_outside_shape);
            let before_end = |at: &usize| end.is_none_or(|end| *at <= end);
            let mut exclusions = clause.positions(&EXCLUDES_CLAUSE).filter(before_end);
            if !exclusions.any(|at| is_outside_shape(&at)) {
                kept.extend(words.iter().take(end.unwrap_or(words.len())).map(|&w| w.to_owned()));
            }
            // "Instead of A, do B" excludes only its first clause, but "Do B instead of A, and C"
            // excludes the rest of the sentence.
            if end.is_some_and(|end| end > 0) {
                break;
            }
        }
    }
    kept.join(" ")
}
