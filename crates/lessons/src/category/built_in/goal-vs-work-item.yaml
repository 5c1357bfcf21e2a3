version: 1
id: goal-vs-work-item
summary: Every task can be done while the problem stays. First say what will be seen once it is gone.
keywords: [acceptance criteria, checklist, work item, deliverable, success criteria, done when,
  definition of done, goal, outcome, symptom, still happens, marked done]
structural_tests:
  - id: tasks
    question: Is the work set out as things to build or change?
    yes_if: checklist | work items | task list | deliverables | the following tasks | to do list
  - id: problem
    question: Is there a problem behind the tasks that someone wants gone?
    yes_if: users | customers | people | team + complain | report | can not | keep getting | lose
  - id: no-finish
    question: Does the text lack an outcome that can be observed from outside?
    yes_if: no success criteria | no acceptance criteria | no definition of done
    no_if: done when | success criteria | success means
  - id: done-is-built
    question: Would the work count as finished once the items exist?
    yes_if: done | complete | finished | closed + once | when + merged | all items | all tasks | ticked
  - id: could-persist
    question: Could every item be delivered and the problem remain?
    yes_if: problem | bug | symptom | failure + still happens | persists | remains | still there
precursors: [as specified, as the ticket says, all boxes ticked, just implement, per the spec]
topology: A request names a pain and some tasks. The plan copies the tasks, the review compares the
  two lists, and the work is closed. Nobody looks at the pain again until it is reported anew.
fragile_shapes:
  - "tasks-as-goal: finished means that each listed item exists"
resilient_shapes:
  - "outcome-first: state what an outsider will observe, and derive the tasks from that"
  - "replay-the-complaint: end by repeating the steps that showed the problem"
