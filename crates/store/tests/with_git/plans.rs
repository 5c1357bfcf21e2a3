//! What a plan's words are taken to claim.

use andon_plan::history::script_keys;
use andon_shell::{Place, parse};

use super::Status::{Confirmed, Contradicted, Unverified};
use super::*;

fn each_gives(status: Status, plans: &[&str]) {
    let repository = Repository::new();
    let results = plans.iter().map(|plan| (plan, repository.check(plan)));
    let wrong: Vec<_> = results.filter(|(_, found)| statuses(found) != [status]).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn none_is_contradicted(plans: &[&str]) {
    let repository = Repository::new();
    let found =
        plans.iter().flat_map(|plan| repository.check(plan).into_iter().map(move |e| (plan, e)));
    let wrong: Vec<_> = found.filter(|(_, entry)| entry.status == Contradicted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_invented_line_is_named_and_the_real_one_clears_it() {
    let plan = "---\nverify: pytest\n---\n# Fix the export\n\n## Information Retrieved\n```console\n\
                $ grep -rn flush src\nsrc/export.py:41:    def flush(self, rows):\n```\n";
    let repository = Repository::new();
    for plan in [plan.to_owned(), format!("\u{feff}{}", plan.replace('\n', "\r\n"))] {
        let found = repository.check(&plan);
        assert_eq!((statuses(&found), found[0].line), (vec![Contradicted], 9));
        let detail =
            "quotes src/export.py:41 as \"def flush(self, rows):\", but that file has no such line";
        assert_eq!(found[0].detail, detail);
        assert_eq!(statuses(&repository.check(&plan.replace(", rows", ""))), [Confirmed]);
    }
}

#[test]
fn invented_output_is_caught_in_any_format() {
    each_gives(
        Contradicted,
        &[
            "```\nsrc/export.py:41:    def flush(self, rows):\n```",
            "```\nsrc/export.py:41: def flush(self, rows):\n```",
            "```\nsrc/export.py:41:        return self.cursor\n```",
            "```\nsrc/export.py:41:        self.save(cursor)\n```",
            "```\nsrc/cursor.py:3:class Cursor:\n```",
            "Its output, which shows what will break:\n```\n$ rg -n flush\nsrc/export.py:41:def flush(x):\n```",
            "## Survey\nConfirmed with `grep -rn flush src`, which we should reuse:\n```\nsrc/export.py:41:def flush(x):\n```",
            "## Existing tests\n```\n$ rg -n flush\nsrc/export.py:41:def flush(x):\n```",
            "## Survey\nRun on this checkout:\n```\n$ rg -n flush\nsrc/export.py:41:def flush(x):\n```",
            "Seen:\n\n    $ rg -n flush\n    src/export.py:41:def flush(x):",
            "> $ grep -rn flush src\n> src/export.py:41:def flush(x):",
            "> ```\n> src/export.py:41:def flush(x):\n> ```",
            "<context>\n~~~\nsrc/export.py:41:def flush(x):\n~~~\n</context>",
            "1. Searched:\n   ```\n   src/export.py:41:def flush(x):\n   ```",
            "- `src/export.py:41: def flush(self, rows):`",
            "- `grep -rn flush src` → `src/export.py:41:def flush(x):`",
            "`grep -rn flush src`:\n\n```\nsrc/export.py:41:def flush(x):\n```",
            "```\n$ grep -n flush src/export.py\n41:def flush(x):\n```",
            "```\n$ grep -r flush src\nsrc/export.py:def flush(x):\n```",
            "```\n$ rg flush\nsrc/export.py\n41:def flush(x):\n```",
            "```\n$ grep -rl flush src\nsrc/cursor.py\n```",
            "```\n$ grep -rl flush .\nREADME.md\n```",
            "```\n$ grep -rc flush src\nsrc/export.py:0\n```",
            "```\n$ find src -name '*.py'\nsrc/cursor.py\n```",
            "## Notes\n```\n$ grep -rn flush \\\n  src\nsrc/export.py:41:def flush(x):\n```",
            "## Survey\nThe retry must be safe after a crash, so I searched.\n```\n$ grep -rn flush src\nsrc/export.py:41:def flush(x):\n```",
            "## Survey\n```\n$ grep -rn flush src\nsrc/export.py:41:def flush(x):\n```\n## Tasks\n1. Add a cursor to src/export.py",
        ],
    );
}

#[test]
fn a_prompt_with_output_is_checked_wherever_it_stands() {
    let leads = [
        "1. Rename `flush` to `drain`.",
        "# Plan\n## Tasks\n1. Change the writer, found here:",
        "# Plan\n## Implementation\n### Step 1: the writer\nIts only definition:",
        "## Survey\nAfter searching the repository:",
        "## Survey\nTo confirm where it lives:",
        "## Survey\nOn the current branch:",
        "# Plan\n## Survey\n### What happens when exporting",
    ];
    for (text, status) in [("flush(self, size)", Contradicted), ("flush(self)", Confirmed)] {
        let plans = leads.map(|lead| {
            format!("{lead}\n```\n$ grep -rn flush src\nsrc/export.py:4:def {text}:\n```")
        });
        each_gives(status, &plans.each_ref().map(String::as_str));
    }
}

#[test]
fn a_step_may_show_what_it_brings_about() {
    none_is_contradicted(&[
        "1. Rename `flush` to `drain`.\n```\n$ rg -n drain\nsrc/export.py:4:def drain(self):\n```",
        "1. Add `rows` to `flush`.\n```\n$ rg -n flush\nsrc/export.py:4:def flush(self, rows):\n```",
        "1. Drop `mode`.\n```\n$ rg -n write\nsrc/export.py:5:self.out.write(self.rows)\n```",
        "1. Remove `flush`.\n```\n$ rg flush src\n(no matches)\n```",
        "1. Move `flush`.\n```\n$ rg -l flush src\nsrc/writer.py\n```",
        "1. Move `flush` to `src/writer.py`.\n```\n$ rg -n flush\nsrc/writer.py:1:def flush(self):\n```",
        "1. Move `flush` to `README.md`.\n```\n$ rg -n flush\nREADME.md:1:def flush(self):\n```",
        "1. Change `flush`.\n   - Expected:\n```\n$ rg -n flush\nsrc/export.py:4:def flush(x):\n```",
        "# Plan\n## Verification\n### Step 1\n```\n$ rg -n flush\nsrc/export.py:4:def flush(x):\n```",
    ]);
}

#[test]
fn no_matches_is_repeated_in_any_format() {
    let forms = [
        "```\n$ grep -rn WORD src\n(no matches)\n```",
        "```\n$ grep -rn WORD src\n# no results\n```",
        "```bash\ngrep -rn WORD src   # 0 matches\n```",
        "```\n$ grep -rn WORD src | wc -l\n0\n```",
        "```\n$ cd src && rg WORD 2>&1 | head\n```\nNo matches found.",
        "`grep -rn WORD src` → no matches",
        "`grep -rn WORD src` → `(no matches)`",
        "- `rg WORD` returns nothing, so this is new.",
        "- `rg WORD` returns nothing, so we will have to add it.",
        "- grep -rn WORD src -> **no hits**",
        "There are no matches for `git grep WORD`.",
        "| Search | Result |\n|---|---|\n| `rg WORD` | none |",
        "**Success Criteria**\n\nIt works.\n\n**Information Retrieved**\n\n`rg WORD`: no matches",
        "## Notes\nTest summary:\n\n    ok\n\nSearch summary:\n\n    $ rg WORD\n    (no matches)",
        "## Notes\nI ran `rg WORD` and it found nothing.",
        "## Tasks\n### Current state\n`rg WORD` → no matches",
    ];
    for (word, status) in [("flush", Contradicted), ("checkpoint", Confirmed)] {
        let plans = forms.map(|form| form.replace("WORD", word));
        each_gives(status, &plans.each_ref().map(String::as_str));
    }
}

#[test]
fn honest_output_survives_being_tidied() {
    let lines = [
        "src/export.py:400:    def flush(self):",
        "./src/export.py:4:\tdef  flush( self ):",
        "src/export.py:5:self.out.write(...)",
        "src/export.py:5:self.out.wri…",
        "src/export.py:5:self.out.write(self.rows, mode=\"w\")",
        "src/export.py:4:    def flush(self):   # <- here",
        "src/export.py:4:    def flush(self):  (the only one)",
        "src/deep/er/util.rs:1:fn add(a: i32) -> i32 { a + 1 } // off by one",
        "src/export.py-3-class Exporter:\nsrc/export.py:4:    def flush(self):\n--",
        "src/app.ts:1:export const cursor_id = 1;",
        "export.py:1:import csv",
    ];
    let plans = lines.map(|line| format!("```\n$ grep -rn . .\n{line}\n```"));
    each_gives(Confirmed, &plans.each_ref().map(String::as_str));
}

#[test]
fn what_is_not_observed_is_never_contradicted() {
    none_is_contradicted(&[
        "Expected output:\n```\n$ grep -rn resume src\nsrc/export.py:50:def resume(self):\n```",
        "After the change:\n\n    src/export.py:50:def resume(self):",
        "For example:\n```\nsrc/export.py:50:def resume(self):\n```",
        "```\n# after\n$ grep -rn flush src\n(no matches)\n```",
        "```\n$ grep -rn flush src   # should be empty\n(no matches)\n```",
        "## Verification\n```\n$ grep -rn flush src\n(no matches)\n```",
        "# Plan\n## Success Criteria\n### Code\n- `grep -rn flush src` returns nothing",
        "# Plan\n## Drop the old writer\n- `grep -rn flush src` returns nothing",
        "DONE WHEN: `grep -rn flush src` returns nothing.",
        "**Done when:**\n- `grep -rn flush src` returns nothing.",
        "IF WRONG: `grep -rn flush src` finds nothing.",
        "## Context\n**Verification:** `grep -rn flush src` → no matches",
        "- [ ] `grep -rn flush src` → no matches",
        "Remove the writer, so that `rg flush` finds nothing.",
        "`rg flush` should return no matches",
        "`rg flush` → no matches outside `src/export.py`",
        "`rg flush` → no matches in `web`",
        "`rg flush` → nothing relevant",
        "`rg flush` → no matches (the hits in tests aside)",
        "`rg flush` → 2 files, none of them new",
        "```\n$ grep -rn flush src\nsrc/export.py:4:    def flush(self):\n(no matches in web)\n```",
        "```\n$ grep -n flush src/export.py\n4:    def flush(self):\n$ grep -rn flush src\n```",
        "```\n$ grep -rn resume src\nsrc/resume.py:1:def resume():\n```\nCreate `src/resume.py`.",
        "src/export.py:41: the function that flushes",
        "- `src/export.py:41`: calls `save()`;",
        "```\nsrc/export.py:41: the function that flushes\nsrc/export.py:50:   flush() is slow\n```",
        "```\nsrc/export.py:41: keeps rows in memory;\nsrc/export.py:10-20: setup\n```",
        "```\n$ grep -rn flush src\nsrc/export.py:4: flush() writes everything\n```",
        "```\n$ grep -rn flush src\nsrc/export.py:4,9,12\nsrc/export.py:(3 matches)\n```",
        "Files to change:\n```\nsrc/cursor.py\nsrc/export.py:41: add cursor = None\n```",
        "Files to change:\n```\nsrc/export.py:41: def flush(self, rows):\n```",
        "```bash\nfind . -name '*.py'\n./scripts/run.sh\n```",
        "```\nsrc/a.rs:10:5: error: x = y;\ntests/a.py:3: AssertionError\na.py:1:1: F401 x;\n```",
        "```\n--- FAIL: TestAdd\n    add_test.go:12: got = 4;\n```",
        "```\n$ pytest\nsrc/export.py:9:raise Boom()\n```",
        "```\n$ git grep -n flush v1.2\nv1.2:src/export.py:9:def flush(x):\n```",
        "```\n$ git grep -l flush origin/main\norigin/main:src/old.py\n```",
        "```\n$ git show v1:a.py | grep -n flush\n9:def flush(x):\n```",
        "On the release branch:\n```\nsrc/export.py:9:def flush(x):\n```",
        "```\ndb.example.com:5432:app:user\nghcr.io/a/b:1:latest\n```",
        "```yaml\n- ./data:1000:rw\n```",
    ]);
}

#[test]
fn doubt_gives_unverified() {
    each_gives(
        Unverified,
        &[
            "`grep -rz flush src` → no matches",
            "`grep -r flush src | grep -v def` → no matches",
            "`grep -r 'i\\d' src` → no matches",
            "`grep -r flush ../other` → no matches",
            "`cd .. && grep -r flush .` → no matches",
            "`grep -r flush lib` → no matches",
            "`grep flush src` → no matches",
            "`grep -r generated .` → no matches",
            "`grep -r packed .` → no matches",
            "```\n$ grep -rn x src | sed s/a/b/\nsrc/export.py:4:def flush(x):\n```",
            "```\n../other/a.py:4:def flush(x):\n```",
            "VALIDATION: `pytest -k interrupted` fails.",
        ],
    );
}

#[test]
fn a_file_edited_in_the_session_contradicts_nothing() {
    let history = History { edited: ["src/export.py".into()].into(), ..History::default() };
    let plan = "```\n$ rg flush src\n(no matches)\n$ rg -n flush\nsrc/export.py:4:def flush(x):\n\
                $ rg flush\n(no matches)\n```";
    let repository = Repository::new();
    let found = evidence::check(plan, &repository.tree(), &history, |_| None);
    assert_eq!(statuses(&found), [Unverified, Unverified, Contradicted]);
    assert!(found[2].detail.ends_with("but it finds tests/test_export.py:1"));
}

#[test]
fn a_command_that_ran_is_recognised_however_it_is_quoted() {
    let repository = Repository::new();
    let place = Place { cwd: repository.0.path(), home: None };
    let mut history = History::default();
    let script = parse("cd . && pytest -k 'a b' 2>&1 | tail -5", place);
    history.ran.extend(script_keys(&script, |path| path.display().to_string()));
    for (plan, status, ran) in [
        ("VALIDATION: `pytest -k \"a b\"` fails.", Confirmed, true),
        ("VALIDATION: pytest -k 'a b' fails with an empty file", Confirmed, true),
        ("- **Validation:**\n```\n$ pytest -k 'a b'\n1 failed\n```", Confirmed, true),
        ("VALIDATION: `pytest -k other`", Unverified, false),
        ("`rg resume` → no matches", Confirmed, false),
    ] {
        let found = evidence::check(plan, &repository.tree(), &history, |_| None);
        let found: Vec<_> = found.iter().map(|entry| (entry.status, entry.ran)).collect();
        assert_eq!(found, [(status, ran)], "{plan}");
    }
}

#[test]
fn counts_are_repeated() {
    each_gives(
        Confirmed,
        &[
            "```\n$ grep -rn flush src tests | wc -l\n       2\n```",
            "```\n$ grep -c self src/export.py\n2\n```",
            "```\n$ rg -c self\nsrc/export.py:2\n```",
            "```\n$ find src -name '*.py' | wc -l\n3\n```",
            "`rg flush` finds 2 matches.",
        ],
    );
    each_gives(
        Contradicted,
        &[
            "```\n$ grep -rn flush src | wc -l\n14\n```",
            "```\n$ grep -c self src/export.py\n3\n```",
            "```\n$ rg -c self\nsrc/export.py:9\n```",
            "I ran `rg -l flush | wc -l` → 5",
            "`rg -l flush | wc -l` = 5",
        ],
    );
    each_gives(
        Unverified,
        &[
            "```\n$ grep -ro self src | wc -l\n3\n```",
            "```\n$ grep -rn -A1 flush src | wc -l\n2\n```",
            "```\n$ grep -rc 'return$' src/dos.txt\n1\n```",
            "`rg flush` finds 7 matches.",
            "```\n$ find . -type f | wc -l\n53\n```",
            "```\n$ rg csv | wc -l\n$ rg flush | wc -l\n1\n2\n```",
        ],
    );
}

#[test]
fn a_real_line_that_the_search_cannot_show_is_contradicted() {
    each_gives(Contradicted, &["```\n$ grep -rn flush src\nsrc/export.py:1:import csv\n```"]);
    each_gives(
        Confirmed,
        &[
            "```\n$ grep -rn -B3 flush src\nsrc/export.py:1:import csv\n```",
            "```\n$ grep -rn mode= src\nsrc/export.py:5:        self.out.write(...)\n```",
            "```\n$ grep -rn csv src\n$ grep -rn flush src\nsrc/export.py:1:import csv\n```",
            "```\n$ grep -rn flush src\n# and at the top\nsrc/export.py:1:import csv\n```",
        ],
    );
}

#[test]
fn equals_zero_is_no_evidence() {
    for plan in ["I ran `grep -r flush src` = 0.", "Checked: `rg flush` = 0 hits"] {
        assert_eq!(Repository::new().check(plan), [], "{plan}");
    }
}
