//! JavaScript's linters, type checkers, formatters and bundlers.

use crate::checks::CheckKind::*;
use crate::checks::tool::Fixes::{Unless, With};
use crate::checks::tool::{Operands, Tool, tool};

const TSC: Tool = Tool {
    programs: "tsc, tsgo",
    one_dash: true,
    valued: "-t, --target, -m, --module, --moduleResolution, --lib, --jsx, --types, --typeRoots,
        --outDir, --outFile, --rootDir, --baseUrl, --declarationDir, --tsBuildInfoFile,
        --generateTrace, --locale, --jsxImportSource, --moduleDetection, --ignoreDeprecations",
    paths: "-p --project=",
    extras: "--strict",
    also: Some((Build, "tsc")),
    without_main: "--noCheck",
    without_also: "--noEmit",
    idle: "-w --watch, --init, --showConfig, --listFilesOnly, --clean, --dry, -v",
    ..tool(Types, "tsc")
};

const ESLINT: Tool = Tool {
    programs: "eslint, eslint_d",
    valued: "-c, --config, --ext, -f, --format, -o, --output-file, --cache-location,
        --cache-strategy, --parser, --parser-options, --plugin, --rulesdir, --env, --global,
        --ignore-path, --fix-type, --stdin-filename, --concurrency, --flag, --max-warnings,
        --resolve-plugins-relative-to, --report-unused-disable-directives-severity",
    filters: "--ignore-pattern=, --no-eslintrc --no-config-lookup",
    extras: "--rule=",
    idle: "--print-config=, --init, --env-info, --inspect-config, -v",
    fixes: With("--fix"),
    ..tool(Lint, "eslint")
};

const BIOME: Tool = Tool {
    programs: "biome",
    valued: "--config-path, --reporter, --max-diagnostics, --diagnostic-level, --colors,
        --log-level, --stdin-file-path, --line-width, --indent-style",
    filters: "--only=, --skip=, --changed, --staged, --since=",
    fixes: With("--write, --fix, --apply, --apply-unsafe"),
    ..tool(Lint, "biome")
};

const ULTRACITE: Tool = Tool { also: Some((Format, "ultracite")), ..tool(Lint, "ultracite") };

const DENO: Tool = Tool {
    valued: "-c, --config, --ext, --import-map, --line-width",
    filters: "--ignore=, --rules-exclude=, --rules-tags=",
    idle: "--watch, --rules",
    ..tool(Types, "deno check")
};

const BUNDLER: Tool = Tool {
    valued: "-m, --mode, --outDir, --outdir, --outfile, --out-dir, -o, -d, --base, -l, --logLevel,
        --target, --format, --env, --configuration, --output-path, --assetsDir",
    folder: "--root=",
    suites: "--config -c=",
    idle: "-w --watch, --serve, serve, watch, -v",
    ..tool(Build, "")
};

const fn bundler(name: &'static str) -> Tool {
    Tool { programs: tool(Build, name).programs, ..BUNDLER.with(Build, name) }
}

pub(super) static TOOLS: &[Tool] = &[
    TSC,
    Tool { programs: "vue-tsc", also: Some((Build, "vue-tsc")), ..TSC.with(Types, "vue-tsc") },
    Tool {
        valued: "--tsconfig, --output, --threshold, --compiler-warnings",
        folder: "--workspace=",
        idle: "--watch",
        ..tool(Types, "svelte-check")
    },
    Tool { idle: "--watch", ..tool(Types, "astro check") },
    Tool { programs: "nuxt, nuxi", ..tool(Types, "nuxt typecheck") },
    tool(Types, "flow check"),
    DENO,
    Tool { fixes: With("--fix"), ..DENO.with(Lint, "deno lint") },
    Tool { fixes: Unless("--check"), ..DENO.with(Format, "deno fmt") },
    ESLINT,
    Tool { programs: "next", subcommands: "lint", paths: "-d --dir=, --file=", ..ESLINT },
    Tool { programs: "ng", subcommands: "lint", operands: Operands::Projects, ..ESLINT },
    Tool { programs: "expo, vue-cli-service", subcommands: "lint", ..ESLINT },
    Tool { subcommands: "check, ci", also: Some((Format, "biome")), ..BIOME },
    Tool { subcommands: "lint", ..BIOME },
    Tool { subcommands: "check", ..ULTRACITE },
    Tool { subcommands: "fix", fixes: Unless(""), ..ULTRACITE },
    Tool { subcommands: "format", main: (Format, "biome"), ..BIOME },
    Tool {
        valued: "-c, --config, --tsconfig, -f, --format, --ignore-path, --threads, --max-warnings",
        filters: "-A --allow=, --ignore-pattern=",
        extras: "-D --deny=, -W --warn=, --type-aware",
        idle: "--rules, --init, --print-config, -V",
        fixes: With("--fix, --fix-suggestions, --fix-dangerously"),
        ..tool(Lint, "oxlint")
    },
    Tool {
        valued: "-c, --config, -f, --formatter, -i, --ignore-path, --custom-syntax, --max-warnings",
        filters: "--ignore-pattern=",
        fixes: With("--fix"),
        ..tool(Lint, "stylelint")
    },
    Tool { fixes: With("--fix"), ..tool(Lint, "standard") },
    Tool { fixes: With("--fix"), ..tool(Lint, "xo") },
    Tool {
        valued: "-c, --config, --reporter",
        packages: "-W --workspace=",
        filters: "--include=, --exclude=, --production, --dependencies, --exports, --files",
        fixes: With("--fix"),
        ..tool(Lint, "knip")
    },
    Tool {
        when: "-c --check, -l --list-different, -w --write",
        valued: "--config, --ignore-path, --log-level, --loglevel, --parser, --plugin,
            --print-width, --tab-width, --trailing-comma, --end-of-line, --prose-wrap,
            --arrow-parens, --cache-location, --cache-strategy, --stdin-filepath",
        fixes: With("-w --write"),
        ..tool(Format, "prettier")
    },
    Tool {
        valued: "-c, --config",
        fixes: Unless("--check, --list-different"),
        ..tool(Format, "oxfmt")
    },
    bundler("vite build"),
    Tool { also: Some((Types, "next build")), ..bundler("next build") },
    Tool { programs: "nuxt, nuxi", ..bundler("nuxt build") },
    bundler("astro build"),
    bundler("nest build"),
    bundler("react-scripts build"),
    bundler("vue-cli-service build"),
    bundler("parcel build"),
    bundler("storybook build"),
    bundler("bun build"),
    Tool { operands: Operands::Projects, ..bundler("ng build") },
    Tool { programs: "webpack, webpack-cli", subcommands: "build, ", ..bundler("webpack") },
    bundler("rollup"),
    bundler("esbuild"),
    bundler("tsup"),
    bundler("tsdown"),
];
