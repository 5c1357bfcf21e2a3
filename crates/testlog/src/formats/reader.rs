//! Reads a text by the rules of a format.

use andon_shell::checks::CheckKind;

use super::explanation::Explanation;
use super::{Format, FormatSet, Role, members};
use crate::counts::Counts;
use crate::tally::Tally;
use crate::template::Found;
use crate::{Failure, scan};

/// A tally for each of the formats that the text is really in.
pub(crate) fn read(set: FormatSet, text: &str) -> Vec<Tally> {
    let lines: Vec<_> = scan::lines(text).take_while(|_| set != 0).collect();
    let read_one = |(_, format)| Some((format, read_format(format, &lines)?));
    let mut read: Vec<(&Format, Tally)> = members(set).filter_map(read_one).collect();
    let is_outer = |(format, tally): &(&Format, Tally)| {
        !format.quotes.is_empty() && !tally.is_running && tally.totals.is_some()
    };
    if let Some(index) = read.iter().position(is_outer) {
        let (format, mut outer) = read.remove(index);
        let quoted = read.extract_if(.., |(inner, _)| inner.name == format.quotes);
        // The inner run's account of a failure is the fuller one, so it goes first.
        let failures: Vec<_> = quoted.flat_map(|(_, inner)| inner.failures).collect();
        if outer.is_red {
            let own = std::mem::take(&mut outer.failures);
            failures.into_iter().chain(own).for_each(|failure| outer.fail(failure));
        }
        read.push((format, outer));
    }
    read.into_iter().map(|(_, tally)| tally).collect()
}

/// The lines that fit a rule, and what its holes took from them.
pub(super) struct Match<'a> {
    pub role: Role,
    pub lines: &'a [&'a str],
    pub found: Found<'a>,
    /// A name may take several lines, one for each enclosing suite.
    pub names: Vec<&'a str>,
    is_sign: bool,
}

fn read_format(format: &Format, mut lines: &[&str]) -> Option<Tally> {
    let mut reader = Reader { check: format.check, ..Reader::default() };
    while let [line, ..] = lines {
        let matched = first_match(format, lines);
        lines = &lines[matched.as_ref().map_or(1, |matched| matched.lines.len())..];
        match matched {
            Some(matched) => reader.read(matched),
            None => reader.read_other(line),
        }
    }
    let tally = reader.finish()?;
    Some(Tally { runner: format.name, check: format.check, stack: Some(format.stack), ..tally })
}

