//! What a plan rests on: the output that it quotes, the code that it cites, and what its session
//! looked at. andon also makes the look-ups that the plan's steps call for.

mod citations;
mod definitions;
mod index;
mod lookups;
mod mentions;
mod promises;
mod tasks;
mod tokens;

use std::collections::HashSet;

use andon_shell::search::ReadToolSearch;

use crate::assessment::{Oversight, Promises};
use crate::document::{Document, Topic};
use crate::evidence::{self, Evidence, Kind};
use crate::history::History;
use crate::terms;
use crate::tree::Tree;
use index::Index;

#[derive(Debug, Default)]
pub struct Grounding {
    pub evidence: Vec<Evidence>,
    /// A word of the plan that the session searched for, or read a file about.
    pub(crate) sought: Option<String>,
    pub(crate) oversights: Vec<Oversight>,
    pub(crate) promises: Promises,
    /// The files that it names and does not promise.
    pub(crate) hedged: HashSet<String>,
}

/// `plan` is the whole text, with front matter.
pub fn ground(
    plan: &str,
    tree: &dyn Tree,
    history: &History,
    read_tool: ReadToolSearch,
) -> Grounding {
    let mut evidence = evidence::check(plan, tree, history, read_tool);
    let document = Document::of_plan(plan);
    let sought = sought(&document, history);
    let Ok(paths) = tree.paths() else {
        return Grounding { evidence, sought, ..Grounding::default() };
    };

    let index = Index::new(paths);
    // Quoted output has been judged as that.
    let is_output =
        |line| evidence.iter().any(|item| item.line == line && item.kind != Kind::Validation);
    let sentences = tokens::sentences(&document, is_output);
    let mentions = mentions::find(&sentences, &index);
    let sources = Sources { tree, history, index: &index, mentions: &mentions };
    let oversights = lookups::find(&sentences, &evidence, &sources);
    evidence.extend(citations::check(&sources));
    evidence.extend(tasks::check(&document, &sources));
    let (promises, hedged) = (promises::find(&sentences, &sources), promises::hedged(&sources));
    Grounding { evidence, sought, oversights, promises, hedged }
}

/// What the checks of one plan draw on.
struct Sources<'a> {
    tree: &'a dyn Tree,
    history: &'a History,
    index: &'a Index<'a>,
    mentions: &'a [mentions::Mention<'a>],
}

fn sought(document: &Document, history: &History) -> Option<String> {
    if history.ran.is_empty() {
        return None;
    }
    // What stands in a survey may be only the search itself.
    let own = document.in_scope().filter(|statement| !statement.nearest.has(Topic::Survey));
    let texts = [&document.title].into_iter().chain(own.map(|statement| &statement.body));
    let mut words = texts.flat_map(|text| terms::names(text));
    let is_sought = |word: &&str| terms::of_text(word).iter().any(|term| history.has_sought(term));
    words.find(is_sought).map(str::to_owned)
}
