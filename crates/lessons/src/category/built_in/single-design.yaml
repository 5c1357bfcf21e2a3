version: 1
id: single-design
summary: The first workable design hides a choice. Name a rival, and compare how each fails.
keywords: [architecture, design decision, alternative, trade off, tradeoff, approach, redesign,
  data model, first idea, design choice]
structural_tests:
  - id: fork
    question: Does the work decide where state lives, who owns it or how parts talk?
    yes_if: new | introduce | design | choose + architecture | data model | protocol | schema | service | storage
  - id: one-way
    question: Is only one way of doing it described?
    yes_if: the only way | the obvious way | the obvious approach | no alternative | only one design
    no_if: alternatives considered | option b | option 2 | we rejected
  - id: rival
    question: Would another design also meet the requirement?
    yes_if: could also use | another way | other ways | several ways
  - id: fails-how
    question: Is it left unsaid how the chosen design fails?
    yes_if: no failure mode | not considered + failure | fail
    no_if: failure mode | fails when | drawback
  - id: costly
    question: Would it be costly to change course later?
    yes_if: hard to change | hard to reverse | public api | wire format | file format | lock in
precursors: [straightforward, the natural way, we can just, simplest thing]
topology: One path looks workable, so building starts. The fork was never seen, and the design's way
  of failing is first met in use, when other code already depends on it.
fragile_shapes:
  - "first-fit: take the first design that could work"
  - "straw-rival: list an alternative that nobody would choose"
resilient_shapes:
  - "compare-by-failure: at the riskiest choice, set two real designs side by side and say what breaks each"
