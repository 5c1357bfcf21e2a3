//! `goal-traceability`: one goal, a finish line that can be checked, and tasks that serve it.

use std::collections::HashSet;

use andon_text::{Phrases, Words};
use rust_stemmers::{Algorithm, Stemmer};

use super::{Mark, cite};
use crate::assessment::Found;
use crate::document::{Document, Form, Statement, Topic, is_test_file};

const MOST_CRITERIA: usize = 8;

/// Words that any plan's finish line could be made of.
static GENERIC: Phrases = Phrases::new(
    "a, an, the, and, or, of, to, in, on, is, are, be, been, has, have, it, its, all, no, with,
    without, as, for, that, this, when, still, should, must, will, we, i, new, existing, any,
    everything, things, test*, suite, unit, integration, pass*, green, succe*, build*, compil*,
    lint*, clean*, clippy, fmt, format*, check*, typecheck*, type, types, ci, run, runs, cargo,
    npm, pnpm, yarn, bun, make, go, pytest, tsc, error, errors, warning*, regression*, work,
    works, working, correct*, proper*, expected, well, good, better, fine, nice*, done, complete*,
    finished, implemented, fixed, merged, reviewed, approved, code, feature, bug, issue, change,
    changes, task, tasks, pr, docs, documentation, updated, improved, more, robust, reliable,
    maintainable, readable, faster, quality, feel*, look*, user, users, happy, ready, verify",
);
static OBSERVES: Phrases = Phrases::new(
    "should, must, confirm*, verify, check, expect*, ensure, assert*, see, show*, return*, print*,
    appear*, display*, render*, exits, yield*, produc*, respond*, contain*, match*, no longer,
    observe, report*, succeeds, fails, can",
);
static EXPECTS: Phrases = Phrases::new("expect*, outcome, checkpoint");
static FINISHES: Phrases = Phrases::new(
    "done when, complete when, finished when, done once, complete once, success means,
    success is, know it works when, know it worked when",
);
static NEEDS: Phrases = Phrases::new(
    "so that, in order to, goal is, aim is, we want, we need, need to, needs to, problem, cannot,
    cant, currently, today, fails, broken, users, this plan",
);

pub(crate) struct Goal<'a> {
    document: &'a Document,
    goal: Option<&'a Statement>,
    /// What the plan offers as its finish line, however vague.
    offered: Option<&'a Statement>,
    checkable: Vec<&'a Statement>,
}

impl<'a> Goal<'a> {
    pub(crate) fn read(document: &'a Document) -> Self {
        let under =
            |topic| document.in_scope().filter(move |statement| statement.nearest.has(topic));
        let has_words =
            |fewest| move |goal: &&Statement| goal.words.len() >= fewest || !goal.text.is_ascii();
        let overall = |goal: &&Statement| !goal.topics.has(Topic::Tasks) && goal.words.len() >= 3;
        let opening = || {
            let mut lead =
                document.in_scope().take(3).filter(|statement| statement.topics.is_empty());
            lead.find(|statement| statement.form == Form::Paragraph && statement.words.has(&NEEDS))
        };
        let goal = under(Topic::Goal)
            .find(overall)
            .or_else(|| under(Topic::Background).find(has_words(6)))
            .or_else(|| under(Topic::Goal).find(has_words(3)))
            .or_else(opening);

        let mut offered =
            document.in_scope().filter(|Statement { topics, nearest, words, .. }| {
                (topics.has(Topic::DoneWhen) && !nearest.has(Topic::Goal)) || words.has(&FINISHES)
            });
        let stated = offered.clone().filter(|criterion| is_specific(criterion, 2));
        let mut checkable: Vec<_> = stated.take(MOST_CRITERIA).collect();
        if checkable.is_empty() {
            let results = document.in_scope().filter(|statement| states_a_result(statement));
            checkable.extend(results.filter(|result| is_specific(result, 4)).take(MOST_CRITERIA));
        }
        Self { document, goal, offered: offered.next(), checkable }
    }

    pub(crate) fn has_criteria(&self) -> bool {
        !self.checkable.is_empty() || self.offered.is_some()
    }

    pub(crate) fn text(&self) -> &str {
        self.goal.map_or("", |goal| &goal.body)
    }

    pub(crate) fn finish_line(&self) -> String {
        let criteria: Vec<&str> = self.checkable.iter().map(|item| item.body.as_str()).collect();
        match self.offered {
            Some(vague) if criteria.is_empty() => vague.body.clone(),
            _ => criteria.join("; "),
        }
    }

