use crate::{Disk, discovery};

#[test]
fn a_command_that_is_no_task_opens_no_file() {
    let disk = Disk::new(&[("package.json", "{}")]);
    for line in [
        "ls -la",
        "git status",
        "cargo test",
        "pytest a.py",
        "python a.py",
        "node a.js",
        "npm install",
        "./target/debug/app",
        "./gradlew test",
        "bash /tmp/a.sh",
        "bun test",
    ] {
        disk.resolve(line);
        assert_eq!(disk.opened.get(), 0, "{line}");
    }
}

#[test]
fn a_broken_file_is_named_and_the_rest_still_works() {
    let found = discovery(&[
        (".github/workflows/a.yml", "on: push\njobs: a: b\n"),
        ("package.json", "{\n\"scripts\": "),
        ("mise.toml", "[tasks]\na = \n"),
        ("go.mod", ""),
    ]);
    assert_eq!(found.checks[0].command, "go test ./...");
    assert_eq!(found.unreadable.len(), 3);
    for (sentence, file) in
        found.unreadable.iter().zip([".github/workflows/a.yml", "mise.toml", "package.json"])
    {
        assert!(sentence.starts_with(file) && sentence.contains("line 2"), "{sentence}");
    }
}

#[test]
fn what_names_itself_comes_to_an_end() {
    let doubling: String =
        (0..60).map(|n| format!("t{n}: t{0} t{0}\nV{n} = $(V{0})$(V{0})\n", n + 1)).collect();
    let disk = [
        ("Makefile", &*format!("include Makefile\ntest: t0\n\t$(V0)\n\t$(MAKE) test\n{doubling}")),
        ("justfile", "import 'justfile'\nmod me 'justfile'\ntest: test me::test\n  just me test\n"),
        (
            "Taskfile.yml",
            "includes: {a: .}\nvars: {A: '{{.A}}{{.A}}'}\ntasks: {test: ['{{.A}}', task: a:test]}",
        ),
        ("mise.toml", "tasks.test.depends = ['*']"),
        ("tox.ini", "[testenv]\ncommands = {[testenv]commands} {[testenv]commands}\n  tox"),
        ("test.sh", "./test.sh; ./test.sh"),
        (
            ".gitlab-ci.yml",
            "include: .gitlab-ci.yml\na: {extends: [a, a], script: [!reference [a, script], !reference [a, script]]}",
        ),
        (".github/workflows/a.yml", "on: push\njobs: {a: {uses: ./.github/workflows/a.yml}}"),
    ];
    for line in ["make test", "just test", "task test", "mise run test", "tox", "./test.sh"] {
        let runs = Disk::new(&disk).resolve(line);
        assert!(runs.has_unknown || !runs.checks.is_empty(), "{line}");
    }
    discovery(&disk);
}

#[test]
fn no_part_of_a_file_is_too_odd_to_read() {
    let text = "é: $(é ${é} {{é}} {é:{é}} 'é\" [é] := é\n\té\\\n@é *é=é: (é \"é\") && é\n  é $é\nifeq (é,é\n[testenv]\ncommands = é: {é\n/* é */ $(cd é pwd) $";
    for (end, _) in text.char_indices() {
        for part in [&text[..end], &text[end..]] {
            let files = [
                "Makefile",
                "justfile",
                "tox.ini",
                "package.json",
                "mise.toml",
                "test.sh",
                ".gitlab-ci.yml",
            ];
            let tree = files.map(|name| (name, part));
            for line in ["make", "just", "tox", "npm test", "./test.sh"] {
                Disk::new(&tree).resolve(line);
            }
            discovery(&tree);
        }
    }
}
