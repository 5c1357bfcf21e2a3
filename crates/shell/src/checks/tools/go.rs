//! Go's tools.

use crate::checks::CheckKind::*;
use crate::checks::tool::Fixes::{Unless, With};
use crate::checks::tool::{Operands, Tool, tool};

const GO: Tool = Tool {
    one_dash: true,
    valued: "-o, -p, -count, -timeout, -parallel, -cpu, -shuffle, -vet, -exec, -ldflags, -gcflags,
        -asmflags, -mod, -modfile, -overlay, -buildmode, -coverprofile, -covermode, -coverpkg,
        -cpuprofile, -memprofile, -blockprofile, -mutexprofile, -trace, -outputdir, -benchtime,
        -fuzztime, -vettool, -f, --format, --junitfile, --jsonfile, --max-fails",
    folder: "-C=",
    filters: "-run -test.run=, -skip=, -short, -testify.m=, -ginkgo.focus=",
    extras: "-tags=, -race, -bench=, -fuzz=",
    operands: Operands::GoPackages,
    idle: "-list=, -n, --watch",
    variable: "GOFLAGS",
    ..tool(Build, "go build")
};

const TEST: Tool = Tool { also: Some(GO.main), without_main: "-c", ..GO.with(Tests, "go test") };

/// Without one of these options it only prints the file.
const GOFMT: Tool = Tool {
    one_dash: true,
    when: "-l, -d, -w",
    valued: "-r, -local, -lang",
    fixes: With("-w"),
    ..tool(Format, "gofmt")
};

const GOLANGCI: Tool = Tool {
    valued: "-c, --config, --timeout, -j, --concurrency, --out-format, --color,
        --max-issues-per-linter, --max-same-issues, --modules-download-mode",
    filters: "-D --disable=, --disable-all, --default=, --enable-only=, -n --new, --new-from-rev=,
        --new-from-merge-base=, --fast --fast-only",
    extras: "-E --enable=, --build-tags=",
    fixes: With("--fix"),
    ..tool(Lint, "golangci-lint")
};

pub(super) static TOOLS: &[Tool] = &[
    Tool { programs: "go, richgo", ..TEST },
    GO,
    Tool { also: Some(GO.main), ..GO.with(Lint, "go vet") },
    Tool { subcommands: "fmt", main: GOFMT.main, fixes: Unless(""), ..GO },
    // With no arguments for `go test` it runs every package.
    Tool {
        programs: "gotestsum",
        subcommands: "",
        operands: Operands::Paths,
        paths: "--packages=",
        ..TEST
    },
    Tool {
        programs: "ginkgo",
        subcommands: "run, ",
        filters: "-focus=, -skip=, -label-filter=, -focus-file=, -skip-package=",
        operands: Operands::Paths,
        idle: "watch, bootstrap, generate, version, -dry-run",
        ..TEST
    },
    Tool { subcommands: "run", ..GOLANGCI },
    Tool { fixes: Unless("-d --diff"), ..GOLANGCI.with(Format, "golangci-lint fmt") },
    Tool { programs: "staticcheck", filters: "-checks=", ..GO.with(Lint, "staticcheck") },
    Tool { programs: "revive", valued: "-config, -formatter", ..GO.with(Lint, "revive") },
    Tool { programs: "govulncheck", ..GO.with(Other, "govulncheck") },
    GOFMT,
    Tool { programs: "gofumpt", ..GOFMT.with(Format, "gofumpt") },
    Tool { programs: "goimports", ..GOFMT.with(Format, "goimports") },
];
