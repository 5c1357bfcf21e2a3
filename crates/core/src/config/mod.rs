//! The settings in force: built-in defaults, with each config file laid over them.

mod budget;
mod choice;
mod keys;
mod loosening;
mod origins;
mod policy;
mod rules;
mod schema;
mod settings;
mod tuning;

use std::collections::BTreeMap;

use andon_text::Globs;
use andon_text::yaml::{self, Problem};
pub use budget::Budget;
pub use choice::{Choice, Level, Profile, Sessions, When};
pub(crate) use keys::unknown;
pub use keys::{KEYS, Key};
pub use origins::{Layer, Origin, origins};
pub use schema::{Shape, schema};
pub use settings::Settings;
pub use tuning::GATE_KEYS;

use crate::gate::{GATES, Gate};
use crate::loops::spending::Prices;
use crate::rules::Rule;
use crate::session::Session;
use tuning::Tuning;

/// The version of the config format.
pub const VERSION: u64 = 1;
pub const LARGEST_FILE: usize = 256 * 1024;

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Config {
    pub profile: Profile,
    pub plan: PlanConfig,
    pub lessons: LessonsConfig,
    /// Paths that the agent may not change.
    pub protect: Globs,
    /// Commands that must have passed before "done".
    pub verify: Vec<String>,
    pub budget: Budget,
    pub prices: Prices,
    /// The folder of an unattended loop, relative to the work tree, if not the usual one.
    loop_folder: Option<String>,
    journal: JournalConfig,
    rules: Vec<Rule>,
    gates: BTreeMap<&'static str, Tuning>,
    /// What each policy says of a gate, the one with most authority last.
    policies: BTreeMap<&'static str, Vec<Tuning>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlanConfig {
    pub folders: Globs,
    pub irreversible: Globs,
    pub revisions: u64,
}

impl Default for PlanConfig {
    fn default() -> Self {
        Self {
            folders: Globs::built_in(&[
                "{doc,docs,docs/*,.claude,.cursor}/plans",
                "/{plans,.plans}",
                "specs/*/plan.md",
                "/{plan,PLAN}.md",
            ]),
            irreversible: Globs::built_in(&["migrations", "**/db/migrate", "**/alembic/versions"]),
            revisions: 2,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct LessonsConfig {
    /// Read besides `.andon/lessons`. Each is absolute, under `~`, or relative to the work tree.
    pub folders: Vec<String>,
    pub starters: bool,
}

impl Default for LessonsConfig {
    fn default() -> Self {
        Self { folders: Vec::new(), starters: true }
    }
}

#[derive(Debug, Clone, PartialEq)]
struct JournalConfig {
    keep_days: u64,
}

impl Default for JournalConfig {
    fn default() -> Self {
        Self { keep_days: 30 }
    }
}

impl Config {
    /// This config with one more file laid over it, or all that is wrong with that file.
    /// A file is taken whole or not at all: half of one could mean what its author did not.
    pub fn with_file(&self, source: &str) -> Result<Self, Vec<Problem>> {
        let root = yaml::parse(source).map_err(|problem| vec![problem])?;
        let (mut config, mut problems) = (self.clone(), Vec::new());
        // First, so that `gates` can tune a rule wherever in the file it stands.
        if let Some(rules) = root.get("rules") {
            config.read_rules(rules, &mut problems);
        }
        keys::read(&mut config, "", &root, &mut problems);
        problems.sort_by_key(|problem| problem.line);
        if problems.is_empty() { Ok(config) } else { Err(problems) }
    }

    /// The built-in gates, then the rules.
    pub fn gates(&self) -> impl Iterator<Item = &'static Gate> + Clone {
        GATES.iter().copied().chain(self.rules.iter().map(|rule| rule.gate))
    }

    pub fn find_gate(&self, id: &str) -> Option<&'static Gate> {
        self.gates().find(|gate| andon_text::same_name(gate.id, id))
    }

    pub fn settings(&self, gate: &'static Gate) -> Settings<'_> {
        let policies = self.policies.get(gate.id).map_or(&[][..], Vec::as_slice);
        let tuning = self.gates.get(gate.id);
        Settings { gate, profile: self.profile, tuning, policies, during: None }
    }

    /// Whether any gate's scope depends on the branch.
    pub fn minds_branch(&self) -> bool {
        let tunings = self.gates.values().chain(self.policies.values().flatten());
        tunings.into_iter().any(|tuning| !tuning.branches.is_empty())
    }

    /// The commands whose results are worth remembering: `verify`, here and in the plan in force.
    pub fn required_commands<'a>(
        &'a self,
        session: &'a Session,
    ) -> impl Iterator<Item = &'a String> {
        let planned = session.plan.in_force.iter().flat_map(|plan| &plan.outline.verify);
        self.verify.iter().chain(planned)
    }

