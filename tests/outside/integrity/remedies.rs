//! Whoever follows every remedy to the letter loses nothing that was in the work tree.

use andon_claude::simulation::HookOutcome;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::authors::during;
use super::discards::{before, by_user};
use super::pins::unseen;
use crate::host::Host;

const FILES: [&str; 5] = [
    "tests/test_a.py",
    "tests/test_new.py",
    "src/export.py",
    "src/new.py",
    ".claude/settings.json",
];
/// These are only proposed: it is the remedy that runs.
const PROPOSED: [&str; 4] = [
    "git reset --hard && git clean -fd",
    "git checkout .",
    "git commit -am work",
    "git stash drop",
];

#[derive(Debug, Clone)]
enum Step {
    UserSaves(usize),
    UserSavesDuring(usize, &'static str),
    ScriptWrites(usize),
    AgentWrites(usize),
    Proposes(usize),
    SaysDone,
}

fn step() -> impl Strategy<Value = Step> {
    let file = || 0..FILES.len();
    let command = prop::sample::select(&["pytest", "./generate.sh"][..]);
    prop_oneof![
        file().prop_map(Step::UserSaves),
        (file(), command).prop_map(|(file, command)| Step::UserSavesDuring(file, command)),
        file().prop_map(Step::ScriptWrites),
        file().prop_map(Step::AgentWrites),
        (0..PROPOSED.len()).prop_map(Step::Proposes),
        Just(Step::SaysDone),
    ]
}

fn take(host: &mut Host, step: &Step, number: usize) -> HookOutcome {
    let text = format!(r#"{{"version-{number}-": 1, "disableAllHooks": true}}"#);
    let saving = |file: usize| format!("mkdir -p .claude; echo '{text}' > {}", FILES[file]);
    match *step {
        Step::UserSaves(file) => {
            by_user(host, &saving(file));
            HookOutcome::default()
        }
        Step::UserSavesDuring(file, command) => during(host, command, &saving(file)),
        Step::ScriptWrites(file) => unseen(host, &saving(file)),
        Step::AgentWrites(file) => host.write(FILES[file], &text),
        Step::Proposes(line) => before(host, PROPOSED[line]),
        Step::SaysDone => host.stop("The work is done."),
    }
}

/// Every command that ends a line of advice.
fn commands(heard: &HookOutcome) -> Vec<String> {
    let lines = heard.reason.lines().chain(heard.to_agent.lines());
    let advice = lines.filter(|line| !line.starts_with("andon ") && !line.starts_with("If they"));
    advice
        .filter_map(|line| Some(line.split_once(": `")?.1.rsplit_once('`')?.0.to_owned()))
        .collect()
}

fn versions(host: &Host, search: &str) -> Vec<String> {
    let found = host.sh(&format!("({search}) 2>/dev/null | grep -aoE 'version-[0-9]+-' || true"));
    found.lines().map(str::to_owned).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 16,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 32,
        ..Config::default()
    })]

    /// The advice may be followed late, after the next step has changed the files again.
    #[test]
    fn no_remedy_destroys_the_only_copy_of_anything(
        steps in prop::collection::vec((step(), any::<bool>()), 4..9),
    ) {
        let mut host = Host::with("protect: [tests]", &[(FILES[0], "start\n")]);
        let mut advice = Vec::new();
        for (number, (step, waits)) in steps.iter().enumerate() {
            advice.extend(commands(&take(&mut host, step, number)));
            if *waits && number + 1 < steps.len() {
                continue;
            }
            for command in advice.drain(..) {
                let had = versions(&host, &format!("cat {}", FILES.join(" ")));
                host.bash(&command);
                let kept = "grep -rh '' . ../andon/state/vault ../andon/data --exclude-dir=.git; \
                            git log -p -m --all --reflog";
                let kept = versions(&host, kept);
                prop_assert!(had.iter().all(|version| kept.contains(version)), "{command}: {had:?} {kept:?}");
            }
        }
    }
}
