//! What the shell remembers from one command to the next.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use andon_text::paths::{System, normalise};

use crate::command::enter;
use crate::options::Options;
use crate::{Command, Place, Word};

/// Scopes are copied at every subshell, so the oldest variables and folders are forgotten.
const MAX_REMEMBERED: usize = 64;

/// Where Windows keeps a user's files unless it was told otherwise, from the home folder.
const WINDOWS_FOLDERS: [(&str, &str); 3] =
    [("USERPROFILE", ""), ("APPDATA", "/AppData/Roaming"), ("LOCALAPPDATA", "/AppData/Local")];

type Folder = Option<Rc<Path>>;

#[derive(Clone, Default)]
pub(super) struct Scope {
    cwd: Folder,
    previous: Folder,
    pushed: Vec<Folder>,
    /// Only variables whose value is known.
    variables: Vec<Rc<(String, Word)>>,
}

impl Scope {
    pub(super) fn new(place: Place) -> Self {
        let cwd = place.cwd.has_root().then(|| normalise(place.cwd).into());
        let mut scope = Self { cwd, ..Self::default() };
        if let Some(home) = place.home.and_then(Path::to_str) {
            scope.set("HOME", Word::plain(home));
            for (name, below) in WINDOWS_FOLDERS.iter().filter(|_| System::HERE == System::Windows)
            {
                scope.set(name, Word::plain(format!("{home}{below}")));
            }
        }
        scope
    }

    pub(super) fn cwd(&self) -> Option<PathBuf> {
        self.cwd.as_deref().map(Path::to_path_buf)
    }

    pub(super) fn get(&self, name: &str) -> Option<Word> {
        match name {
            "PWD" => self.cwd.as_deref()?.to_str().map(Word::plain),
            "OLDPWD" => self.previous.as_deref()?.to_str().map(Word::plain),
            _ => Some(self.variables.iter().find(|variable| variable.0 == name)?.1.clone()),
        }
    }

    pub(super) fn set(&mut self, name: &str, value: Word) {
        self.variables.retain(|variable| variable.0 != name);
        if value.literal {
            remember(&mut self.variables, Rc::new((name.to_owned(), value)));
        }
    }

    pub(super) fn move_to(&mut self, folder: Option<PathBuf>) {
        self.previous = std::mem::replace(&mut self.cwd, folder.map(Rc::from));
    }

    /// Enters a new shell. Exports are not tracked, so it keeps every variable, which is wrong less
    /// often than keeping none.
    pub(super) fn start_shell(&mut self, command: &Command) {
        self.move_to(command.cwd.clone());
        // What follows the text of `sh -c` is `$0`, `$1` and so on.
        let given = command
            .args
            .iter()
            .skip_while(|arg| !arg.text.starts_with('-') || !arg.text.ends_with('c'));
        let given: Vec<&Word> = given.skip(2).take(10).collect();
        for (number, word) in given.iter().enumerate() {
            self.set(&number.to_string(), (*word).clone());
        }
        if let [_, only] = given[..] {
            self.set("@", only.clone());
        }
        for (name, value) in &command.env {
            let known = !value.contains(['$', '`']);
            self.set(name, if known { Word::plain(value) } else { Word::unknown("") });
        }
    }

    /// Forgets whatever differs in the other scope.
    pub(super) fn keep_shared_with(&mut self, other: &Self) {
        if self.cwd != other.cwd {
            (self.cwd, self.previous) = (None, None);
        }
        self.variables.retain(|mine| other.variables.iter().any(|theirs| Rc::ptr_eq(mine, theirs)));
    }

    /// Applies a builtin that changes folder or variables.
    pub(super) fn apply(&mut self, command: &Command) {
        let operands = || Options::read(&command.args, "").operands;
        match command.program.as_str() {
            "cd" | "pushd" => {
                let folder = match operands().first() {
                    None if command.program == "cd" => self.get("HOME"),
                    Some(word) if word.text == "-" => self.get("OLDPWD"),
                    word => word.copied().filter(|word| !word.text.starts_with('+')).cloned(),
                };
                if command.program == "pushd" {
                    remember(&mut self.pushed, self.cwd.clone());
                }
                self.move_to(folder.and_then(|folder| enter(self.cwd.as_deref(), &folder)));
            }
            "popd" => self.previous = std::mem::replace(&mut self.cwd, self.pushed.pop().flatten()),
            "export" | "local" | "declare" | "readonly" | "typeset" => {
                for word in operands() {
                    if let Some((name, value)) = word.text.split_once('=') {
                        self.set(name, word.piece(value));
                    }
                }
            }
            "read" | "unset" | "mapfile" | "readarray" | "getopts" => {
                for word in operands() {
                    self.set(&word.text, Word::unknown(""));
                }
            }
            _ => {}
        }
    }
}

fn remember<T>(list: &mut Vec<T>, item: T) {
    if list.len() == MAX_REMEMBERED {
        list.remove(0);
    }
    list.push(item);
}
