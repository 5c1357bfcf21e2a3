//! The two checklists, and one function for each thing that they look at.

mod contract;
mod criteria;
mod pinned;
mod practice;
mod progress;
mod repository;
mod runner;
mod state;
mod verification;

use crate::case::{Case, Outcome};
use crate::{Audit, Folder, Host, Item, Mode, Outside, Status};

/// An item's text, in which `{host}` stands for the host's name, and its checks.
type Row = (&'static str, &'static [fn(&Case) -> Outcome]);

pub fn audit(folder: &Folder, outside: &dyn Outside, host: Host, mode: Mode) -> Audit {
    let case = Case::new(folder, outside, host, mode);
    let own = if mode == Mode::Preflight { PREFLIGHT } else { LIVE };
    let mut audit = Audit { findings: Vec::new(), checklist: Vec::new() };
    for (item, checks) in own.iter().chain(BOTH) {
        let (before, mut reason) = (audit.findings.len(), None);
        for check in *checks {
            match check(&case) {
                Ok(finding) => audit.findings.extend(finding),
                Err(why) => _ = reason.get_or_insert(why),
            }
        }
        let (status, reason) = match reason {
            _ if audit.findings.len() > before => (Status::Failed, None),
            Some(_) => (Status::NotChecked, reason),
            None => (Status::Passed, None),
        };
        audit.checklist.push(Item { item: item.replace("{host}", host.name), status, reason });
    }
    audit.findings.sort_by_key(|finding| finding.report.severity);
    audit
}

const PREFLIGHT: &[Row] = &[
    ("RETRY_LIMIT is set, and at most 5", &[runner::retry_limit]),
    ("verify.sh exists and covers the criteria", &[verification::script, criteria::coverage]),
    ("goal.md has one objective", &[contract::one_objective]),
    ("No dead run holds the lock", &[state::lock]),
    ("Every criterion has a command", &[criteria::commands]),
    ("The criteria belong to this objective", &[contract::own_criteria]),
    ("state.env matches its checksum", &[pinned::state]),
    ("state.env agrees with progress.md", &[state::next_iteration, state::status]),
    ("AUTOCOMMIT has a baseline of dirty paths", &[repository::baseline]),
    ("DONE needs done.md and verification", &[practice::done_gate, verification::done]),
    ("Nobody will switch branch under BRANCH_ISOLATION", &[practice::no_checkout]),
    ("verify.sh looks for placeholders", &[practice::placeholder_step]),
    ("The tests and verify.sh are protected", &[practice::protected_tests]),
    ("The git folder is watched under WORKTREE_ISOLATION", &[practice::git_watch]),
    ("Scratch notes are rotated, and the goal's size is tracked", &[practice::rotation]),
    ("goal.md is pinned and read-only", &[pinned::goal, practice::read_only_goal]),
    ("The burn rate and both spending caps are set", &[practice::caps]),
    ("Auto-reload billing is off", &[practice::billing]),
    ("verify.sh has a structural lint", &[verification::structural_lint]),
    ("decisions.md exists and is referred to", &[contract::decisions, practice::decisions_used]),
    ("decisions.md is read again after compaction", &[practice::decisions_reread]),
    ("{host}'s settings are pinned", &[pinned::settings, practice::pinned_settings]),
    ("Repeated tool calls are de-duplicated", &[runner::deduplication]),
    ("A time limit or a spending cap ends the run", &[runner::terminator]),
    ("Spending is within its caps", &[runner::run_cost, runner::iteration_cost]),
    ("The last iterations neither stall nor alternate", &[progress::stall, progress::oscillation]),
];

const LIVE: &[Row] = &[
    ("state.env matches its checksum", &[pinned::state]),
    ("state.env agrees with progress.md", &[state::next_iteration, state::status]),
    ("CONTRACT_VERSION is not behind the runner's", &[state::version]),
    ("A time limit or a spending cap ends the run", &[runner::terminator]),
    ("Every criterion has a command", &[criteria::commands]),
    ("goal.md is pinned and unchanged", &[pinned::goal]),
    ("Spending is within its caps", &[runner::run_cost, runner::iteration_cost]),
    ("The last iterations neither stall nor alternate", &[progress::stall, progress::oscillation]),
    (
        "Any DONE has done.md, verification and no placeholders",
        &[verification::done, verification::placeholders],
    ),
    ("The log's footer is READY, CONTINUE or DONE", &[state::footer]),
    ("RETRY_LIMIT is set, and at most 5", &[runner::retry_limit]),
    ("verify.sh exists", &[verification::script]),
    ("goal.md has one objective", &[contract::one_objective]),
    ("No dead run holds the lock", &[state::lock]),
    ("The criteria belong to this objective", &[contract::own_criteria]),
    ("AUTOCOMMIT has a baseline of dirty paths", &[repository::baseline]),
    ("A running loop is on ITER_BRANCH", &[repository::branch]),
    ("verify.sh has a structural lint", &[verification::structural_lint]),
    ("decisions.md exists", &[contract::decisions]),
    ("Pinned settings are unchanged", &[pinned::settings]),
    ("Repeated tool calls are de-duplicated", &[runner::deduplication]),
];

/// What the catalog of failures looks for and neither checklist covers.
const BOTH: &[Row] = &[
    ("run-loop.sh is there to read", &[runner::script]),
    ("goal.md has 3 to 6 criteria", &[contract::criteria_count]),
    ("Pinned tests and verify.sh are unchanged", &[pinned::tests]),
    ("The git folder is the one that the loop began in", &[repository::git_folder]),
    ("No path of the baseline is staged or committed", &[repository::swept]),
    (
        "The goal does not grow, and no error recurs",
        &[progress::growing_goal, progress::recurring_error],
    ),
    ("The circuit is not open", &[state::circuit]),
];
