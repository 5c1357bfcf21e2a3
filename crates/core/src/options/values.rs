//! Every key of the config but the levels, scopes and thresholds of gates.

use andon_text::Globs;

use crate::host::Host;
use crate::input::Millis;
use crate::ledger::Session;
use crate::spending::Prices;

#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    pub plan: PlanOptions,
    pub lessons: LessonOptions,
    /// Paths that the agent may not change.
    pub protect: Globs,
    /// Commands that must have passed before "done".
    pub verify: Vec<String>,
    pub checks: CheckOptions,
    pub budget: Budget,
    pub prices: Prices,
    /// The folder of an unattended loop, relative to the work tree.
    pub loop_folder: String,
    /// How long an idle journal is kept. 0 is for ever.
    pub keep_days: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlanOptions {
    pub folders: Globs,
    pub irreversible: Globs,
    pub revisions: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LessonOptions {
    /// Read besides `.andon/lessons`. Each is absolute, under `~`, or relative to the work tree.
    pub folders: Vec<String>,
    /// Those that the user or a policy names. No other may lead outside the work tree.
    pub trusted: Vec<String>,
    /// Whether to read the folders in which teams keep such notes.
    pub discover: bool,
    pub starters: bool,
}

/// Commands to count among the project's checks, and ones to leave out of those that are found.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct CheckOptions {
    pub add: Vec<String>,
    pub drop: Vec<String>,
}

/// Dollars are held in millionths.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Budget {
    pub tokens_per_run: Option<u64>,
    pub usd_per_turn: Option<u64>,
    pub usd_per_run: Option<u64>,
    pub wall_clock: Option<Millis>,
}

impl Budget {
    /// In the order of the fields.
    pub(crate) fn caps(&self) -> [Option<u64>; 4] {
        [self.tokens_per_run, self.usd_per_turn, self.usd_per_run, self.wall_clock]
    }

    pub fn is_set(&self) -> bool {
        *self != Self::default()
    }
}

impl Options {
    /// The commands that must pass before "done": `verify`, here and in the plan in force.
    pub fn required_commands<'a>(
        &'a self,
        session: &'a Session,
    ) -> impl Iterator<Item = &'a String> {
        let planned = session.plan.in_force.iter().flat_map(|plan| &plan.outline.verify);
        self.verify.iter().chain(planned)
    }

    pub(crate) fn new(host: &Host) -> Self {
        let folders =
            ["{doc,docs,docs/*,.*}/plans", "/{plans,.plans}", "specs/*/plan.md", "/{plan,PLAN}.md"];
        let irreversible = ["migrations", "**/db/migrate", "**/alembic/versions"];
        Self {
            plan: PlanOptions {
                folders: Globs::built_in(&folders),
                irreversible: Globs::built_in(&irreversible),
                revisions: 2,
            },
            lessons: LessonOptions {
                folders: Vec::new(),
                trusted: Vec::new(),
                discover: true,
                starters: true,
            },
            protect: Globs::default(),
            verify: Vec::new(),
            checks: CheckOptions::default(),
            budget: Budget::default(),
            prices: Prices::over(host.price),
            loop_folder: ".nexus-loop".to_owned(),
            keep_days: 30,
        }
    }
}
