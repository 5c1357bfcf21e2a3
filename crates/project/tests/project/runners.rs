use crate::resolves;

#[test]
fn make() {
    let makefile = "include tools.mk\nARGS ?=\n.PHONY: test lint\n\
        all: lint test\n\
        lint: bin/tool\n\t@$(RUFF) check \\\n\t  .\n\
        test:\n\t-cd sub && pytest $(ARGS)\n\tmypy .\n\
        bin/tool:\n\tgo build ./tool\n\
        nested:\n\t$(MAKE) -C sub\n\
        only-%:\n\tpytest $*\n\
        check:\n\tfrobnicate\n\
        spec:\n\t@if [ -n \"$$X\" ]; then jest; else mocha; fi\n";
    let tools = "ifeq ($(OS),Windows_NT)\nRUFF := other\nelse\nRUFF := uv run ruff\nendif\n";
    resolves(
        &[("GNUmakefile", makefile), ("tools.mk", tools), ("sub/makefile", "app:\n\tfrobnicate\n")],
        &[
            ("make lint", "lint ruff (lint)"),
            ("make -j 4 test ARGS=a.py", "tests pytest (test) in sub [a.py]; types mypy (test)"),
            ("make", "lint ruff (lint); tests pytest (test) in sub; types mypy (test)"),
            ("make nested", "build (build) in sub"),
            ("make only-api", "tests pytest (only-api) [api]"),
            ("make check", "other (check); ?"),
            ("make spec", "tests (spec)"),
            ("make -n test", ""),
        ],
    );
    resolves(
        &[],
        &[("make", "build (build)"), ("make test K=a", "tests (test) [K=a]"), ("make clean", "")],
    );
}

#[test]
fn just() {
    let justfile = "runner := \"uv run\"\nalias t := test\nmod web\n\n\
        all: lint (test \"a.py\")\n\n\
        # Some words: here.\n[group('x')]\n@lint:\n    {{ runner }} ruff check\n\n\
        test *args='':\n    @pytest {{args}}\n\n\
        [working-directory: 'web']\ntypes:\n    #!/usr/bin/env bash\n    set -e\n    tsc --noEmit\n";
    resolves(
        &[("Justfile", justfile), ("web/mod.just", "test:\n  jest\n")],
        &[
            ("just", "lint ruff (lint); tests pytest (test) [a.py]"),
            ("just lint t b.py", "lint ruff (lint); tests pytest (test) [b.py]"),
            ("just types", "types tsc (types) in web"),
            ("just web test", "tests jest (test) in web"),
            ("just web::test", "tests jest (test) in web"),
            ("just --list", ""),
        ],
    );
}

#[test]
fn mise() {
    let config = "[tasks]\ntypes = 'mypy .'\n[tasks.lint]\ndepends = ['lint:*']\n\
        [tasks.'lint:py']\nrun = ['ruff check']\n[tasks.test]\nalias = 't'\ndir = 'api'\nrun = 'pytest'\n";
    resolves(
        &[
            (".config/mise.toml", config),
            ("mise-tasks/lint/js.sh", "#!/bin/sh\n#MISE depends=['types']\neslint .\n"),
        ],
        &[
            ("mise run lint", "lint ruff (lint:py); types mypy (types); lint eslint (lint:js)"),
            ("mise t -- a.py", "tests pytest (test) in api [a.py]"),
            ("mise r types ::: build", "types mypy (types); build (build)"),
            ("mise install", ""),
        ],
    );
}

#[test]
fn task() {
    let taskfile = "version: '3'\nincludes:\n  web: {taskfile: ./web, dir: web}\nvars: {RUN: uv run}\ntasks:\n  \
        lint: ruff check\n  test:\n    deps: [lint]\n    cmds:\n      - '{{.RUN}} pytest {{.CLI_ARGS}}'\n      - task: web:test\n";
    resolves(
        &[("Taskfile.yaml", taskfile), ("web/Taskfile.yml", "tasks:\n  test: [jest]\n")],
        &[
            (
                "task test -- a.py",
                "lint ruff (lint); tests pytest (test) [a.py]; tests jest (web:test) in web",
            ),
            ("task build", "build (build)"),
        ],
    );
}

