//! Config files, policies and loosenings, read against the real table of gates.

use andon_core::config::{Config, GateSettings, KEYS};
use andon_core::options::{Profile, When};
use andon_core::record::Level;
use andon_gates::{GATES, setup};
use andon_testkit::{HOST, Scenario};

fn defaults() -> Config {
    Config::new(setup(&HOST))
}

fn read(source: &str) -> Config {
    defaults().with_file(source).expect("a valid config")
}

fn under(policies: &[&str], project: &str) -> Config {
    policies
        .iter()
        .fold(read(project), |config, policy| config.under_policy(policy).expect("a valid policy"))
}

fn settings<'a>(config: &'a Config, id: &str) -> GateSettings<'a> {
    config.settings(config.find_gate(id).expect("a gate"))
}

fn note_after_files(config: &Config) -> u64 {
    let gate = config.find_gate("plan-required").expect("a gate");
    let threshold = gate.thresholds.iter().find(|threshold| threshold.name == "note_after_files");
    config.settings(gate).get(threshold.expect("a threshold"))
}

#[test]
fn a_gate_takes_a_level_or_a_table() {
    let config = read("gates:\n  plan-required: off\n  codebase-survey: { when: always }\n");
    assert_eq!(settings(&config, "plan-required").level(), Level::Off);
    let survey = settings(&config, "codebase-survey");
    assert_eq!((survey.level(), survey.when()), (Level::Block, When::Always));
}

#[test]
fn a_later_file_changes_only_what_it_names() {
    let user = read("profile: strict\ngates: { plan-required: { note_after_files: 9 } }");
    let both = user.with_file("gates: { plan-required: warn }").unwrap();
    assert_eq!(
        (both.profile, settings(&both, "plan-required").level()),
        (Profile::Strict, Level::Warn)
    );
    assert_eq!(note_after_files(&both), 9);
}

#[test]
fn case_and_word_breaks_do_not_matter() {
    let config =
        read("\u{feff}Profile: STRICT\r\nGates:\r\n  Plan_Required: { Note-After-Files: 2 }\r\n");
    assert_eq!((config.profile, note_after_files(&config)), (Profile::Strict, 2));
}

