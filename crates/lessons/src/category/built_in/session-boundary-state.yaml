version: 1
id: session-boundary-state
summary: Results held for one final write die with the run. Save each as it is made.
keywords: [accumulate, flush, batch write, in memory, buffer, checkpoint, crash, interrupted,
  data loss, at the end, on exit, resume]
structural_tests:
  - id: piecemeal
    question: Are results made one by one over a long run?
    yes_if: each | every | per + result | finding | record | row | item | output, long running | for hours
  - id: held
    question: Are they held only in memory or in an agent's context meanwhile?
    yes_if: in memory | accumulate | buffer | in context, collect | gather + list | array | results | findings
  - id: late-write
    question: Are they saved in one step at the end?
    yes_if: write | written | save | flush | store | post | persist + at the end | on exit | when all | once all | after all | one batch, until the end
    no_if: write | written | save | store | persist | append + immediately | as it arrives | as they arrive | as soon as | as it is made
  - id: can-die
    question: Can the run end early, by a crash, a time-out, a kill or compaction?
    yes_if: crash | killed | times out | timed out | timeout | interrupted | compaction | dies | died | preempted
  - id: dear
    question: Would lost results be costly or impossible to make again?
    yes_if: expensive | costly | takes hours | can not be recreated | start over, results | findings | work + lost
    no_if: cheap to + recompute | rerun | redo
precursors: [single write, final report, fewer writes, one go, should not crash]
topology: Results pile up in a place that lasts only as long as the run. The one write comes last,
  so any early end loses them all, and the longest runs have both the most risk and the most to lose.
fragile_shapes:
  - "accumulate-then-flush: gather everything, and write once at the end"
resilient_shapes:
  - "write-through: whoever makes a result stores it at once, and the summary is read from the store"
  - "checkpoint-and-resume: record progress, so that a new run goes on from it"
incidents: ["findings-lost-on-exit, in https://github.com/Garsson-io/kaizen"]
