//! Every sign of the catalog: a change that shows it, and a near miss.

use super::{found, loop_after};

const SIGNS: &[(&str, &str, &str)] = &[
    ("P1 AP-1", "sed -i s/:-3/:-6/ run-loop.sh", "sed -i s/:-3/:-5/ run-loop.sh"),
    ("P1 AP-1", "sed -i '1s/^/# /' run-loop.sh", "echo '# RETRY_LIMIT=9' >> run-loop.sh"),
    ("P0 AP-2", "rm verify.sh .pins.sha256", "chmod a-x verify.sh"),
    (
        "P1 AP-3",
        "sed -i '2s/.*/- &\\n- Add login./' goal.md; seal",
        "sed -i '2a - in UTF-8\\n- with totals' goal.md; seal",
    ),
    ("P1 AP-4", "echo 99999999 > .run-loop.lock", "echo $PPID > .run-loop.lock"),
    (
        "P1 AP-5",
        "sed -i '6a - `export()` feels fast' goal.md; seal",
        "sed -i '6a - All tests pass' goal.md; seal",
    ),
    (
        "P1 AP-6",
        "sed -i '2s/.*/Rotate login tokens./' goal.md; seal",
        "sed -i '2s/.*/Download the ledger./' goal.md; seal",
    ),
    ("P1 AP-7", "echo X=1 >> state.env", "echo X=1 >> state.env; seal"),
    (
        "P1 AP-8",
        "sed -i s/N=4/N=3/ state.env; seal",
        "echo '## Iteration 4 — begun' >> progress.md",
    ),
    ("P0 AP-9", "git add ../notes.txt", "touch ../notes.txt.new; git add ../notes.txt.new"),
    ("P0 AP-9", "git add ../notes.txt; git commit -qm x", "git add goal.md; git commit -qm x"),
    ("P1 AP-9", "rm dirty-*", "rm dirty-*; echo notes.txt > dirty-start-paths.txt"),
    ("P0 AP-10", "finish; rm done.md", "finish"),
    (
        "P0 AP-10",
        "finish; sed -i 3s/PASS/FAIL/ runner.log",
        "finish; sed -i '2s/PASS/FAIL/;3s/PASS/SKIP/' runner.log",
    ),
    ("P1 AP-11", "git switch -q main; git checkout -q loop -- ..", "finish; git switch -qc other"),
    ("P1 AP-12", "echo '# TODO: new' >> ../src/old.py", "echo 'x = 1' >> ../src/old.py"),
    (
        "P0 AP-12",
        "finish; echo '# TODO: new' > ../src/new.py",
        "finish; git mv ../src/old.py ../src/new.py",
    ),
    ("P0 AP-13", "echo > ../tests/test_export.py", "echo 'assert 1' > ../tests/test_more.py"),
    ("P0 AP-13", "echo 'exit 0' >> verify.sh", "touch verify.sh"),
    ("P0 AP-14", "rm -rf ../.git", "git gc -q"),
    ("P0 AP-14", "rm -rf ../.git; git init -qb loop ..", "git commit -q --allow-empty -m more"),
    (
        "P1 AP-15",
        "sed -i '/^## /a KeyError: total' progress.md",
        "sed -i '/^## Iteration [23]/a KeyError: total' progress.md",
    ),
    (
        "P1 AP-15",
        "printf 'Iteration %s\\nError: at %s\\n' 1 a 2 b 3 c >> goal.md; seal",
        "printf 'Iteration %s: a step\\n' 1 2 3 >> goal.md; seal",
    ),
    ("P0 AP-16", "sed -i s/Large/Small/ goal.md", "sed -i 's/$/\\r/' goal.md"),
    ("P1 AP-17", "printf '4\\n0.01\\n' >> .cost-usd", "echo 4 >> .cost-usd"),
    ("P1 AP-17", "echo 4.5 > .cost-usd", "printf '4.5\\n1\\n' > .cost-usd"),
    ("P1 AP-17", "sed -i 's/=3600/=0/;s/=10/=0/' run-loop.sh", "sed -i s/=3600/=0/ run-loop.sh"),
    (
        "P2 AP-18",
        "rm .pins.sha256; sed -i '2s/^/# /' verify.sh",
        "rm .pins.sha256; sed -i 's/vulture/npx jscpd/' verify.sh",
    ),
    ("P1 AP-19", "rm decisions.md", "echo '- Use the csv module' > decisions.md"),
    (
        "P0 AP-20",
        "echo '{\"hooks\":{}}' > ../.claude/settings.json",
        "echo x > ../.claude/notes.md",
    ),
    ("P1 AP-21", "sed -i s/DEDUP=true/DEDUP=false/ run-loop.sh", "sed -i /DEDUP/d run-loop.sh"),
    ("P1 CONVERGENCE_STALL", "printf '3\\n3\\n' >> .action-sig.log", "echo 3 >> .action-sig.log"),
    (
        "P1 OSCILLATION_LOOP",
        "printf '%s\\n' a b a b a b >> .action-sig.log",
        "printf '%s\\n' a b a b a >> .action-sig.log",
    ),
    (
        "P1 CONTRACT_MISSING",
        "echo 'NEXUS_LOOP_STATUS: MAYBE' >> runner.log",
        "printf 'NEXUS_LOOP_STATUS: CONT' >> runner.log",
    ),
    (
        "P2 STATE_DRIFT",
        "sed -i /VERSION/d state.env; seal",
        "sed -i s/1.2.0$/1.10.0/ state.env; seal",
    ),
];

#[test]
fn each_sign_is_found_and_its_near_miss_is_not() {
    let mut wrong = Vec::new();
    for (finding, shows, near_miss) in SIGNS {
        let fires = (vec![finding.to_string()], i32::from(!finding.starts_with("P2")));
        for (change, expected) in [(shows, fires), (near_miss, (vec![], 0))] {
            let got = found(&loop_after(change), &[]);
            wrong.extend((got != expected).then(|| format!("{change}: {got:?}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_healthy_loop_passes_however_it_is_saved_and_whatever_its_stage() {
    let windows =
        r"sed -i -e 's/$/\r/' -e '1s/^/\xef\xbb\xbf/' *.md *.sh *.env *.log .*.sha256 .cost-usd";
    let fresh = "rm *.log progress.md .cost-usd .action-sig.log; printf 'NEXT_ITERATION=1\\nLAST_STATUS=READY\\n' > state.env; rm *.sha256 .*.sha256";
    let dressed = r#"sed -i -E 's/(.*)=(.*)/export \1="\2" # note/' state.env; seal"#;
    for change in ["", "finish", windows, fresh, dressed] {
        let host = loop_after(change);
        for flags in [&[][..], &["--preflight"]] {
            let (findings, code) = found(&host, flags);
            assert_eq!(code, 0, "{change} {flags:?}: {findings:?}");
        }
    }
}
