//! Notes what ran and what was looked at, for a plan to be held against.

use std::collections::HashSet;
use std::path::Path;

use andon_plan::{document, history};
use andon_text::Fingerprint;

use super::Observer;
use crate::input::{Ending, Happening, Tool, ToolCall};
use crate::record::Event;

const MOST_ATTACHED: usize = 32;

pub(super) fn keys(observer: &Observer, event: &Event) -> Vec<Fingerprint> {
    let relative = |path: &Path| observer.disk.relative(path);
    let tool_keys = |call: &ToolCall| match &call.tool {
        Tool::Search { pattern } => history::search_tool_keys(pattern),
        Tool::Read { path } => history::read_keys(&relative(path)),
        Tool::Added { command: None, .. } => vec![history::unnamed_read_key()],
        _ => Vec::new(),
    };
    let mut keys = match (&observer.input.happening, observer.script()) {
        (Happening::After(..), Some(script)) => history::script_keys(script, relative),
        (Happening::After(call, outcome), None) if !outcome.failed => tool_keys(call),
        (Happening::Replied(calls), _) => {
            let shown = calls.iter().filter(|(_, ending)| matches!(ending, Ending::Shown(_)));
            shown.flat_map(|(call, _)| tool_keys(call)).collect()
        }
        // The host shows the agent each `@file` of a prompt.
        (Happening::Prompt(text), _) if event.is_users_prompt() => {
            let attached = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
            let paths = attached.flat_map(document::paths).take(MOST_ATTACHED);
            paths
                .flat_map(|path| history::read_keys(&relative(&observer.input.cwd.join(path))))
                .collect()
        }
        _ => Vec::new(),
    };
    let mut seen = HashSet::new();
    keys.retain(|key| seen.insert(*key));
    keys
}
