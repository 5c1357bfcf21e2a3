use crate::{discovery, finds};

const CI: &str = ".github/workflows/ci.yml";

fn workflow(jobs: &str) -> String {
    format!("on: [pull_request]\njobs:\n{jobs}\n")
}

#[test]
fn a_step_becomes_what_a_developer_would_type() {
    for (text, expected) in [
        ("npm ci && npm run test", &["npm test"][..]),
        ("pytest -v --cov app --junitxml=out.xml | tee log", &["pytest"]),
        (
            "uv run --locked --group lint ruff check --output-format github",
            &["uv run --group lint ruff check"],
        ),
        ("cd web && CI=true pnpm test --shard ${{ matrix.shard }}/4", &["cd web && pnpm test"]),
        ("go test -coverprofile=c.out $(go list ./... | grep -v x)", &["go test ./..."]),
        ("cargo +${{ matrix.rust }} test --features ${{ steps.a.outputs.b }}", &["cargo test"]),
        ("tox -e ${{ matrix.python }}", &["tox -e py"]),
        ("pre-commit run --from-ref $A --to-ref HEAD", &["pre-commit run --all-files"]),
        ("dotnet build; dotnet test --no-build", &["dotnet test"]),
        ("pytest tests/a; pytest; mypy .", &["pytest", "mypy ."]),
        ("mvn -B verify jacoco:report", &["mvn verify"]),
        ("mvn sonar:sonar", &[]),
        ("make check", &["make check"]),
        ("make ${{ steps.a.outputs.b }}", &[]),
        ("eslint . || true", &[]),
        ("npx playwright test; npm run test:e2e; npm run bench", &[]),
        ("npm run lint:fix; prettier --write .; npm publish; docker build .", &[]),
        ("cd elsewhere && pytest", &[]),
        ("cmake --build made-by-ci; cargo check --target wasm32-wasip1", &[]),
    ] {
        let jobs = format!("  a:\n    steps:\n      - run: |\n          {text}");
        finds(&[(CI, &workflow(&jobs)), ("web/a.js", "")], expected);
    }
}

#[test]
fn only_what_has_to_pass_on_a_pull_request_counts() {
    for (setting, counts) in [
        ("if: github.event_name == 'pull_request'", true),
        ("if: ${{ !cancelled() && needs.a.outputs.b == 'true' }}", true),
        ("if: github.event_name == 'push' || github.repository == 'a/b'", true),
        ("runs-on: ubuntu-latest", true),
        ("if: github.ref == 'refs/heads/main'", false),
        ("if: startsWith(github.ref, 'refs/tags/') && github.repository == 'a/b'", false),
        ("if: github.event_name == 'schedule'", false),
        ("if: contains(github.event.pull_request.labels.*.name, 'full')", false),
        ("continue-on-error: true", false),
        ("runs-on: windows-latest", false),
        ("name: End-to-end tests", false),
        ("name: CodeQL", false),
    ] {
        let jobs = format!("  a:\n    {setting}\n    steps: [run: pytest]");
        finds(&[(CI, &workflow(&jobs))], if counts { &["pytest"] } else { &[] });
    }
}

#[test]
fn a_push_counts_only_where_no_pull_request_is_checked() {
    let on =
        |trigger: &str, line: &str| format!("on: {trigger}\njobs: {{a: {{steps: [run: {line}]}}}}");
    let main = on("{push: {branches: [main]}}", "jest");
    for (other, expected) in [
        (on("merge_group", "pytest"), "pytest"),
        (on("push", "pytest"), "pytest"),
        (on("pull_request", "echo hello"), "jest"),
        (on("{push: {tags: [v*]}}", "pytest"), "jest"),
        (on("{pull_request: {types: [closed]}}", "pytest"), "jest"),
    ] {
        finds(&[(CI, &main), (".github/workflows/other.yaml", &other)], &[expected]);
    }
}

