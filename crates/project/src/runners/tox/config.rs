//! The environments of tox, from INI or from TOML.

use std::path::{Path, PathBuf};

use andon_shell::Word;
use andon_text::shell_word;

use crate::data::Data;
use crate::project::Project;
use crate::template::{LONGEST, MOST_FILLED, UNKNOWN, typed};

const MOST_NAMES: usize = 64;
const DEEPEST: usize = 2;

pub(crate) struct Config {
    pub(super) folder: PathBuf,
    pub source: PathBuf,
    /// INI sections, to which the TOML form is turned too.
    sections: Data,
}

impl Config {
    pub(crate) fn read(project: &Project, folder: &Path) -> Option<Self> {
        ["tox.ini", "tox.toml", "pyproject.toml", "setup.cfg"].into_iter().find_map(|name| {
            let source = folder.join(name);
            let text = project.text(&source)?;
            let sections = match name {
                "tox.ini" => ini(&text),
                "tox.toml" => from_toml(&project.data(&source)),
                "setup.cfg" if text.contains("[tox:tox]") => {
                    ini(&text.replace("[tox:tox]", "[tox]"))
                }
                "pyproject.toml" if text.contains("[tool.tox") => {
                    let table = &project.data(&source)["tool"]["tox"];
                    table["legacy_tox_ini"].text().map_or_else(|| from_toml(table), ini)
                }
                _ => return None,
            };
            let is_for_tox =
                sections.keys().any(|name| name == "tox" || name.starts_with("testenv"));
            is_for_tox.then(|| Self { folder: folder.to_owned(), source, sections })
        })
    }

    pub(crate) fn default_names(&self) -> Vec<String> {
        let tox = &self.sections["tox"];
        tox["env_list"].or(&tox["envlist"]).text().map(names).unwrap_or_default()
    }

    fn setting(&self, environment: &str, key: &str) -> Option<&str> {
        let is_own = |section: &str| {
            section
                .strip_prefix("testenv:")
                .is_some_and(|list| names(list).iter().any(|name| name == environment))
        };
        let own = self.sections.entries().iter().filter(|(section, _)| is_own(section));
        own.map(|(_, keys)| keys)
            .chain([&self.sections["testenv"]])
            .find_map(|keys| keys[key].text())
    }

    pub(super) fn change_dir(&self, environment: &str) -> Option<String> {
        let folder = self
            .setting(environment, "changedir")
            .or_else(|| self.setting(environment, "change_dir"))?;
        Some(self.expand(folder.trim(), &[], 0))
    }

    pub(super) fn commands(&self, environment: &str, args: &[Word]) -> Vec<String> {
        let text = self.setting(environment, "commands").unwrap_or_default().replace("\\\n", " ");
        let lines = text.lines().filter_map(|line| for_environment(line.trim(), environment));
        let lines = lines.filter(|line| !line.is_empty());
        lines.map(|line| self.expand(line.trim_start_matches(['-', '!', ' ']), args, 0)).collect()
    }

    fn expand(&self, text: &str, args: &[Word], depth: usize) -> String {
        let (mut done, mut rest, mut count) = (String::new(), text, 0);
        while let Some((before, inside, after)) = braces(rest) {
            count += 1;
            if depth > DEEPEST || count > MOST_FILLED || done.len() > LONGEST {
                return UNKNOWN.to_owned();
            }
            let inner = |text: &str| self.expand(text, args, depth + 1);
            let (name, default) = inside.split_once(':').unwrap_or((inside, ""));
            let value = match name.replace('_', "").as_str() {
                "posargs" if args.is_empty() => inner(default),
                "posargs" => typed(args),
                "toxinidir" | "toxroot" => ".".to_owned(),
                "envpython" => "python".to_owned(),
                "/" => "/".to_owned(),
                "tty" => String::new(),
                "env" => default
                    .split_once(':')
                    .map_or(UNKNOWN.to_owned(), |(_, default)| inner(default)),
                _ => {
                    let reference = inside.strip_prefix('[').and_then(|rest| rest.split_once(']'));
                    let value =
                        reference.and_then(|(section, key)| self.sections[section][key].text());
                    value.map_or(UNKNOWN.to_owned(), inner)
                }
            };
            done = done + before + &value;
            rest = after;
        }
        done + rest
    }
}

