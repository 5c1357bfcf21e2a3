//! Each claim, held against the work tree and the session.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use andon_shell::search::{Coverage, Operand, Scope, Search};
use andon_text::excerpt;

use super::claims::{Certainty, Claim, Subject};
use super::layout::Line;
use super::output::{self, holds, without_whitespace};
use super::planned::{explains, files_to_create, own_names};
use super::relevance::OwnTerms;
use super::{Evidence, Kind, Status, checks};
use crate::document::place;
use crate::history::History;
use crate::tree::{Hit, Looked, Tree};

pub(super) fn judge(
    claims: &[Claim],
    lines: &[Line],
    tree: &dyn Tree,
    history: &History,
) -> Vec<Evidence> {
    let (own_names, files) = (own_names(lines, claims), HashMap::new());
    let mut judge =
        Judge { tree, history, lines, own_names, planned: None, files, searches: Vec::new() };
    let verdicts: Vec<_> = claims.iter().map(|claim| judge.check(claim)).collect();
    let mut answers = match judge.searches.is_empty() {
        true => Vec::new().into_iter(),
        false => tree.repeat(&judge.searches, &history.edited).into_iter(),
    };
    let own_terms = OwnTerms::of(lines, claims);
    let entries = claims.iter().zip(verdicts).filter_map(|(claim, mut verdict)| {
        if matches!(verdict, Ok(Verdict::Deferred)) {
            verdict = answers.next()?.and_then(|hit| after_repeating(claim, hit, tree));
        }
        Some(Evidence { is_stray: !own_terms.cover(claim), ..entry(claim, verdict, history)? })
    });
    entries.collect()
}

/// What checking a claim showed. The text follows the claim in the evidence's `detail`.
/// A claim that could not be checked has none, but an error that says why.
enum Verdict {
    True(&'static str),
    False(String),
    /// The facts speak against it, but cannot rule it out.
    Suspect(String),
    /// It shows what the plan will write, and so is no evidence.
    Planned,
    /// Searches wait, to be repeated together.
    Deferred,
}

struct Judge<'a> {
    tree: &'a dyn Tree,
    history: &'a History,
    lines: &'a [Line<'a>],
    own_names: HashSet<&'a str>,
    planned: Option<HashSet<&'a str>>,
    /// Text without white space, by path.
    files: HashMap<String, Looked<String>>,
    /// One for each verdict that is deferred, in order.
    searches: Vec<Search>,
}

