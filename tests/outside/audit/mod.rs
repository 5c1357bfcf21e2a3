//! `andon audit`, on a healthy loop folder and on each way of spoiling it.

mod output;
mod signs;

use crate::host::Host;

/// A loop that has done three iterations, with only the plainest of files.
const HEALTHY: &str = r#"
mkdir -p .nexus-loop tests .claude && git switch -qc loop
echo 'assert True' > tests/test_export.py; echo '{}' > .claude/settings.json
printf 'def old():\n    # TODO: older\n    return 1\n' > src/old.py
git add -A && git commit -qm tests && echo mine > notes.txt && cd .nexus-loop
printf '%s\n' 'RETRY_LIMIT="${RETRY_LIMIT:-3}"' LOOP_TIMEOUT=3600 USD_PER_RUN_CAP=10 USD_PER_ITER_CAP=4 \
    AUTOCOMMIT=true ARGV_DEDUP=true > run-loop.sh
printf '%s\n' '## Objective' 'Export invoices as CSV.' '## Acceptance criteria' \
    '- The CSV has a header: `pytest -k header`' '- Commas are quoted: `pytest -k quoted`' \
    '- Large ledgers stream: `pytest -k stream`' '## Out of scope' '- PDF' > goal.md
printf '## Iteration %s — step\nVerification: PASS\nCONTINUE\n' 1 2 3 > progress.md
printf '[ITER %s] status=CONTINUE verify=PASS\n' 1 2 3 > runner.log
printf '%s\n' NEXT_ITERATION=4 LAST_STATUS=CONTINUE ITER_BRANCH=loop LOOP_BASE=$(git rev-parse HEAD) \
    CONTRACT_VERSION=1.2.0 > state.env
printf 'pytest\nvulture src\n' > verify.sh; touch decisions.md
printf 'notes.txt\0' > dirty-start-paths.nul; printf '1\n2\n3\n' | tee .cost-usd > .action-sig.log
seal; (cd .. && sha256sum tests/*.py .claude/settings.json .nexus-loop/verify.sh) > .pins.sha256
"#;

const FUNCTIONS: &str = r#"set -e
seal() { sha256sum state.env > state.env.sha256; sha256sum < goal.md | cut -c1-64 > .goal.sha256; }
finish() { sed -i s/=CONTINUE/=DONE/ state.env; sed -i '$s/CONTINUE/DONE/' progress.md runner.log
    echo 'NEXUS_LOOP_STATUS: DONE' >> runner.log; echo Exported. > done.md; seal; }
"#;

/// The healthy loop, after `change` has run in its folder.
fn loop_after(change: &str) -> Host {
    let host = Host::new();
    host.sh(&format!("{FUNCTIONS}{HEALTHY}{change}"));
    host
}

/// Each finding as its severity and its id or class, and the exit code.
fn found(host: &Host, flags: &[&str]) -> (Vec<String>, i32) {
    let run = host.cli(&[&["audit", "--json"], flags].concat());
    let name = |it: &serde_json::Value| {
        let id = it["anti_pattern_id"].as_str().or(it["class"].as_str());
        format!("{} {}", it["severity"].as_str().unwrap(), id.unwrap())
    };
    (run.json()["findings"].as_array().unwrap().iter().map(name).collect(), run.code)
}
