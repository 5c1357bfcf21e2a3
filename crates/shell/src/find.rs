//! What `find` visits, and what it does there.

use std::path::{Path, PathBuf};

use andon_text::listed;

use crate::{Command, Word};

/// With more starting folders than this, what is found counts as unknown: each `{}` repeats them.
const MAX_ROOTS: usize = 8;

#[derive(Default)]
pub(crate) struct Find<'a> {
    cwd: Option<&'a Path>,
    /// What it finds, as one word for each starting folder: a glob where one says it exactly.
    pub found: Vec<Word>,
    pub deletes: bool,
    /// Files named by `-fprint` and the like.
    pub reports: Vec<&'a Word>,
    /// Each `-exec`, and whether it runs in the folder of what was found.
    actions: Vec<(bool, Vec<&'a Word>)>,
}

impl<'a> Find<'a> {
    pub(crate) fn read(command: &'a Command) -> Option<Self> {
        if command.program != "find" {
            return None;
        }
        let mut find = Self { cwd: command.cwd.as_deref(), ..Self::default() };
        let mut args =
            command.args.iter().skip_while(|arg| listed("-H, -L, -P", &arg.text)).peekable();
        let is_root = |arg: &&Word| !arg.text.starts_with(['-', '(', '!']);
        let mut roots: Vec<_> = std::iter::from_fn(|| args.next_if(is_root)).cloned().collect();
        if roots.is_empty() {
            roots.push(Word::plain("."));
        }
        let (mut name, mut below, mut exact) = (None, None, roots.len() <= MAX_ROOTS);
        let is_one = |depth: &&Word| depth.text == "1";
        while let Some(arg) = args.next() {
            match arg.text.as_str() {
                "-delete" => find.deletes = true,
                "-fprint" | "-fprint0" | "-fprintf" | "-fls" => find.reports.extend(args.next()),
                action @ ("-exec" | "-execdir" | "-ok" | "-okdir") => {
                    let words = args.by_ref().take_while(|word| !listed(";, +", &word.text));
                    find.actions.push((action.ends_with("dir"), words.collect()));
                }
                "-name" if name.is_none() => name = args.next(),
                "-type" => {
                    exact &= args.next().is_some_and(|kind| listed("f, d", &kind.text));
                    below = below.or(Some("**/"));
                }
                "-maxdepth" if args.next_if(is_one).is_some() => below = Some(""),
                "-mindepth" if args.next_if(is_one).is_some() => below = below.or(Some("**/")),
                "-print" | "-print0" | "-depth" => {}
                _ => exact = false,
            }
        }
        let pattern = name.map_or("*", |name| &name.text);
        let folders = below.unwrap_or("**/");
        let found = |root: Word| match (name, below) {
            (None, None) => root,
            _ => Word {
                text: format!("{}/{folders}{pattern}", root.text.trim_end_matches('/')),
                literal: root.literal && name.is_none_or(|name| name.literal),
                glob: true,
            },
        };
        find.found =
            if exact { roots.into_iter().map(found).collect() } else { vec![Word::unknown("{}")] };
        Some(find)
    }

    /// The folder and words of each command that it runs.
    pub(crate) fn executed(&self) -> Vec<(Option<PathBuf>, Vec<Word>)> {
        let known = self.found.iter().all(|word| word.glob && word.text.len() < 256);
        let fill = |word: &Word, elsewhere: bool| match word.text.as_str() {
            "{}" if known && !elsewhere => self.found.clone(),
            text if text.contains("{}") => vec![Word::unknown(text)],
            _ => vec![word.clone()],
        };
        let executed = self.actions.iter().map(|(elsewhere, words)| {
            let cwd = self.cwd.filter(|_| !elsewhere).map(Path::to_owned);
            (cwd, words.iter().flat_map(|word| fill(word, *elsewhere)).collect())
        });
        executed.collect()
    }
}
