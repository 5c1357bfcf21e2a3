//! Citations, look-ups and the session's own reading.

use andon_plan::assessment::{Assessment, Grade};
use andon_plan::history::{read_keys, script_keys, search_tool_keys, unnamed_read_key};
use andon_plan::{battery, grounding};
use andon_shell::{Place, parse};
use andon_text::{Fingerprint, Globs};

use super::*;

struct Project(Repository);

impl Project {
    fn new() -> Self {
        let repository = Repository::new();
        for (path, text) in [
            ("package.json", r#"{"scripts": {"typecheck": "tsc", "test": "vitest"}}"#),
            ("web/package.json", r#"{"scripts": {"dev": "vite"}}"#),
            ("Makefile", "lint:\n\truff check\n"),
            ("src/totals.py", "def legacy_total():\n    return 0\n\nclass RateCache:\n    pass\n"),
            ("jobs/nightly.py", "from src.totals import legacy_total\n# RateCache\n"),
        ] {
            repository.write(path, text);
        }
        Self(repository)
    }

    fn assess(&self, plan: &str, history: &History) -> Assessment {
        let grounding = grounding::ground(plan, &self.0.tree(), history, |_| None);
        battery::assess(plan, grounding, &Globs::default())
    }

    /// What andon has to say beside the grades.
    fn notes(&self, plan: &str, history: &History) -> Vec<String> {
        let Assessment { evidence, oversights, .. } = self.assess(plan, history);
        let suspects = evidence.into_iter().filter(|item| item.suspect).map(|item| item.detail);
        suspects.chain(oversights.into_iter().map(|found| found.what)).collect()
    }

    fn running(&self, line: &str) -> Vec<Fingerprint> {
        let root = self.0.0.path();
        let relative =
            |path: &std::path::Path| path.strip_prefix(root).unwrap_or(path).display().to_string();
        script_keys(&parse(line, Place { cwd: root, home: None }), relative)
    }

    #[track_caller]
    fn says(&self, history: &History, cases: &[(&str, &str)]) {
        let wrong = cases.iter().filter_map(|(plan, note)| {
            let notes = self.notes(plan, history).join("\n");
            (notes != *note).then(|| format!("{plan:?}: {notes:?}"))
        });
        assert_eq!(Vec::from_iter(wrong), [""; 0]);
    }
}

fn watched(keys: Vec<Fingerprint>) -> History {
    History { ran: keys.into_iter().collect(), is_whole: true, ..History::default() }
}

#[test]
fn the_survey_is_what_was_looked_at() {
    let project = Project::new();
    let survey = |plan: &str, keys| project.assess(plan, &watched(keys)).dimensions[1].grade;
    let bare = "# Flush rows as they come\n1. Make the export flush each row.\n";
    for cited in
        ["src/export.py", "`export.py:4`", "`flush` in `src/export.py`", "src/export.py::flush"]
    {
        assert_eq!(survey(&format!("{bare}\nSee {cited}."), Vec::new()), Grade::Pass, "{cited}");
    }
    for keys in
        [search_tool_keys(r"\bflush\("), project.running("rg -n flushed"), read_keys("lib/rows.py")]
    {
        assert_eq!(survey(bare, keys), Grade::Pass);
    }
    for keys in [
        Vec::new(),
        search_tool_keys("def zebra"),
        project.running("echo flush"),
        read_keys("README.md"),
    ] {
        assert_eq!(survey(bare, keys), Grade::Fail);
    }
    for (shown, grade) in [
        ("$ rg flush_each\n(no matches)", Grade::Pass),
        ("$ git log --oneline\n1a2b3c4 Buffer the rows", Grade::Pass),
        ("$ rg zebra\n(no matches)", Grade::Fail),
        ("$ echo flush\nflush", Grade::Fail),
        ("$ pytest -k flush\n1 failed", Grade::Fail),
    ] {
        assert_eq!(
            survey(&format!("{bare}## Survey\n```\n{shown}\n```"), Vec::new()),
            grade,
            "{shown}"
        );
    }
}

#[test]
fn a_citation_that_does_not_resolve_is_pointed_out() {
    Project::new().says(&History::default(), &[
        ("It is in src/export.py:90.", "cites src/export.py:90, but that file has 5 lines"),
        ("It is in `web/app.ts:1`.", "cites web/app.ts:1, but there is no such file; did you mean web/src/app.ts?"),
        ("1. Modify `src/exprot.py`.", "changes src/exprot.py, but there is no such file; did you mean src/export.py?"),
        ("## Files to modify\n- `src/queue.py`", "changes src/queue.py, but there is no such file"),
        ("`flushes` (`src/export.py:4`) writes.", "cites `flushes` in src/export.py:4, but that file does not have that name"),
        ("Run `npm run type-check`.", "runs `npm run type-check`, but package.json has no such script; did you mean `typecheck`?"),
        ("```\ncd web && pnpm run build\n```", "runs `pnpm run build`, but web/package.json has no such script"),
        ("Then `make lnit`.", "runs `make lnit`, but Makefile has no such target; did you mean `lint`?"),
    ]);
}

#[test]
fn what_is_hedged_linked_or_still_to_come_is_left_alone() {
    let plans = [
        "1. Create `src/queue.py`.\n2. Update `src/queue.py:3`.",
        "1. Put the queue into `src/queue.py`.\n2. Update `src/queue.py`.",
        "| `src/queue.py` | New |\n\nEdit `src/queue.py`.",
        "Modify `src/queue.py`, if there is one.",
        "See [src/queue.py:3](https://example.com/queue).",
        "## Out of scope\n- Update `src/queue.py`",
        "The library does it in `dist/core/queue.js:120`.",
        "Modify `build/out.py`.",
        "1. Add `close` in `src/export.py:5`.",
        "Draw it with Chart.js.",
        "Delete `state.json` when the job ends.",
        "It fails in site-packages/lib/export.py:91.",
        "Modify `@/src/app.ts`.",
        "Add `npm run seed` for seeding.",
        "Run `npm run dev`, `npm test` and `make lint`, and make sure that they pass.",
        "1. Add a `bench` script to package.json.\n2. Run `npm run bench`.",
    ];
    Project::new().says(&History::default(), &plans.map(|plan| (plan, "")));
}

#[test]
fn what_a_plan_creates_or_removes_is_looked_up() {
    Project::new().says(&History::default(), &[
        ("1. Create a new `class RateCache` in `src/cache.py`.", "creates `RateCache`, which already exists at src/totals.py:4"),
        ("1. Add a helper `legacyTotal`.", "creates `legacyTotal`, which already exists at src/totals.py:1"),
        ("1. Create `src/totals.py`.", "creates src/totals.py, which already exists"),
        ("1. Rename `legacy_total` to `total`.", "removes or renames `legacy_total`, and does not mention its use at jobs/nightly.py:1"),
        ("1. Delete `src/totals.py`.", "removes or renames src/totals.py, and does not mention its use at jobs/nightly.py:1"),
        ("1. Remove `legacy_total`.\n2. Update jobs/nightly.py.", ""),
        ("1. Remove `legacy_total` from `src/export.py`.", ""),
        ("1. Remove the `legacy_total` import.", ""),
        ("1. Remove `RateCache`.", ""),
("1. Add `tests/test_export.py` cases for rounding.", ""),
("1. Remove the `legacy_total` timeout.", ""),
("1. Add `src/totals.py` to the coverage list.", ""),
("1. Create `RateCache` in `web/cache.ts`.", ""),
("1. Create `src/cache.py` with a `RateCache` class.", "creates `RateCache`, which already exists at src/totals.py:4"),
("1. Remove `gone` and `totals.legacy_total()`.", "removes or renames `legacy_total`, and does not mention its use at jobs/nightly.py:1"),
        ("1. Do not remove `legacy_total`.", ""),
        ("1. Take `RateCache` out of src/totals.py.\n2. Create class `RateCache` in src/cache.py.", ""),
    ]);
}

#[test]
fn a_file_to_be_changed_should_have_been_opened() {
    let project = Project::new();
    let plan = "1. Modify `src/export.py`.";
    project.says(
        &watched(Vec::new()),
        &[(plan, "changes src/export.py, which nobody has opened in this session")],
    );
    project.says(&History::default(), &[(plan, "")]);
    for keys in [
        read_keys("src/export.py"),
        project.running("cd src && sed -n 1,9p export.py"),
        project.running("cat src/*.py"),
        vec![unnamed_read_key()],
    ] {
        project.says(&watched(keys), &[(plan, "")]);
    }
}

#[test]
fn a_check_that_cannot_have_run_is_pointed_out() {
    let project = Project::new();
    let missing = (
        "I ran `python3 probe.py`, which showed 3.",
        "validates with `python3 probe.py`, but there is no probe.py",
    );
    project.says(&History::default(), &[missing, ("VALIDATION: `pytest -k rows` failed.", "")]);
    project.says(
        &watched(project.running("python -m pytest -q tests/test_export.py; python probe2.py 1")),
        &[
            missing,
            (
                "VALIDATION: `cargo test rows` failed.",
                "validates with `cargo test rows`, but it has not run in this session",
            ),
            (
                "## Findings\n```\n$ mypy src\n2 errors\n```",
                "shows output of `mypy src`, but it has not run in this session",
            ),
            ("VALIDATION: `pytest test_export.py -x` failed.", ""),
            ("VALIDATION: `python3 probe2.py` showed 3.", ""),
            ("VALIDATION: run `cargo test rows` first.", ""),
            ("VALIDATION: The user ran `cargo test rows`.", ""),
            ("VALIDATION: line 4 has `rows = []`.", ""),
            ("## Verification\nValidation: `cargo test rows`", ""),
        ],
    );
}

#[test]
fn a_cause_is_shown_by_citing_its_code() {
    let grade = |place: &str| {
        let plan = format!("## Root cause\nThe file is opened for overwriting, at {place}.");
        Project::new().assess(&plan, &History::default()).dimensions[3].grade
    };
    assert_eq!([grade("src/export.py:5"), grade("src/export.py:50")], [Grade::Pass, Grade::Fail]);
}

#[test]
fn only_what_is_said_outright_is_promised() {
    let project = Project::new();
    let promised = |plan: &str| {
        let outline = project.assess(plan, &History::default()).outline;
        let files = outline.promises.files.into_iter().map(|file| file.path);
        Vec::from_iter(files.chain(outline.test_files).chain(outline.promises.commands))
    };
    for plan in [
        "## Changes\n### 1. `src/export.py`\nFlush each row.",
        "## Changes\n| File | Change |\n|-|-|\n| `src/export.py` | flush each row |",
        "## Steps\n1. `export.py`: flush each row",
        "## Steps\n1. Flush each row (`src/export.py`).",
        "Update `src/export.py` to raise if the file is closed or full.",
    ] {
        assert_eq!(promised(plan), ["src/export.py"], "{plan}");
    }
    for plan in [
        "## Files not to modify\n- `src/export.py`",
        "## Tests\n- Optionally add `tests/test_tax.py`",
        "## Steps\n1. Update `src/export.py` as needed.",
        "If time permits:\n- Update `src/export.py`",
        "## Steps\n1. Add tax using the helper in `src/totals.py`.",
        "The job writes `report.csv`.",
        "Make the tool create `config.yaml` on its first run.",
        "## Verification\nDo not run `npm run build`. Open `/agents`. Use `npm run dev`.",
    ] {
        assert_eq!(promised(plan), [""; 0], "{plan}");
    }
}
