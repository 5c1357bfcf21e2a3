//! Tools whose output is described by data. To add one, write its [`Format`] and list it here.

mod compilers;
mod explanation;
mod index;
mod linters;
mod native_tests;
mod reader;
mod script_tests;

use andon_shell::checks::{CheckKind, Stack};

pub(crate) use index::recognise;
pub(crate) use reader::read;

/// A line's role and its [template](crate::template). With `\n` a template spans several lines.
type Rule = (Role, &'static str);

struct Format {
    name: &'static str,
    check: CheckKind,
    stack: Stack,
    /// Lines that only this tool prints. The first rule that fits is taken.
    signs: &'static [Rule],
    /// Lines that mean something only where there is a sign too. They never make a run red.
    details: &'static [Rule],
    /// If given, a `{path}` has one of these endings, as many compilers write errors alike.
    endings: &'static str,
    /// The format of the runs that this tool starts, and counts again in its own totals.
    quotes: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A run is under way.
    Start,
    /// Tests are under way that will have passed if the run gets to its `Finish`.
    Ran,
    Finish,
    /// Counts of tests, or of a checker's errors. They are added up.
    Totals,
    /// Totals that say nothing of the failures counted above them, which `tail` may have taken.
    LastTotals,
    /// The sum of several processes' totals, which takes their place.
    GrandTotals,
    /// Totals of a suite or of all suites: the last stands in if there are no others.
    Subtotals,
    Passed,
    Failed,
    /// Something may have failed, so the run is not green.
    Doubt,
    NoTests,
    /// There was no test to run, and the tool goes on to call that a failure.
    NoMatch,
    /// A failure begins. Without a `{message}` or `Message` it takes the next line of no role.
    Failure,
    /// A failure in a closing list, which names it in another way than its explanation did.
    Recap,
    /// Gives its name or path to the failures that follow.
    Context,
    /// The open failure's `{message}`, or else these lines are it. A place here outranks a `Frame`.
    Message,
    Frame,
    /// Part of the open failure that is not its message.
    Noise,
    /// What follows, up to `Resume`, only looks like failures.
    Aside,
    Resume,
}

const fn tool(name: &'static str, check: CheckKind, stack: Stack) -> Format {
    Format { name, check, stack, signs: &[], details: &[], endings: "", quotes: "" }
}

const GROUPS: [&[Format]; 4] = [script_tests::ALL, native_tests::ALL, linters::ALL, compilers::ALL];

/// Some of the formats, with a bit for each in the order of `GROUPS`.
pub(crate) type FormatSet = u64;

fn members(set: FormatSet) -> impl Iterator<Item = (FormatSet, &'static Format)> {
    let all = GROUPS.into_iter().flatten().enumerate().map(|(index, format)| (1 << index, format));
    all.take_while(move |(bit, _)| *bit <= set).filter(move |(bit, _)| set & bit != 0)
}

impl Format {
    fn find<'a>(&self, template: &str, line: &'a str) -> Option<crate::template::Found<'a>> {
        let is_own = |path: &str| {
            let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
            self.endings.is_empty() || andon_text::listed(self.endings, ending)
        };
        crate::template::find(template, line).filter(|found| found.path.is_none_or(is_own))
    }
}
