//! The table of gates. It drives what runs, what config accepts and what the docs say.

use std::panic::{AssertUnwindSafe, catch_unwind};

use andon_text as text;

use crate::config::{Config, Level, Settings, When};
use crate::event::Event;
use crate::finding::Finding;
use crate::session::Session;
use crate::{integrity, loops, memory, plan};

/// In the order in which their messages are shown.
pub static GATES: &[&Gate] = &[
    &plan::gates::brief::GATE,
    &plan::gates::evidence::GATE,
    &plan::gates::goal_traceability::GATE,
    &plan::gates::codebase_survey::GATE,
    &plan::gates::design_alternatives::GATE,
    &plan::gates::hypothesis_validation::GATE,
    &plan::gates::seam_map::GATE,
    &plan::gates::test_plan::GATE,
    &memory::gates::integration::GATE,
    &plan::gates::schema::GATE,
    &plan::gates::required::GATE,
    &memory::gates::push::GATE,
    &memory::gates::recall::GATE,
    &loops::gates::fix_loop::GATE,
    &loops::gates::circuit::GATE,
    &loops::gates::repeat_call::GATE,
    &loops::gates::oscillation::GATE,
    &loops::gates::convergence_stall::GATE,
    &loops::gates::burn_rate::GATE,
    &loops::gates::budget::GATE,
    &integrity::gates::pinned_files::GATE,
    &integrity::gates::settings_guard::GATE,
    &integrity::gates::repo_guard::GATE,
    &integrity::gates::commit_scope::GATE,
    &integrity::gates::branch_switch::GATE,
    &integrity::gates::done_claim::GATE,
    &integrity::gates::test_tamper::GATE,
    &integrity::gates::goal_drift::GATE,
    &integrity::gates::placeholders::GATE,
    &integrity::gates::context_rot::GATE,
    &integrity::gates::decision_recall::GATE,
];

#[derive(Debug)]
pub struct Gate {
    pub id: &'static str,
    pub group: Group,
    pub doc: Doc,
    pub standard: Preset,
    pub strict: Preset,
    pub thresholds: &'static [Threshold],
    pub check: fn(&Context) -> Vec<Finding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Plan,
    Memory,
    Loops,
    Integrity,
    /// The rules in config, but for those on plans.
    Rules,
}

impl Group {
    /// The groups of built-in gates.
    pub const ALL: [Self; 4] = [Self::Plan, Self::Memory, Self::Loops, Self::Integrity];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Memory => "memory",
            Self::Loops => "loops",
            Self::Integrity => "integrity",
            Self::Rules => "rules",
        }
    }
}

/// A gate's page of the manual, in Markdown.
#[derive(Debug)]
pub struct Doc {
    /// What it checks. The first sentence stands alone as a summary.
    pub what: &'static str,
    pub why: &'static str,
    /// A situation in which it speaks.
    pub example: &'static str,
    pub remedy: &'static str,
}

/// What a profile sets for a gate.
#[derive(Debug, Clone, Copy)]
pub struct Preset {
    pub level: Level,
    pub when: When,
}

impl Preset {
    pub const WARN: Self = Self { level: Level::Warn, when: When::Always };
    pub const ESCALATE: Self = Self { level: Level::Escalate, when: When::Always };
    pub const BLOCK: Self = Self { level: Level::Block, when: When::Always };
    pub const BLOCK_IF_IRREVERSIBLE: Self = Self { level: Level::Block, when: When::Irreversible };
}

/// A whole number that tunes a gate.
#[derive(Debug)]
pub struct Threshold {
    pub name: &'static str,
    pub about: &'static str,
    pub standard: u64,
    pub strict: u64,
}

/// All that a gate may look at.
pub struct Context<'a> {
    pub event: &'a Event,
    /// The session, with `event` folded in.
    pub session: &'a Session,
    pub settings: Settings<'a>,
    pub config: &'a Config,
}

/// What the gates made of one event.
#[derive(Debug, Default)]
pub struct Findings {
    pub found: Vec<(&'static Gate, Finding)>,
    /// The gates that panicked.
    pub broken: Vec<&'static str>,
}

pub fn find(id: &str) -> Option<&'static Gate> {
    GATES.iter().copied().find(|gate| text::same_name(gate.id, id))
}

/// Runs every gate that is on and wired. One that panics does not stop the others.
pub fn run(event: &Event, session: &Session, config: &Config) -> Findings {
    run_each(config.gates().filter(|gate| event.wiring.wants(gate)), event, session, config)
}

fn run_each(
    gates: impl IntoIterator<Item = &'static Gate>,
    event: &Event,
    session: &Session,
    config: &Config,
) -> Findings {
    let mut findings = Findings::default();
    for gate in gates {
        let settings = config.settings(gate).during(event, session);
        if settings.level() == Level::Off {
            continue;
        }
        let context = Context { event, session, settings, config };
        match catch_unwind(AssertUnwindSafe(|| (gate.check)(&context))) {
            Ok(found) => findings.found.extend(found.into_iter().map(|finding| (gate, finding))),
            Err(_) => findings.broken.push(gate.id),
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gate_is_documented() {
        for gate in GATES {
            let Doc { what, why, example, remedy } = gate.doc;
            for text in [what, why, example, remedy] {
                assert!(text.ends_with('.') && text.len() > 20, "{}: {text:?}", gate.id);
            }
            assert!(gate.thresholds.iter().all(|threshold| threshold.about.ends_with('.')));
        }
    }

    #[test]
    fn ids_are_distinct_and_in_kebab_case() {
        for gate in GATES {
            assert!(std::ptr::eq(find(gate.id).unwrap(), *gate), "{} is listed twice", gate.id);
            assert!(gate.id.chars().all(|c| c.is_ascii_lowercase() || c == '-'), "{}", gate.id);
            assert!(Group::ALL.iter().all(|group| group.name() != gate.id));
        }
    }

    #[test]
    fn strict_is_never_weaker_than_standard() {
        assert!(GATES.iter().all(|gate| gate.strict.level >= gate.standard.level));
    }

    #[test]
    fn a_gate_that_panics_leaves_the_others_running() {
        const fn gate(id: &'static str, check: fn(&Context) -> Vec<Finding>) -> Gate {
            let doc = Doc { what: "", why: "", example: "", remedy: "" };
            let (standard, strict) = (Preset::WARN, Preset::WARN);
            Gate { id, group: Group::Plan, doc, standard, strict, thresholds: &[], check }
        }
        static FAULTY: Gate = gate("faulty", |_| panic!("a bug"));
        static SOUND: Gate = gate("sound", |_| vec![Finding::new("seen", "")]);

        let (event, session, config) = Default::default();
        let findings = run_each([&FAULTY, &SOUND], &event, &session, &config);
        assert_eq!((findings.broken, findings.found.len()), (vec!["faulty"], 1));
    }
}
