//! Reads the expression of `find`.

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::slice::Iter;

use andon_text::listed;
use glob::Pattern;
use regex::RegexBuilder;

use super::visit::{Act, Amount, Query, Test};
use super::{Lookup, searches};
use crate::find::Find;
use crate::{Command, Word};

const MAX_DEPTH: usize = 16;
/// Options, and tests that nearly every file of a project meets, which take no value.
const ALWAYS: &str = "-true, -depth, -d, -xdev, -mount, -follow, -noleaf, -daystart, -nowarn,
    -ignore_readdir_race, -readable, -writable, -ls";
/// The same, with a value.
const ALWAYS_VALUED: &str =
    "-user, -uid, -group, -gid, -regextype, -printf, -fprint, -fprint0, -fls";
const UNKNOWN_VALUED: &str =
    "-newer*, -anewer, -cnewer, -atime, -amin, -Btime, -Bmin, -used, -links,
    -inum, -samefile, -lname, -ilname, -fstype, -flags, -xtype, -context";

pub(super) fn read(command: &Command, lookup: &dyn Lookup) -> Option<Query> {
    let find = Find::read(command)?;
    // An expansion in a name or a folder could stand for anything.
    let roots =
        find.roots.iter().map(|root| (root.literal && !root.glob).then(|| root.text.clone()));
    let query = Query::of(roots.collect::<Option<_>>()?);
    let is_extended = command.has_arg("-E, posix-extended, posix-egrep, egrep");
    let mut reader =
        Reader { words: find.expression.iter().peekable(), command, lookup, query, is_extended };
    let test = reader.any(0)?;
    let prints = !find.acts() && !command.has_arg("-print, -print0, -printf, -ls");
    let test = if prints { Test::All(vec![test, Test::Act(Act::Print)]) } else { test };
    reader.words.next().is_none().then_some(Query { test, ..reader.query })
}

/// What is below `top` and matches a shell's pattern.
pub(super) fn matching_paths(top: &Path, pattern: &Path) -> Option<Query> {
    let pattern = Pattern::new(&pattern.to_string_lossy()).ok()?;
    let test = Test::Any(vec![
        Test::All(vec![Test::Hidden, Test::Prune]),
        Test::All(vec![Test::Glob(pattern), Test::Act(Act::Print)]),
    ]);
    Some(Query { test, ..Query::of(vec![top.to_string_lossy().into_owned()]) })
}

/// A pattern as `fnmatch` reads it, where `**` is no more than `*`.
pub(super) fn wildcard(text: &str) -> Option<Pattern> {
    let mut characters: Vec<char> = text.replace("[^", "[!").replace('\\', "").chars().collect();
    characters.dedup_by(|a, b| *a == '*' && *b == '*');
    let is_small = characters.iter().filter(|c| **c == '*').count() <= 8;
    Pattern::new(&String::from_iter(characters)).ok().filter(|_| is_small)
}

struct Reader<'a> {
    words: Peekable<Iter<'a, Word>>,
    command: &'a Command,
    lookup: &'a dyn Lookup,
    query: Query,
    is_extended: bool,
}

