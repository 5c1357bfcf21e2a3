//! PHP's tools.

use crate::checks::CheckKind::*;
use crate::checks::tool::Fixes::Unless;
use crate::checks::tool::{Operands, Tool, tool};

/// Pest, ParaTest and Artisan run the same tests, with the same options.
const PHPUNIT: Tool = Tool {
    programs: "phpunit, simple-phpunit, pest, paratest",
    valued: "-d, --bootstrap, --log-junit, --coverage-html, --coverage-clover, --coverage-xml,
        --coverage-cobertura, --coverage-filter, --order-by, --random-order-seed, --cache-directory,
        --columns, --processes, --min, --env",
    filters: "--filter=, --exclude-filter=, --testsuite=, --exclude-testsuite=, --group=,
        --exclude-group=, --covers=, --uses=, --test-suffix=, --dirty, --retry, --shard=",
    suites: "--configuration -c=",
    idle: "--list-tests, --list-groups, --list-suites, --list-test-files, --generate-configuration,
        --migrate-configuration, --init, --watch",
    ..tool(Tests, "phpunit")
};

const PHPCS: Tool = Tool {
    valued: "-d",
    filters: "--sniffs=, --exclude=, --ignore=, -n",
    idle: "-i, -e, --config-set, --config-show",
    ..tool(Lint, "phpcs")
};

const CS_FIXER: Tool = Tool {
    valued: "--config, --format, --using-cache, --allow-risky, --path-mode",
    filters: "--rules=",
    ..tool(Format, "php-cs-fixer")
};

pub(super) static TOOLS: &[Tool] = &[
    PHPUNIT,
    Tool { programs: "artisan", subcommands: "test", ..PHPUNIT },
    Tool { programs: "artisan", end_to_end: true, ..PHPUNIT.with(Tests, "artisan dusk") },
    Tool {
        filters: "--tags=, --name=, -s --suite=",
        valued: "-f, --format",
        ..tool(Tests, "behat")
    },
    Tool { filters: "-g --group=", operands: Operands::Filters, ..tool(Tests, "codecept run") },
    Tool {
        subcommands: "analyse, analyze, ",
        valued: "-c, --configuration, --memory-limit, --error-format, -a, --autoload-file",
        suites: "--level -l=",
        idle: "-b --generate-baseline, clear-result-cache, -V",
        ..tool(Types, "phpstan")
    },
    Tool { valued: "-c, --config", idle: "--init, --clear-cache", ..tool(Types, "psalm") },
    PHPCS,
    Tool { programs: "phpcbf", fixes: Unless(""), ..PHPCS },
    Tool { subcommands: "fix", fixes: Unless("--dry-run"), ..CS_FIXER },
    Tool { subcommands: "check", ..CS_FIXER },
    Tool {
        valued: "--config, --preset, --format",
        filters: "--dirty, --diff=",
        fixes: Unless("--test, --bail"),
        ..tool(Format, "pint")
    },
    Tool { subcommands: "process, ", fixes: Unless("-n --dry-run"), ..tool(Lint, "rector") },
];