    pub(crate) fn mark(&self, found: &mut Found) -> Mark {
        const GOAL: &str = "Add a `GOAL:` line that names the problem and who has it.";
        const BOTH: &str = "Add a `GOAL:` line for the problem and a `DONE WHEN:` line for a result that someone else could check.";
        const FINISH: &str =
            "Add a `DONE WHEN:` line with an action and the result that someone else could check.";
        (found.goal, found.done_when) = (self.goal.is_some(), !self.checkable.is_empty());
        let (goal, finish) = match (self.goal, self.checkable.first(), self.offered) {
            (Some(goal), Some(finish), _) => (goal, finish),
            (Some(_), None, Some(vague)) => {
                let reason = format!("The finish line on {} could end any plan.", cite(vague));
                return Mark::partial(reason, FINISH);
            }
            (Some(Statement { line, .. }), None, None) => {
                let reason =
                    format!("Nothing says how to tell that the goal on line {line} is met.");
                return Mark::fail(reason, FINISH);
            }
            (None, None, None) => {
                return Mark::fail("The plan states neither a goal nor when it is done.", BOTH);
            }
            (None, ..) => return Mark::fail("The plan does not say what problem it solves.", GOAL),
        };
        if let Some(second) = self.second_goal(goal) {
            return Mark::partial(
                format!("There is a second goal on {}.", cite(second)),
                "Keep one goal, and move the others to plans of their own.",
            );
        }
        if let Some(task) = self.first_of_unrelated_tasks(goal) {
            return Mark::partial(
                format!("The tasks from {} on share no term with the goal.", cite(task)),
                "Say in each task how it brings the DONE WHEN about, and drop those that do not.",
            );
        }
        Mark::pass(format!(
            "The goal is on line {} and its finish line on line {}.",
            goal.line, finish.line
        ))
    }

    fn second_goal(&self, first: &Statement) -> Option<&'a Statement> {
        let labelled = |Statement { label, words, topics, .. }: &Statement| {
            label.has(Topic::Goal)
                && words.iter().next() == Some("goal")
                && !topics.has(Topic::Tasks)
        };
        let sibling = |other: &&Statement| {
            other.line > first.line && other.depth == first.depth && labelled(other)
        };
        self.document.prose().find(sibling).filter(|_| labelled(first))
    }

    /// The first task, if no task shares a term with the goal. Words can show no more than that.
    fn first_of_unrelated_tasks(&self, goal: &Statement) -> Option<&'a Statement> {
        let stemmer = Stemmer::create(Algorithm::English);
        let terms = |words: &Words| -> Vec<String> {
            let telling = words.iter().enumerate().filter(|(at, _)| !words.has_at(*at, &GENERIC));
            let parts = telling.flat_map(|(_, word)| word.split('_'));
            let sized = parts.filter(|word| (3..40).contains(&word.len()));
            sized.map(|word| stemmer.stem(word).into_owned()).collect()
        };
        let reasoning = [Topic::Hypothesis, Topic::Cause, Topic::Background, Topic::Goal];
        let reasons =
            self.document.prose().filter(|statement| statement.nearest.has_any(&reasoning)).take(8);
        let stated = [goal].into_iter().chain(self.checkable.iter().copied()).chain(reasons);
        let mut wanted: HashSet<String> = stated.flat_map(|part| terms(&part.words)).collect();
        wanted.extend(terms(&Words::new(&self.document.title)));

        let mut tasks = self.document.about(Topic::Tasks);
        let first = tasks.clone().next()?;
        let serves = |task: &Statement| terms(&task.words).iter().any(|term| wanted.contains(term));
        (!tasks.any(serves)).then_some(first)
    }
}

fn is_specific(statement: &Statement, fewest_words: usize) -> bool {
    let words = Words::new(&statement.body);
    let names_a_test =
        || statement.topics.has(Topic::DoneWhen) && statement.paths().any(is_test_file);
    words.count_other_than(&GENERIC) >= fewest_words || !words.as_str().is_ascii() || names_a_test()
}

/// Whether a step of verification, or the like, says what should be seen.
fn states_a_result(statement: &Statement) -> bool {
    let observes = || statement.words.has(&OBSERVES) || statement.text.contains(['→', '。']);
    let checks = statement.topics.has_any(&[Topic::Verification, Topic::Expected]);
    let is_in_hypothesis = statement.topics.has(Topic::Hypothesis);
    let expects = statement.label.has(Topic::Expected) && statement.words.starts_with(&EXPECTS);

    let walks_through = || statement.nearest.has(Topic::Verification) && is_specific(statement, 7);
    !is_in_hypothesis && (expects || walks_through() || (checks && observes()))
}
