use andon_testlog::crash;

fn check(output: &str, expected: &str) {
    let found = crash(output).map(|failure| {
        let (path, line) = (failure.path.unwrap_or_default(), failure.line.unwrap_or(0));
        format!("{path}:{line} {:?} {}", failure.kind, failure.message)
    });
    assert_eq!(found.unwrap_or_default(), expected, "{output}");
}

#[test]
fn python_gives_the_last_error_and_the_innermost_own_frame() {
    let chained = "Traceback (most recent call last):\n  File \"a.py\", line 2, in <module>\n\
        KeyError: 1\n\nDuring handling of the above exception, another exception occurred:\n\n\
        Traceback (most recent call last):\n  File \"a.py\", line 4, in <module>\n  \
        File \"b.py\", line 9, in load\n  File \"/usr/lib/python3.12/json/x.py\", line 1, in f\n\
        app.Refused: no\nbuffered output\n";
    check(chained, "b.py:9 Runtime app.Refused: no");
    check(
        "    f()\n  File \"b.py\", line 9, in f\r\nKeyError: 1\r\n",
        "b.py:9 Runtime KeyError: 1",
    );
    check(
        "  File \"a.py\", line 1\n    def f(\n         ^\nSyntaxError: '(' was never closed",
        "a.py:1 Compile SyntaxError: '(' was never closed",
    );
    check(
        "Exit code 1\nModuleNotFoundError: No module named 'x'",
        ":0 Environment ModuleNotFoundError: No module named 'x'",
    );
}

#[test]
fn node() {
    check(
        "TypeError: no\n    at f (/p/node_modules/x/i.js:1:1)\n    at file:///p/a.mjs:3:7\n",
        "/p/a.mjs:3 Runtime TypeError: no",
    );
    check(
        "/p/b.js:2\nlet =\n    ^\n\nSyntaxError: Unexpected end\n    at f (/p/a.js:1:1)\n",
        "/p/b.js:2 Compile SyntaxError: Unexpected end",
    );
    check(
        "SyntaxError: Unexpected end of JSON input\n    at f (/p/a.js:1:1)\n",
        "/p/a.js:1 Runtime SyntaxError: Unexpected end of JSON input",
    );
}

#[test]
fn other_languages() {
    check("thread 'main' panicked at src/a.rs:2:5:\nboom\n", "src/a.rs:2 Runtime boom");
    check("thread 'main' panicked at 'boom', src/a.rs:2:5\n", "src/a.rs:2 Runtime boom");
    check(
        "panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n\t/p/a.go:5 +0x1d\nexit status 2",
        "/p/a.go:5 Runtime panic: boom",
    );
    check(
        "a.rb:3:in 'Object#f': boom (IOError)\n\tfrom a.rb:6:in '<main>'",
        "a.rb:3 Runtime IOError: boom",
    );
    check(
        "Exception in thread \"main\" java.lang.Error: boom\n\
         \tat java.base/java.util.List.get(List.java:1)\n\tat A.main(A.java:4)",
        "A.java:4 Runtime java.lang.Error: boom",
    );
}

#[test]
fn a_script_that_never_started_is_the_environments_fault() {
    check(
        "bash: line 1: pyton: command not found",
        ":0 Environment bash: line 1: pyton: command not found",
    );
}

#[test]
fn talk_of_errors_is_no_crash() {
    check("Error: 3 rows were skipped", "");
    check("checking\nValueError: handled", "");
    check("except KeyError:\n    print(\"Traceback (most recent call last):\")", "");
    check("panic: a word in a log", "");
}