    /// How long an idle journal is kept. 0 is for ever.
    pub fn keep_days(&self) -> u64 {
        self.journal.keep_days
    }

    pub fn loop_folder(&self) -> &str {
        self.loop_folder.as_deref().unwrap_or(".nexus-loop")
    }

    pub fn is_on(&self, gate: &'static Gate) -> bool {
        self.settings(gate).level() != Level::Off
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::gates::{codebase_survey, required};

    fn read(source: &str) -> Config {
        Config::default().with_file(source).unwrap()
    }

    #[test]
    fn a_gate_takes_a_level_or_a_table() {
        let config = read("gates:\n  plan-required: off\n  codebase-survey: { when: always }\n");
        assert!(!config.is_on(&required::GATE));
        let survey = config.settings(&codebase_survey::GATE);
        assert_eq!((survey.level(), survey.when()), (Level::Block, When::Always));
    }

    #[test]
    fn a_later_file_changes_only_what_it_names() {
        let user = read("profile: strict\ngates: { plan-required: { note_after_files: 9 } }");
        let both = user.with_file("gates: { plan-required: warn }").unwrap();
        let settings = both.settings(&required::GATE);
        assert_eq!((both.profile, settings.level()), (Profile::Strict, Level::Warn));
        assert_eq!(settings.get(&required::NOTE_AFTER_FILES), 9);
    }

    #[test]
    fn case_and_word_breaks_do_not_matter() {
        assert_eq!(
            read(
                "\u{feff}Profile: STRICT\r\nGates:\r\n  Plan_Required: { Note-After-Files: 2 }\r\n"
            ),
            read("profile: strict\ngates:\n  plan-required: { note_after_files: 2 }\n"),
        );
    }

    #[test]
    fn the_defaults_that_are_documented_are_the_real_ones() {
        let stated = |key: &Key| read(&format!("{}: {}", key.name, key.default));
        for key in KEYS.iter().filter(|key| key.name != "loop_folder") {
            assert_eq!(stated(key), Config::default(), "{}", key.name);
        }
    }

    #[test]
    fn each_mistake_is_named_with_its_line() {
        let source = "profil: strict\ngates:\n  plan-requird: block\n  seam-map: blok\n  \
                      test-plan: { levl: warn }\nplan:\n  revisions: 1.5\nprotect: ['a{']\nversion: 9";
        let problems = Config::default().with_file(source).unwrap_err();
        let problems: Vec<String> = problems.iter().map(ToString::to_string).collect();
        insta::assert_snapshot!(problems.join("\n"), @r"
        line 1: unknown key `profil`; did you mean `profile`?
        line 3: unknown gate `plan-requird`; did you mean `plan-required`?
        line 4: expected one of off, observe, warn, escalate, block, found `blok`; did you mean `block`?
        line 5: unknown test-plan setting `levl`; did you mean `level`?
        line 7: expected a whole number, found `1.5`
        line 8: `a{` is not a valid path pattern: a `{` is never closed
        line 9: this andon reads version 1 of the config format, not version 9
        ");
    }
}
