use std::path::Path;

use super::*;
use crate::{Place, parse};

fn read(line: &str) -> Option<Repeatable> {
    let cwd = Path::new("/work/tree");
    of_script(&parse(line, Place { cwd, home: None }), cwd)
}

fn search(line: &str) -> Search {
    read(line).unwrap().unwrap()
}

#[test]
fn spellings_of_one_search_read_the_same() {
    for (one, other) in [
        ("grep -rniE 'a|b' src", "egrep --recursive --ignore-case -e \"a|b\" -- src"),
        ("grep -r x src", "grep x src -rn --color=never 2>/dev/null | sort"),
        ("grep -r -C1 x src", "grep x src -rn -A2 -3 | head -n 5"),
        ("grep -r x src", "grep -r x src || echo 'no matches'"),
        ("grep -r --include=*.py x", "grep -r --include '*.py' x"),
        ("rg -tpy -uu x", "rg --type py --hidden --no-ignore x"),
        ("cd src && git grep x", "git --no-pager -C src grep -n x"),
    ] {
        assert_eq!(search(one), search(other), "{other}");
    }
}

#[test]
fn a_search_keeps_what_decides_its_result() {
    let found = search("cd web && rg -lwS -g '!*.md' -d 2 -e one -e two src/*.ts | wc -l");
    let query = found.query.unwrap();
    assert_eq!(query.patterns, ["one", "two"]);
    assert_eq!((query.case, query.whole_word), (Case::Smart, true));
    assert_eq!(found.scope.folder, Path::new("web"));
    assert_eq!(found.scope.paths, [Operand { text: "src/*.ts".into(), glob: true }]);
    assert_eq!(found.scope.filters, [Filter::Glob("!*.md".into())]);
    assert_eq!((found.scope.depth, found.is_totalled), (Some(2), true));
}

#[test]
fn what_cannot_be_repeated_says_why() {
    for (line, why) in [
        ("grep -rv x src", "-v is not"),
        ("grep -rq x src", "-q is not"),
        ("rg -r y x", "-r is not"),
        ("rg -U 'a.b'", "-U is not"),
        ("grep -r -m0 x src", "-m is not"),
        ("grep -r x src | grep -v test", "goes through grep"),
        ("grep -r x src | tail -n +9", "goes through tail"),
        ("grep -r x src > out", "redirected"),
        ("grep -r $NAME src", "fills in"),
        ("grep x", "standard input"),
        ("grep -r x -", "standard input"),
        ("grep -r x src -e", "-e has no value"),
        ("grep -rnnnnnnnnnnnnnnnnv x src", "is not a flag"),
        ("git grep x main -- src", "another revision"),
        ("git checkout v1 && grep -r x .", "runs before"),
        ("grep -r a .; grep -r b .", "more than one"),
        ("find . -name a -o -name b", "-o is not"),
    ] {
        let refusal = read(line).unwrap().unwrap_err();
        assert!(refusal.contains(why), "{line}: {refusal}");
    }
}

#[test]
fn other_commands_are_not_searches() {
    for line in ["cargo test", "git log -S x", "pytest | grep FAILED", "cd src", ""] {
        assert_eq!(read(line), None, "{line}");
    }
}
