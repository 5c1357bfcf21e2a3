//! What a line changes.

use std::path::Path;

use andon_shell::{Place, Script, Write, parse};

fn script(line: &str) -> Script {
    parse(line, Place { cwd: Path::new("/p"), home: Some(Path::new("/h")) })
}

fn short(path: &Path) -> String {
    path.to_string_lossy().replacen("/p/", "", 1)
}

/// Writes are shown as "Kind path", with "+" if recursive. Hidden ones are "?", then the likely paths.
/// The only folder is `dir`.
fn check(rows: &[(&str, &str)]) {
    for (line, expected) in rows {
        let script = script(line);
        let show = |write: Write| {
            format!(
                "{:?} {}{}",
                write.kind,
                short(&write.path),
                if write.recursive { "+" } else { "" }
            )
        };
        let writes = script
            .changes()
            .writes
            .into_iter()
            .map(|write| write.settle(|path| path == Path::new("/p/dir")));
        let mut shown: Vec<_> = writes.map(show).collect();
        if let Some(hidden) = script.changes().hidden {
            shown.push("?".to_owned());
            shown.extend(hidden.likely.iter().map(|path| short(path)));
        }
        assert_eq!(shown.join(", "), *expected, "{line}");
    }
}

#[test]
fn redirects() {
    check(&[
        ("a > b 2>> c &> d >| e >& f", "Replace b, Append c, Replace d, Replace e, Replace f"),
        ("a < b 2>&1 >&2 3>&- >/dev/null > >(c) '>' d; [[ a > b ]]; (( a > b ))", ""),
        (
            "cd s && { cd t; a; } > ../b; > c; sh -c d >> ~/e",
            "Replace b, Replace s/t/c, Append /h/e",
        ),
        ("a | tee -a b c; a | sponge d", "Append b, Append c, Replace d"),
        ("a > $out", "?"),
        ("cd $x; a > b > /cc", "Replace /cc, ?"),
    ]);
}

#[test]
fn editors() {
    check(&[
        ("sed -i s/a/b/ c d", "Modify c, Modify d"),
        (
            "sed -i '' -e s/a/b/ c; sed -i .bak 1d d; sed -Ei.bak 1d e",
            "Modify c, Modify d, Modify e",
        ),
        (
            "sed -e 1d c --in-place; sed -i -e 1d .env; sed -e 1d -i .env",
            "Modify c, Modify .env, Modify .env",
        ),
        ("sed -n /i/p c; sed -e s/i/j/ c; perl -Mstrict -ne print c; awk 1 c", ""),
        ("perl -0pi -e s/a/b/ c; perl -i.bak -pe s/a/b/ d", "Modify c, Modify d"),
        ("awk -i inplace -v a=1 '{print}' c", "Modify c"),
        ("for f in $(ls); do sed -i 1d $f; done", "?"),
        ("grep -l a * | xargs sed -i 1d", "?"),
        ("find s -name '*.py' -exec sed -i 1d {} \\;", "Modify s/**/*.py"),
        (
            "prettier --write a.ts; npx prettier --check b.ts; python -m black -l 99 c.py",
            "Format a.ts, Format c.py",
        ),
        ("cargo fmt -- --check; gofmt -l .; ruff check a.py; npm run format:check", ""),
        ("cargo fmt", "?"),
        ("gofmt -w .", "?"),
        ("pnpm run lint:fix", "?"),
    ]);
}

#[test]
fn whole_files() {
    check(&[
        ("rm -rf a -- -b; rmdir c; unlink d", "Remove a+, Remove -b+, Remove c, Remove d"),
        (
            "cp s/a b; cp s/a dir; cp a b c; cp -t c a",
            "Replace b, Replace dir/a, Replace c/a, Replace c/b, Replace c/a",
        ),
        ("mv a.rs s/; install -m 755 b c", "MoveAway a.rs+, Replace s/a.rs+, Replace c"),
        ("cp $x a.rs; cp $x dir", "Replace a.rs, ?"),
        ("ln -s ../a s/b; ln -s /c/d", "Link s/b, Link d"),
        ("rsync -a s dir; rsync -a s host:b; rsync -n a b", "Replace dir/s+"),
        ("rsync -a s/ dir", "?"),
        ("touch -d now a; truncate -s 0 b; dd if=c of=d", "Touch a, Modify b, Replace d"),
        ("chmod -x a; chmod -R 755 b", "Mode a, Mode b+"),
        ("curl -sLo a u; wget -qO- u; wget -O b u; sort -o c d", "Replace a, Replace b, Replace c"),
        ("find s -name '*.o' -delete; find t -delete", "Remove s/**/*.o, Remove t+"),
        ("find . -mtime +3 -delete", "?"),
    ]);
}

