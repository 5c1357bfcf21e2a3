version: 1
id: scope-leakage-without-lifecycle
summary: State with no owner or end leaks into other work. Say whose it is and what clears it.
keywords: [shared state, global state, state file, lock file, marker file, stale, leak, worktree,
  cleanup, contamination, singleton, temp file]
structural_tests:
  - id: leaves-state
    question: Does the work leave state behind, such as a file, a flag, a lock or a cache entry?
    yes_if: state file | lock file | marker file | flag file | temp file | global variable | cache entry
  - id: shared-place
    question: Can another session, work tree, user or test reach that state?
    yes_if: shared | global | tmp | same + directory | folder | file | state | cache | path
  - id: no-owner
    question: Is it read with no check of whose it is?
    yes_if: not keyed | not scoped | no owner | fixed path | fixed name | regardless of which
    no_if: keyed by | scoped to | namespaced
  - id: no-end
    question: Is there a way out, such as a crash, on which nothing clears it?
    yes_if: never cleared | never removed | never deleted | never expires | not cleaned | no cleanup | no expiry | left behind
    no_if: expires after | ttl | released on exit
  - id: side-by-side
    question: Can two such contexts exist at once, or one after the other?
    yes_if: another | other | parallel | concurrent | several | multiple + worktree | session | tenant | job | branch
precursors: [only one at a time, clean up later, well known path, works on my machine]
topology: State is written for one task, in a place that many can see. Nothing says whose it is or
  when it ends, so another task reads it as its own and is blocked or misled.
fragile_shapes:
  - "ambient-state: one shared location, which any reader takes as its own"
resilient_shapes:
  - "owned-and-expiring: key the state by its owner, check the key on reading, and give it an end"
incidents: ["state-leaked-between-worktrees, in https://github.com/Garsson-io/kaizen"]
