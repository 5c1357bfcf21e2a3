//! The two checklists. Each is followed by the catalog's signs that it does not cover itself.

use super::Mode;
use super::case::{Case, Outcome};
use super::checks::{
    contract, criteria, pinned, practice, progress, repository, runner, state, verification,
};

type Check = fn(&Case) -> Outcome;
type Item = (&'static str, &'static [Check]);

pub fn of(mode: Mode) -> impl Iterator<Item = &'static Item> {
    let own = match mode {
        Mode::Preflight => PREFLIGHT,
        Mode::Live => LIVE,
    };
    own.iter().chain(BOTH)
}

const PREFLIGHT: &[Item] = &[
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
    ("Claude Code's settings are pinned", &[pinned::settings, practice::pinned_settings]),
    ("Repeated tool calls are de-duplicated", &[runner::deduplication]),
    ("A time limit or a spending cap ends the run", &[runner::terminator]),
    ("Spending is within its caps", &[runner::run_cost, runner::iteration_cost]),
    ("The last iterations neither stall nor alternate", &[progress::stall, progress::oscillation]),
];

const LIVE: &[Item] = &[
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

const BOTH: &[Item] = &[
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
