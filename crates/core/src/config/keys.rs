//! The table of config keys, and the walk that reads a file by it.

use andon_text::yaml::{Node, Problem};

use super::budget::{dollars, duration, prices, tokens};
use super::{Config, VERSION};
use crate::options::{Choice, Profile};

pub struct Key {
    /// A dot stands for one level of nesting.
    pub name: &'static str,
    pub about: &'static str,
    pub shape: Shape,
    /// As it would be written in a file.
    pub default: &'static str,
    pub(super) set: fn(&mut Config, &Node) -> Result<(), Problem>,
}

/// The kind of value that a key takes.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Flag,
    Count,
    Text,
    /// A list of texts, or one alone.
    Texts,
    /// A number, or a text with its unit.
    Amount,
    Profile,
    Prices,
}

/// Every key but `gates` and `rules`, which have tables of their own.
pub static KEYS: &[Key] = &[
    Key {
        name: "version",
        about: "The version of the config format.",
        shape: Shape::Count,
        default: "1",
        set: |_, node| match node.whole_number()? {
            VERSION => Ok(()),
            other => Err(node.problem(format!(
                "this andon reads version {VERSION} of the config format, not version {other}"
            ))),
        },
    },
    Key {
        name: "profile",
        about: "The table of levels and thresholds to start from.",
        shape: Shape::Profile,
        default: "standard",
        set: |config, node| Profile::read(node).map(|value| config.profile = value),
    },
    Key {
        name: "protect",
        about: "Paths that the agent may not change.",
        shape: Shape::Texts,
        default: "[]",
        set: |config, node| node.globs().map(|value| config.options.protect = value),
    },
    Key {
        name: "verify",
        about: "Commands that must have passed before the agent says that it is done.",
        shape: Shape::Texts,
        default: "[]",
        set: |config, node| node.texts().map(|value| config.options.verify = value),
    },
    Key {
        name: "checks.add",
        about: "Commands to count among the project's checks, which `andon checks` lists.",
        shape: Shape::Texts,
        default: "[]",
        set: |config, node| node.texts().map(|value| config.options.checks.add = value),
    },
    Key {
        name: "checks.drop",
        about: "Commands to leave out of the checks that andon finds.",
        shape: Shape::Texts,
        default: "[]",
        set: |config, node| node.texts().map(|value| config.options.checks.drop = value),
    },
    Key {
        name: "loop_folder",
        about: "The folder from which an unattended loop runs, with its `goal.md` and `verify.sh`.",
        shape: Shape::Text,
        default: ".nexus-loop",
        set: |config, node| {
            let folder = node.text()?.trim_start_matches("./").trim_end_matches('/');
            folder.clone_into(&mut config.options.loop_folder);
            Ok(())
        },
    },
    Key {
        name: "plan.folders",
        about: "Where plans are kept. A Markdown file written there is checked as a draft.",
        shape: Shape::Texts,
        default: "['{doc,docs,docs/*,.*}/plans', '/{plans,.plans}', \
                  'specs/*/plan.md', '/{plan,PLAN}.md']",
        set: |config, node| node.globs().map(|value| config.options.plan.folders = value),
    },
    Key {
        name: "plan.irreversible",
        about: "Paths whose change cannot be undone.",
        shape: Shape::Texts,
        default: "[migrations, '**/db/migrate', '**/alembic/versions']",
        set: |config, node| node.globs().map(|value| config.options.plan.irreversible = value),
    },
    Key {
        name: "plan.revisions",
        about: "How many times a plan is sent back before the user is asked instead.",
        shape: Shape::Count,
        default: "2",
        set: |config, node| node.whole_number().map(|value| config.options.plan.revisions = value),
    },
    Key {
        name: "lessons.folders",
        about: "Further folders to read lessons from.",
        shape: Shape::Texts,
        default: "[]",
        set: |config, node| {
            let lessons = &mut config.options.lessons;
            lessons.folders = node.texts()?;
            lessons.trusted.extend_from_slice(&lessons.folders);
            Ok(())
        },
    },
    Key {
        name: "lessons.discover",
        about: "Whether `docs/solutions` and the like are read without being named.",
        shape: Shape::Flag,
        default: "true",
        set: |config, node| node.flag().map(|value| config.options.lessons.discover = value),
    },
    Key {
        name: "lessons.starters",
        about: "Whether the five lessons that ship with andon are used.",
        shape: Shape::Flag,
        default: "true",
        set: |config, node| node.flag().map(|value| config.options.lessons.starters = value),
    },
    Key {
        name: "journal.keep_days",
        about: "How many idle days a journal is kept before only its totals are. 0 is for ever.",
        shape: Shape::Count,
        default: "30",
        set: |config, node| node.whole_number().map(|value| config.options.keep_days = value),
    },
    Key {
        name: "budget.tokens_per_run",
        about: "A cap on the tokens of a session and its subagents, cache reads included.",
        shape: Shape::Amount,
        default: "off",
        set: |config, node| tokens(node).map(|cap| config.options.budget.tokens_per_run = cap),
    },
    Key {
        name: "budget.usd_per_turn",
        about: "A cap on the dollars spent since the user's last prompt.",
        shape: Shape::Amount,
        default: "off",
        set: |config, node| dollars(node).map(|cap| config.options.budget.usd_per_turn = cap),
    },
    Key {
        name: "budget.usd_per_run",
        about: "A cap on the dollars of a session and its subagents.",
        shape: Shape::Amount,
        default: "off",
        set: |config, node| dollars(node).map(|cap| config.options.budget.usd_per_run = cap),
    },
    Key {
        name: "budget.wall_clock",
        about: "A cap on how long a session has been open, such as `2h`.",
        shape: Shape::Amount,
        default: "off",
        set: |config, node| duration(node).map(|cap| config.options.budget.wall_clock = cap),
    },
    Key {
        name: "prices",
        about: "Dollars a million tokens, by a model's name or the start of it.",
        shape: Shape::Prices,
        default: "{}",
        set: |config, node| prices(&mut config.options.prices, node),
    },
];
