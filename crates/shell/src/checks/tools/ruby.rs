//! Ruby's tools.

use crate::checks::CheckKind::*;
use crate::checks::tool::Fixes::With;
use crate::checks::tool::{Tool, tool};

const RSPEC: Tool = Tool {
    valued: "-f, --format, -o, --out, -r, --require, -I, --order, --seed, -O,
        --options, --failure-exit-code, --deprecation-out",
    paths: "--default-path=",
    filters: "-e --example=, -E --example-matches=, -t --tag=, -P --pattern=, --exclude-pattern=,
        --only-failures, -n --next-failure",
    idle: "--dry-run, --init, -v",
    ..tool(Tests, "rspec")
};

const MINITEST: Tool = Tool {
    valued: "-s, --seed",
    filters: "-n --name -i --include=, -e --exclude=",
    ..tool(Tests, "minitest")
};

const RUBOCOP: Tool = Tool {
    valued: "-c, --config, -f, --format, -o, --out, -r, --require, --plugin, --fail-level, --cache",
    filters: "--only=, --except=, -l --lint, -x --fix-layout",
    idle: "--show-cops, -L --list-target-files, --auto-gen-config, --init, -v, -V",
    fixes: With("-a -A -x --autocorrect --autocorrect-all --auto-correct --fix-layout --fix"),
    ..tool(Lint, "rubocop")
};

pub(super) static TOOLS: &[Tool] = &[
    RSPEC,
    Tool { programs: "parallel_rspec", valued: "-n, -o", filters: "--only-group=, -p=", ..RSPEC },
    MINITEST,
    Tool { programs: "rails", subcommands: "test, t, test:all, test:db", ..MINITEST },
    // `rails test` leaves these out.
    Tool { programs: "rails", end_to_end: true, ..MINITEST.with(Tests, "rails test:system") },
    Tool {
        valued: "-f, --format, -r, --require, -o, --out",
        filters: "-t --tags=, -n --name=, -p --profile=",
        idle: "-d --dry-run",
        ..tool(Tests, "cucumber")
    },
    RUBOCOP,
    Tool { programs: "standardrb", ..RUBOCOP.with(Lint, "standardrb") },
    Tool { valued: "-f, --format, -o, --output, -w", ..tool(Lint, "brakeman") },
    Tool {
        programs: "erb_lint, erblint",
        fixes: With("-a --autocorrect"),
        ..tool(Lint, "erb_lint")
    },
    Tool { subcommands: "tc, typecheck", ..tool(Types, "srb tc") },
    tool(Types, "steep check"),
];
