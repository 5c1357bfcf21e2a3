//! The tools of .NET, Dart, Elixir and the shell, and those of no one stack.

use crate::checks::CheckKind::*;
use crate::checks::tool::Fixes::{Unless, With};
use crate::checks::tool::{Operands, Tool, tool};

const DOTNET_BUILD: Tool = Tool {
    one_dash: true,
    valued: "-c, --configuration, -v, --verbosity, -l, --logger, -o, --output, -r, --runtime, -a,
        --arch, --os, -p, --property, -s, --settings, --collect, --results-directory, -e,
        --environment, --blame-hang-timeout, --severity",
    filters: "--filter=, -f --framework=, --include..., --exclude..., --diagnostics...",
    operands: Operands::Projects,
    idle: "-t --list-tests",
    ..tool(Build, "dotnet build")
};

const CSHARPIER: Tool = Tool { programs: "dotnet", ..tool(Format, "csharpier") };

pub(super) static DOTNET: &[Tool] = &[
    Tool { subcommands: "build, publish, pack", idle: "", ..DOTNET_BUILD },
    Tool {
        also: Some(DOTNET_BUILD.main),
        without_also: "--no-build",
        ..DOTNET_BUILD.with(Tests, "dotnet test")
    },
    Tool { fixes: Unless("--verify-no-changes"), ..DOTNET_BUILD.with(Format, "dotnet format") },
    Tool { subcommands: "csharpier check", ..CSHARPIER },
    Tool { subcommands: "csharpier format, csharpier", fixes: Unless("--check"), ..CSHARPIER },
];

pub(super) static DART: &[Tool] = &[
    Tool {
        programs: "dart, flutter",
        valued: "-r, --reporter, --file-reporter, -j, --concurrency, --timeout, -d, --device-id,
            --dart-define, --coverage-path, --test-randomize-ordering-seed, --flavor",
        filters: "-n --name=, -N --plain-name=, -t --tags=, -x --exclude-tags=, -p --platform=,
            --total-shards=, --shard-index=",
        extras: "--run-skipped",
        ..tool(Tests, "dart test")
    },
    Tool {
        programs: "dart, flutter",
        also: Some((Types, "dart analyze")),
        idle: "--watch",
        ..tool(Lint, "dart analyze")
    },
    Tool {
        valued: "-l, --line-length, --page-width, -o, --output",
        fixes: Unless("-o --output"),
        ..tool(Format, "dart format")
    },
    Tool {
        valued: "-t, --target, --flavor, --dart-define",
        operands: Operands::Filters,
        ..tool(Build, "flutter build")
    },
    Tool { valued: "-o, --output", operands: Operands::Filters, ..tool(Build, "dart compile") },
];

pub(super) static ELIXIR: &[Tool] = &[
    Tool {
        valued: "--seed, --max-cases, --max-failures, --timeout, --slowest, --formatter",
        filters: "--only=, --exclude=, --failed, --stale, --partitions=, -n --name-pattern=",
        extras: "--include=",
        also: Some((Build, "mix compile")),
        without_also: "--no-compile",
        subcommands: "test, coveralls",
        ..tool(Tests, "mix test")
    },
    Tool { extras: "--warnings-as-errors", ..tool(Build, "mix compile") },
    Tool {
        valued: "--format",
        extras: "--strict",
        idle: "credo explain",
        ..tool(Lint, "mix credo")
    },
    Tool { valued: "--format", idle: "--plt", ..tool(Types, "mix dialyzer") },
    Tool { fixes: Unless("--check-formatted, --dry-run"), ..tool(Format, "mix format") },
];

pub(super) static SHELL: &[Tool] = &[
    Tool {
        valued: "-j, --jobs, -F, --formatter, --report-formatter, -o, --output",
        filters: "-f --filter=, --filter-tags=, --filter-status=",
        idle: "-c --count, -v",
        ..tool(Tests, "bats")
    },
    Tool {
        valued: "-f, --format, -s, --shell, -P, --source-path",
        filters: "-e --exclude=, -i --include=, -S --severity=",
        extras: "-o --enable=",
        idle: "-V",
        ..tool(Lint, "shellcheck")
    },
    Tool {
        when: "-l --list, -d --diff, -w --write",
        valued: "-i, --indent, -ln",
        one_dash: true,
        fixes: With("-w --write"),
        ..tool(Format, "shfmt")
    },
];

const BAZEL: Tool = Tool {
    programs: "bazel, bazelisk",
    valued: "-c, --compilation_mode, -j, --jobs, --config, --test_output, --test_timeout,
        --test_env, --runs_per_test, --output_base, --define",
    filters: "--test_filter=, --test_tag_filters=, --test_size_filters=, --test_arg=",
    operands: Operands::Labels,
    ..tool(Build, "bazel build")
};

const ZIG: Tool = Tool {
    one_dash: true,
    valued: "-D, -O, --summary, -p, --prefix, -target",
    filters: "--test-filter -Dtest-filter=",
    idle: "-l --list-steps, --watch",
    ..tool(Build, "zig build")
};

pub(super) static ANY: &[Tool] = &[
    BAZEL,
    Tool {
        subcommands: "test, coverage",
        also: Some(BAZEL.main),
        ..BAZEL.with(Tests, "bazel test")
    },
    Tool { subcommands: "build test, test", also: Some(ZIG.main), ..ZIG.with(Tests, "zig test") },
    Tool { operands: Operands::Filters, opaque: "run, test*, check*, lint*, fmt", ..ZIG },
    Tool { fixes: Unless("--check"), ..tool(Format, "zig fmt") },
    Tool {
        valued: "-I, -j, --jobs, -e, --exec, --formatter",
        idle: "-D --dry",
        ..tool(Tests, "prove")
    },
    Tool { operands: Operands::Filters, ..tool(Tests, "cabal test") },
    Tool { operands: Operands::Filters, ..tool(Build, "cabal build") },
    Tool { operands: Operands::Filters, ..tool(Tests, "stack test") },
    Tool { programs: "terraform, tofu", ..tool(Lint, "terraform validate") },
    Tool {
        programs: "terraform, tofu",
        one_dash: true,
        fixes: Unless("-check"),
        ..tool(Format, "terraform fmt")
    },
    Tool { idle: "--init", fixes: With("--fix"), ..tool(Lint, "tflint") },
    Tool { valued: "-f, --values, --set", ..tool(Lint, "helm lint") },
    Tool { valued: "-c, --config", filters: "--ignore=", ..tool(Lint, "hadolint") },
    Tool {
        one_dash: true,
        valued: "-config-file, -format",
        filters: "-ignore=",
        ..tool(Lint, "actionlint")
    },
    Tool { valued: "-c, --config-file, -d, --config-data, -f, --format", ..tool(Lint, "yamllint") },
    Tool {
        programs: "markdownlint, markdownlint-cli, markdownlint-cli2",
        valued: "-c, --config",
        filters: "-i --ignore=, --disable...",
        fixes: With("-f --fix"),
        ..tool(Lint, "markdownlint")
    },
    Tool { valued: "-L, -I", filters: "-S --skip=", fixes: With("-w"), ..tool(Lint, "codespell") },
    Tool { valued: "-c, --config", fixes: With("-w --write-changes"), ..tool(Lint, "typos") },
    Tool { paths: "--path=", ..tool(Lint, "buf lint") },
    Tool { subcommands: "check", ..tool(Format, "dprint") },
    Tool { subcommands: "fmt", fixes: Unless(""), ..tool(Format, "dprint") },
    Tool { fixes: Unless("-c --check"), ..tool(Format, "stylua") },
];
