//! Tells what an MCP tool does to this machine's files, from its name and its input's shape.
//! Servers share no vocabulary, so what fits no shape stays unknown, and is only watched.

use std::path::{Path, PathBuf};

use andon_core::input::{Syntax, Tool};
use andon_shell::{Write, WriteKind};
use andon_text::{any_listed, listed, name_words, shell_word};
use serde_json::{Map, Value};

/// Keys are compared in lower case, without `_` and `-`.
const FILE: &str =
    "filepath, file, filename, relativepath, absolutepath, pathinproject, targetfile,
    notebookpath, paths, files, filepaths";
const TEXT: &str = "content, contents, text, filetext, filecontent, newcontent";
const OLD: &str = "oldstring, oldtext, oldstr";
const NEW: &str = "newstring, newtext, newstr";
const SOURCE: &str = "source, sourcepath, src, from, frompath, oldpath";
const DESTINATION: &str = "destination, destinationpath, dest, dst, to, topath, newpath, target";
const FOLDER: &str = "cwd, workdir, workingdir, workingdirectory, directory";
/// What a tool is given when it works somewhere else.
const FAR_KEYS: &str = "owner, repo, repository*, projectid, url, uri, bucket*, host, hostname,
    server*, connection*, container*, pod*, namespace, sandbox*, instance*, device*, vault*, fileid";
const FAR_WORDS: &str = "ssh, sftp, ftp, remote, docker, container, k8s, kubernetes, kubectl, adb,
    sandbox, e2b, s3, drive, gdrive, dropbox, github, gitlab, obsidian, memory";

const MOUNTING: &str = "docker, container";

const ON_FILES: &str = "file, files, directory, folder, dir, patch, symbol, refactoring, editor";
/// What else a tool may name as the thing that it changes in a file.
const IN_FILES: &str =
    "text, content, contents, line, lines, block, regex, code, string, str, cell";
const RUNS: &str = "exec, execute, terminal, shell, bash, command, process";
const CREATES: &str = "write, create, save, overwrite";
const REMOVES: &str = "delete, remove, trash";
const MOVES: &str = "move, rename";
const EDITS: &str = "edit, replace, insert, append, prepend, patch, apply, update, modify";
const VERBS: [&str; 4] = [CREATES, REMOVES, MOVES, EDITS];
const READS: &str = "read, get, list, find, view, preview, check";

pub(crate) struct Request {
    /// The words of the server's name, and of the tool's own.
    server: Vec<String>,
    action: Vec<String>,
    input: Map<String, Value>,
}

impl Request {
    pub(crate) fn new(server: &str, action: &str, input: Map<String, Value>) -> Self {
        let plain = |(key, value): (String, Value)| (name_words(&key).concat(), value);
        let input = input.into_iter().filter(|(_, value)| !value.is_null()).map(plain).collect();
        Self { server: name_words(server), action: name_words(action), input }
    }

    /// The same act in the terms of the host's own tools, if it runs commands or edits here.
    pub(crate) fn local_tool(&self) -> Option<Tool> {
        let is_trial = self.input.get("dryrun") == Some(&Value::Bool(true));
        let reads =
            self.action.first().is_some_and(|it| listed(READS, it)) && !self.says("replace");
        if is_trial || reads || self.input.keys().any(|key| listed(FAR_KEYS, key)) {
            return None;
        }
        if any_listed(FAR_WORDS, &self.server) || any_listed(FAR_WORDS, &self.action) {
            // A container that is given this machine's own paths has them mounted.
            let is_mounted = self.paths().first().is_some_and(|path| path.is_absolute());
            return self.editor().filter(|_| is_mounted && any_listed(MOUNTING, &self.server));
        }
        self.shell().or_else(|| self.editor())
    }

    fn shell(&self) -> Option<Tool> {
        let given =
            self.value("command, cmd").filter(|_| self.says(RUNS) || self.action == ["run"]);
        let line = match given? {
            Value::Array(words) => {
                Vec::from_iter(words.iter().filter_map(Value::as_str).map(shell_word)).join(" ")
            }
            line => line.as_str()?.to_owned(),
        };
        let command = match self.text(FOLDER) {
            Some(folder) => format!("cd {} && {line}", shell_word(folder)),
            None => line,
        };
        Some(Tool::Shell { command, syntax: Syntax::Bash })
    }

