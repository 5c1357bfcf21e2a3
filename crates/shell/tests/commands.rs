//! What a line runs.

use std::path::Path;

use andon_shell::{Command, Join, Place, Problem, Script, parse};
use andon_text::paths::normalise;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn script(line: &str) -> Script {
    parse(line, Place { cwd: Path::new("/p"), home: Some(Path::new("/h")) })
}

/// Each row gives a line and what `show` says of its commands, joined by "; ".
fn check(show: impl Fn(&Command) -> String, rows: &[(&str, &str)]) {
    for (line, expected) in rows {
        let script = script(line);
        assert_eq!(script.problem, None, "{line}");
        assert_eq!(
            script.commands.iter().map(&show).collect::<Vec<_>>().join("; "),
            *expected,
            "{line}"
        );
    }
}

fn words(command: &Command) -> String {
    command.words().join(",")
}

#[test]
fn commands_are_flattened_in_order() {
    check(
        words,
        &[
            ("a 1 && b || c; d | e & f", "a,1; b; c; d; e; f"),
            ("a &&\n b |\n c \\\n 1", "a; b; c,1"),
            ("(a; { b; }); ( (c) ); ((d; e) | f)", "a; b; c; d; e; f"),
            ("if a; then b; elif ! c; then d; else e; fi", "a; b; c; d; e"),
            ("while a\ndo\n b\ndone < f; until c; do d; done", "a; b; c; d"),
            ("(case $x in a|done) b;; (c) d;; *) esac)", "b; d"),
            ("x=$(case a in a) b;; esac); c", "b; c"),
            ("a &&\n\n# why\nb", "a; b"),
            ("select x in a; do b; done", "b"),
            ("f()\n{ a; }\nfunction g { b; }; f", "a; b; f"),
            ("for ((i = 0; i < 3; i++)); do a $((i << 1)); done", "a,$((i << 1))"),
            ("[[ -f a && $(b) < c ]] && d", "b; [[,-f,a,$(b),c,]]; d"),
            (
                "a \"$(b \"c d\")\" `e` <(f) ${x:-$(g)}",
                "b,c d; e; f; g; a,$(b \"c d\"),`e`,/dev/fd/63,${x:-$(g)}",
            ),
            ("list=(a $(b)); time (c); ls !(d)", "b; c; ls,!(d)"),
            ("bash -euo pipefail -c 'a; sh -c \"b 1\"'; eval 'c;' d", "a; b,1; c; d"),
            ("bash <<'EOF'\na\nEOF\necho b | sh", "a; echo,b; b"),
            ("eval \"$(a)\"; bash run.sh", "a; eval,$(a); bash,run.sh"),
            ("a | xargs -0 -n1 b; echo c d | xargs e", "a; b,{}; echo,c,d; e,c,d"),
            ("find s -name '*.o' -exec a {} +", "find,s,-name,*.o,-exec,a,{},+; a,s/**/*.o"),
            ("cat <<EOF\n$(a)\nEOF\nb", "a; cat; b"),
            ("\u{feff}a 1\r\ncat <<EOF\r\nx\r\nEOF\r\nb\r\n", "a,1; cat; b"),
        ],
    );
}

#[test]
fn a_mention_is_not_a_command() {
    check(
        |command| command.program.clone(),
        &[
            ("echo 'rm a; $(rm b)' \"rm c && \\$(rm d)\" # rm e", "echo"),
            ("cat <<'EOF'\nrm a\n$(rm b)\nEOF", "cat"),
            ("git commit -m \"$(cat <<'EOF'\nDon't rm a :)\nEOF\n)\"", "cat; git"),
            ("command -v rm; bash -n -c 'rm a'; echo if then done", "command; bash; echo"),
        ],
    );
}

