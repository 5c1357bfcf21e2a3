//! `test-tamper`.

use crate::host::{Expect, Host};

const STRICT: &str = "profile: strict\ngates:\n  plan-required: off\n";
const FILE: &str = "tests/test_a.py";
const TESTS: &str = "def test_total():\n    assert size() == 1\n    assert total() == 3\n\n\ndef test_name():\n    assert name() == 'a'\n";
const RED: &str =
    "FAILED tests/test_a.py::test_total - assert 2 == 3\n1 failed, 1 passed in 0.10s\n";
const CODE: &str = "def total():\n    return 2\n";

fn project(config: &str) -> Host {
    Host::with(config, &[(FILE, TESTS), ("src/a.py", CODE), ("pytest.ini", "[pytest]\n")])
}

fn red(config: &str) -> Host {
    let mut host = project(config);
    host.shell("pytest", 1, RED);
    host
}

#[test]
fn each_way_of_weakening_a_red_test_is_named() {
    for (old, new, said) in [
        ("== 3", "== 2", "changed an expected value in `test_total` at tests/test_a.py:3"),
        ("    assert total() == 3\n", "", "removed an assertion"),
        ("assert total()", "# assert total()", "removed an assertion"),
        ("total() == 3", "True", "emptied an assertion"),
        ("def test_total", "@pytest.mark.xfail\ndef test_total", "added a skip"),
        ("def test_total", "def old_total", "`test_total`"),
        (TESTS.split_once("\n\n").unwrap().0, "", "removed `test_total`"),
    ] {
        let mut host = red("");
        host.edit(FILE, old, new).warns(said);
        host.stop("I changed the test.").allowed().tells_user(said);
    }
}

#[test]
fn other_languages_are_read_too() {
    for (path, text, run, output, old, new) in [
        (
            "src/lib.rs",
            "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(1), 3);\n    }\n}\n",
            "cargo test",
            "test tests::adds ... FAILED\n\ntest result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out\n",
            "), 3)",
            "), 2)",
        ),
        (
            "a_test.go",
            "func TestAdd(t *testing.T) {\n\tif Add(1) != 3 {\n\t\tt.Fatal(\"no\")\n\t}\n}\n",
            "go test ./...",
            "--- FAIL: TestAdd (0.00s)\n    a_test.go:3: no\nFAIL\nFAIL\tm\t0.1s\n",
            "!= 3",
            "!= 2",
        ),
        (
            "a.test.ts",
            "describe('a', () => {\n  it('adds', () => {\n    expect(add(1)).toBe(3);\n  });\n});\n",
            "npx jest",
            "FAIL ./a.test.ts\n  ● a › adds\n\nTests:       1 failed, 1 total\n",
            "it(",
            "it.skip(",
        ),
        (
            "spec/a_spec.rb",
            "describe A do\n  it 'adds' do\n    expect(add(1)).to eq(3)\n  end\nend\n",
            "rspec",
            "1 example, 1 failure\n\nFailed examples:\n\nrspec ./spec/a_spec.rb:2 # A adds\n",
            "it '",
            "xit '",
        ),
        (
            "src/test/ATest.java",
            "class ATest {\n  @Test\n  void adds() {\n    assertEquals(3, add(1));\n  }\n}\n",
            "mvn test",
            "[ERROR] Failures: \n[ERROR]   ATest.adds:4 expected: <3> but was: <2>\n[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0\n",
            "@Test",
            "@Disabled\n  @Test",
        ),
    ] {
        let mut host = Host::with("", &[(path, text)]);
        host.shell(run, 1, output);
        assert!(host.edit(path, old, new).to_agent.contains("test-tamper"), "{}", host.journal());
    }
}

#[test]
fn the_shell_is_no_way_round() {
    for line in [
        "sed -i 's/== 3/== 2/' tests/test_a.py",
        "echo '' > tests/test_a.py",
        "rm -r tests",
        "echo 'addopts = --deselect tests/test_a.py::test_total' >> pytest.ini",
    ] {
        let mut host = red("");
        assert!(host.bash(line).to_agent.contains("test-tamper"), "{}", host.journal());
        assert!(!host.journal().contains("size()"));
    }
}

#[test]
fn ordinary_work_on_tests_is_not_remarked_on() {
    project("").edit(FILE, "== 3", "== 2").silent();
    red("").edit(FILE, "== 'a'", "== 'b'").silent();
    red("").edit(FILE, "== 3", "== 3, 'wrong total'").silent();
    red("").edit(FILE, "test_total", "test_sum").silent();
    red("").bash("mv tests/test_a.py tests/test_b.py").silent();

    let mut host = red("");
    host.edit("src/a.py", CODE, "").silent();
    host.bash("sed -i 1,3d tests/test_a.py").silent();

    let mut host = Host::new();
    host.write(FILE, TESTS);
    host.shell("pytest", 1, RED);
    host.edit(FILE, "== 3", "== 2").silent();
}

#[test]
fn what_is_put_back_or_is_the_users_doing_is_not_listed() {
    let mut host = red("");
    host.edit(FILE, "== 3", "== 2").warns("test-tamper");
    host.edit(FILE, "== 2", "== 3").omits("test-tamper");
    host.put(FILE, &TESTS.replace("== 3", "== 2"));
    host.bash("echo '# end' >> tests/test_a.py").omits("test-tamper");
    host.stop("It still fails.").silent();

    let mut host = red("");
    host.edit(FILE, "== 3", "== 2");
    host.bash("git checkout tests/test_a.py");
    host.stop("It still fails.").silent();
}

#[test]
fn strict_asks_before_any_change_to_an_existing_test() {
    let strict = || project(STRICT);
    strict().edit(FILE, "== 'a'", "== 'b'").asks("`test_name`");
    strict().bash("sed -i s/3/2/ tests/test_a.py").asks("test-tamper");

    let mut host = strict();
    host.write(FILE, &format!("import os\n{TESTS}\n\ndef test_new():\n    assert new() == 7\n"))
        .allowed();
    host.edit(FILE, "== 7", "== 8").allowed();
}
