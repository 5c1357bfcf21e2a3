//! The table of config keys, and the walk that reads a file by it.

use andon_text::same_name;
use andon_text::yaml::{Node, Problem};

use super::unknown::unknown;
use super::{Config, Shape, VERSION, budget, schema, tuning};
use crate::options::{Choice, Profile};

pub struct Key {
    /// A dot stands for one level of nesting.
    pub name: &'static str,
    pub about: &'static str,
    pub shape: Shape,
    /// As it would be written in a file.
    pub default: &'static str,
    set: fn(&mut Config, &Node) -> Result<(), Problem>,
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
        about: "Further folders to read lessons from, such as `docs/solutions`.",
        shape: Shape::Texts,
        default: "[]",
        set: |config, node| node.texts().map(|value| config.options.lessons.folders = value),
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
        set: |config, node| {
            budget::tokens(node).map(|value| config.options.budget.tokens_per_run = value)
        },
    },
    Key {
        name: "budget.usd_per_turn",
        about: "A cap on the dollars spent since the user's last prompt.",
        shape: Shape::Amount,
        default: "off",
        set: |config, node| {
            budget::dollars(node).map(|value| config.options.budget.usd_per_turn = value)
        },
    },
    Key {
        name: "budget.usd_per_run",
        about: "A cap on the dollars of a session and its subagents.",
        shape: Shape::Amount,
        default: "off",
        set: |config, node| {
            budget::dollars(node).map(|value| config.options.budget.usd_per_run = value)
        },
    },
    Key {
        name: "budget.wall_clock",
        about: "A cap on how long a session has been open, such as `2h`.",
        shape: Shape::Amount,
        default: "off",
        set: |config, node| {
            budget::duration(node).map(|value| config.options.budget.wall_clock = value)
        },
    },
    Key {
        name: "prices",
        about: "Dollars a million tokens, by a model's name or the start of it.",
        shape: Shape::Other(schema::prices),
        default: "{}",
        set: |config, node| budget::prices(&mut config.options.prices, node),
    },
];

/// Reads the keys under `section`, which is empty or ends in a dot.
pub(super) fn read(config: &mut Config, section: &str, node: &Node, problems: &mut Vec<Problem>) {
    let entries = match node.entries() {
        Ok(entries) => entries,
        Err(problem) => return problems.push(problem),
    };
    for entry in entries {
        let name = format!("{section}{}", entry.key);
        let is = |known: &str| same_name(known, &name);
        if is("rules") {
            if !node.get("rules").is_some_and(|read| std::ptr::eq(read, &entry.node)) {
                problems
                    .push(Problem { line: entry.line, message: "`rules` is given twice".into() });
            }
        } else if is("gates") {
            tuning::read(config, &entry.node, problems);
        } else if let Some(key) = KEYS.iter().find(|key| is(key.name)) {
            problems.extend((key.set)(config, &entry.node).err());
        } else if sections().any(is) {
            read(config, &format!("{name}."), &entry.node, problems);
        } else {
            let names = KEYS.iter().map(|key| key.name).chain(sections()).chain(["gates", "rules"]);
            problems.push(unknown("key", entry, names.filter_map(|n| n.strip_prefix(section))));
        }
    }
}

fn sections() -> impl Iterator<Item = &'static str> {
    KEYS.iter().filter_map(|key| key.name.split_once('.')).map(|(section, _)| section)
}