#[test]
fn matrices_variables_and_folders_are_filled_in() {
    let jobs = "  a:
    runs-on: ${{ matrix.os }}
    strategy: {matrix: {os: [macos-14, ubuntu-latest], node: [20, 22], task: [lint, test]}}
    env: {MANAGER: pnpm}
    defaults: {run: {working-directory: web}}
    steps:
      - run: $MANAGER run ${{ matrix.task }}
      - {run: mypy ., working-directory: .}
      - {run: jest, if: runner.os == 'Windows'}";
    finds(
        &[(CI, &workflow(jobs)), ("web/a.js", "")],
        &["cd web && pnpm run test", "cd web && pnpm run lint", "mypy ."],
    );
}

#[test]
fn workflows_and_actions_are_followed() {
    let jobs = "  a: {uses: ./.github/workflows/shared.yml, with: {task: lint}}
  b:
    steps:
      - uses: ./.github/actions/test
      - {uses: golangci/golangci-lint-action@v8, with: {working-directory: api}}
  deploy: {steps: [run: npm run build]}";
    let shared = "on: {workflow_call: {inputs: {task: {type: string}}}}\njobs:\n  a:\n    steps:\n      - run: make ${{ inputs.task }}";
    let action =
        "inputs: {tool: {default: pytest}}\nruns:\n  steps:\n    - run: ${{ inputs.tool }}";
    finds(
        &[
            (CI, &workflow(jobs)),
            (".github/workflows/shared.yml", shared),
            (".github/actions/test/action.yml", action),
            ("api/a.go", ""),
        ],
        &["pytest", "make lint", "cd api && golangci-lint run"],
    );
}

#[test]
fn a_workflow_for_some_paths_is_owed_only_for_those() {
    let text = "on: {pull_request: {paths: ['web/**', '**.ts', package.json, '!**.md']}}\njobs: {a: {steps: [run: jest]}}";
    let found = discovery(&[(CI, text)]).checks;
    assert_eq!(
        (&*found[0].source, &found[0].only_for),
        (CI, &["web/**", "**/*.ts", "/package.json"].map(String::from).to_vec())
    );
    let always = workflow("  a: {steps: [run: jest]}");
    assert_eq!(
        discovery(&[(CI, text), (".github/workflows/z.yml", &always)]).checks[0].only_for,
        [""; 0]
    );
}

#[test]
fn each_kind_has_a_place_in_a_short_list() {
    let tests: String = (0..12).map(|number| format!("pytest t{number}; ")).collect();
    let found =
        discovery(&[(CI, &workflow(&format!("  a: {{steps: [run: {tests}mypy .]}}")))]).checks;
    assert_eq!((found.len(), &*found[7].command), (8, "mypy ."));
}

#[test]
fn nothing_that_is_listed_publishes() {
    let makefile = "test:\n\tpytest\ndeploy:\n\tscp a b:\n\
        pages:\n\tcargo build\n\tprettier -w out\nrender: pages\n";
    for (run, expected) in [
        ("mvn -U deploy -pl deploy", &["mvn -U verify -pl deploy"][..]),
        ("gradle -q publish check", &["gradle -q check"]),
        (
            "dotnet build A.sln -c Release; dotnet pack",
            &["make test", "dotnet build A.sln -c Release"],
        ),
        ("make test deploy; jest", &["jest"]),
        ("make render; jest", &["jest"]),
    ] {
        let text = workflow(&format!("  a: {{steps: [run: {run}]}}"));
        finds(&[(CI, &text), ("Makefile", makefile)], expected);
    }
    let hooks = "repos: [{repo: r, hooks: [id: ruff, id: stamp-release]}]";
    let text = workflow("  a: {steps: [run: pre-commit run -a]}");
    finds(&[(CI, &text), (".pre-commit-config.yaml", hooks)], &["pre-commit run -a"]);
}

#[test]
fn a_convention_stands_in_for_another_repositorys_workflow() {
    for (called, expected) in [
        ("lint", &["go test -race ./...", "golangci-lint run"][..]),
        ("go-ci", &["go test -race ./...", "golangci-lint run"]),
        ("labeler", &["go test -race ./..."]),
    ] {
        let text = workflow(&format!(
            "  a: {{steps: [run: go test -race ./...]}}\n  b: {{uses: o/r/.github/workflows/{called}.yml@v1}}"
        ));
        finds(&[(CI, &text), ("go.mod", ""), (".golangci.yml", "")], expected);
    }
}
