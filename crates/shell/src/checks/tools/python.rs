//! Python's tools.

use crate::checks::CheckKind::*;
use crate::checks::tool::Fixes::{Unless, With};
use crate::checks::tool::{Operands, Tool, tool};

const RUFF: Tool = Tool {
    valued: "--config, --output-format, -o, --output-file, --target-version, --line-length,
        --cache-dir, --stdin-filename, --extension, --fixable, --unfixable, --extend-fixable, --color",
    filters: "--select=, --ignore --extend-ignore=, --exclude --extend-exclude=,
        --per-file-ignores=, --range=",
    extras: "--extend-select=",
    idle: "-w --watch, --show-files, --show-settings, rule, config, linter, clean, server, version,
        help, analyze",
    fixes: With("--fix, --fix-only"),
    ..tool(Lint, "ruff")
};

pub(super) static TOOLS: &[Tool] = &[
    Tool {
        programs: "pytest, py.test",
        valued: "-n, --numprocesses, --maxprocesses, --dist, -p, -r, -W, --pythonwarnings, -o,
            --override-ini, --tb, --maxfail, --timeout, --timeout-method, --durations,
            --durations-min, --color, --code-highlight, --capture, --show-capture, --rootdir,
            --confcutdir, --basetemp, --import-mode, --assert, --junitxml, --junit-xml,
            --junit-prefix, --html, --cov, --cov-report, --cov-config, --cov-fail-under,
            --cov-context, --log-level, --log-cli-level, --log-file, --log-file-level,
            --log-format, --log-cli-format, --verbosity, --reruns, --reruns-delay, --count,
            --randomly-seed, --random-order-seed, --hypothesis-seed, --hypothesis-profile,
            --asyncio-mode, --ds, --dc, --pdbcls, --lfnf, --doctest-report, --report-log,
            --json-report-file, --alluredir, --browser, --base-url, --debug, --report-chars,
            --last-failed-no-failures, --log-date-format, --log-cli-date-format, --log-disable",
        filters: "-k=, -m=, --deselect=, --ignore=, --ignore-glob=, --lf --last-failed,
            --sw --stepwise, --testmon, --picked, --splits=, --group=",
        extras: "--doctest-modules, --doctest-glob=, --runslow --run-slow, --run-integration",
        suites: "-c --config-file=",
        idle: "--co --collect-only --collectonly, --fixtures, --fixtures-per-test, --markers,
            --setup-plan, --setup-only, --cache-show, -V, -f --looponfail",
        variable: "PYTEST_ADDOPTS",
        ..tool(Tests, "pytest")
    },
    Tool {
        subcommands: "discover, ",
        valued: "-t, --top-level-directory, --durations",
        paths: "-s --start-directory=",
        filters: "-k=, -p --pattern=",
        ..tool(Tests, "unittest")
    },
    Tool {
        programs: "manage.py, django-admin, django",
        valued: "-v, --verbosity, --parallel, --shuffle, --pythonpath, --testrunner, --durations,
            -t, --top-level-directory, --settings",
        filters: "-k=, -p --pattern=, --tag=, --exclude-tag=",
        ..tool(Tests, "django test")
    },
    Tool {
        programs: "manage.py, django-admin, django",
        valued: "-v, --verbosity, --settings, --fail-level, --database",
        filters: "-t --tag=",
        extras: "--deploy",
        ..tool(Other, "django check")
    },
    Tool { programs: "nose2, nosetests", valued: "-s, -c, --config", ..tool(Tests, "nose") },
    Tool { filters: "-t --tags=, -n --name=", valued: "-f, --format, -D", ..tool(Tests, "behave") },
    Tool { valued: "-o, --option", ..tool(Tests, "doctest") },
    Tool { fixes: Unless("--check, --diff"), ..RUFF.with(Format, "ruff format") },
    Tool { subcommands: "check, ", ..RUFF },
    Tool {
        valued: "--config, --format, --max-line-length, --max-complexity, -j, --jobs,
            --output-file",
        filters: "--select=, --ignore --extend-ignore=, --exclude --extend-exclude=",
        extras: "--extend-select=",
        ..tool(Lint, "flake8")
    },
    Tool {
        valued: "--rcfile, -j, --jobs, -f, --output-format, --fail-under, --max-line-length,
            --load-plugins, -r, --reports, -s, --score, --recursive, --msg-template, --output,
            --init-hook, --py-version, --source-roots, --fail-on",
        filters: "-d --disable=, -E --errors-only, --ignore=, --ignore-paths=, --ignore-patterns=",
        extras: "-e --enable=",
        idle: "--list-msgs, --generate-rcfile, --help-msg=",
        ..tool(Lint, "pylint")
    },
    tool(Lint, "pyflakes"),
    Tool {
        valued: "--max-line-length",
        filters: "--select=, --ignore=",
        ..tool(Lint, "pycodestyle")
    },
    Tool {
        valued: "-c, --configfile, -f, --format, -o, --output",
        filters: "-x --exclude=, -s --skip=, -t --tests=, -l",
        ..tool(Lint, "bandit")
    },
    Tool {
        valued: "--config-file, --python-version, --python-executable, --platform, --cache-dir,
            --follow-imports, --junit-xml, --html-report, --txt-report, -O, --output, -n,
            --num-workers, --enable-incomplete-feature",
        packages: "-p --package=, -m --module=",
        filters: "--exclude=, --disable-error-code=, -c --command=",
        extras: "--strict, --check-untyped-defs, --enable-error-code=",
        idle: "-V",
        ..tool(Types, "mypy")
    },
    Tool { programs: "dmypy", subcommands: "run, check", ..tool(Types, "mypy") },
    Tool {
        programs: "pyright, basedpyright",
        valued: "--pythonversion, --pythonpath, --pythonplatform, --level, -v, --venvpath,
            --threads",
        paths: "-p --project=",
        idle: "-w --watch, --createstub=",
        ..tool(Types, "pyright")
    },
    Tool {
        valued: "--python, --python-version, --output-format, --color",
        folder: "--project=",
        filters: "--exclude=, --ignore=",
        idle: "-W --watch",
        ..tool(Types, "ty check")
    },
    Tool { valued: "-c, --config, --output-format", ..tool(Types, "pyrefly check") },
    Tool {
        valued: "-l, --line-length, -t, --target-version, --config, -W, --workers",
        filters: "--exclude --extend-exclude --force-exclude=, --include=, --line-ranges=",
        idle: "-c --code=",
        fixes: Unless("--check, --diff"),
        ..tool(Format, "black")
    },
    Tool {
        valued: "--profile, -l, -w, --line-length, --sp, --settings-path, --settings-file, -j",
        filters: "-s --skip=, --sg --skip-glob=",
        fixes: Unless("-c --check --check-only, --diff --df"),
        ..tool(Format, "isort")
    },
    Tool { valued: "--style", fixes: With("-i --in-place"), ..tool(Format, "yapf") },
    Tool { valued: "--max-line-length", fixes: With("-i --in-place"), ..tool(Format, "autopep8") },
    Tool { programs: "py_compile, compileall", valued: "-j, -x", ..tool(Other, "py_compile") },
    Tool { operands: Operands::Ignored, packages: "--package=", ..tool(Build, "uv build") },
    Tool { operands: Operands::Ignored, ..tool(Build, "poetry build") },
    Tool { operands: Operands::Ignored, ..tool(Build, "mkdocs build") },
    Tool { operands: Operands::Ignored, filters: "-b=", ..tool(Build, "sphinx-build") },
];
