version: 1
rules:
  - id: tests-before-push
    command: git push
    requires: node --test
    level: block
    message: Only tested code is pushed from this repository.
    examples:
      match: [git push, git -C app push origin main]
      no_match: [git stash push, echo git push]
