//! Repeated searches give the answers that the real programs give.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

/// The claim "no matches" is confirmed exactly when the program prints nothing, and whatever it
/// does print is never contradicted.
fn agrees(repository: &Repository, command: &str) {
    let printed = String::from_utf8_lossy(&repository.run(command).stdout).into_owned();
    let expected = if printed.is_empty() { Status::Confirmed } else { Status::Contradicted };
    let claim = repository.finds_nothing(command);
    assert_eq!(claim.status, expected, "{command}: {}\n{printed}", claim.detail);
    let pasted = repository.check(&format!("```\n$ {command}\n{printed}```\n"));
    assert!(!statuses(&pasted).contains(&Status::Contradicted), "{command}: {pasted:?}");
}

fn all_agree(program: &str, arguments: &str) {
    let repository = Repository::new();
    for arguments in arguments.split(" ; ") {
        agrees(&repository, &format!("{program} {}", arguments.trim()));
    }
}

const POSIX_PATTERNS: &str = r"flush ; FLUSH ; -i FLUSH ; -w flus ; -w flush ; -w cursor ; -i CAFÉ ;
    'zz\|flush' ; 'zz|flush' ; -E 'zz|flush' ; -E 'zz\|flush' ; 'a+b' ; 'a\+b' ; 'x{2}' ; -E 'x{2}' ;
    'a\{2\}b' ; -E 'a{3}b' ; 'flush(self)' ; -E 'flush(self)' ; '*star' ; '^import' ;
    '^csv' ; 'csv$' ; '\<Exporter\>' ; '\<xporter' ; '[[:upper:]]\{4\}' ; '[]q]]' ;
    'csv[^z]*class' ; 'csv\s*class' ; -F '[q]' ; -F 'f.ush' ; -e zz -e flush ; -l flush ; -o 'fl.sh' ;
    -n -C2 flush ; -n -A3 'class Exp' ; -h flush ; concealed ; vendored ; -I packed";

#[test]
#[ignore = "needs bash and GNU grep"]
fn grep_patterns() {
    all_agree("grep -r", &POSIX_PATTERNS.replace('\n', " "));
}

#[test]
#[ignore = "needs bash and GNU grep"]
fn grep_files() {
    all_agree(
        "grep",
        "-r untracked ; -rx 'import csv' ; -rx import ; -rn flush --include='*.rs' ; \
         -rn flush --include=*.{rs,py} . ; -r flush --exclude='*.py' ; -ra packed ; \
         -r only_in --exclude-dir=tests ; -r flush --include='*.py' --exclude='*export*' ; \
         -n flush src/export.py ; flush src/*.py ; \
         -n add src/*/*/*.rs ; flush --include='*.rs' src/export.py ; -r generated build ; \
         -r only_in src web ; '^$' src/empty.py",
    );
}

#[test]
#[ignore = "needs bash, and a git that uses GNU regular expressions"]
fn git_grep() {
    all_agree("git grep", &POSIX_PATTERNS.replace('\n', " "));
    all_agree(
        "git grep",
        "untracked ; generated ; -c flush ; flush -- '*.rs' ; -n add -- '*.rs' ; only_in src ; \
         flush src ; add -- 'src/*.rs'",
    );
    all_agree("cd web && git grep", "flush ; -n cursor");
}

#[test]
fn every_layout_of_the_index_is_read_and_a_damaged_one_is_unverified() {
    let status = |repository: &Repository| repository.finds_nothing("git grep cursor_id").status;
    for (setup, expected) in [
        ("update-index --index-version 4", Status::Contradicted),
        ("add -N src/scratch.py", Status::Contradicted),
        ("update-index --split-index", Status::Contradicted),
    ] {
        let repository = Repository::new();
        repository.git(setup);
        assert_eq!(status(&repository), expected, "{setup}");
    }
    let repository = Repository::new();
    fs::remove_dir_all(repository.0.path().join(".git")).unwrap();
    repository.git("init -q --object-format=sha256");
    repository.git("add .");
    assert_eq!(status(&repository), Status::Contradicted);
    repository.write(".git/index", "DIRC");
    assert_eq!(status(&repository), Status::Unverified);
}

#[test]
#[ignore = "needs bash and GNU find"]
fn searches_by_name() {
    all_agree(
        "find",
        ". -name '*.rs' ; src -name '*.ts' ; . -iname 'readme*' ; . -name 'readme*' ; \
         src -type d -name er ; src -type f -name er ; src -maxdepth 2 -name '*.rs' ; \
         . -path './src/*.rs' ; . -name '*.ts' -not -path './web/*'",
    );
    all_agree("git ls-files", "'*.rs' ; '*scratch*' ; web");
    all_agree("ls", "src ; src/*.py");
}

#[test]
#[ignore = "needs ripgrep"]
fn ripgrep() {
    all_agree(
        "rg",
        r"flush ; -S FLUSH ; -S exporter ; -i -s FLUSH ; -w flus ; -x 'import csv' ; -F '[q]' ; 'i\d+' ; 'csv\s+class' ; concealed ; --hidden concealed ; concealed .hidden ; generated ; -u generated ; generated build ; vendored ; --no-ignore vendored ; untracked ; packed ; -a packed ; -tpy flush ; -trust flush ; -Tpy flush ; -g '*.{ts,rs}' flush ; -g '!tests' only_in ; -g 'src/**' add ; -g '*.py' generated ; -g '*.rs' flush src/export.py ; -d2 add ; --vimgrep flush ; --heading -n -C1 flush ; -c flush ; --files -g '*.ts' ; --files -g '*.go'",
    );
}

#[test]
#[ignore = "needs bash and GNU grep"]
fn generated_patterns_are_refused_or_read_as_grep_reads_them() {
    let repository = Repository::new();
    let pieces = r"a b x 2 . * + ? | ( ) { } [ ] ^ $ - \( \) \| \+ \{2\} {2} \. \b \w [a-c] [^a]";
    let pattern =
        prop::collection::vec(prop::sample::select(Vec::from_iter(pieces.split(' '))), 1..6);
    let config =
        Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let flags = prop::sample::select(vec!["-G", "-E", "-Ew", "-Gx"]);
    let result = TestRunner::new(config).run(&(flags, pattern), |(flags, pattern)| {
        let command = format!("grep {flags} -e '{}' src/deep/er/util.rs", pattern.concat());
        let status = repository.finds_nothing(&command).status;
        if status != Status::Unverified {
            let found = repository.run(&command).status.success();
            prop_assert_eq!(status == Status::Contradicted, found, "{}", command);
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn where_gnu_grep_and_ugrep_differ_the_result_is_unverified() {
    let repository = Repository::new();
    repository.write("marked.txt", "\u{feff}first\n");
    repository.write(".hg/note", "history\n");
    for arguments in [
        "'$5'",
        "' ^up'",
        "'carriage$'",
        "-x return",
        "'^first'",
        "history",
        "flush --exclude='*export*' --include='*.py'",
        "flush --exclude='*.md' --include='*.rs'",
    ] {
        let claim = repository.finds_nothing(&format!("grep -r {arguments}"));
        assert_eq!(claim.status, Status::Unverified, "{}", claim.detail);
    }
}