impl Reader<'_> {
    fn eat(&mut self, any_of: &str) -> bool {
        self.words.next_if(|word| listed(any_of, &word.text)).is_some()
    }

    fn any(&mut self, depth: usize) -> Option<Test> {
        let mut choices = vec![self.all(depth)?];
        while self.eat("-o, -or") {
            choices.push(self.all(depth)?);
        }
        Some(Test::Any(choices))
    }

    fn all(&mut self, depth: usize) -> Option<Test> {
        let mut tests = Vec::new();
        while self.words.peek().is_some_and(|word| !listed("-o, -or, )", &word.text)) {
            if !self.eat("-a, -and") {
                tests.push(self.one(depth + 1)?);
            }
        }
        Some(Test::All(tests))
    }

    fn one(&mut self, depth: usize) -> Option<Test> {
        let name = self.words.next().filter(|_| depth <= MAX_DEPTH)?.text.as_str();
        Some(match name {
            "!" | "-not" => Test::Not(Box::new(self.one(depth + 1)?)),
            "(" => self.any(depth).filter(|_| self.eat(")"))?,
            "-print" | "-print0" => Test::Act(Act::Print),
            "-delete" => Test::Act(Act::Delete),
            "-exec" | "-execdir" | "-ok" | "-okdir" => self.execution(),
            "-prune" => Test::Prune,
            "-empty" => Test::Empty,
            "-executable" => Test::Mode { bits: 0o111, prefix: '/' },
            "-false" => Test::Any(Vec::new()),
            _ if listed(ALWAYS, name) => Test::All(Vec::new()),
            _ if listed("-quit, -nouser, -nogroup", name) => Test::Unknown,
            _ => {
                let value = self.words.next()?;
                match value.literal {
                    true => self.valued(name, &value.text)?,
                    false => Test::Unknown,
                }
            }
        })
    }

    /// `None` for a word that is no test. A value that cannot be read gives an unknown test.
    fn valued(&mut self, name: &str, value: &str) -> Option<Test> {
        let any_case = name.starts_with("-i");
        let test = match name {
            "-maxdepth" | "-mindepth" => {
                let Query { most_depth, least_depth, .. } = &mut self.query;
                *(if name == "-maxdepth" { most_depth } else { least_depth }) =
                    value.parse().ok()?;
                Some(Test::All(Vec::new()))
            }
            "-name" | "-iname" => wildcard(value).map(|it| Test::Name(it, any_case)),
            "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                wildcard(value).map(|it| Test::Path(it, any_case))
            }
            "-regex" | "-iregex" => {
                let text = if self.is_extended { value.to_owned() } else { from_basic(value) };
                let built =
                    RegexBuilder::new(&format!("^(?:{text})$")).case_insensitive(any_case).build();
                built.ok().map(Test::PathRegex)
            }
            "-type" => Some(Test::Kind(value.to_owned())),
            "-size" => {
                let (number, unit) =
                    value.split_at(value.trim_end_matches(char::is_alphabetic).len());
                let units = [
                    ("", 512),
                    ("b", 512),
                    ("c", 1),
                    ("k", 1 << 10),
                    ("M", 1 << 20),
                    ("G", 1 << 30),
                ];
                let unit = units.into_iter().find(|(letter, _)| *letter == unit);
                unit.and_then(|(_, unit)| Amount::read(number, unit)).map(Test::Size)
            }
            "-mtime" | "-ctime" => Amount::read(value, 24 * 3600).map(Test::Age),
            "-mmin" | "-cmin" => Amount::read(value, 60).map(Test::Age),
            "-newer" => {
                let other = self.command.resolve(value).and_then(|path| self.lookup.status(&path));
                other.map(|other| Test::Newer(other.modified))
            }
            "-perm" => {
                let bits = u32::from_str_radix(value.trim_start_matches(['-', '/', '+']), 8).ok();
                bits.zip(value.chars().next()).map(|(bits, prefix)| Test::Mode { bits, prefix })
            }
            _ if listed(ALWAYS_VALUED, name) => Some(Test::All(Vec::new())),
            _ if listed(UNKNOWN_VALUED, name) => None,
            _ => return None,
        };
        Some(test.unwrap_or(Test::Unknown))
    }

    /// An `-exec` is a test as well. Any program but grep is taken to succeed.
    fn execution(&mut self) -> Test {
        let words = self.words.by_ref().take_while(|word| !listed(";, +", &word.text));
        let words: Vec<Word> = words.cloned().collect();
        let act = Test::Act(Act::Execute(self.query.executions));
        self.query.executions += 1;
        let result = match words.first().map(|word| word.text.as_str()) {
            _ if self.words.peek().is_none() => return act,
            Some("grep" | "egrep" | "fgrep" | "rg") => self.containing(words).map(Test::Among),
            Some("test" | "[") => None,
            _ => return act,
        };
        Test::All(vec![act, result.unwrap_or(Test::Unknown)])
    }

    /// The files in which a grep of one file at a time finds something.
    fn containing(&self, mut words: Vec<Word>) -> Option<BTreeSet<PathBuf>> {
        words.retain(|word| word.text != "{}");
        let is_grep = words.first()?.text != "rg";
        words.splice(1..1, [Word::plain(if is_grep { "-rl" } else { "-l" })]);
        words.extend(self.query.roots.iter().map(Word::plain));
        let paths = searches::paths(&self.command.with_words(&words), self.lookup)?;
        Some(paths.into_iter().collect())
    }
}

/// In basic syntax a backslash makes an operator of a bracket or a bar.
pub(super) fn from_basic(pattern: &str) -> String {
    let (mut text, mut characters) = (String::new(), pattern.chars().peekable());
    let is_swapped = |c: &char| "()|{}".contains(*c);
    while let Some(c) = characters.next() {
        match c {
            '\\' => match characters.next_if(is_swapped) {
                Some(operator) => text.push(operator),
                None => text.extend(['\\'].into_iter().chain(characters.next())),
            },
            _ if is_swapped(&c) => text.extend(['\\', c]),
            _ => text.push(c),
        }
    }
    text
}