impl Judge<'_> {
    fn check(&mut self, claim: &Claim) -> Looked<Verdict> {
        let search = claim.command.as_ref().and_then(|command| command.search.as_ref());
        let known = search.and_then(|search| search.as_ref().ok());
        let folder = known.map_or(Path::new(""), |search| &search.scope.folder);
        match (&claim.subject, search) {
            (Subject::Validation | Subject::Transcript(_), _) => self.command(claim),
            (Subject::Line { path, number, text }, _) => {
                let verdict = self.line(folder, path, *number, text, claim.certainty)?;
                let search = known
                    .filter(|search| claim.is_direct && search.coverage != Coverage::WithContext);
                Ok(match (verdict, search) {
                    (Verdict::True(_), Some(search))
                        if self.is_no_hit(search, path, text) == Ok(true) =>
                    {
                        Verdict::False("the search does not match that line".into())
                    }
                    (verdict, _) => verdict,
                })
            }
            (Subject::NoMatches, Some(Ok(search))) => self.defer(search.clone()),
            (Subject::Count(said), Some(Ok(search))) => self.count(search, *said),
            (Subject::File(path), Some(Ok(search))) => self.file(search, path, None),
            (Subject::CountIn(path, said), Some(Ok(search))) => {
                self.file(search, path, Some(*said))
            }
            (_, Some(Err(why))) => Err(why.clone()),
            (_, None) => Err("it is not a search".into()),
        }
    }

    fn command(&self, claim: &Claim) -> Looked<Verdict> {
        if ran(claim, self.history) {
            return Ok(Verdict::True("which ran in this session"));
        }
        let said_to_have_run =
            claim.command.as_ref().filter(|_| claim.certainty == Certainty::Firm);
        let doubt =
            said_to_have_run.and_then(|command| checks::doubt(command, self.tree, self.history));
        doubt.map(Verdict::Suspect).ok_or_else(|| "it was not seen to run in this session".into())
    }

    fn count(&self, search: &Search, said: usize) -> Looked<Verdict> {
        if search.coverage != Coverage::OneEach {
            return Err("its lines are not one for each match".into());
        }
        Ok(match self.tree.count(search, &self.history.edited)? {
            real if real == said => Verdict::True("as it does when repeated"),
            real => Verdict::False(format!("it gives {real}")),
        })
    }

    /// Whether the file has the quoted line, and the search would show it nowhere.
    fn is_no_hit(&self, search: &Search, path: &str, text: &str) -> Looked<bool> {
        if self.tree.can_show(search, text)? {
            return Ok(false);
        }
        let files = self.tree.ending_with(path)?;
        self.unchanged(files.iter())?;
        let mut is_there = false;
        for file in &files {
            let is_quoted =
                |line: &&str| holds(&without_whitespace(line), output::without_remark(text));
            for line in self.tree.text(file)?.lines().filter(is_quoted) {
                is_there = true;
                if self.tree.can_show(search, line)? {
                    return Ok(false);
                }
            }
        }
        Ok(is_there)
    }

    fn defer(&mut self, search: Search) -> Looked<Verdict> {
        self.searches.push(search);
        Ok(Verdict::Deferred)
    }

    fn line(
        &mut self,
        folder: &Path,
        path: &str,
        number: Option<usize>,
        text: &str,
        certainty: Certainty,
    ) -> Looked<Verdict> {
        const FOUND: Verdict = Verdict::True("which that file holds");
        let places = self.tree.places(folder, path)?;
        let mut files: Vec<String> =
            places.iter().filter(|p| p.exists).map(|p| p.path.clone()).collect();
        if self.any_holds(&files, text)? {
            return Ok(FOUND);
        }
        files.extend(self.tree.ending_with(path)?);
        if self.any_holds(&files, text)? {
            return Ok(FOUND);
        }
        self.unchanged(files.iter().chain(places.iter().map(|place| &place.path)))?;
        let real = files.first().map(|file| self.tree.text(file)).transpose()?;
        if certainty == Certainty::UnlessPlanned
            && explains(&self.own_names, text, real.as_deref().unwrap_or_default())
        {
            return Ok(Verdict::Planned);
        }
        let Some(real) = real else { return self.missing(path) };
        let real = number.and_then(|number| real.lines().nth(number.checked_sub(1)?));
        let is_followed_by_a_remark = |real: &str| {
            let remark = text.trim().strip_prefix(real.trim());
            real.trim().len() > 3 && remark.is_some_and(|remark| remark.starts_with([' ', '\t']))
        };
        if real.is_some_and(is_followed_by_a_remark) {
            return Err("only the start of it is in that file".into());
        }
        Ok(Verdict::False("that file has no such line".into()))
    }

    fn any_holds(&mut self, files: &[String], text: &str) -> Looked<bool> {
        let mut answer = Ok(false);
        for path in files {
            let read = || self.tree.text(path).map(|text| without_whitespace(&text));
            match self.files.entry(path.clone()).or_insert_with(read) {
                Ok(file) if holds(file, text) || holds(file, output::without_remark(text)) => {
                    return Ok(true);
                }
                Ok(_) => {}
                Err(why) => answer = Err(why.clone()),
            }
        }
        answer
    }

    fn file(&mut self, search: &Search, path: &str, count: Option<usize>) -> Looked<Verdict> {
        let folder = &search.scope.folder;
        let mut places = self.tree.places(folder, path)?;
        if search.query.is_none() {
            // `ls src` names files without their folder.
            for listed in &search.scope.paths {
                places.extend(self.tree.places(&folder.join(&listed.text), path)?);
            }
        }
        let exists = places.iter().any(|place| place.exists);
        if exists && search.query.is_none() {
            return Ok(Verdict::True("which exists"));
        }
        self.unchanged(places.iter().map(|place| &place.path))?;
        if exists {
            let paths = vec![Operand { text: path.into(), glob: false }];
            let scope = Scope { folder: folder.clone(), paths, ..Scope::default() };
            let search = Search { scope, ..search.clone() };
            return match count {
                Some(said @ 1..) => self.count(&search, said),
                _ => self.defer(search),
            };
        }
        match self.tree.ending_with(path)?.is_empty() {
            true => self.missing(path),
            false => Err("the search seems to have run in another folder".into()),
        }
    }

    fn unchanged<'p>(&self, mut paths: impl Iterator<Item = &'p String>) -> Looked<()> {
        match paths.find(|path| self.history.edited.contains(*path)) {
            Some(_) => Err("that file was edited in this session".into()),
            None => Ok(()),
        }
    }

    fn missing(&mut self, path: &str) -> Looked<Verdict> {
        let planned = self.planned.get_or_insert_with(|| files_to_create(self.lines));
        if planned.contains(path.trim_start_matches("./")) {
            return Err("the plan is going to create that file".into());
        }
        if path.contains("...") || path.starts_with("path/to/") {
            return Err("its path is not written out".into());
        }
        Ok(Verdict::False("there is no such file".into()))
    }
}

