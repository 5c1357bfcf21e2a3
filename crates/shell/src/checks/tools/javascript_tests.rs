//! JavaScript's test runners.

use crate::checks::CheckKind::*;
use crate::checks::tool::{Operands, Tool, tool};

const JEST: Tool = Tool {
    valued: "-w, --maxWorkers, --max-workers, --maxConcurrency, --testTimeout, --outputFile, --env,
        --testEnvironment, --coverageDirectory, --coverageProvider, --coverageThreshold,
        --collectCoverageFrom, --cacheDirectory, --seed, --workerIdleMemoryLimit, --testRunner,
        --testSequencer, --transform, --moduleNameMapper, --reporters..., --coverageReporters...,
        --setupFiles..., --setupFilesAfterEnv..., --preset, --runner, --resolver, --globalSetup,
        --globalTeardown, --globals, --testEnvironmentOptions, --testResultsProcessor,
        --coveragePathIgnorePatterns..., --transformIgnorePatterns...",
    folder: "--rootDir=",
    paths: "--testPathPattern --testPathPatterns=, --roots...",
    filters: "-t --testNamePattern --test-name-pattern=, --testPathIgnorePatterns...,
        --selectProjects..., --ignoreProjects..., --projects..., --findRelatedTests, --shard=,
        -o --onlyChanged, -f --onlyFailures, --changedSince=, --lastCommit, --filter=",
    suites: "--config -c=, --testMatch..., --testRegex...",
    idle: "--watch, --watchAll, --listTests, --showConfig, --clearCache, --init, -v",
    ..tool(Tests, "jest")
};

const VITEST: Tool = Tool {
    subcommands: "run, ",
    valued: "--reporter, --outputFile, --pool, --environment, --mode, --maxWorkers, --minWorkers,
        --maxConcurrency, --testTimeout, --test-timeout, --hookTimeout, --bail, --retry,
        --coverage.reporter, --coverage.provider, --coverage.include, --coverage.exclude,
        --coverage.reportsDirectory, --sequence.seed, --browser.name, --configLoader, --execArgv",
    folder: "-r --root=",
    paths: "--dir=",
    filters: "-t --testNamePattern --test-name-pattern=, --project=, --exclude=, --shard=,
        --changed=, --tagsFilter=, --typecheck.only",
    extras: "--typecheck",
    suites: "--config -c=",
    idle: "-w --watch, --ui, -v, watch, dev, list, init, bench",
    ..tool(Tests, "vitest")
};

pub(super) static TOOLS: &[Tool] = &[
    JEST,
    Tool { programs: "react-scripts, craco", subcommands: "test", ..JEST },
    Tool { subcommands: "related", operands: Operands::Filters, ..VITEST },
    VITEST,
    Tool {
        programs: "mocha, _mocha, ts-mocha",
        valued: "-R, --reporter, -O, --reporter-option, --reporter-options, -r, --require, -t,
            --timeout, -s, --slow, -u, --ui, -j, --jobs, --retries, --extension, --file, --loader,
            --import, -n, --node-option",
        paths: "--spec=",
        filters: "-g --grep=, -f --fgrep=, -i --invert, --ignore --exclude=",
        suites: "--config=",
        idle: "-w --watch, --dry-run, --list-reporters, --list-interfaces, -V, init",
        ..tool(Tests, "mocha")
    },
    Tool {
        valued: "--reporter, --require, --helper, --seed, --parallel",
        filters: "--filter=",
        suites: "--config=",
        idle: "init, examples",
        ..tool(Tests, "jasmine")
    },
    Tool {
        valued: "-c, --concurrency, -T, --timeout, --node-arguments",
        filters: "-m --match=",
        suites: "--config=",
        idle: "-w --watch, reset-cache",
        ..tool(Tests, "ava")
    },
    Tool {
        subcommands: "run, ",
        valued: "-R, --reporter, -j, --jobs, -t, --timeout",
        filters: "-g --grep=, -i --invert, -O --only",
        idle: "report, list, repl, plugin, config",
        ..tool(Tests, "tap")
    },
    Tool {
        programs: "node:test",
        subcommands: "",
        valued: "-r, --require, --import, --loader, --experimental-loader, -C, --conditions,
            --env-file, --tsconfig, --test-reporter, --test-reporter-destination, --test-timeout,
            --test-concurrency, --test-isolation, --test-coverage-include, --test-coverage-exclude,
            --test-global-setup, --disable-warning",
        filters: "--test-name-pattern=, --test-skip-pattern=, --test-shard=, --test-only",
        ..tool(Tests, "node --test")
    },
    Tool {
        valued: "--timeout, -r, --preload, --reporter, --reporter-outfile, --rerun-each, --seed,
            --coverage-reporter, --coverage-dir, --max-concurrency, --env-file",
        folder: "--cwd=",
        filters: "-t --test-name-pattern --grep=, --filter=, --only, --path-ignore-patterns=",
        extras: "--todo",
        idle: "--watch, --hot",
        ..tool(Tests, "bun test")
    },
    Tool {
        valued: "-c, --config, --reporter, --junit-path, --import-map, --seed, --preload,
            --lock, --cert, --location, --ext",
        filters: "--filter=, --ignore=, --shard=, --related=",
        extras: "--doc",
        also: Some((Types, "deno check")),
        without_main: "--no-run",
        without_also: "--no-check",
        idle: "--watch",
        ..tool(Tests, "deno test")
    },
    Tool {
        valued: "--reporter, -j, --workers, --retries, --timeout, --global-timeout, --output,
            --trace, --repeat-each, --max-failures, --tsconfig, -u, --update-snapshots",
        filters: "-g --grep=, --grep-invert -G=, --project..., --browser=, --shard=, --last-failed,
            --only-changed=, --test-list=, --test-list-invert=",
        suites: "--config -c=",
        idle: "--list, --ui, --debug",
        end_to_end: true,
        ..tool(Tests, "playwright test")
    },
    Tool {
        valued: "-b, --browser, -c, --config, -e, --env, -r, --reporter, -o, --reporter-options,
            -k, --key, -p, --port, --group, -t, --tag",
        folder: "-P --project=",
        paths: "-s --spec=",
        suites: "--config-file -C=, --component",
        end_to_end: true,
        ..tool(Tests, "cypress run")
    },
    Tool {
        paths: "--spec=",
        filters: "--suite=",
        operands: Operands::Ignored,
        end_to_end: true,
        ..tool(Tests, "wdio run")
    },
    Tool { valued: "-c, --configuration", end_to_end: true, ..tool(Tests, "detox test") },
    Tool {
        valued: "--browsers, --reporters, -c, --configuration, --karma-config, --ts-config",
        packages: "--project=",
        paths: "--include=",
        filters: "--exclude=, --filter=",
        operands: Operands::Projects,
        idle: "--watch",
        ..tool(Tests, "ng test")
    },
    Tool { operands: Operands::Projects, end_to_end: true, ..tool(Tests, "ng e2e") },
    Tool { operands: Operands::Ignored, ..tool(Tests, "karma start") },
    Tool {
        valued: "-r, --require, -i, --import, -f, --format, --parallel",
        filters: "-t --tags=, -n --name=, -p --profile=",
        idle: "-d --dry-run",
        ..tool(Tests, "cucumber-js")
    },
];
