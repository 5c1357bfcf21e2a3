use andon_project::is_source;

use crate::{Tree, finds};

#[test]
fn with_no_ci_the_usual_tasks_stand_in() {
    let scripts = r#"{"scripts": {"test": "jest", "lint": "eslint .", "lint:fix": "eslint --fix .",
        "format": "prettier --write .", "type-check": "tsc --noEmit", "dev": "vite"}}"#;
    let placeholder = r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#;
    let cases: &[(Tree, &[&str])] = &[
        (&[("package.json", scripts)], &["npm test", "npm run lint", "npm run type-check"]),
        (
            &[("package.json", scripts), ("bun.lock", "")],
            &["bun run test", "bun run lint", "bun run type-check"],
        ),
        (&[("package.json", placeholder)], &[]),
        (
            &[("Makefile", "test:\n\tgo test ./...\nfmt:\n\tgofmt -w .\n"), ("go.mod", "")],
            &["make test"],
        ),
        (
            &[("justfile", "lint:\n  cargo clippy\n"), ("Cargo.toml", "[package]")],
            &["cargo test", "just lint"],
        ),
        (&[("mise.toml", "tasks.check = 'frobnicate'")], &["mise run check"]),
        (
            &[(
                "tox.ini",
                "[tox]\nenvlist = py312, lint\n[testenv]\ncommands = pytest\n[testenv:lint]\ncommands = flake8",
            )],
            &["tox -e py", "tox -e lint"],
        ),
        (
            &[("pyproject.toml", "[tool.pytest.ini_options]\n[tool.ruff]"), ("uv.lock", "")],
            &["uv run pytest", "uv run ruff check"],
        ),
        (&[("pyproject.toml", "[project]")], &[]),
        (&[("pom.xml", ""), ("mvnw", "")], &["./mvnw test"]),
        (&[("App.sln", "")], &["dotnet test"]),
        (&[("api/go.mod", ""), ("examples/Cargo.toml", "[package]")], &["cd api && go test ./..."]),
        (
            &[
                (".github/workflows/ci.yml", "on: push\njobs: {a: {steps: [run: go build ./...]}}"),
                ("go.mod", ""),
            ],
            &["go test ./..."],
        ),
    ];
    for (tree, expected) in cases {
        finds(tree, expected);
    }
}

#[test]
fn the_files_that_matter_are_told_from_code() {
    for path in [
        "web/package.json",
        ".github/workflows/a.yml",
        "rules.mk",
        "scripts/test",
        "mise-tasks/lint",
        "ci/jobs.yml",
    ] {
        assert!(is_source(path), "{path}");
    }
    for path in ["src/main.rs", "README.md", "config/app.yml", "NotMakefile", "scripts/a.py"] {
        assert!(!is_source(path), "{path}");
    }
}