    fn editor(&self) -> Option<Tool> {
        let paths = self.paths();
        let alter = |kind| {
            let writes = paths.iter().map(|path| Write::new(path.clone(), kind, None));
            Some(Tool::Alter(writes.collect()))
        };
        if let Some(writes) = self.transfer(paths.first()) {
            return Some(Tool::Alter(writes));
        }
        let appends = self.says("append") || self.text("mode") == Some("append");
        let changes = VERBS.iter().any(|verbs| self.says(verbs));
        let is_whole = self.says("file, files, directory, folder, dir, path")
            && !self.says("line, lines, from, in");
        // A comment or a breakpoint names a file, and leaves it as it is.
        let is_about_files = self.says(ON_FILES)
            || self.says(IN_FILES)
            || self.action.iter().all(|word| {
                VERBS.iter().any(|verbs| listed(verbs, word))
                    || listed("find, search, and, multi", word)
            });
        match (&paths[..], self.text(TEXT), self.swap()) {
            _ if !is_about_files => None,
            ([_, ..], ..) if self.says("format, reformat") => alter(WriteKind::Format),
            ([], ..) if let Some(diff) = self.text("patch, diff").filter(|_| changes) => {
                Some(Tool::Alter(andon_shell::writes_of_diff(diff)))
            }
            // With nothing to put in it, the file is being sent somewhere.
            _ if self.says(CREATES) && self.text("file").is_some() && self.text(TEXT).is_none() => {
                None
            }
            _ if !changes || self.text("command") == Some("view") => None,
            ([], ..) => alter(WriteKind::Modify).filter(|_| self.says(ON_FILES)),
            _ if appends => alter(WriteKind::Append),
            ([path], _, Some((old, new))) => Some(Tool::Edit {
                path: path.clone(),
                old: old.to_owned(),
                new: new.to_owned(),
                everywhere: self.input.get("replaceall") == Some(&Value::Bool(true)),
            }),
            ([path], Some(content), _)
                if self.says(CREATES) && !self.input.keys().any(|key| key.contains("line")) =>
            {
                Some(Tool::Write { path: path.clone(), content: content.to_owned() })
            }
            _ if self.says(REMOVES) && (is_whole || self.action.len() == 1) => {
                alter(WriteKind::Remove)
            }
            _ if self.says(CREATES) && self.says("directory, folder, dir") => {
                alter(WriteKind::Touch)
            }
            _ => alter(WriteKind::Modify),
        }
    }

    fn transfer(&self, path: Option<&PathBuf>) -> Option<Vec<Write>> {
        let moves = self.says(MOVES);
        let copies = self.says("copy");
        let from = self.text(SOURCE).map(PathBuf::from).or(path.cloned())?;
        let to = self.text(DESTINATION).filter(|_| moves || copies)?;
        if !self.says(ON_FILES) && from.extension().is_none() {
            return None;
        }
        let arrives = Write::new(to.into(), WriteKind::Replace, Some(from.clone()));
        let leaves = moves.then(|| Write::new(from, WriteKind::MoveAway, None));
        Some([arrives].into_iter().chain(leaves).collect())
    }

    /// A bare `path` may as well be a route or a key, unless the tool or the path says "file".
    fn paths(&self) -> Vec<PathBuf> {
        let is_file = |path: &&str| self.says(ON_FILES) || Path::new(path).extension().is_some();
        let given = self.value(FILE).map(|value| match value {
            Value::Array(items) => items.iter().filter_map(path_in).collect(),
            one => Vec::from_iter(one.as_str()),
        });
        let paths = given.unwrap_or_else(|| Vec::from_iter(self.text("path").filter(is_file)));
        let is_local = |path: &&str| !path.is_empty() && !path.contains("://");
        paths.into_iter().filter(is_local).map(PathBuf::from).collect()
    }

    /// The old and new text, where exactly one plain replacement is asked for.
    fn swap(&self) -> Option<(&str, &str)> {
        if let Some([Value::Object(edit)]) =
            self.value("edits").and_then(Value::as_array).map(|it| &it[..])
        {
            let text = |keys| {
                let found = edit.iter().find(|(key, _)| listed(keys, &name_words(key).concat()));
                found?.1.as_str()
            };
            return text(OLD).zip(text(NEW));
        }
        self.text(OLD).zip(self.text(NEW))
    }

    /// An editor with several uses is told in `command` which is meant.
    fn says(&self, words: &str) -> bool {
        let mut all = self.action.iter().map(String::as_str).chain(self.text("command"));
        all.any(|word| listed(words, word))
    }

    fn value(&self, keys: &str) -> Option<&Value> {
        self.input.iter().find(|(key, _)| listed(keys, key)).map(|(_, value)| value)
    }

    fn text(&self, keys: &str) -> Option<&str> {
        self.value(keys)?.as_str()
    }
}

fn path_in(item: &Value) -> Option<&str> {
    item.as_str().or_else(|| {
        ["path", "file_path", "filePath"].iter().find_map(|key| item.get(key))?.as_str()
    })
}

/// What a command printed, which some servers wrap in an object.
pub fn printed(answer: String) -> String {
    let Ok(Value::Object(fields)) = serde_json::from_str(&answer) else { return answer };
    let streams = ["stdout", "output", "stderr"].map(|key| fields.get(key)?.as_str());
    let streams: Vec<&str> = streams.into_iter().flatten().collect();
    if streams.is_empty() { answer } else { streams.join("\n") }
}
