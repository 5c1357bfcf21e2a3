version: 1
id: hypothesis-as-contract
summary: A suggested cause or fix is a guess. Run the quickest check that could disprove it.
keywords: [root cause, proposed fix, suggested fix, hypothesis, assumption, diagnosis, reproduce,
  suspect, guess, workaround, unverified, misdiagnosed]
structural_tests:
  - id: fix-given
    question: Does the request come with its own cause or fix?
    yes_if: proposed fix | suggested fix | the fix is | caused by | root cause is | should fix
  - id: guessed
    question: Is that cause inferred, where it could have been observed?
    yes_if: probably | likely | presumably | i think | we think | suspect | assumed + cause | because | due to | fix
    no_if: bisected | profile shows | trace shows | confirmed by
  - id: unreproduced
    question: Has nobody reproduced the failure yet?
    yes_if: not reproduced | not been reproduced | not yet reproduced | no repro | without reproducing
    no_if: reproduced it | reproduced with | reproduced by | reproduced locally
  - id: other-causes
    question: Could another cause give the same symptom?
    yes_if: intermittent | flaky | sporadic | could also be | might also be
    no_if: ruled out
  - id: rests-on-it
    question: Is the work wasted if that cause is wrong?
    yes_if: implement | apply + proposed fix | suggested fix
precursors: [should fix it, must be the, obviously, seems to be, quick fix]
topology: Whoever reports a fault adds a guess at its cause. The guess is read as a requirement and
  built with care. The tests prove that it was built, and the fault goes on.
fragile_shapes:
  - "build-the-guess: carry out the suggested fix, and test only that it is there"
resilient_shapes:
  - "falsify-first: name what the fix assumes, and run the cheapest check that could refute it"
  - "red-then-green: reproduce the failure, and see that same reproduction pass"
incidents: ["proc-stall-under-wsl2, in https://github.com/Garsson-io/kaizen"]
