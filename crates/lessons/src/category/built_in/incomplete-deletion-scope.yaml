version: 1
id: incomplete-deletion-scope
summary: What you remove or rename lives on in callers, config, docs and CI. Find every mention.
keywords: [remove, delete, rename, deprecate, dead code, leftover, dangling, orphan, stale reference,
  old name, legacy, decommission]
structural_tests:
  - id: removes
    question: Is something being removed, renamed or replaced?
    yes_if: remove | delete | rename | retire | drop + module | command | flag | option | endpoint | script | function | feature | service | hook
  - id: used-elsewhere
    question: Do other files or projects refer to it?
    yes_if: still referenced | referenced in | referenced by | still used | still calls | has callers | other callers | imported by
    no_if: no callers | no references | never used
  - id: by-name
    question: Is it named where no compiler looks, such as config, docs, scripts or CI?
    yes_if: referenced in | mentioned in | named in | listed in | refers to + docs | readme | config | ci | cron | scripts | workflow
  - id: from-memory
    question: Was the list of places to change drawn up with no search of the whole tree?
    yes_if: not searched | without searching | without grepping, list | places + from memory
    no_if: grep shows | grep found | searched the whole | every reference
  - id: no-final-check
    question: Does the work end with no check that the old name is gone?
    yes_if: no check | not check | not verify + old name | references | leftovers
    no_if: grep | search | rg + returns nothing | finds nothing | no matches
precursors: [just delete, nobody uses, should be unused, safe to remove]
topology: The definition goes and the build passes. Mentions that are only text stay behind, and each
  fails later, on a path that seldom runs and far from the change.
fragile_shapes:
  - "delete-the-definition: remove the thing, and trust the build to find the rest"
resilient_shapes:
  - "search-to-zero: list each mention in each spelling first, and end when the same search is empty"
