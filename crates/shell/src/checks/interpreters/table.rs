//! The interpreters, and how each is told what to run.

use crate::checks::{Names, Stack};

pub(in crate::checks) struct Interpreter {
    pub programs: Names,
    pub stack: Option<Stack>,
    /// The subcommand that runs something; if the list is empty, or ends in a comma, it needs none.
    pub verb: Names,
    pub takes: Takes,
    pub valued: Names,
    /// Options after which the first operand is code.
    pub inline: Names,
    /// Options after which the first operand is a module or an installed program.
    pub module: Names,
    /// Options with which it only checks a script's syntax.
    pub syntax: Names,
    /// Options and first operands with which it serves, watches or reports.
    pub idle: Names,
}

/// What its first operand is.
#[derive(PartialEq, Eq)]
pub(in crate::checks) enum Takes {
    Script,
    /// A script if it has an extension, and otherwise one of the project's tasks.
    ScriptOrTask,
    Program,
    /// A Go package, which may be a well-known tool's.
    Package,
    /// It runs the project's own program, so every operand is that program's.
    Nothing,
}

const fn runs(programs: Names, stack: Option<Stack>, valued: Names) -> Interpreter {
    let (verb, inline, module, syntax, idle) = ("", "", "", "", "");
    Interpreter {
        programs,
        stack,
        verb,
        takes: Takes::Script,
        valued,
        inline,
        module,
        syntax,
        idle,
    }
}

pub(super) const PYTHON: Option<Stack> = Some(Stack::Python);
pub(super) const JAVASCRIPT: Option<Stack> = Some(Stack::JavaScript);
pub(super) const SHELLS: Names = "bash, sh, zsh, dash, ksh, ash";
const NODE_VALUED: Names = "-r, --require, --import, --loader, --experimental-loader, -C,
    --conditions, --env-file, --input-type, --max-old-space-size, --stack-size, --tsconfig, -P,
    --project, -O, --compiler-options, --test-name-pattern, --test-skip-pattern, --test-reporter,
    --test-reporter-destination, --test-concurrency, --test-timeout, --test-shard, --disable-warning";
const COVERAGE_VALUED: Names = "--source, --include, --omit, --rcfile, --data-file, --context,
    --concurrency, --debug";
const NYC_VALUED: Names = "-r, --reporter, -x, --exclude, -n, --include, -e, --extension, -o,
    --reports-dir, --report-dir, --temp-dir, --temp-directory, --lines, --branches, --functions,
    --statements, --src, -c, --config, -i, --require";

pub(super) static INTERPRETERS: &[Interpreter] = &[
    Interpreter {
        inline: "-c",
        module: "-m",
        idle: "-V, -h",
        ..runs("python, pypy, py", PYTHON, "-X, -W")
    },
    Interpreter {
        verb: "run",
        module: "-m, --module",
        ..runs("coverage", PYTHON, COVERAGE_VALUED)
    },
    Interpreter {
        inline: "-e, --eval, -p, --print",
        syntax: "-c, --check",
        idle: "-v, -h, --watch, watch",
        ..runs(
            "node, nodejs, tsx, ts-node, vite-node, babel-node, jiti, zx",
            JAVASCRIPT,
            NODE_VALUED,
        )
    },
    Interpreter {
        verb: "run, ",
        takes: Takes::ScriptOrTask,
        inline: "-e, --eval, -p, --print, eval",
        idle: "-v, --watch, --hot",
        ..runs(
            "bun, deno",
            JAVASCRIPT,
            "--cwd, -F, --filter, -r, --preload, -c, --config, --env-file",
        )
    },
    Interpreter {
        takes: Takes::Program,
        idle: "report, merge, instrument",
        ..runs("c8, nyc", JAVASCRIPT, NYC_VALUED)
    },
    Interpreter {
        inline: "-e",
        module: "-S",
        syntax: "-c",
        ..runs("ruby, jruby", Some(Stack::Ruby), "-I, -r, -E")
    },
    Interpreter {
        inline: "-r",
        syntax: "-l",
        idle: "-S, -m, -i, -v, --ini",
        ..runs("php", Some(Stack::Php), "-d, -c, -t")
    },
    Interpreter { inline: "-e, -E", syntax: "-c", ..runs("perl", None, "-I, -M") },
    Interpreter { syntax: "-n", ..runs(SHELLS, None, "-o, -O") },
    Interpreter { inline: "-e", ..runs("elixir", Some(Stack::Elixir), "-r") },
    Interpreter { inline: "-e", ..runs("lua, Rscript, julia", None, "") },
    Interpreter { verb: "run", takes: Takes::Package, ..runs("go", Some(Stack::Go), "") },
    Interpreter {
        verb: "tool",
        takes: Takes::Program,
        idle: "cover, pprof, nm, objdump, trace, dist",
        ..runs("go", Some(Stack::Go), "")
    },
    Interpreter { verb: "run, r", takes: Takes::Nothing, ..runs("cargo", Some(Stack::Rust), "") },
    Interpreter { verb: "run", takes: Takes::Nothing, ..runs("dotnet", Some(Stack::Dotnet), "") },
    Interpreter { verb: "run", takes: Takes::Nothing, ..runs("swift", Some(Stack::Swift), "") },
    Interpreter { verb: "run", takes: Takes::ScriptOrTask, ..runs("dart", Some(Stack::Dart), "") },
    Interpreter { verb: "run", takes: Takes::ScriptOrTask, ..runs("mix", Some(Stack::Elixir), "") },
];
