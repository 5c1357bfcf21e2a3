//! Made-up work trees, and what is found in them.

mod conventions;
mod github;
mod gitlab;
mod javascript;
mod limits;
mod runners;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::Path;

use andon_project::{Discovery, Files, Runs, discover, resolve};
use andon_shell::checks::Check;
use andon_shell::{Place, parse};

const ROOT: &str = "/repo";

/// Each file's relative path and text.
type Tree<'a> = &'a [(&'a str, &'a str)];

struct Disk<'a> {
    tree: Tree<'a>,
    opened: Cell<usize>,
}

impl<'a> Disk<'a> {
    fn new(tree: Tree<'a>) -> Self {
        Self { tree, opened: Cell::new(0) }
    }

    fn resolve(&self, line: &str) -> Runs {
        let script = parse(line, Place { cwd: Path::new(ROOT), home: None });
        resolve(script.commands.last().expect("a command"), Path::new(ROOT), self)
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        self.opened.set(self.opened.get() + 1);
        path.strip_prefix(ROOT).expect("nothing outside the work tree is opened")
    }
}

impl Files for Disk<'_> {
    fn read(&self, path: &Path) -> Option<String> {
        let path = self.relative(path);
        self.tree.iter().find(|(own, _)| Path::new(own) == path).map(|&(_, text)| text.to_owned())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let folder = self.relative(folder);
        let below =
            self.tree.iter().filter_map(|(path, _)| Path::new(path).strip_prefix(folder).ok());
        let names: BTreeSet<_> = below.filter_map(|path| path.iter().next()?.to_str()).collect();
        names.into_iter().map(str::to_owned).collect()
    }
}

/// `kind tool (task) in folder [scope] flags`, with only the parts that are there.
fn describe(check: &Check) -> String {
    let folder = check.cwd.as_ref().map_or("?".into(), |cwd| cwd.to_string_lossy());
    let scope = [&check.packages[..], &check.paths, &check.filters].concat();
    let parts = [
        Some(format!("{:?}", check.kind).to_lowercase()),
        check.tool.clone(),
        check.task.as_ref().map(|task| format!("({task})")),
        (folder != ROOT).then(|| format!("in {}", folder.trim_start_matches("/repo/"))),
        (!scope.is_empty()).then(|| format!("[{}]", scope.join(", "))),
        check.end_to_end.then(|| "e2e".to_owned()),
        check.fixes.then(|| "fixes".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The tree as it is, and as an editor on Windows would save it.
fn in_each_spelling(tree: Tree, test: impl Fn(Tree)) {
    test(tree);
    let texts: Vec<_> =
        tree.iter().map(|(_, text)| format!("\u{feff}{}", text.replace('\n', "\r\n"))).collect();
    test(
        &tree
            .iter()
            .zip(&texts)
            .map(|((path, _), text)| (*path, text.as_str()))
            .collect::<Vec<_>>(),
    );
}

/// Each line resolves to these checks. `?` stands for a part that could run any.
#[track_caller]
fn resolves(tree: Tree, cases: &[(&str, &str)]) {
    in_each_spelling(tree, |tree| {
        let mut wrong = Vec::new();
        for (line, expected) in cases {
            let runs = Disk::new(tree).resolve(line);
            let found: Vec<_> = runs
                .checks
                .iter()
                .map(describe)
                .chain(runs.has_unknown.then(|| "?".into()))
                .collect();
            if found.join("; ") != *expected {
                wrong.push(format!(
                    "{line}\n  expected {expected}\n     found {}",
                    found.join("; ")
                ));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    });
}

fn discovery(tree: Tree) -> Discovery {
    discover(Path::new(ROOT), &Disk::new(tree))
}

/// These commands are found, and each has the checks that it resolves to.
#[track_caller]
fn finds(tree: Tree, expected: &[&str]) {
    in_each_spelling(tree, |tree| {
        let found = discovery(tree);
        let commands: Vec<_> = found.checks.iter().map(|check| &check.command).collect();
        assert_eq!(commands, expected, "{tree:?}");
        assert_eq!(found.unreadable, [""; 0]);
        for check in &found.checks {
            assert_eq!(check.checks, Disk::new(tree).resolve(&check.command).checks);
            assert!(andon_project::is_source(&check.source), "{}", check.source);
        }
    });
}