#[test]
fn tox() {
    let ini = "[tox]\nenvlist = py{311,312}, lint\n[testenv]\ncommands =\n  !lint: pytest {posargs:tests}\n  \
        lint: ruff check\n[testenv:types]\ncommands = {envpython} -m mypy .\n";
    let toml = "[tool.tox]\nenv_list = ['py311', 'py312', 'lint']\n[tool.tox.env_run_base]\n\
        commands = [['pytest', {replace = 'posargs', default = ['tests']}]]\n\
        [tool.tox.env.lint]\ncommands = [['ruff', 'check']]\n[tool.tox.env.types]\ncommands = [['mypy', '.']]\n";
    for file in [("tox.ini", ini), ("pyproject.toml", toml)] {
        resolves(
            &[file],
            &[
                ("tox", "tests pytest (py311) [tests]; lint ruff (lint)"),
                ("python -m tox -e py -- a.py", "tests pytest (py) [a.py]"),
                ("tox run -e lint,types", "lint ruff (lint); types mypy (types)"),
                ("tox --notest", ""),
            ],
        );
    }
}

#[test]
fn pre_commit() {
    let config = "repos:\n- repo: a\n  hooks:\n  - id: trailing-whitespace\n  - id: ruff\n  - id: mypy\n    stages: [manual]\n\
        - repo: local\n  hooks:\n  - {id: unit, entry: pytest, language: system}\n";
    resolves(
        &[(".pre-commit-config.yaml", config)],
        &[
            ("pre-commit run -a", "lint ruff (ruff); tests pytest (unit)"),
            ("prek run ruff --files a.py", "lint ruff (ruff) [a.py]"),
            ("pre-commit run ruff", "lint ruff (ruff) [changed files]"),
            ("pre-commit run -a --hook-stage manual mypy", "types mypy (mypy)"),
            ("pre-commit run -a trailing-whitespace", "lint (trailing-whitespace)"),
            ("pre-commit install", ""),
        ],
    );
}

#[test]
fn composer_and_the_runners_known_by_name() {
    resolves(
        &[
            (
                "composer.json",
                r#"{"scripts": {"test": "@php vendor/bin/phpunit", "ci": ["@test", "phpcs"]}}"#,
            ),
            (".cargo/config.toml", "[alias]\ntidy-up = 'fmt --check'\n"),
        ],
        &[
            ("composer ci", "tests phpunit (test); lint phpcs (ci)"),
            ("composer install", ""),
            ("cargo tidy-up", "format cargo fmt (tidy-up)"),
            ("cargo xtask lint", "lint (lint)"),
            ("bundle exec rake spec rubocop", "tests (spec); lint (rubocop)"),
            ("rake db:migrate", ""),
            ("nox -s lint tests", "lint (lint); tests (tests)"),
            ("hatch run types:check", "types (types:check)"),
            ("pdm run test", "tests (test)"),
            ("poe lint", "lint (lint)"),
        ],
    );
}

#[test]
fn scripts_and_containers() {
    resolves(
        &[
            (
                "scripts/test.sh",
                "#!/bin/bash\nset -e\ncd \"$(dirname \"$0\")/../api\"\n${BIN}pytest \"$@\"\n",
            ),
            ("ci/lint.sh", "case $1 in\n  a) eslint . ;;\n  b) ruff check ;;\nesac\n"),
            ("try.sh", "frobnicate\n"),
            ("package.json", r#"{"scripts": {"lint": "eslint ."}}"#),
        ],
        &[
            ("./scripts/test.sh a.py", "tests pytest in api [a.py]"),
            ("bash ci/lint.sh", "lint (ci/lint.sh)"),
            ("./try.sh", "other [try.sh]"),
            ("docker compose exec web npm run lint", "lint eslint (lint)"),
        ],
    );
}

#[test]
fn a_task_runs_the_one_tool_of_its_kind_that_a_branch_holds() {
    let makefile = "lint:\n\tif command -v ruff; then ruff check; else echo skipped; fi\n\
        test:\n\tif [ -n \"$$A\" ]; then pytest a; else pytest b; fi\n\
        other:\n\tif [ -n \"$$A\" ]; then pytest; fi\n";
    resolves(
        &[("Makefile", makefile)],
        &[("make lint", "lint ruff (lint)"), ("make test", "tests (test)"), ("make other", "?")],
    );
}
