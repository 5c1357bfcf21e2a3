//! What andon adds to a tool call in the real client. `--nocapture` shows the times.

use std::time::Instant;

use crate::harness::*;

const CALLS: usize = 100;

type Numbered = fn(usize) -> Step;

#[test]
#[ignore = "needs the Claude Code client"]
fn a_read_starts_one_hook_and_a_command_three() {
    isolated(|project| {
        (0..CALLS).for_each(|n| project.write(&format!("{n}.txt"), "text\n"));
        let steps: [(&str, Numbered, usize); 2] = [
            ("Read", |n| read(&format!("{n}.txt")), 1),
            ("Bash", |n| bash(&format!("echo {n}")), 3),
        ];
        for (tool, step, hooks) in steps {
            let timed = |plugin| {
                let began = Instant::now();
                (project.session().plugin(plugin).play((0..CALLS).map(step)), began.elapsed())
            };
            // Nothing is installed in this home.
            let ((outcome, with), (_, without)) =
                (timed(Plugin::Checkout), timed(Plugin::Installed));
            let started = outcome.events.iter().filter(|event| {
                event["subtype"] == "hook_started"
                    && event["hook_event"].to_string().contains("Tool")
            });
            assert_eq!(started.count(), hooks * CALLS, "{tool}");
            let added = with.saturating_sub(without) / CALLS as u32;
            println!("overhead of {tool}: {added:?} a call, on {:?}", without / CALLS as u32);
        }
    });
}
