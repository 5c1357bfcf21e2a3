version: 1
id: recursive-failure
summary: A correction left in the chat is soon needed again. Record it as a lesson or a check.
keywords: [same mistake, correction, recurring, keeps happening, told you, retrospective, postmortem,
  lesson learned, forgot, reminder, second time, repeated mistake]
structural_tests:
  - id: corrected
    question: Has someone corrected this, or has an incident shown it?
    yes_if: was corrected | user corrected | told you | pointed out | postmortem | reminded
  - id: repeats
    question: Has it happened more than once?
    yes_if: same mistake | second time | third time | keeps happening | happened again | happened before
    no_if: first time
  - id: unrecorded
    question: Is the correction kept only in a conversation or in someone's head?
    yes_if: not written down | never written down | not recorded | never recorded | not captured | only in the chat
    no_if: recorded in | documented in | added a lesson
  - id: on-trust
    question: Does the remedy depend on someone remembering it?
    yes_if: remember to | be more careful | keep in mind | will remember
    no_if: enforced by | ci fails | hook blocks
  - id: newcomer
    question: Would a fresh session make the same mistake?
    yes_if: new session | next session | fresh session | every session + again | repeats | forgets | same mistake
precursors: [will not happen again, from now on, next time, as i said]
topology: A mistake is corrected and the instance is mended. The correction ends with the
  conversation, so the next session starts as the last one did and is corrected in its turn.
fragile_shapes:
  - "promise-to-remember: mend the instance and resolve to do better"
resilient_shapes:
  - "capture-at-once: record the lesson in the same turn, and make it a check if it recurs"
