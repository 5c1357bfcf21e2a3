version: 1
id: dual-failure-mode-blindness
summary: A fix for one failure can cause its opposite. Test too much as well as too little.
keywords: [false positive, false negative, too strict, too loose, threshold, tighten, loosen,
  overcorrect, opposite failure, too aggressive, allowlist, rate limit]
structural_tests:
  - id: dial
    question: Does the change tighten or loosen a check, a limit or a retry?
    yes_if: tighten | loosen | relax | raise | lower | increase | stricter + check | limit | threshold | timeout | filter | rule | gate | retry
  - id: one-side
    question: Is it prompted by failures in one direction only?
    yes_if: false positives | false negatives | too strict | too loose | too many | slipped through
    no_if: false positives + false negatives
  - id: opposite
    question: Would going too far cause a failure of its own?
    yes_if: could | would | might | now + block legitimate | reject valid | let through | miss real | hide real
  - id: one-way-tests
    question: Do the tests cover only the failure that was reported?
    yes_if: test + only the reported | only the failing | only that case
    no_if: both directions | near miss | both sides
  - id: quiet
    question: Would the opposite failure go unnoticed for a while?
    yes_if: silently | unnoticed | nobody would notice
precursors: [never again, to be safe, block all, just disable, always retry]
topology: One kind of error hurts, so the fix pushes hard against it and is tested on that kind
  alone. The opposite error grows unwatched, and its own fix later swings the setting back.
fragile_shapes:
  - "one-sided-fix: move a limit until the reported case passes"
resilient_shapes:
  - "bracket-it: keep one test that must trip the check and a close one that must not"
incidents:
  - "stop-hook-out-of-memory, in https://github.com/Garsson-io/kaizen"
  - "mention-taken-for-sentinel, in https://github.com/Garsson-io/kaizen"