/// A line without its condition, such as `lint:` or `py312,!cov:`, unless the condition fails.
fn for_environment<'a>(line: &'a str, environment: &str) -> Option<&'a str> {
    let is_condition = |text: &str| {
        text.chars().all(|letter| letter.is_alphanumeric() || "!,-_.{}".contains(letter))
    };
    let Some((condition, rest)) = line.split_once(": ").filter(|(text, _)| is_condition(text))
    else {
        return Some(line);
    };
    let has = |factor: &str| environment.split('-').any(|own| own == factor);
    let holds =
        |factor: &str| factor.strip_prefix('!').map_or_else(|| has(factor), |factor| !has(factor));
    names(condition).iter().any(|choice| choice.split('-').all(holds)).then_some(rest.trim())
}

/// The text before the first pair of braces, in it and after it.
fn braces(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('{')?;
    let mut depth = 1;
    let end = rest.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    })?;
    Some((before, &rest[..end], &rest[end + 1..]))
}

/// The names in a list such as `py{311,312}, lint`.
pub(super) fn names(list: &str) -> Vec<String> {
    let mut is_inside = false;
    let items = list.split(|letter| {
        is_inside = letter == '{' || is_inside && letter != '}';
        !is_inside && matches!(letter, ',' | '\n')
    });
    let mut open: Vec<String> = items.take(MOST_NAMES).map(|item| item.trim().to_owned()).collect();
    open.reverse();
    let mut done = Vec::new();
    while let Some(item) = open.pop().filter(|_| done.len() < MOST_NAMES) {
        match braces(&item).filter(|_| item.len() < 256) {
            Some((before, choices, after)) => {
                open.extend(
                    choices.rsplit(',').map(|choice| format!("{before}{}{after}", choice.trim())),
                );
            }
            None => done.push(item),
        }
    }
    done.retain(|name| !name.is_empty());
    done
}

fn ini(text: &str) -> Data {
    let mut sections: Vec<(String, Vec<(String, String)>)> = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let line = line.split(" #").next().unwrap_or_default().trim_end();
        if let Some(name) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            sections.push((name.to_owned(), Vec::new()));
        } else if let Some((_, keys)) = sections.last_mut() {
            match (keys.last_mut(), line.split_once('=')) {
                (Some((_, value)), _) if line.starts_with([' ', '\t']) => {
                    value.extend(["\n", line.trim()])
                }
                (_, Some((key, value))) => {
                    keys.push((key.trim().to_owned(), value.trim().to_owned()))
                }
                _ => {}
            }
        }
    }
    let section = |keys: Vec<(String, String)>| {
        Data::Map(keys.into_iter().map(|(key, value)| (key, Data::Text(value))).collect())
    };
    Data::Map(sections.into_iter().map(|(name, keys)| (name, section(keys))).collect())
}

fn from_toml(table: &Data) -> Data {
    let section = |table: &Data| {
        let commands: Vec<_> = table["commands"].items().iter().map(toml_words).collect();
        let mut keys = vec![("change_dir".to_owned(), table["change_dir"].clone())];
        if !commands.is_empty() {
            keys.push(("commands".to_owned(), Data::Text(commands.join("\n"))));
        }
        Data::Map(keys)
    };
    let list = table["env_list"].texts().collect::<Vec<_>>().join(",");
    let mut sections = vec![
        ("tox".to_owned(), Data::Map(vec![("env_list".to_owned(), Data::Text(list))])),
        ("testenv".to_owned(), section(&table["env_run_base"])),
    ];
    let environments = table["env"].entries().iter();
    sections.extend(environments.map(|(name, table)| (format!("testenv:{name}"), section(table))));
    Data::Map(sections)
}

/// A command that is a list of words, as the INI form would have it.
fn toml_words(command: &Data) -> String {
    let word = |item: &Data| match item.text() {
        Some(text) if text.contains('{') => text.to_owned(),
        Some(text) => shell_word(text),
        None if item["replace"].is("posargs") => {
            format!("{{posargs:{}}}", toml_words(&item["default"]))
        }
        None => "{unknown}".to_owned(),
    };
    command.items().iter().map(word).collect::<Vec<_>>().join(" ")
}
