version: 1
id: plan-before-survey
summary: What you mean to build may exist. Search the repository before you design.
keywords: [from scratch, new helper, new utility, new module, reinvent, duplicate, already exists,
  existing helper, reuse, prior art, roll our own, reimplement]
structural_tests:
  - id: builds-new
    question: Does the work add a helper, tool, store or abstraction?
    yes_if: new helper | new utility | new module | new tool | new wrapper | from scratch | our own | reimplement
  - id: common-need
    question: Is the need one that other code here is likely to have had?
    yes_if: helper | utility | wrapper | our own + retry | logging | config | parsing | cache | http | date
  - id: unsearched
    question: Was it designed with no search of the repository?
    yes_if: not searched | without searching | without checking | not checked | not looked
    no_if: i searched | we searched | grep shows | grep found | search found
  - id: names-nothing
    question: Does the text name no existing code to build on?
    yes_if: from scratch | greenfield
    no_if: reuse | extend the existing | builds on
  - id: unfamiliar
    question: Is this part of the code new to whoever plans the work?
    yes_if: unfamiliar | new to this | not familiar | not read
precursors: [probably nothing like, as far as i know, faster to write, i assume there is]
topology: The design is drawn from the request alone. It rebuilds something that the project has,
  without the fixes that the original has gathered, and the two then drift apart.
fragile_shapes:
  - "blank-page: design first, and meet the existing code in review"
resilient_shapes:
  - "search-then-design: search by what it does and by what it might be called, and keep the output"