#[test]
fn git_and_patches() {
    let diff = "<<'E'\n--- a/s/x\n+++ b/s/x\n@@ -1 +1 @@\n--- a/no\n+++ b/no\n--- a/y\n+++ /dev/null\n@@ -1 +0,0 @@\n-y\nE";
    check(&[
        (&format!("git apply {diff}"), "Modify s/x, Remove y"),
        (&format!("patch -R -p1 -d t {diff}"), "Modify t/s/x, Replace t/y"),
        (&format!("git apply --check {diff}"), ""),
        (
            "git checkout HEAD~1 -- a; git checkout b.rs; git -C s restore c",
            "Restore a+, Restore b.rs+, Restore s/c+",
        ),
        ("git rm a; git mv b c; git clean -fd", "Remove a, MoveAway b+, Replace c+, Clean /p+"),
        (
            "git checkout -b a; git restore --staged b; git rm --cached c; git clean -nd; git stash list; git reset",
            "",
        ),
        ("git checkout release/1.2", "?"),
        ("git apply x.patch", "?"),
        (&format!("cat > d {diff}\npatch -p1 < d"), "Replace d, Modify s/x, Remove y"),
        ("git stash", "?"),
        ("git reset --hard", "?"),
    ]);
}

#[test]
fn inline_scripts() {
    check(&[
        ("python3 - <<'E'\np = 'a.py'\ns = open('b').read()\nopen(p, 'w').write(s)\nE", "?, a.py"),
        ("python -c \"p = Path('a'); p.write_text('x'); Path('b').unlink()\"", "?, a, b"),
        ("cat > f.py <<'E'\nopen('a', 'w')\nE\npython f.py", "Replace f.py, ?, a"),
        ("node -e \"require('fs').writeFileSync('a.json', s)\"", "?, a.json"),
        ("python -c \"open(sys.argv[1], mode='a')\" b", "?"),
        (
            "python -c \"print(open('a').read().replace('w', 'x')); sys.stdout.write('b'); l.remove('c')\"",
            "",
        ),
    ]);
}

#[test]
fn content_and_source_are_given_when_known() {
    for (line, content) in [
        ("cat > a <<'E'\n$x\nE", Some("$x\n")),
        ("cat <<E | tee a\nx\nE", Some("x\n")),
        ("echo -n x y >> a", Some("x y")),
        ("printf '%s\\n' x y > a", Some("x\ny\n")),
        ("cat > a <<E\n$x\nE", None),
        ("echo x 2> a", None),
        ("printf '\\x41' > a", None),
    ] {
        assert_eq!(script(line).changes().writes[0].content.as_deref(), content, "{line}");
    }
    for (line, source) in [("cp a s/b", "/p/a"), ("ln -s a s/b", "/p/s/a"), ("ln a s/b", "/p/a")] {
        assert_eq!(
            script(line).changes().writes[0].source.as_deref(),
            Some(Path::new(source)),
            "{line}"
        );
    }
}

#[test]
fn read_only_lines() {
    for line in [
        "cd s && cat a | grep -n b | head -3 2>/dev/null",
        "find . -name '*.rs' -exec wc -l {} + | sort",
        "git -C s status; git log -3; git branch -a; git stash list; git config user.name",
        "sed -n '/new/,$p;s/e/w/g' a; awk '$1 > 2 {print $1}' a",
        "gh pr view 1; gh api repos/a/b; cargo --version",
    ] {
        assert!(script(line).changes().read_only, "{line}");
    }
    for line in [
        "cat a > b",
        "cat $(make)",
        "find . -delete",
        "sed -i 1d a",
        "sed -n 'w b' a",
        "sort -o a a",
        "./test",
        "cat 'a",
        "awk '{print > \"b\"}' a",
        "git branch new",
        "git config a.b c",
        "gh pr merge",
        "gh api a -f b=c",
        "ls | xargs rm",
    ] {
        assert!(!script(line).changes().read_only, "{line}");
    }
}
