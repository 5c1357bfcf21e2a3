//! How what a plan promised and nobody did is put into words.

use andon_core::gate::Context;
use andon_text::{excerpt, list, list_some};

use crate::checks::quoted;

const MOST_NAMED: usize = 5;

/// Such as "the plan promised a.py, which is untouched", with its DONE WHEN as a second sentence.
pub(crate) fn shortfall(cx: &Context) -> Option<String> {
    let plan = cx.session.plan.in_force.as_ref().filter(|_| cx.session.plan.work_began)?;
    let (files, commands) = (&cx.event.undelivered, &cx.event.unrun);
    let names = list_some(files.iter().map(|file| excerpt(file, 100)), MOST_NAMED, "more files");
    let verb = if files.len() == 1 { "is" } else { "are" };
    let untouched = (!files.is_empty()).then(|| format!("{names}, which {verb} untouched"));
    let unrun = (!commands.is_empty())
        .then(|| format!("{}, which never ran", list(commands.iter().map(|line| quoted(line)))));
    let gaps = Vec::from_iter(untouched.into_iter().chain(unrun));
    let finish = match plan.outline.done_when.as_str() {
        "" => String::new(),
        said => format!(" DONE WHEN: {}", excerpt(said, 200)),
    };
    (!gaps.is_empty()).then(|| format!("the plan promised {}.{finish}", gaps.join(", and ")))
}

#[cfg(test)]
mod tests {
    use andon_core::input::Start;
    use andon_testkit::HOST;

    use crate::tests::*;

    const STEPS: &str = "\
# Show the tax

DONE WHEN: A cart of 10 shows 12.

## Constraints
- Prices stay in cents.

## Steps
1. Add the tax in `src/cart.py`.
2. Print it in `src/report.py`.
3. Create `src/tax_rates.py`.
4. Optionally, update `src/admin.py`.
5. Leave `src/login.py` alone, and follow the style of `src/style.py`.

We could keep the rate per item, but the sums would drift.

## Verification
Run `ruff check .` and `pytest`, and look at `curl localhost/cart`.
";

    fn begun(only: &str, config: &str) -> Scenario {
        let session = Scenario::new(crate::setup(&HOST), only, config);
        let names = ["cart", "report", "admin", "login", "style"];
        let mut session = names
            .iter()
            .fold(session, |session, name| session.with_file(&format!("src/{name}.py"), "x = 0\n"));
        session.prompt("Show the tax.");
        session.submit_plan(STEPS);
        session.write("src/cart.py", "x = 1\n");
        session.shell("pytest -q tests", 0, GREEN);
        session
    }

    #[test]
    fn what_was_firmly_promised_and_not_done_is_listed() {
        let stops = [begun("receipt", "").stop("Done."), begun("done-claim", STRICT).stop("Done.")];
        assert_snapshot!(transcript(stops), @"
        > stop: Done.
        [to user]
        andon receipt: the plan promised src/report.py and src/tax_rates.py, which are untouched, and `ruff check .`, which never ran. DONE WHEN: A cart of 10 shows 12.

        > stop: Done.
        [refused]
        andon done-claim: the work is said to be done, but the plan promised src/report.py and src/tax_rates.py, which are untouched, and `ruff check .`, which never ran. DONE WHEN: A cart of 10 shows 12.
        Do what is left, or else tell the user why it was not needed.
        ");
        assert_snapshot!(transcript([begun("decision-recall", "").start(Start::Compacted)]), @"
        > session start: Compacted
        [to agent]
        andon decision-recall: this was settled before compaction.
        DONE WHEN: A cart of 10 shows 12.
        Constraint: Prices stay in cents.
        Rejected: keep the rate per item (the sums would drift)
        Not yet delivered: src/report.py and src/tax_rates.py
        Not yet run: `ruff check .`
        Go on from these, and ask the user before reopening any of them.
        ");
    }

    #[test]
    fn another_name_will_do_and_an_undone_edit_will_not() {
        let mut session = begun("done-claim", STRICT);
        session.write("lib/rates.py", "x = 1\n");
        session.write("src/report.py", "x = 1\n");
        session.write("src/report.py", "x = 0\n");
        session.shell("uv run ruff check src", 0, "");
        session.stop("Done.").refuses("promised src/report.py, which is untouched. DONE");
    }

    #[test]
    fn strict_sends_back_once_and_never_for_work_under_way() {
        let mut session = begun("done-claim", STRICT);
        session.stop("Step 1 is done. Next is the report.").silent();
        session.stop("Done.").refuses("tax_rates.py");
        session.stop("Done.").silent();
        session.prompt("One more thing.");
        session.write("src/cart.py", "x = 2\n");
        session.stop("Done.").silent();
        begun("done-claim", "").stop("Done.").silent();
        begun("done-claim", STRICT)
            .stop("Done. I skipped tax_rates.py.")
            .refuses("promised src/report.py, which");

        let mut session = begun("done-claim", STRICT);
        session.write("src/report.py", "x = 1\n");
        session.write("src/tax_rates.py", "x = 1\n");
        session.shell("ruff check .", 0, "");
        session.stop("Done.").silent();
    }
}