#[test]
fn the_defaults_that_are_documented_are_the_real_ones() {
    for key in KEYS.iter().filter(|key| key.name != "loop_folder") {
        let stated = read(&format!("{}: {}", key.name, key.default));
        // A config holds functions, so it has no `==`.
        assert_eq!(format!("{stated:?}"), format!("{:?}", defaults()), "{}", key.name);
    }
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let source = "profil: strict\ngates:\n  plan-requird: block\n  seam-map: blok\n  \
                  test-plan: { levl: warn }\nplan:\n  revisions: 1.5\nprotect: ['a{']\nversion: 9";
    let problems = defaults().with_file(source).unwrap_err();
    let problems: Vec<String> = problems.iter().map(ToString::to_string).collect();
    insta::assert_snapshot!(problems.join("\n"), @r"
    line 1: unknown key `profil`; did you mean `profile`?
    line 3: unknown gate `plan-requird`; did you mean `plan-required`?
    line 4: expected one of off, observe, warn, pause, escalate, block, found `blok`; did you mean `block`?
    line 5: unknown test-plan setting `levl`; did you mean `level`?
    line 7: expected a whole number, found `1.5`
    line 8: `a{` is not a valid path pattern: a `{` is never closed
    line 9: this andon reads version 1 of the config format, not version 9
    ");
}

#[test]
fn nothing_that_a_project_says_lowers_a_floor() {
    for tuning in ["off", "{ except: ['**'] }", "{ paths: [none] }", "{ when: irreversible }"] {
        let project = format!("profile: observe\ngates: {{ plan-required: {tuning} }}");
        let mut session = Scenario::new(setup(&HOST), "plan-required", &project);
        session.policy = Some("gates: { plan-required: escalate }");
        session.write("a.rs", "fn a() {}").asks("no plan is in force");
    }
}

#[test]
fn a_project_may_go_above_a_floor() {
    let config = under(&["gates: { plan-required: warn }"], "gates: { plan-required: block }");
    assert_eq!(settings(&config, "plan-required").level(), Level::Block);
}

#[test]
fn a_floor_fixes_the_gates_thresholds() {
    let loose = "gates: { plan-required: { note_after_files: 999 } }";
    assert_eq!(note_after_files(&under(&[loose, "gates: { plan-required: warn }"], loose)), 5);
}

#[test]
fn a_policy_only_adds_to_lists_caps_and_the_profile() {
    let policy =
        "profile: observe\nprotect: [b]\nverify: []\nbudget: { tokens_per_run: 9, wall_clock: 1s }";
    let project = "profile: strict\nprotect: [a]\nverify: [x]\nbudget: { tokens_per_run: 5 }";
    let Config { profile, options, .. } = under(&[policy], project);
    assert!(options.protect.matches("a") && options.protect.matches("b"));
    assert_eq!((profile, options.verify.len()), (Profile::Strict, 1));
    assert_eq!((options.budget.tokens_per_run, options.budget.wall_clock), (Some(5), Some(1000)));
}

/// Values of every threshold, from the one that asks most of the agent to the one that asks least.
/// They follow what each gate's check does with the value, and not the direction that it declares.
const STRICTEST_FIRST: &[(&str, &str, &[u64])] = &[
    ("plan-required", "note_after_files", &[0, 5, 6]),
    ("plan-required", "block_after_files", &[0, 1, 2]),
    ("lesson-recall", "stale_after_days", &[0, 180, 181]),
    ("fix-loop", "stalled_attempts", &[1, 3, 4, 0]),
    ("fix-loop", "failed_attempts", &[1, 8, 9, 0]),
    ("fix-loop", "unedited_runs", &[1, 5, 6, 0]),
    ("fix-loop", "iterations", &[1, 3, 4, 0]),
    ("fix-loop", "must_converge_from", &[2, 3, 0]),
    ("circuit", "errors", &[1, 3, 4, 0]),
    ("circuit", "cooldown_seconds", &[301, 300, 0]),
    ("repeat-call", "warn_at", &[2, 3, 0]),
    ("repeat-call", "halt_at", &[2, 4, 5, 0]),
    ("repeat-call", "halt_passive_at", &[2, 3, 0]),
    ("repeat-call", "halt_reads_at", &[5, 20, 0]),
    ("repeat-call", "window", &[20, 10, 5, 0]),
    ("oscillation", "undone", &[1, 2, 4, 0]),
    ("oscillation", "rounds", &[2, 3, 5, 0]),
    ("convergence-stall", "attempts", &[1, 3, 4, 0]),
    ("burn-rate", "factor", &[0, 3, 4]),
    ("burn-rate", "least_rate", &[0, 200_000, 300_000]),
    ("budget", "warn_at_percent", &[0, 80, 90]),
    ("settings-guard", "any_change", &[1, 0]),
    ("done-claim", "plan_promises", &[1, 0]),
    ("test-tamper", "any_change", &[1, 0]),
    ("context-rot", "writes", &[0, 3, 4]),
];

#[test]
fn every_threshold_has_its_order_written_out() {
    let declared = GATES
        .iter()
        .flat_map(|gate| gate.thresholds.iter().map(|threshold| (gate.id, threshold.name)));
    let listed = STRICTEST_FIRST.iter().map(|&(gate, name, _)| (gate, name));
    assert_eq!(declared.collect::<Vec<_>>(), listed.collect::<Vec<_>>());
}

#[test]
fn a_laxer_threshold_is_a_loosening_and_a_stricter_one_is_not() {
    for (gate, name, values) in STRICTEST_FIRST {
        let with = |value| read(&format!("gates: {{ {gate}: {{ {name}: {value} }} }}"));
        for (place, strict) in values.iter().enumerate() {
            for lax in &values[place + 1..] {
                let eases = format!("eases `{name}` of {gate}");
                assert_eq!(with(strict).loosenings(&with(lax)), [&*eases], "{strict} to {lax}");
                assert!(
                    with(lax).loosenings(&with(strict)).is_empty(),
                    "{eases}: {lax} to {strict}"
                );
            }
        }
    }
}
