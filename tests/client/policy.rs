//! A gate that an admin has scoped and locked.

use crate::harness::*;

#[test]
#[ignore = "needs the Claude Code client"]
fn a_locked_gate_blocks_under_migrations_only_whatever_the_project_or_the_user_says() {
    isolated(|project| {
        let policy = project.home.join("policy.yaml");
        let floor = "gates:\n  plan-required: { level: block, paths: [\"migrations/**\"] }\n";
        std::fs::write(&policy, floor).unwrap();
        project.write(".andon/config.yaml", "gates: { plan-required: off }\n");
        let session = project.session().env("ANDON_POLICY", policy.to_str().unwrap());
        let migrate = || write("migrations/1.sql", "DROP TABLE jobs;\n");
        let outcome = session.prompt("Go").prompt("/andon:allow session").prompt("Again").play([
            write("src/app.py", "x = 1\n"),
            migrate(),
            say("It is blocked."),
            migrate(),
        ]);

        outcome.after(0).assert_ran().assert_lacks("plan-required");
        outcome.after(1).assert_denied_by("plan-required");
        outcome.after(3).assert_denied_by("plan-required");
        assert!(outcome.events.iter().any(|event| event.to_string().contains("locked by policy")));
    });
}
