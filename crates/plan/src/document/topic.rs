//! What a heading, label or tag says its section is about.

use andon_text::{Phrases, Words, listed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Goal,
    /// Context, overview or summary: where a goal stands when it has no section.
    Background,
    DoneWhen,
    /// What should come of a step or of the whole, under a looser name than DONE WHEN.
    Expected,
    Survey,
    Decision,
    Alternatives,
    Rejected,
    Hypothesis,
    Cause,
    Disproof,
    Verification,
    Tests,
    Seams,
    /// Where a behaviour lives.
    Home,
    Tasks,
    OutOfScope,
    Constraints,
    /// Risks, rollback and open questions: what might happen, not what is planned.
    Contingency,
    /// Changes to a database.
    Schema,
    /// Changes that break a user of the code.
    Breaking,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Topics(u32);

/// A longer name is a sentence, and the words in it say little about the section.
const LONGEST_NAME: usize = 6;

const fn named(topic: Topic, names: &'static str) -> (Topic, Phrases) {
    (topic, Phrases::new(names))
}

#[rustfmt::skip]
static NAMES: [(Topic, Phrases); 21] = [
    named(Topic::Goal,
        "goal, goals, objective*, purpose, problem, problems, motivation, aim, intent,
        user story, big picture, ziel*, objetivo*, objectif*, problema, цель, 目的*, 目标*,
        目標*, ゴール*, 課題*, 목표*, 목적*"),
    named(Topic::Background,
        "context, overview, summary, background, introduction, abstract, tl dr, tldr,
        description, the issue, the bug, symptom*, kontext, contexto, contexte, resumen,
        контекст, 概要*, 背景*, 概述*, 개요*, 배경*"),
    named(Topic::DoneWhen,
        "done when, done criteria, done means, definition of done, dod, acceptance,
        success, exit criteria, completion criteria, complete when, finished when,
        must haves, measurable outcomes, akzeptanzkriterien, aceptación, 完了条件*, 完了基準*,
        受け入れ*, 验收*, 완료*"),
    named(Topic::Expected,
        "expected, expect, desired, end state, target state, outcome, requirements,
        checkpoint, test plan, 期待*, 预期*"),
    named(Topic::Survey,
        "information retrieved, survey, current, currently, existing, research, findings,
        discoveries, investigation, exploration, prior art, relevant code, relevant files,
        patterns to follow, references, sources, what exists, what i found, what we know,
        read first, as is, status quo, today, evidence, orientation, reuse, codebase, 現状*,
        調査*, 既存*, 现状*, 현재*"),
    named(Topic::Decision,
        "decision*, rationale, trade off*, tradeoff*, design choice*, approach, why,
        chosen, selected, complexity tracking, entscheidung*, decisión, decisiones, 設計判断*,
        判断*, 决策*, 결정*"),
    named(Topic::Alternatives,
        "alternativ*, options considered, considered options, design options,
        other options, other design*, approaches, pros and cons, 代替*, 選択肢*, 备选*, 대안*"),
    named(Topic::Rejected, "rejected, discarded, ruled out, why not, not chosen, 却下*, 不採用*"),
    named(Topic::Hypothesis, "hypothes*, assumption*, premise, theory, hipótesis, 仮説*, 假设*, 가설*"),
    named(Topic::Cause, "cause, causes, diagnosis, verdict, why it fails, why this happens, 原因*"),
    named(Topic::Disproof, "if wrong, if false, if not, falsif*, disprov*, refuted"),
    named(Topic::Verification,
        "verif*, validat*, how to test, how to check, smoke test*, manual test*, qa, repro,
        reproduction, proof, confirmed, 検証*, 验证*, 검증*"),
    named(Topic::Tests, "test, tests, testing, tested, pruebas, testes, тесты, テスト*, 测试*, 테스트*"),
    named(Topic::Seams, "seam, seams, testability, tested in, lives in"),
    named(Topic::Schema,
        "schema change*, database change*, db change*, database migration*, data migration*,
        schema migration*, database schema, db schema"),
    named(Topic::Breaking, "breaking change*"),
    named(Topic::Home, "lives in, implemented in, location, placement"),
    named(Topic::Tasks,
        "task, tasks, step, steps, phase, phases, implementation, changes, plan of work,
        work items, todo, to do, action, milestone*, solution, the fix, proposed, proposal,
        to modify, to create, to change, rollout, roadmap"),
    named(Topic::OutOfScope,
        "out of scope, not in scope, non goal*, nongoal*, not doing, wont do, will not,
        not included, not changing, not changed, unchanged, no changes, do not, dont,
        deferred, future, follow up*, followup*, later, excluded, exclusions,
        scope boundaries, 対象外*, スコープ外*"),
    named(Topic::Constraints, "constraint*, invariant*, guardrail*, ground rules, restrictions, 制約*, 约束*"),
    named(Topic::Contingency,
        "risk, risks, rollback, roll back, open questions, mitigation*, failure mode*, recovery"),
];

static NUMBERED_WORK: Phrases = Phrases::new("task, step, phase, milestone, stage, chunk, part");

impl Topics {
    pub(crate) fn of(topics: &[Topic]) -> Self {
        Self(topics.iter().fold(0, |bits, &topic| bits | 1 << topic as u32))
    }

    /// The topics of a section with this name.
    pub(crate) fn named(name: &str) -> Self {
        let name = name.trim_start_matches(|c: char| !c.is_alphabetic());
        let name = name.split(['(', '—', '–']).next().unwrap_or(name);
        let words = Words::new(&name.replace('_', " "));
        match words.as_str() {
            "done" => return Self::of(&[Topic::DoneWhen]),
            whole if listed("why, issue, bug", whole) => return Self::of(&[Topic::Background]),
            whole if listed("options, option", whole) => return Self::of(&[Topic::Alternatives]),
            whole if listed("plan, fix, files, design", whole) => return Self::of(&[Topic::Tasks]),
            _ if words.starts_with(&NUMBERED_WORK) => return Self::of(&[Topic::Tasks]),
            _ if words.len() > LONGEST_NAME => return Self::default(),
            _ => {}
        }
        let matching = NAMES.iter().filter(|(_, names)| words.has(names));
        let topics =
            matching.fold(Self::default(), |all, (topic, _)| all.with(Self::of(&[*topic])));
        if topics.has(Topic::OutOfScope) {
            // "Non-goals" is not a goal, but "Goals and non-goals" holds some.
            let both = words.iter().next() == Some("goals");
            Self::of(&[if both { Topic::Background } else { Topic::OutOfScope }])
        } else if super::starts_as_work(&words) {
            // "Update existing callers" is a task and no survey.
            Self::of(&[Topic::Tasks]).with(topics.among(&[Topic::Tests]))
        } else {
            topics
        }
    }

    pub fn has(self, topic: Topic) -> bool {
        self.has_any(&[topic])
    }

    pub(crate) fn has_any(self, topics: &[Topic]) -> bool {
        !self.among(topics).is_empty()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn among(self, topics: &[Topic]) -> Self {
        Self(self.0 & Self::of(topics).0)
    }
}
