//! A made-up host and world, for andon's own tests. It is no part of the product.
//!
//! A [`Scenario`] plays the host: it sends inputs through the real step, against a [`FakeWorld`],
//! and gives back each [`Answer`]. Nothing here touches the disk, a process or the clock.

mod answer;
mod inventory;
mod scenario;
mod world;

use andon_core::config::Setup;
use andon_core::host::{Host, ToolKind};
use andon_core::spending::Price;
pub use answer::{Answer, last_of, transcript};
pub use scenario::Scenario;
pub use world::FakeWorld;

/// Its names are no real host's, so a message shows where it takes one from here.
pub static HOST: Host = Host {
    name: "Test Host",
    tools: &[
        ("Shell", ToolKind::Shell),
        ("Patch", ToolKind::Edit),
        ("Save", ToolKind::Write),
        ("Open", ToolKind::Read),
        ("Find", ToolKind::Search),
        ("StartPlan", ToolKind::EnterPlan),
        ("SubmitPlan", ToolKind::SubmitPlan),
        ("Remind", ToolKind::Schedule),
    ],
    aliases: &[],
    folder: ".host",
    command_prefix: "/host-",
    plan_reviewer: "plan-reviewer",
    resubmit: "Mend the plan file, then submit it again.",
    can_ask: true,
    price: |model| (model == "model").then(|| Price::new(10.0, 50.0)),
    read_search: |_| None,
};

/// For a test that needs a config, and no gate.
pub static NO_GATES: Setup =
    Setup { host: &HOST, hosts: &[], gates: &[], check_rule: |_| Vec::new() };
