//! The files, lines and names that a plan cites, held against the work tree.
//!
//! Most paths that a plan names and the tree lacks are files still to come, so one is suspect only
//! where the plan treats it as there already.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use andon_text::{count, excerpt, misspelt};

use super::Sources;
use super::mentions::{Intent, Mention};
use super::tokens::Token;
use crate::document::{Topic, is_code_file, place, starts_as_work};
use crate::evidence::{Evidence, Kind, Status};
use crate::terms::names;
use crate::tree::{Looked, ends_with};

/// The most files that one citation of a bare name is held against.
const MOST_CANDIDATES: usize = 8;
/// Each may take a search of all the tree's names.
const MOST_MISSING: usize = 12;

enum Finding {
    /// Worded to follow "which ".
    Holds(&'static str),
    /// Worded to follow "but ".
    Fails(String),
}

pub(super) fn check(sources: &Sources) -> Vec<Evidence> {
    let mut checker = Checker { sources, texts: HashMap::new(), missing: 0 };
    let (mut evidence, mut seen, mut suspects) = (Vec::new(), HashSet::new(), HashSet::new());
    for mention in sources.mentions.iter().filter(|mention| mention.intent != Intent::Creates) {
        let path = mention.file.path;
        if suspects.contains(path)
            || !seen.insert((path, mention.file.line, mention.name, mention.is_firm()))
        {
            continue;
        }
        let finding = match mention.found.is_empty() {
            true => checker.missing(mention),
            false => checker.present(mention),
        };
        let (status, detail) = match finding {
            Some(Finding::Holds(how)) => {
                (Status::Confirmed, format!("{}, which {how}", said(mention)))
            }
            Some(Finding::Fails(why)) if mention.is_firm() => {
                (Status::Unverified, format!("{}, but {why}", said(mention)))
            }
            _ => continue,
        };
        let suspect = status == Status::Unverified;
        suspects.extend(suspect.then_some(path));
        // A file that is only ruled out, or given as the place of new code, shows no look at it.
        let statement = mention.sentence.statement;
        let is_stray = statement.is_set_aside()
            || statement.topics.has(Topic::Seams) && mention.file.line.is_none();
        evidence.push(Evidence {
            suspect,
            is_stray,
            ..Evidence::new(mention.line(), Kind::Citation, status, detail)
        });
    }
    evidence
}

fn said(Mention { file, name, intent, .. }: &Mention) -> String {
    let place = place(file.path, file.line);
    match (name, intent) {
        (Some(name), _) => format!("cites `{name}` in {place}"),
        (None, Intent::Changes) => format!("changes {place}"),
        (None, Intent::Removes) => format!("removes {place}"),
        (None, _) => format!("cites {place}"),
    }
}

fn did_you_mean(meant: Option<&str>) -> String {
    meant.map(|meant| format!("; did you mean {}?", excerpt(meant, 100))).unwrap_or_default()
}

struct Checker<'a> {
    sources: &'a Sources<'a>,
    texts: HashMap<&'a str, Looked<String>>,
    missing: usize,
}

impl<'a> Checker<'a> {
    fn missing(&mut self, mention: &Mention) -> Option<Finding> {
        let Sources { tree, history, index, mentions } = self.sources;
        let path = mention.file.path;
        let same = || mentions.iter().filter(|other| other.shares_name(mention));
        let is_created = same().any(|other| other.intent == Intent::Creates);
        // An earlier step may make the file in words that no rule knows.
        let is_first = same().take_while(|other| !std::ptr::eq(*other, mention)).all(|earlier| {
            matches!(earlier.intent, Intent::Cites | Intent::Leaves)
                && earlier.sentence.statement.describes()
        });
        let is_said_to_exist = mention.file.line.is_some()
            || is_first && matches!(mention.intent, Intent::Changes | Intent::Removes);
        if is_created || !is_said_to_exist || !mention.is_firm() {
            return None;
        }
        // It may be ignored by git, lie outside the tree, or have gone in this session.
        let places = tree.places(Path::new(""), path).ok()?;
        if places.iter().any(|place| place.exists) {
            return Some(Finding::Holds("exists"));
        }
        self.missing += 1;
        if self.missing > MOST_MISSING {
            return None;
        }
        let meant = index.nearest(path);
        let is_this_tree = match path.rsplit_once('/') {
            Some((folders, _)) => {
                let shares_folder = |meant: &str| {
                    folders.split('/').any(|folder| meant.split('/').any(|part| part == folder))
                };
                folders.split('/').next().is_some_and(|top| index.has_folder(top))
                    || meant.is_some_and(shares_folder)
            }
            // A bare name of data may be a file that the program makes when it runs.
            None => {
                meant.is_some()
                    || mention.file.line.is_none()
                        && is_code_file(path)
                        && index.code().next().is_some()
            }
        };
        let was_edited = history.edited.iter().any(|edited| ends_with(edited, path));
        (is_this_tree && !was_edited)
            .then(|| Finding::Fails(format!("there is no such file{}", did_you_mean(meant))))
    }

    fn present(&mut self, mention: &Mention<'a>) -> Option<Finding> {
        let Sources { tree, history, .. } = self.sources;
        let is_edited = mention.found.iter().any(|file| history.edited.contains(*file));
        if mention.file.line.is_none() && mention.name.is_none() {
            return Some(Finding::Holds("exists"));
        } else if is_edited || mention.found.len() > MOST_CANDIDATES {
            return None;
        }
        for file in &mention.found {
            self.texts.entry(file).or_insert_with(|| tree.text(file));
        }
        let texts = mention.found.iter().map(|file| self.texts.get(file)?.as_deref().ok());
        let texts: Vec<&str> = texts.collect::<Option<_>>()?;
        let length = texts.iter().map(|text| text.lines().count()).max()?;
        // One past the end is where new code goes.
        if mention.file.line.is_some_and(|line| line > length + 1) {
            return Some(Finding::Fails(format!("that file has {}", count(length, "line"))));
        }
        let Some(name) = mention.name else { return Some(Finding::Holds("exists")) };
        if texts.iter().any(|text| text.contains(name)) {
            return Some(Finding::Holds("has that name"));
        }
        let meant = misspelt(name, texts.iter().flat_map(|text| names(text)));
        is_said_to_be_there(mention, name).then(|| {
            Finding::Fails(format!("that file does not have that name{}", did_you_mean(meant)))
        })
    }
}

/// Whether a name is given as one that the file has now, and not as one that a step puts there.
fn is_said_to_be_there(mention: &Mention, name: &str) -> bool {
    let (statement, tokens) = (mention.sentence.statement, &mention.sentence.tokens);
    let is_name = |token: &Token| matches!(token, Token::Code(code) if code.contains(name));
    let lead = tokens.split(is_name).next().unwrap_or_default();
    // What stands before a dot may be all that the file has of it.
    let is_member = tokens
        .iter()
        .any(|token| matches!(token, Token::Code(code) if code.contains(&format!(".{name}"))));
    let is_new = lead.iter().any(|token| token.is_any("no, not, new, add*, creat*, introduc*, defin*, implement*, put, call, use, set, export, pass, into"));
    let is_step = starts_as_work(&statement.words) || mention.intent != Intent::Cites;
    !is_member && !is_new && !is_step && (mention.file.line.is_some() || statement.describes())
}