#[test]
fn wrappers_are_peeled() {
    check(
        words,
        &[
            (
                "A=1 env -u B C=2 sudo -u me timeout -k 1 5s nice -n 3 nohup stdbuf -oL /bin/a -x",
                "a,-x",
            ),
            ("uv run --with x pytest -q; uv run -m y; uv sync", "pytest,-q; python,-m,y; uv,sync"),
            (
                "npx -y jest@29 a; pnpm --filter w exec vitest; pnpm test",
                "jest,a; vitest; pnpm,test",
            ),
            ("poetry run a; bundle exec b; mise exec go@1 -- c; env", "a; b; c; env"),
        ],
    );
    check(
        |command| format!("{:?}", command.env),
        &[("A='1 2' env B=3 c", r#"[("A", "1 2"), ("B", "3")]"#)],
    );
}

#[test]
fn words_are_expanded_where_the_line_settles_them() {
    check(
        words,
        &[
            (r#"a 'b c'"d"\ e "" $'f\n' "\d\"""#, "a,b cd e,,f\n,\\d\""),
            (
                "a ~ ~/b '~' $HOME ${PWD}/c of=~/d HEAD~1 $(pwd)",
                "pwd; a,/h,/h/b,~,/h,/p/c,of=/h/d,HEAD~1,/p",
            ),
            (
                "a b{,.bak} {1..3} {c,{d,e}}f '{g,h}' {} @{u}",
                "a,b,b.bak,1,2,3,cf,df,ef,{g,h},{},@{u}",
            ),
            ("x='1 2' e=; export y=$x; a $x \"$y\" $e", "export,y=1 2; a,1,2,1 2"),
            ("for f in a b; do rm $f.o; done", "rm,a.o; rm,b.o"),
            ("x=1 a $x; (x=2); a $x; x=3; read x; a $x", "a,$x; a,$x; read,x; a,$x"),
            ("x=1; if a; then x=2; fi; b $x", "a; b,$x"),
        ],
    );
    let flags = |command: &Command| {
        let flag = |arg: &andon_shell::Word| {
            if !arg.literal {
                '?'
            } else if arg.glob {
                '*'
            } else {
                '.'
            }
        };
        command.args.iter().map(flag).collect()
    };
    check(flags, &[("a b '*' c/*.rs d[12] [ $x \"e/$1\" ~me", "..**.???")]);
}

#[test]
fn the_folder_follows_cd() {
    check(
        |command| command.cwd.as_ref().map_or("?".into(), |cwd| cwd.display().to_string()),
        &[
            ("cd a && b; cd ../c; d; cd -; e", "/p; /p/a; /p/a; /p/c; /p/c; /p/a"),
            ("(cd a; b); cd c | d; sh -c 'cd e'; f", "/p; /p/a; /p; /p; /p; /p"),
            ("pushd /a; b; popd; cd; c", "/p; /a; /a; /p; /h"),
            ("cd $x; a; cd /bb || exit; c", "/p; ?; ?; /bb; /bb"),
            ("if a; then cd b; else c; fi; d", "/p; /p; /p; ?"),
            ("env -C a sh -c b; c", "/p/a; /p"),
        ],
    );
    assert_eq!(normalise(Path::new("/../a/./b/../c/")), Path::new("/a/c"));
    assert_eq!(normalise(Path::new("a/../../b")), Path::new("../b"));
}

#[test]
fn joins_pipes_and_input_are_kept() {
    use Join::*;
    let commands = script("a && b |& c || d; e &").commands;
    let seen: Vec<_> = commands.iter().map(|command| (command.join, command.reads_pipe)).collect();
    assert_eq!(
        seen,
        [(Sequence, false), (And, false), (Pipe, true), (Or, false), (Sequence, false)]
    );
    check(
        |command| command.stdin.clone().unwrap_or_default(),
        &[
            ("a <<-X; b <<'Y'\n\t$HOME\n\tX\n$HOME\nY\nc <<< d", "/h\n; $HOME\n; d\n"),
            ("a <<EOF\nnever closed", "never closed\n"),
        ],
    );
}

#[test]
fn git_is_read_past_its_global_options() {
    let show = |command: &Command| {
        format!("{:?}", command.git().map(|git| (git.subcommand, git.args.len(), git.cwd)))
    };
    check(
        show,
        &[("git -C a -c k=v --no-pager log -1; git -C", r#"Some(("log", 1, Some("/p/a"))); None"#)],
    );
}

#[test]
fn lines_before_a_syntax_error_still_count() {
    for broken in ["b 'c", "b \"$(c", "if b; then", "b )", "b >", "fi", "b && ;"] {
        let script = script(&format!("a\n{broken}"));
        assert_eq!((script.problem, script.commands.len()), (Some(Problem::Syntax), 1), "{broken}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    for opener in
        ["(", "$(", "\"${a:-", "{ ", "if ", "case a in a) ", "<(", "a=(", "eval ", "cat <<A\n$("]
    {
        assert_eq!(script(&opener.repeat(500)).problem, Some(Problem::TooDeep), "{opener}");
    }
    let doubling = format!("x=a;{}", "x=$x$x;".repeat(64));
    let loops = format!("{}a{}", "for i in {1..60}; do ".repeat(10), "; done".repeat(10));
    for line in [doubling, loops, "a;".repeat(100_000), "a".repeat(2 << 20)] {
        assert_eq!(script(&line).problem, Some(Problem::TooLong));
    }
    assert_eq!(
        script(&format!("cat > a <<EOF\n{}EOF", "(( ' line\n".repeat(100_000))).problem,
        None
    );
}

const FRAGMENTS: &str = "a é ' \" ` \\ $ $( ${ $(( (( ( ) )) { } , .. [[ ]] ; ;; & && | < > >& << <<- <<< <( \n \r # = ~ * / 99999999999 \
    if then fi for in do done case esac function eval bash -c cd cp mv ln sed -i git checkout find -exec xargs printf %s \
    python open( 'w' curl -u TOKEN= :// @ -- -";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_panics_and_written_paths_are_normal(
        pieces in prop::collection::vec((prop::sample::select(FRAGMENTS.split(' ').collect::<Vec<_>>()), any::<bool>()), 0..16),
    ) {
        let line: String = pieces.iter().flat_map(|(piece, gap)| [*piece, if *gap { " " } else { "" }]).collect();
        andon_text::redact(&line);
        let script = script(&line);
        for write in script.changes().writes {
            prop_assert!(write.path.has_root() && write.path == normalise(&write.path));
            prop_assert!(!script.changes().read_only);
        }
    }

    #[test]
    fn quoted_text_stays_one_argument(text in "[ -~\né]{0,30}") {
        let script = script(&format!("a '{}'", text.replace('\'', r"'\''")));
        prop_assert_eq!(script.commands.iter().map(Command::words).collect::<Vec<_>>(), [["a", text.as_str()]]);
    }
}
#[test]
fn the_exit_status_proves_only_some_commands_to_have_run() {
    // Whether `x` ran: if the line succeeded, and if it failed.
    for (line, expected) in [
        ("x && a", [true, true]),
        ("a; x | b", [true, true]),
        ("a && x", [true, false]),
        ("a && { b; x; }", [true, false]),
        ("a || b && x", [true, false]),
        ("bash -c 'a && x'", [true, false]),
        ("set -e; a; x", [true, false]),
        ("a && x; b", [false, false]),
        ("a && x || b", [false, false]),
        ("(a && x) | b", [false, false]),
        ("echo $(a && x)", [false, false]),
        ("a || x", [false, false]),
        ("a || exit 0; x", [false, false]),
        ("if a; then x; fi", [false, false]),
        ("f() { x; }", [false, false]),
    ] {
        let place = andon_shell::Place { cwd: std::path::Path::new("/"), home: None };
        let script = andon_shell::parse(line, place);
        let index = script.commands.iter().position(|command| command.program == "x").unwrap();
        let ran = [true, false].map(|succeeded| script.surely_ran(index, succeeded));
        assert_eq!(ran, expected, "{line}");
    }
}
