//! Whether each acceptance criterion maps to a command, inline or in `verify.sh`.

use std::collections::BTreeSet;

use andon_core::catalog::Severity::P1;
use andon_core::catalog::UNCHECKABLE_CRITERION;
use andon_text::{Phrases, Words};

use super::contract::distinctive_terms;
use crate::Answer;
use crate::case::{Case, Outcome, quoted};
use crate::folder::{GOAL, VERIFY};
use crate::goal::Passage;

const MOST_CRITERIA: usize = 100;

/// Programs whose names are no everyday words.
static PROGRAMS: Phrases = Phrases::new(
    "pytest, python, python3, tox, nox, ruff, mypy, flake8, pylint, uv, npm, npx, pnpm, yarn, bun, deno, jest, vitest,
    eslint, tsc, cargo, mvn, gradle, gradlew, dotnet, rspec, rake, phpunit, ctest, bats, shellcheck, curl, grep, rg, jq,
    bash, go test, go vet, go build, make test, make check, make lint, make build, git diff, git grep, verify sh",
);
static TESTERS: Phrases =
    Phrases::new("test*, pytest, unittest, jest, vitest, rspec, phpunit, tox, nextest, check");
static LINTERS: Phrases =
    Phrases::new("lint*, ruff, eslint, clippy, flake8, pylint, vet, golangci, shellcheck");
static TYPE_CHECKERS: Phrases = Phrases::new("typecheck*, type check*, tsc, mypy, pyright");
static BUILDERS: Phrases = Phrases::new("build*, compil*");
static MATTER_OF_TASTE: Phrases = Phrases::new(
    "feel*, nice*, good, better, great, intuitive, elegant*, readable, maintainable, friendly, happy, satisfied,
    polished, beautiful, pleasant, delight*, easy, easier, cleaner, robust, quality, reasonabl*, acceptabl*, enough,
    properly, well, snappy, professional, manually, by hand",
);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Link {
    Inline,
    Script,
    /// `verify.sh` may well check it, but does not say so.
    Unsure,
    None,
}

fn links<'a>(case: &'a Case) -> Answer<Vec<(&'a Passage, Link)>> {
    let goal = case.goal()?;
    if goal.criteria.len() > MOST_CRITERIA {
        return Err(format!("goal.md has more than {MOST_CRITERIA} criteria"));
    }
    let script = case.folder.text(VERIFY).unwrap_or_default();
    let (script_words, script_terms) = (Words::new(script), distinctive_terms(script));
    // The criteria that the script names, as in `# AC2`.
    let named: BTreeSet<usize> = numbers(&script_words).collect();
    let tools = [&TESTERS, &LINTERS, &TYPE_CHECKERS, &BUILDERS];
    let tools: Vec<&Phrases> = tools.into_iter().filter(|tool| script_words.has(tool)).collect();
    let subject = distinctive_terms(&goal.subject);
    // Once some criteria are tied to commands, the test suite is not taken to cover the others.
    let is_explicit =
        !named.is_empty() || goal.criteria.iter().any(|criterion| has_command(&criterion.text));
    let may_cover_all = !is_explicit && script_words.has(&TESTERS);

    let link = |criterion: &Passage, place: usize| {
        let (words, terms) = (Words::new(&criterion.text), distinctive_terms(&criterion.text));
        let number = numbers(&words).next().unwrap_or(place);
        let shared: Vec<&String> = terms.intersection(&script_terms).collect();
        let is_quoted =
            spans(&criterion.text).take(8).any(|span| span.len() > 2 && script.contains(span));
        if has_command(&criterion.text) {
            Link::Inline
        } else if named.contains(&number) || is_quoted {
            Link::Script
        } else if words.has(&MATTER_OF_TASTE) {
            Link::None
        } else if tools.iter().any(|tool| words.has(tool))
            || (shared.len() >= 2 && shared.len() * 2 >= terms.len())
        {
            Link::Script
        } else if may_cover_all || shared.iter().any(|term| !subject.contains(*term)) {
            Link::Unsure
        } else {
            Link::None
        }
    };
    let numbered = goal.criteria.iter().zip(1..);
    Ok(numbered.map(|(criterion, place)| (criterion, link(criterion, place))).collect())
}

/// The numbers in `AC1`, `AC-2` and `criterion 3`.
fn numbers(words: &Words) -> impl Iterator<Item = usize> {
    words.iter().zip(words.iter().skip(1).chain([""])).filter_map(|(word, next)| match word {
        "ac" | "criterion" => next.parse().ok(),
        _ => word.rsplit_once("ac")?.1.trim_start_matches('_').parse().ok(),
    })
}

fn spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2).map(str::trim)
}

/// A name in backticks, such as a function's or a file's, is not a command.
fn has_command(text: &str) -> bool {
    let is_script = |word: &str| word.starts_with("./") || word.ends_with(".sh");
    let is_command = |span: &str| {
        let words = span.trim_start_matches(['$', '!', ' ']).split_whitespace();
        let mut words = words.skip_while(|word| word.contains('='));
        let program = words.next().unwrap_or_default();
        let is_plain = program
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "/._-[".contains(c));
        is_script(program)
            || program == "make"
            || (is_plain && !program.starts_with('-') && words.next().is_some())
    };
    spans(text).any(is_command)
        || text.split_whitespace().any(is_script)
        || Words::new(text).has(&PROGRAMS)
}

pub(super) fn commands(case: &Case) -> Outcome {
    let links = links(case)?;
    let with = |wanted| {
        links.iter().filter(move |(_, link)| *link == wanted).map(|(criterion, _)| *criterion)
    };
    if links.is_empty() {
        let entry = UNCHECKABLE_CRITERION.by("no_criteria", P1);
        let found = case.found(entry, "goal.md has no acceptance criteria.").at(GOAL, 1);
        let advice = "List 3 to 6 under `## Acceptance criteria`, each with its command.";
        return found.edit(GOAL, advice);
    }
    match (with(Link::None).next(), with(Link::Unsure).next()) {
        (Some(first), _) => case
            .found(UNCHECKABLE_CRITERION, format!("No command checks {}.", quoted(&first.text)))
            .at_each(with(Link::None).map(|criterion| (GOAL, criterion.line)))
            .edit(GOAL, "Put a command in backticks beside the criterion, or name it in verify.sh, as in `# AC2`."),
        (None, Some(Passage { line, .. })) => Err(format!("verify.sh may cover {GOAL}:{line}, but does not name it")),
        (None, None) => Ok(None),
    }
}

/// A command that stands only in the goal may still be run by a wider one in `verify.sh`.
pub(super) fn coverage(case: &Case) -> Outcome {
    case.needs(VERIFY)?;
    let script = case.folder.text(VERIFY).unwrap_or_default();
    let is_run = |criterion: &Passage| {
        spans(&criterion.text).take(8).any(|span| script.contains(span) || span.ends_with(VERIFY))
    };
    let links = links(case)?;
    let is_covered = |(criterion, link): &&(&Passage, Link)| {
        *link == Link::Script || (*link == Link::Inline && is_run(criterion))
    };
    match links.iter().find(|linked| !is_covered(linked)).map(|(criterion, _)| criterion.line) {
        Some(line) => Err(format!("verify.sh does not show that it covers {GOAL}:{line}")),
        None if links.is_empty() => Err("goal.md has no criteria".to_owned()),
        None => Ok(None),
    }
}
