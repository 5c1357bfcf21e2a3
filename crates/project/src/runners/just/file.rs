//! The recipes of a justfile.

use std::path::{Path, PathBuf};

use andon_shell::Word;
use andon_text::listed;

use crate::project::Project;
use crate::template::{typed, unquoted};

const MOST_IMPORTS: usize = 32;

#[derive(Default)]
pub(crate) struct Justfile {
    pub(super) folder: Option<PathBuf>,
    pub(super) working_directory: Option<String>,
    /// A value is `None` if it is more than a string. The last of a name holds.
    pub(super) variables: Vec<(String, Option<String>)>,
    pub(super) recipes: Vec<Recipe>,
    pub(super) modules: Vec<(String, PathBuf)>,
    aliases: Vec<(String, String)>,
    imports: usize,
}

#[derive(Default)]
pub(super) struct Recipe {
    pub name: String,
    /// As written, such as `*args` or `level='1'`.
    parameters: Vec<String>,
    /// The recipes that run before its body and after it, each with its arguments.
    pub before: Vec<Vec<String>>,
    pub after: Vec<Vec<String>>,
    pub folder: Option<String>,
    pub body: String,
}

impl Justfile {
    pub(crate) fn read(project: &Project, file: &Path) -> Self {
        let mut justfile = Self { folder: file.parent().map(Path::to_owned), ..Self::default() };
        justfile.import(project, file);
        justfile
    }

    fn import(&mut self, project: &Project, file: &Path) {
        self.imports += 1;
        let Some(text) = project.text(file).filter(|_| self.imports <= MOST_IMPORTS) else {
            return;
        };
        let here = file.parent().unwrap_or(file);
        let (mut lines, mut attributes) = (text.lines().peekable(), String::new());
        while let Some(line) = lines.next() {
            let words = split(line);
            match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                [] => {}
                _ if line.starts_with([' ', '\t']) => {}
                _ if line.starts_with('[') => attributes += line,
                ["import" | "import?", path] => self.import(project, &here.join(unquoted(path))),
                ["mod" | "mod?", name, ref path @ ..] if name != ":" => {
                    let base = path.first().map_or(name, |path| unquoted(path));
                    let files = ["", ".just", "/mod.just", "/justfile", "/Justfile"]
                        .map(|ending| format!("{base}{ending}"));
                    let file = project.first(here, &files.each_ref().map(String::as_str));
                    self.modules.extend(file.map(|file| (name.to_owned(), file)));
                }
                ["alias", name, ":", "=", target] => {
                    self.aliases.push((name.into(), target.into()))
                }
                ["set", "working-directory", ":", "=", path] => {
                    self.working_directory = Some(unquoted(path).to_owned());
                }
                ["export", name, ":", "=", ref value @ ..] | [name, ":", "=", ref value @ ..] => {
                    self.variables.push((name.to_owned(), string(value)));
                }
                _ if line.contains(":=") => {}
                _ => {
                    let is_body = |line: &&str| line.is_empty() || line.starts_with([' ', '\t']);
                    let body: Vec<_> =
                        std::iter::from_fn(|| lines.next_if(is_body)).map(str::trim).collect();
                    let attributes = std::mem::take(&mut attributes);
                    self.recipes.extend(Recipe::new(&words, &attributes, body.join("\n")));
                }
            }
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let needs_nothing = |recipe: &&Recipe| {
            recipe.parameters.iter().all(|parameter| parameter.contains(['=', '*']))
        };
        self.recipes.iter().filter(needs_nothing).map(|recipe| recipe.name.as_str())
    }

    pub(super) fn recipe(&self, name: &str) -> Option<&Recipe> {
        let alias = self.aliases.iter().find(|(alias, _)| alias == name);
        let name = alias.map_or(name, |(_, target)| target);
        self.recipes.iter().find(|recipe| recipe.name == name)
    }

    pub(super) fn variable(&self, name: &str) -> Option<String> {
        self.variables.iter().rfind(|(own, _)| own == name)?.1.clone()
    }
}

impl Recipe {
    fn new(words: &[String], attributes: &str, body: String) -> Option<Self> {
        let attributes: Vec<_> =
            attributes.split(['[', ']', ',', '(', ')', ':']).map(unquoted).collect();
        let has = |names: &str| attributes.iter().any(|attribute| listed(names, attribute));
        if has("windows") && !has("unix, linux, macos") {
            return None;
        }
        let (head, dependencies) = words.split_at(words.iter().position(|word| word == ":")?);
        let (name, parameters) = head.split_first()?;
        let mut sides = dependencies[1..].split(|word| word == "&&").map(|side| {
            let call = |word: &String| {
                let inside = word.strip_prefix('(').and_then(|word| word.strip_suffix(')'));
                let words = inside.map_or_else(|| vec![word.clone()], split);
                words.iter().map(|word| unquoted(word).to_owned()).collect()
            };
            side.iter().map(call).collect()
        });
        let folder = attributes.iter().skip_while(|word| **word != "working-directory").nth(1);
        let shebang = if has("script") { "#!/bin/sh\n" } else { "" };
        Some(Self {
            name: name.trim_start_matches('@').to_owned(),
            parameters: parameters.to_vec(),
            before: sides.next().unwrap_or_default(),
            after: sides.next().unwrap_or_default(),
            folder: folder.map(|&folder| folder.to_owned()),
            body: format!("{shebang}{body}"),
        })
    }

    pub(super) fn most_arguments(&self) -> usize {
        let takes_all = self.parameters.last().is_some_and(|last| last.starts_with(['*', '+']));
        if takes_all { usize::MAX } else { self.parameters.len() }
    }

    /// The text that a parameter stands for in a call with these arguments.
    pub(super) fn argument(&self, name: &str, args: &[Word]) -> Option<String> {
        self.parameters.iter().enumerate().find_map(|(index, parameter)| {
            let (own, default) = parameter.split_once('=').unwrap_or((parameter, ""));
            let end = if own.starts_with(['*', '+']) { args.len() } else { index + 1 };
            let given = args.get(index..end).filter(|given| !given.is_empty());
            (own.trim_start_matches(['*', '+', '$']) == name)
                .then(|| given.map_or_else(|| unquoted(default).to_owned(), typed))
        })
    }
}

/// The value of a string, or the default in `env("NAME", "default")`.
fn string(words: &[&str]) -> Option<String> {
    let [text] = words else { return None };
    let default = || Some(text.strip_prefix("env")?.strip_suffix(')')?.split_once(',')?.1.trim());
    let text = default().unwrap_or(text);
    text.starts_with(['"', '\'']).then(|| unquoted(text).to_owned())
}

/// The words of a line up to its comment. What is in quotes or brackets stays whole, and a lone
/// colon is a word.
fn split(line: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut quote, mut depth) = (None, 0_usize);
    for (at, letter) in line.char_indices() {
        let is_outside = quote.is_none() && depth == 0;
        let is_path = line[at..].starts_with("::") || line[..at].ends_with(':');
        match letter {
            '#' if is_outside => break,
            ' ' | '\t' if is_outside => words.push(std::mem::take(&mut word)),
            ':' if is_outside && !is_path => words.extend([std::mem::take(&mut word), ":".into()]),
            '=' if is_outside && line[..at].ends_with(':') => words.push("=".into()),
            _ => word.push(letter),
        }
        match letter {
            _ if quote == Some(letter) => quote = None,
            _ if quote.is_some() => {}
            '"' | '\'' | '`' => quote = Some(letter),
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}
