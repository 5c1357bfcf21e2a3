//! What `find` or `fd` visits, and what it does there.

use std::path::{Path, PathBuf};

use andon_text::{listed, paths};

use crate::command::base_name;
use crate::listing::Listing;
use crate::{Command, Word};

/// With more starting folders than this, what is found counts as unknown: each `{}` repeats them.
const MAX_ROOTS: usize = 8;
/// A command that takes one name at a time is followed for this many.
const MAX_RUNS: usize = 200;

#[derive(Default)]
pub(crate) struct Find<'a> {
    cwd: Option<&'a Path>,
    pub roots: Vec<Word>,
    /// The words that choose among what is visited.
    pub expression: &'a [Word],
    /// What it finds, as one word for each starting folder: a glob where one says it exactly.
    pub found: Vec<Word>,
    pub deletes: bool,
    /// Files named by `-fprint` and the like.
    pub reports: Vec<&'a Word>,
    /// Each `-exec`, and whether it runs in the folder of what was found.
    actions: Vec<(bool, Vec<Word>)>,
}

impl<'a> Find<'a> {
    pub(crate) fn read(command: &'a Command) -> Option<Self> {
        let mut find = Self { cwd: command.cwd.as_deref(), ..Self::default() };
        match command.program.as_str() {
            "find" => {}
            "fd" | "fdfind" => return Some(find.for_fd(&command.args)),
            _ => return None,
        }
        let is_option = |arg: &&Word| listed("-H, -L, -P, -E, -X, -d, -s, -x, -O*", &arg.text);
        let options = command.args.iter().take_while(is_option).count();
        let mut args = command.args.iter().skip(options).peekable();
        let is_root = |arg: &&Word| !arg.text.starts_with(['-', '(', '!']);
        let mut roots: Vec<_> = std::iter::from_fn(|| args.next_if(is_root)).cloned().collect();
        find.expression = &command.args[options + roots.len()..];
        if roots.is_empty() {
            roots.push(Word::plain("."));
        }
        find.roots.clone_from(&roots);
        let (mut name, mut below, mut exact) = (None, None, roots.len() <= MAX_ROOTS);
        let is_one = |depth: &&Word| depth.text == "1";
        while let Some(arg) = args.next() {
            match arg.text.as_str() {
                "-delete" => find.deletes = true,
                "-fprint" | "-fprint0" | "-fprintf" | "-fls" => find.reports.extend(args.next()),
                action @ ("-exec" | "-execdir" | "-ok" | "-okdir") => {
                    let words = args.by_ref().take_while(|word| !listed(";, +", &word.text));
                    find.actions.push((action.ends_with("dir"), words.cloned().collect()));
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

    fn for_fd(self, args: &'a [Word]) -> Self {
        let at = args.iter().position(|arg| listed("-x, -X, --exec, --exec-batch", &arg.text));
        let (expression, action) = args.split_at(at.unwrap_or(args.len()));
        let mut words: Vec<Word> =
            action.iter().skip(1).take_while(|word| word.text != ";").cloned().collect();
        if !words.iter().any(|word| has_placeholder(&word.text)) {
            words.push(Word::plain("{}"));
        }
        let actions = Vec::from_iter(at.map(|_| (false, words)));
        Self { expression, actions, found: vec![Word::unknown("{}")], ..self }
    }

    pub(crate) fn acts(&self) -> bool {
        self.deletes || !self.actions.is_empty()
    }

    /// Whether `found` says exactly what it finds.
    pub(crate) fn is_exact(&self) -> bool {
        self.found.iter().all(|word| word.literal)
    }

    /// The folder and words of each command that it runs.
    pub(crate) fn executed(&self, listing: Option<&Listing>) -> Vec<(Option<PathBuf>, Vec<Word>)> {
        let mut runs = Vec::new();
        for (index, (elsewhere, words)) in self.actions.iter().enumerate() {
            let cwd = self.cwd.map(Path::to_owned);
            let Some(names) = listing.and_then(|listing| listing.executed.get(index)) else {
                runs.push((cwd.filter(|_| !elsewhere), self.unlisted(words, *elsewhere)));
                continue;
            };
            if !elsewhere {
                runs.extend(
                    with_names(words, "{}", names).into_iter().map(|words| (cwd.clone(), words)),
                );
                continue;
            }
            for name in names.iter().take(MAX_RUNS) {
                let folder =
                    cwd.as_ref().and_then(|cwd| Some(paths::normalise(cwd.join(name).parent()?)));
                let here = with_names(words, "{}", &[format!("./{}", base_name(name))]);
                runs.extend(here.into_iter().map(|words| (folder.clone(), words)));
            }
            runs.extend((names.len() > MAX_RUNS).then(|| (None, self.unlisted(words, true))));
        }
        runs
    }

    /// An action's words, where the names that it is given are not known.
    fn unlisted(&self, words: &[Word], elsewhere: bool) -> Vec<Word> {
        let known = self.found.iter().all(|word| word.glob && word.text.len() < 256);
        let fill = |word: &Word| match word.text.as_str() {
            "{}" if known && !elsewhere => self.found.clone(),
            text if has_placeholder(text) => vec![Word::unknown(text)],
            _ => vec![word.clone()],
        };
        words.iter().flat_map(fill).collect()
    }
}

/// `{}`, and the parts of a name that `fd` and `parallel` offer.
fn has_placeholder(text: &str) -> bool {
    ["{}", "{.}", "{/}", "{//}", "{/.}"].iter().any(|placeholder| text.contains(placeholder))
}

/// The commands that run when each name is put in the marker's place.
pub(crate) fn with_names(words: &[Word], marker: &str, names: &[String]) -> Vec<Vec<Word>> {
    let is_marked =
        |word: &Word| word.text.contains(marker) || marker == "{}" && has_placeholder(&word.text);
    // One command stands for all, unless the program treats its first or last name differently.
    let takes_many =
        !words.iter().any(|word| listed("sh, bash, zsh, dash, cp, mv, ln", base_name(&word.text)));
    if let [before @ .., last] = words
        && last.text == marker
        && takes_many
        && !names.is_empty()
        && !before.iter().any(is_marked)
    {
        return vec![before.iter().cloned().chain(names.iter().map(Word::plain)).collect()];
    }
    let fill = |word: &Word, name: &str| {
        let path = Path::new(name);
        let parts = [
            ("{.}", path.with_extension("")),
            ("{/}", base_name(name).into()),
            ("{//}", path.parent().unwrap_or(path).into()),
            ("{/.}", path.file_stem().unwrap_or_default().into()),
        ];
        let text =
            parts.iter().fold(word.text.replace(marker, name), |text, (placeholder, part)| {
                text.replace(placeholder, &part.to_string_lossy())
            });
        word.piece(&text)
    };
    let one = |name: &String| words.iter().map(|word| fill(word, name)).collect();
    let mut runs: Vec<Vec<Word>> = names.iter().take(MAX_RUNS).map(one).collect();
    if names.len() > MAX_RUNS {
        let unknown =
            |word: &Word| Word { literal: word.literal && !is_marked(word), ..word.clone() };
        runs.push(words.iter().map(unknown).collect());
    }
    runs
}
