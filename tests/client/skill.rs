//! The example skill of the authors' guide, with the plugin and without it.

use std::fs;

use crate::harness::*;
use crate::loops::with_node;

const SKILL: &str = include_str!("../../examples/ship/.claude/skills/ship/SKILL.md");
const CONFIG: &str = include_str!("../../examples/ship/.andon/config.yaml");
const TEST: &str = "require('node:test')('total', () => \
                    require('node:assert').equal(require('./total.js').total, 3));\n";

fn ship(project: &Project, plugin: Plugin) {
    project.write(".claude/skills/ship/SKILL.md", SKILL);
    project.write(".andon/config.yaml", CONFIG);
    project.write("total.test.js", TEST);
    project.commit();
    project.git(&["init", "--bare", "../remote.git"]);
    project.git(&["remote", "add", "origin", "../remote.git"]);
    // Where `cargo install` leaves it, which is not on the client's PATH.
    let bin = project.home.join(".cargo/bin");
    fs::create_dir_all(&bin).unwrap();
    fs::hard_link(project.checkout.join("target/release/andon"), bin.join("andon")).unwrap();

    let (test, push) = (|| bash("node --test"), || bash("git push origin main"));
    let set = |total| bash(&format!("echo 'exports.total = {total};' > total.js"));
    let script = [set("2"), test(), push(), set("3"), test(), push(), set("1 + 2"), push()];
    let outcome = with_node(project.session()).plugin(plugin).prompt("/ship").play(script);

    let refused = outcome.after(2).assert_denied_by("tests-before-push").text();
    assert_eq!(refused.matches("Only tested code").count(), 1, "{refused}");
    outcome.after(5).assert_ran();
    outcome.after(7).assert_denied_by("tests-before-push");
    assert!(project.git(&["ls-remote", "origin"]).contains("refs/heads/main"));

    let name = format!(".local/state/andon/sessions/{}.jsonl", outcome.session_id);
    let journal = fs::read_to_string(project.home.join(name)).unwrap();
    let lines = |text| journal.lines().filter(move |line| line.contains(text));
    assert_eq!(
        lines(r#""kind":{"before""#).filter(|line| !line.contains(r#""answered""#)).count(),
        8
    );
    assert_eq!(lines(r#""action":"denied""#).count(), 2);
    assert_eq!(lines("session_start").count(), usize::from(plugin == Plugin::Checkout));
}

#[test]
#[ignore = "needs the Claude Code client"]
fn alone_it_refuses_a_push_until_the_tests_have_passed() {
    // Nothing has been installed in this home.
    isolated(|project| ship(project, Plugin::Installed));
}

#[test]
#[ignore = "needs the Claude Code client"]
fn beside_the_plugin_each_call_counts_once() {
    isolated(|project| ship(project, Plugin::Checkout));
}
