//! What a command checks.

use std::path::Path;

use andon_shell::checks::{Check, Role};
use andon_shell::{Place, parse};

/// The kind and tool, then `task=`, `in=`, `p=` for packages, paths, `-[filters]` and `+[extras]`.
fn show(check: &Check) -> String {
    let mut parts = vec![<&str>::from(check.kind).to_owned()];
    parts.extend(check.tool.iter().map(|tool| format!("({tool})")));
    parts.extend(check.task.iter().map(|task| format!("task={task}")));
    let cwd = check.cwd.as_deref().unwrap_or(Path::new("?"));
    parts.extend((cwd != Path::new("/p")).then(|| format!("in={}", cwd.display())));
    parts.extend(check.packages.iter().map(|package| format!("p={package}")));
    parts.extend(check.paths.iter().cloned());
    parts.extend(check.filters.iter().map(|filter| format!("-[{filter}]")));
    parts.extend(check.extras.iter().map(|extra| format!("+[{extra}]")));
    parts.extend(check.end_to_end.then(|| "e2e".to_owned()));
    parts.extend(check.fixes.then(|| "fixes".to_owned()));
    parts.join(" ")
}

/// Each row is a line, `=>`, and the role of its last command. A final `; ..` leaves out the checks
/// after the first.
#[track_caller]
fn check(rows: &str) {
    let mut wrong = Vec::new();
    for (line, expected) in rows.lines().filter_map(|row| row.trim().rsplit_once(" => ")) {
        let script = parse(&line.replace("\\n", "\n"), Place { cwd: Path::new("/p"), home: None });
        let found = match script.commands.last().map(|command| command.role()) {
            Some(Role::Checks(checks)) => match checks.as_slice() {
                [first, _, ..] if expected.ends_with("; ..") => format!("{}; ..", show(first)),
                all => all.iter().map(show).collect::<Vec<_>>().join("; "),
            },
            Some(Role::None) => "none".to_owned(),
            Some(Role::Unknown) => "unknown".to_owned(),
            None => "no command".to_owned(),
        };
        if found != expected {
            wrong.push(format!("{line} => {found}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn how_a_run_is_shown_is_no_part_of_its_scope() {
    check(
        "pytest -xvs -n auto --tb short -p no:cacheprovider -W error -rA => tests (pytest)
        pytest --cov src --cov-report=term -n4 --maxfail 2 . => tests (pytest)
        pytest --cov -k a => tests (pytest) -[-k a]
        pytest --plugin-workers 4 => tests (pytest)
        jest -w 2 --ci --coverage false --watchAll=false => tests (jest)
        vitest run --reporter verbose --pool forks => tests (vitest)
        mocha -t 5000 -R dot => tests (mocha)
        rspec -f d --seed 1 -p => tests (rspec)
        go test -v -count 1 -p 1 -timeout=9s -ldflags '-s -w' ./... => tests (go test); ..
        cargo +nightly -q test --workspace -j2 -- --nocapture --test-threads 1 => tests (cargo test); ..
        dotnet test App.sln -c Release -v:q /p:A=b --logger trx => tests (dotnet test); ..
        ctest --test-dir build -j 8 --output-on-failure => tests (ctest)",
    );
}

#[test]
fn what_narrows_a_run_has_one_spelling() {
    check(
        "pytest -k x; pytest -k=x => tests (pytest) -[-k x]
        pytest -qkx => tests (pytest) -[-k x]
        pytest --last-failed -m 'not slow' => tests (pytest) -[--lf] -[-m not slow]
        pytest ./b/ /p/a.py::test_x => tests (pytest) a.py::test_x b
        PYTEST_ADDOPTS='-k x' pytest => tests (pytest) -[-k x]
        pytest a . => tests (pytest)
        pytest $FILES => tests (pytest) -[$FILES]
        ls | xargs pytest => tests (pytest) -[{}]
        pytest --skip-network => tests (pytest) -[--skip-network]
        python -m unittest discover -s tests -p 'a*' => tests (unittest) tests -[-p a*]
        python manage.py test shop.tests --parallel 4 --tag db => tests (django test) shop.tests -[--tag db]
        jest --testNamePattern=a src => tests (jest) src -[-t a]
        jest --selectProjects a b --ci => tests (jest) -[--selectProjects a] -[--selectProjects b]
        jest -c ./jest.config.js => tests (jest)
        jest -c e2e.json => tests (jest) -[--config e2e.json] +[--config e2e.json]
        vitest --shard 1/2 --root web => tests (vitest) in=/p/web -[--shard 1/2]
        playwright test a.spec.ts -g b => tests (playwright test) a.spec.ts -[-g b] e2e
        cypress run --spec a.cy.js,b.cy.js => tests (cypress run) a.cy.js b.cy.js e2e
        bundle exec rspec spec/a_spec.rb:12 -t slow => tests (rspec) spec/a_spec.rb:12 -[-t slow]
        bin/rails test test/models -n /a/ => tests (minitest) test/models -[-n /a/]
        php artisan test --filter=A => tests (phpunit) -[--filter A]
        dotnet test t/A.Tests/A.Tests.csproj --no-build => tests (dotnet test) p=A.Tests
        dotnet test t/A.Tests/ --no-build --filter B => tests (dotnet test) p=A.Tests -[--filter B]
        xcodebuild -scheme A -only-testing:B/c clean test => tests (xcodebuild) p=A -[-only-testing B/c]; ..
        bazel test //... => tests (bazel test); ..
        bazel test //app/... => tests (bazel test) app; ..",
    );
}

#[test]
fn go_and_cargo() {
    check(
        "go test ./a/... -run=X --short => tests (go test) a -[-run X] -[-short]; ..
        go test => tests (go test) p=p/*.go; ..
        go test . => tests (go test) p=p/*.go; ..
        go test . ./a => tests (go test) p=a/*.go p=p/*.go; ..
        go test ./a/ ./a/b -run X => tests (go test) p=a/*.go p=b/*.go a a/b -[-run X]; ..
        cd a/b && go test => tests (go test) in=/p/a/b p=b/*.go; ..
        go test . ./a/... => tests (go test) a; ..
        go test a_test.go => tests (go test) a_test.go; ..
        go -C svc test -tags a,b ./... => tests (go test) in=/p/svc +[-tags a] +[-tags b]; ..
        gotestsum --format dots -- ./a => tests (go test) a; build (go build) a
        go test -c ./a/... => build (go build) a
        go vet ./... => lint (go vet); build (go build)
        cargo test -p core parse --lib => tests (cargo test) p=core -[--lib] -[parse]; ..
        cargo nextest run -F 'a b' => tests (cargo test) +[--features a] +[--features b]; ..
        cargo test -- --ignored => tests (cargo test) -[--ignored] +[--include-ignored]; ..
        cargo test --manifest-path a/Cargo.toml => tests (cargo test) in=/p/a; ..
        cargo test --no-run => build (cargo build)
        cargo check -p test => build (cargo build) p=test
        cargo clippy --fix => lint (cargo clippy) fixes; build (cargo build)
        cargo clippy -- -Dwarnings => lint (cargo clippy) +[-D warnings]; ..
        cargo fmt --all -- --check => format (cargo fmt)
        cargo test report => tests (cargo test) -[report]; ..
        cargo llvm-cov report => none
        GOFLAGS=-tags=a go build ./... => build (go build) +[-tags a]
        cargo add test => none
        cargo xtask test => unknown",
    );
}

#[test]
fn each_goal_of_a_build_tool_counts() {
    check(
        "./mvnw -q -B clean test -pl :a,b -am -Dtest=C -Dx=y => tests (mvn) p=a p=b -[-Dtest C]; ..
        mvn verify => tests (mvn) +[integration-test]; build (mvn)
        mvn package -DskipTests => build (mvn)
        mvn package -DskipTests=false -Pci => tests (mvn) +[-P ci]; ..
        mvn clean dependency:tree => none
        mvn exec:java => unknown
        gradle build => tests (gradle); build (gradle)
        gradle build -x test => build (gradle)
        gradle test -x :a:test => tests (gradle) -[-x :a:test]; build (gradle)
        gradle build -x lint => tests (gradle); build (gradle)
        ./gradlew.bat :app:test --tests A => tests (gradle) p=app -[--tests A]; ..
        gradle testDebugUnitTest => tests (gradle) -[testDebugUnitTest]; build (gradle)
        gradle integrationTest => tests (gradle) -[integrationTest] +[integrationTest]; ..
        gradle spotlessApply detekt => lint (detekt); format (spotless) fixes
        gradle deployAll => unknown
        sbt 'core/testOnly a.B' => tests (sbt) p=core -[a.B] -[testOnly]; build (sbt) p=core
        cmake --build build -j 4 => build (cmake)
        cmake --build build --target test => unknown
        cmake -S . -B build => none",
    );
}

#[test]
fn linters_type_checkers_and_formatters() {
    check(
        "tsc --noEmit -p web/tsconfig.json => types (tsc) web
        tsc -p tsconfig.app.json --noEmit --pretty false => types (tsc) tsconfig.app.json
        tsc -b => types (tsc); build (tsc)
        npx @biomejs/biome@2 check --write src => lint (biome) src fixes; format (biome) src fixes
        eslint . --ext .ts -f json => lint (eslint)
        prettier --check . => format (prettier)
        prettier -w a.ts => format (prettier) a.ts fixes
        prettier a.ts => none
        ruff check --select E1 a.py => lint (ruff) a.py -[--select E1]
        ruff format => format (ruff format) fixes
        ruff format --check => format (ruff format)
        black -t py312 --check src => format (black) src
        mypy -p shop => types (mypy) p=shop
        gofmt -l . => format (gofmt)
        rubocop -A => lint (rubocop) fixes
        vendor/bin/pint --test => format (pint)
        node --check a.js => other (node syntax) a.js",
    );
}

#[test]
fn listing_serving_and_watching_check_nothing() {
    check(
        "pytest --collect-only -q => none
        python -m pytest --version => none
        jest -h => none
        jest --watch => none
        vitest list => none
        cargo test -- --list => none
        go test -list . => none
        tsc -w => none
        ruff rule E501 => none
        ruff check server => lint (ruff) server
        vitest run list => tests (vitest) list
        xcodebuild -scheme A clean => none
        xcodebuild -scheme A clean build => build (xcodebuild) p=A
        vite --port 3000 => none
        vite build => build (vite build)
        next dev => none
        bin/rails s => none
        python manage.py runserver => none
        python -m uvicorn a:b => none
        php -S localhost:8000 => none",
    );
}

#[test]
fn interpreters_and_wrappers_hide_nothing() {
    check(
        "python3 -B -X dev -m unittest -k x => tests (unittest) -[-k x]
        python3.12 -mpytest => tests (pytest)
        py -3 -m pytest => tests (pytest)
        .venv/Scripts/pytest.exe => tests (pytest)
        uv run coverage run --source a -m pytest b => tests (pytest) b
        c8 -r text mocha => tests (mocha)
        nyc report => none
        node --experimental-vm-modules node_modules/.bin/jest => tests (jest)
        node node_modules/vitest/vitest.mjs run => tests (vitest)
        node --import tsx --test a.test.ts => tests (node --test) a.test.ts
        node a.js --test => other a.js --test
        php -d x=1 vendor/bin/phpunit => tests (phpunit)
        ruby -Itest test/a_test.rb -n b => tests (minitest) test/a_test.rb -[-n b]
        go run example.org/x/cmd/staticcheck@v1 ./... => lint (staticcheck)
        pnpm --filter api exec vitest => tests (vitest) p=api
        yarn workspace api exec jest => tests (jest) p=api
        dotenv -e .env.test -- doppler run -c dev -- jest => tests (jest)
        composer exec phpunit -- --filter A => tests (phpunit) -[--filter A]
        hatch run pytest => tests (pytest)
        hatch run test => unknown
        poetry run test => unknown
        python -m tree => unknown
        python -m pip install pytest => none",
    );
}

#[test]
fn a_script_is_known_only_by_its_name() {
    check(
        "python ./repro.py -n 1 => other repro.py -n 1
        ./scripts/smoke.sh => other scripts/smoke.sh
        go run -tags a ./cmd/x b => other cmd/x b
        cargo run -q --bin a -- b => other cargo run --bin a b
        bun run a.ts => other a.ts
        bin/test => tests task=bin/test
        python tests/runtests.py forms --parallel 1 -v => tests task=tests/runtests.py forms
        ./run_tests.sh --unit => tests task=run_tests.sh -[--unit]
        bash scripts/test-e2e.sh => tests task=scripts/test-e2e.sh -[e2e] e2e
        scripts/lint.sh --fix => lint task=scripts/lint.sh fixes
        python test_fix.py => other test_fix.py
        python /tmp/test.py => other /tmp/test.py
        ./latest.sh => other latest.sh
        scripts/ci.sh => unknown
        python $SCRIPT => unknown",
    );
}

#[test]
fn inline_code_is_unknown_if_it_could_start_tests() {
    check(
        r#"python -c 'print(1)' => none
        python -c 'import pytest; pytest.main()' => unknown
        python - <<E\nimport subprocess\nE => unknown
        python - <<E\nfrom unittest.mock import Mock\nE => none
        node -e '/majestic/.exec(a)' => none
        node -e 'require("child_process")' => unknown
        perl -pi -e s/a/b/ c => none
        python -c "$CODE" => unknown
        cat a.py | python => unknown
        bash -c "$LINE" => unknown"#,
    );
}

#[test]
fn only_what_is_known_to_run_no_check_is_none() {
    check(
        "rm -rf tests => none
        echo pytest => none
        test -f a => none
        git commit -m test => none
        git bisect run pytest => unknown
        git rebase --exec 'cargo test' main => unknown
        npm install vitest => none
        pnpm --filter a add -D jest => none
        npm -w store test => unknown
        yarn ci => unknown
        npm test => unknown
        bun run test => unknown
        bun test a => tests (bun test) a
        yarn jest => unknown
        make test => unknown
        bin/rake => unknown
        source .venv/bin/activate => none
        source steps.sh => unknown
        ssh box pytest => unknown
        $RUNNER -q => unknown
        frobnicate => unknown",
    );
}

#[test]
fn a_container_has_the_role_of_what_runs_in_it() {
    check(
        "docker compose -f a.yml exec -T -e A=1 app bundle exec rspec spec => tests (rspec) spec
        docker-compose run --rm app sh -c 'cd api && ruff check && pytest' => lint (ruff) in=/p/api; ..
        docker run --rm -v $PWD:/app -w /app python:3 pytest => tests (pytest)
        docker exec -it a bash -lc 'cd /app/api; pytest' => tests (pytest) in=/p/api
        podman run --entrypoint pytest image -k a => tests (pytest) -[-k a]
        kubectl -n a exec pod -c b -- pytest => tests (pytest)
        vendor/bin/sail test => tests (phpunit)
        ddev exec 'phpunit a' => tests (phpunit) a
        nix develop .#ci -c pytest => tests (pytest)
        nix-shell --run pytest => tests (pytest)
        vagrant ssh -c 'cd /vagrant && pytest' => tests (pytest)
        wsl -d Ubuntu pytest => tests (pytest)
        docker compose exec app ls spec => none
        docker compose exec app npm test => unknown
        docker compose run tests => unknown
        docker run image test => unknown
        docker run -d -p 1:1 postgres => none
        docker compose up -d => none
        docker compose up --exit-code-from tests => unknown
        docker logs app => none",
    );
}

#[test]
fn what_a_container_writes_is_not_written_here() {
    let script =
        parse("docker exec a sh -c 'rm b > c'", Place { cwd: Path::new("/p"), home: None });
    assert_eq!(script.changes().writes, []);
    let inside =
        script.commands[0].in_container().map(|inside| inside.commands[0].words().join(" "));
    assert_eq!(inside.as_deref(), Some("rm b"));
}

#[test]
fn nesting_is_bounded() {
    for layer in ["docker exec a ", "python -m ", "nyc ", "uv tool run "] {
        check(&format!("{}frobnicate => unknown", layer.repeat(100)));
    }
}

#[test]
fn an_option_that_only_sounds_narrowing_is_no_filter() {
    check(
        "ruff check --force-exclude . => lint (ruff)
        typos --force-exclude => lint (typos)
        isort --check-only --skip-gitignore . => format (isort)
        black --check --skip-string-normalization . => format (black)
        mocha --forbid-only => tests (mocha)
        pytest --skip-slow => tests (pytest) -[--skip-slow]",
    );
}

#[test]
fn a_goal_that_is_not_known_does_not_hide_the_tests_beside_it() {
    check(
        "mvn verify javadoc:jar sonar:sonar => tests (mvn) +[integration-test]; build (mvn)
        mvn --projects a,:b --also-make test => tests (mvn) p=a p=b; ..
        gradle build publishToMavenLocal => tests (gradle); build (gradle)
        gradle test apiCheck => unknown
        gradle assemble qa => unknown",
    );
}

#[test]
fn choosing_tests_by_name_does_not_narrow_their_build() {
    check(
        "dotnet test --filter A => tests (dotnet test) -[--filter A]; build (dotnet build)
        go test ./... -run A => tests (go test) -[-run A]; build (go build)
        gradle test --tests A => tests (gradle) -[--tests A]; build (gradle)
        cargo test --lib a => tests (cargo test) -[--lib] -[a]; build (cargo build) -[--lib]",
    );
}

#[test]
fn other_fronts_of_known_tools() {
    check(
        "richgo test ./... => tests (go test); ..
        dmypy run -- src => types (mypy) src
        dotnet csharpier check . => format (csharpier)
        dotnet csharpier . => format (csharpier) fixes
        npx ultracite check => lint (ultracite); format (ultracite)
        xcodebuild test | xcbeautify => none",
    );
}
