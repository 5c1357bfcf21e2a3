//! A command as a plan quotes it.

use std::path::Path;

use andon_shell::search::{self, Repeatable, ToolCall};
use andon_shell::{Place, parse};

use super::history::{History, command_keys, search_tool_keys};
use crate::fingerprint::Fingerprint;

const LONGEST_COMMAND: usize = 2000;
const SEARCH_PROGRAMS: [&str; 8] = ["grep", "egrep", "fgrep", "rg", "git", "find", "ls", "cd"];

pub(super) struct Quoted {
    pub text: String,
    /// `None` for a command that is no search.
    pub search: Option<Repeatable>,
    keys: Vec<Fingerprint>,
}

impl Quoted {
    /// Text that is known to be a command, as what follows a prompt is.
    pub fn command(text: &str) -> Self {
        let text = text.trim();
        let (search, keys) = if text.len() > LONGEST_COMMAND {
            (None, Vec::new())
        } else if let Some(call) = ToolCall::parse(text) {
            (Some(call.search), search_tool_keys(&call.pattern))
        } else {
            // Only the tree knows the real folder. A `cd` out of this one leads outside the tree.
            let cwd = Path::new("/<session>/<folder>");
            let script = parse(text, Place { cwd, home: None });
            (search::of_script(&script, cwd), command_keys(&script))
        };
        Self { text: text.to_owned(), search, keys }
    }

    /// Text that may be anything, if it is a search.
    pub fn search(text: &str) -> Option<Self> {
        let (first, _) = text.split_once([' ', '(', ':'])?;
        let likely =
            SEARCH_PROGRAMS.contains(&first) || matches!(first, "Grep" | "Glob" | "Search");
        likely.then(|| Self::command(text)).filter(|quoted| quoted.search.is_some())
    }

    /// A plan often writes a Grep call down as the `grep` that it stands for, so that counts too.
    pub fn ran(&self, history: &History) -> bool {
        let seen = |keys: &[Fingerprint]| {
            !keys.is_empty() && keys.iter().all(|key| history.ran.contains(key))
        };
        let query = self.search.iter().flatten().filter_map(|search| search.query.as_ref());
        seen(&self.keys) || query.flat_map(|q| &q.patterns).any(|p| seen(&search_tool_keys(p)))
    }
}