fn first_match<'a>(format: &Format, lines: &'a [&'a str]) -> Option<Match<'a>> {
    let mut rules = format.signs.iter().chain(format.details).enumerate();
    rules.find_map(|(index, &(role, template))| {
        let mut found = format.find(template, lines.first()?)?;
        let (mut names, mut used) = (Vec::from_iter(found.name), 1);
        for template in template.split('\n').skip(1) {
            let next = format.find(template, lines.get(used)?)?;
            names.extend(next.name);
            (found, used) = (found.or(next), used + 1);
        }
        let is_sign = index < format.signs.len();
        Some(Match { role, lines: lines.get(..used)?, found, names, is_sign })
    })
}

#[derive(Default)]
struct Reader<'a> {
    check: CheckKind,
    tally: Tally,
    /// Failures, which are kept only if a sign says that the run is red.
    listed: Tally,
    open: Option<Explanation<'a>>,
    context: Found<'a>,
    totals: Option<Counts>,
    subtotals: Option<Counts>,
    has_sign: bool,
    has_doubt: bool,
    has_no_tests: bool,
    has_no_match: bool,
    is_aside: bool,
    /// Every line since the last empty one was understood.
    is_paragraph_known: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self, matched: Match<'a>) {
        let Match { role, found, is_sign, .. } = matched;
        self.has_sign |= is_sign;
        if let Role::Message | Role::Frame | Role::Noise = role {
            return self.open.iter_mut().for_each(|open| open.add(&matched));
        }
        self.close();
        match role {
            Role::Start => self.tally.is_running = true,
            Role::Ran => (self.tally.is_running, self.tally.has_pass) = (true, true),
            Role::Finish => self.tally.is_running = false,
            Role::Totals | Role::LastTotals => {
                self.has_doubt |=
                    role == Role::LastTotals && !self.tally.is_running && !self.is_paragraph_known;
                let counts = self.judged(found.counts, is_sign);
                self.totals = Some(self.totals.unwrap_or_default().plus(counts));
                (self.tally.is_running, self.is_aside) = (false, false);
            }
            Role::GrandTotals => self.totals = Some(self.judged(found.counts, is_sign)),
            Role::Subtotals => self.subtotals = Some(self.judged(found.counts, is_sign)),
            Role::Passed => (self.tally.is_running, self.tally.has_pass) = (false, true),
            Role::Failed => self.tally.is_red |= is_sign,
            Role::Doubt => self.has_doubt = true,
            Role::NoTests | Role::NoMatch => {
                self.has_no_tests = true;
                self.has_no_match |= role == Role::NoMatch;
                // In a build of many modules, another one's tests may be under way.
                self.tally.is_running &= self.tally.has_pass || self.totals.is_some();
            }
            Role::Failure | Role::Recap if !self.is_aside => {
                self.tally.is_red |= is_sign;
                self.open = Some(Explanation::new(&matched, self.context));
            }
            Role::Context => self.context = found,
            Role::Aside | Role::Resume => self.is_aside = role == Role::Aside,
            _ => {}
        }
    }

    fn read_other(&mut self, line: &'a str) {
        self.is_paragraph_known = line.is_empty();
        if scan::is_cut(line) {
            self.close();
            (self.context, self.is_aside) = (Found::default(), false);
        } else if let Some(open) = &mut self.open {
            open.add_other(line);
        }
    }

    /// Notes what the counts say of the result, and gives them as passes and failures.
    fn judged(&mut self, counts: Counts, is_sign: bool) -> Counts {
        let has_failed = counts.failed > Some(0);
        self.tally.is_red |= has_failed && is_sign;
        self.has_doubt |= has_failed || counts.leaves_some_out();
        Counts { passed: counts.passes(), failed: counts.failed, ..Counts::default() }
    }

    fn close(&mut self) {
        let Some(open) = self.open.take() else { return };
        let is_recap = open.role == Role::Recap;
        let failure = open.finish(self.check);
        let is_it = |known: &Failure| {
            let names = known.name.as_deref().zip(failure.name.as_deref());
            names.is_some_and(|(known, listed)| is_same_test(known, listed))
        };
        if self.check != CheckKind::Tests {
            self.listed.error(failure);
        } else if !(is_recap && self.listed.failures.iter().any(is_it)) {
            self.listed.fail(failure);
        }
    }

    fn finish(mut self) -> Option<Tally> {
        self.close();
        let Tally { mut is_red, mut has_pass, is_running, .. } = self.tally;
        let counts = self.totals.or(self.subtotals);
        let (passed, failed) = counts.map_or((None, None), |counts| (counts.passed, counts.failed));
        let has_cause = failed > Some(0) || !self.listed.failures.is_empty();
        let failed_for_no_tests = self.has_no_match && !has_cause;
        is_red &= !failed_for_no_tests;
        let mut tally = if is_red { self.listed } else { Tally::default() };
        tally.failed_for_no_tests = failed_for_no_tests;
        has_pass &= passed != Some(0);
        if self.check != CheckKind::Tests {
            has_pass |= counts.is_some() && passed != Some(0);
            (tally.is_red, tally.errors) = (is_red, failed.filter(|count| *count > 0));
            tally.count_broken_files();
        } else if counts.is_some() {
            tally.summary(passed, failed.unwrap_or(0));
        } else if has_pass && !is_red {
            tally.summary(None, 0);
        } else if self.has_no_tests && !is_red {
            tally.summary(Some(0), 0);
        }
        tally.is_red = is_red;
        tally.has_pass |= has_pass;
        tally.is_running = is_running || (self.has_doubt && !is_red);
        self.has_sign.then_some(tally)
    }
}

/// Maven explains `one(shop.FeeTest)` or `shop.FeeTest.one`, and then lists `FeeTest.one`.
fn is_same_test(known: &str, listed: &str) -> bool {
    let is_in_known = |part: &str| known.split(['.', '(', ')']).any(|other| other == part);
    known == listed || listed.split('.').all(is_in_known)
}