fn after_repeating(claim: &Claim, hit: Option<Hit>, tree: &dyn Tree) -> Looked<Verdict> {
    Ok(match (&claim.subject, hit) {
        (Subject::File(_), Some(_)) => Verdict::True("which the search does match"),
        (Subject::File(path), None) if tree.ending_with(path)?.len() > 1 => {
            return Err("several files have that name".into());
        }
        (Subject::File(_), None) => Verdict::False("nothing in that file matches".into()),
        (_, None) => Verdict::True("and repeating it finds nothing"),
        (_, Some(hit)) => Verdict::False(format!("it finds {}", place(&hit.path, hit.line))),
    })
}

fn ran(claim: &Claim, history: &History) -> bool {
    claim.command.as_ref().is_some_and(|command| command.ran(history))
}

fn entry(claim: &Claim, verdict: Looked<Verdict>, history: &History) -> Option<Evidence> {
    let command = claim.command.as_deref();
    let shown = command.map_or_else(String::new, |command| excerpt(&command.text, 80));
    let (kind, said) = match &claim.subject {
        Subject::Line { path, number, text } => {
            (Kind::Output, format!("quotes {} as \"{}\"", place(path, *number), excerpt(text, 80)))
        }
        Subject::File(path) => (Kind::Output, format!("lists {} as found", place(path, None))),
        Subject::NoMatches => (Kind::NoMatches, format!("says `{shown}` finds nothing")),
        Subject::CountIn(path, 0) => {
            (Kind::NoMatches, format!("says `{shown}` finds nothing in {}", place(path, None)))
        }
        Subject::Count(count) => (Kind::Output, format!("says `{shown}` gives {count}")),
        Subject::CountIn(path, count) => {
            (Kind::Output, format!("says `{shown}` gives {count} for {}", place(path, None)))
        }
        Subject::Transcript(_) => (Kind::Output, format!("shows output of `{shown}`")),
        Subject::Validation => (Kind::Validation, format!("validates with `{shown}`")),
    };
    let unrepeatable = command.and_then(|command| command.search.as_ref()?.as_ref().err());
    let unverified = |why: &str| {
        (Status::Unverified, format!("{said}, which is unverified because {}", excerpt(why, 120)))
    };
    let suspect = matches!(verdict, Ok(Verdict::Suspect(_)));
    let (status, detail) = match (verdict, claim.certainty) {
        (Ok(Verdict::Suspect(why)), _) => (Status::Unverified, format!("{said}, but {why}")),
        (Ok(Verdict::True(how)), _) => (Status::Confirmed, format!("{said}, {how}")),
        (_, Certainty::Remark) | (Ok(Verdict::Planned | Verdict::Deferred), _) => return None,
        (Ok(Verdict::False(why)), Certainty::Firm | Certainty::UnlessPlanned) => {
            (Status::Contradicted, format!("{said}, but {why}"))
        }
        (Ok(Verdict::False(why)), _) => match unrepeatable {
            Some(reason) => unverified(reason),
            None => unverified(&format!("{why}, and it may not be meant literally")),
        },
        (Err(why), _) => unverified(&why),
    };
    Some(Evidence {
        ran: ran(claim, history),
        suspect,
        ..Evidence::new(claim.line, kind, status, detail)
    })
}
