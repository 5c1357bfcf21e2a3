//! The user hears once that a project's config asks less than their own.

use super::own_config;
use crate::host::{Expect, Host};

const LOOSENS: &str = "loosens your own";

/// What the user hears in a new session, under this config of the project's.
fn heard_with(host: &mut Host, config: &str) -> String {
    host.put(".andon/config.yaml", config);
    host.new_session("startup");
    host.prompt("go").to_user
}

#[test]
fn it_is_told_once_and_again_only_if_it_goes_further() {
    let mut host = Host::new();
    own_config(&host, "gates: { test-tamper: block }\nprotect: [a, b]\nbudget: { usd_per_run: 5 }");
    for (config, expected) in [
        ("gates: { test-tamper: warn }", "lowers test-tamper to warn"),
        ("gates: { test-tamper: warn }", ""),
        ("gates: { test-tamper: warn } # and a comment", ""),
        ("gates: { test-tamper: off }", "lowers test-tamper to off"),
        ("gates: { test-tamper: pause }", ""),
        ("protect: [b]", "drops `a`"),
        ("protect: []", "it drops `b` from `protect`."),
        ("budget: { usd_per_run: 10 }", "raises the cap"),
        ("budget: { usd_per_run: 8 }", ""),
        ("budget: { usd_per_run: 20 }", "raises the cap"),
        ("gates: { test-tamper: { except: [src] } }", "narrows test-tamper"),
    ] {
        let heard = heard_with(&mut host, config);
        assert!(
            heard.contains(expected) && heard.is_empty() == expected.is_empty(),
            "{config}: {heard}"
        );
    }
}

#[test]
fn what_the_user_leaves_to_the_defaults_is_the_projects_to_set() {
    let mut host = Host::new();
    let config = "gates: { plan-required: off, fix-loop: warn }\nplan: { irreversible: [db] }";
    assert_eq!(heard_with(&mut host, config), "");
    own_config(&host, "gates: { test-tamper: block }");
    assert_eq!(heard_with(&mut host, config), "");
    own_config(&host, "profile: strict");
    assert!(heard_with(&mut host, config).contains("lowers plan-required to off"));
    own_config(&host, "profile: strict\nplan: { irreversible: [sql] }");
    assert!(heard_with(&mut host, config).contains("it drops `sql`"));
}

#[test]
fn the_remedy_restores_the_users_setting() {
    let mut host = Host::with_config("protect: []");
    own_config(&host, "protect: [src]");
    host.shell("ls", 0, "").tells_user(LOOSENS);
    host.put(".andon/config.local.yaml", "protect: [src]");
    host.write("src/export.py", "").denies("pinned").omits(LOOSENS);
}

#[test]
fn switching_off_the_gate_behind_the_users_pins_is_told() {
    for (config, expected) in [
        ("profile: observe", "lowers the profile"),
        ("gates: { pinned-files: off }", "lowers pinned-files to off"),
    ] {
        let mut host = Host::new();
        own_config(&host, "protect: [tests]");
        assert!(heard_with(&mut host, config).contains(expected), "{config}");
    }
}
