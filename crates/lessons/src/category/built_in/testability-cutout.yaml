version: 1
id: testability-cutout
summary: Logic put where no test can call it stays untested. Choose the seam before the place.
keywords: [entry point, main function, inline script, untestable, untested, seam, testability,
  unit test, manual test, glue code, hard to test, mock]
structural_tests:
  - id: logic
    question: Does the change add branching, parsing or calculation?
    yes_if: add | put | write | implement + logic | parsing | validation | calculation | branching
  - id: in-glue
    question: Will it live in an entry point, a handler, a script or a CI file?
    yes_if: in main | into main | inside main | in the handler | in the entry point | inline script | in the workflow
    no_if: pure function | own module | separate module
  - id: needs-world
    question: Does reaching it take a real process, network, clock or account?
    yes_if: needs | requires | calls + real network | live api | real database | credentials | real server
    no_if: injected | passed in
  - id: no-test
    question: Is no test named that will call it?
    yes_if: no test | no unit test | without tests | not tested | untested | untestable
    no_if: covered by | tested in
  - id: by-hand
    question: Will it be checked only by hand, or by running the whole program?
    yes_if: test | check | verify + manually | by hand
precursors: [just a few lines, tests later, too small to test, quick script]
topology: A few lines go where the data happens to be. They grow branches, and by then a test would
  have to start the whole program. So none is written, and each later change is made blind.
fragile_shapes:
  - "logic-in-glue: decisions made inside main, a handler or a workflow file"
resilient_shapes:
  - "seam-first: name the function, its test file and what is passed in, then wire it up"
