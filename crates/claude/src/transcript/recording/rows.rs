//! The shapes of a transcript's rows. Nothing but `type` is required, as they change often.

use std::path::{Path, PathBuf};

use andon_core::input::{Happening, Tool};
use andon_store::file;
use andon_text::listed;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::payload;

/// The openings of rows that have the user's role but are not prompts.
const NOT_PROMPTS: &str = "<command-name>*, <local-command-*, <bash-*, <system-reminder>*";
pub(super) const INTERRUPTED: &str = "[Request interrupted";
/// What the client puts before and after a plan that was approved with cleared context.
const BEFORE_PLAN: &str = "Implement the following plan:";
const AFTER_PLAN: &str = "If you need specific details from before exiting plan mode";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row<'a> {
    #[serde(rename = "type")]
    pub kind: String,
    pub subtype: Option<String>,
    pub uuid: Option<String>,
    pub timestamp: Option<String>,
    pub cwd: Option<PathBuf>,
    pub git_branch: Option<String>,
    pub entrypoint: Option<String>,
    pub permission_mode: Option<String>,
    pub agent_id: Option<String>,
    pub is_sidechain: Option<bool>,
    pub is_meta: Option<bool>,
    pub is_compact_summary: Option<bool>,
    /// The plan that this row hands to a cleared context, in clients that record it.
    pub plan_content: Option<String>,
    #[serde(borrow)]
    pub message: Option<Message<'a>>,
    #[serde(borrow)]
    pub attachment: Option<Attachment<'a>>,
    #[serde(borrow)]
    pub tool_use_result: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub(super) struct Message<'a> {
    pub id: Option<String>,
    pub model: Option<String>,
    pub stop_reason: Option<String>,
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub(super) struct Attachment<'a> {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    #[serde(borrow)]
    pub prompt: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
pub(super) struct Block<'a> {
    text: Option<String>,
    pub id: Option<String>,
    pub name: Option<String>,
    #[serde(borrow)]
    pub input: Option<&'a RawValue>,
    pub tool_use_id: Option<String>,
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
    pub is_error: Option<bool>,
}

/// Content is a list of blocks, or else one text. A block of an unknown shape spoils no other.
pub(super) fn blocks(content: Option<&RawValue>) -> Vec<Block<'_>> {
    let json = content.map_or("", RawValue::get);
    match serde_json::from_str::<Vec<&RawValue>>(json) {
        Ok(blocks) => {
            blocks.into_iter().map(|block| andon_host::json::fields(Some(block))).collect()
        }
        Err(_) => vec![Block { text: serde_json::from_str(json).ok(), ..Block::default() }],
    }
}

pub(super) fn text_of(blocks: &[Block]) -> String {
    blocks.iter().filter_map(|block| block.text.as_deref()).collect::<Vec<_>>().join("\n")
}

/// What the prompt hook was given, if this text reached it.
pub(super) fn prompt(text: String) -> Option<Happening> {
    let start = text.trim_start();
    if start.is_empty() || listed(NOT_PROMPTS, start) || start.starts_with(INTERRUPTED) {
        return None;
    }
    let tag = |name| payload::tag(&text, name);
    Some(match tag("command-name").filter(|_| start.starts_with("<command-message>")) {
        Some(name) => Happening::Prompt(format!("{name} {}", tag("command-args").unwrap_or(""))),
        None => payload::prompt(text),
    })
}

/// The plan in the text with which the client starts work after clearing the context.
pub(super) fn plan_in(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix(BEFORE_PLAN)?;
    let plan = rest.rsplit_once(AFTER_PLAN).map_or(rest, |(plan, _)| plan).trim();
    (!plan.is_empty()).then_some(plan)
}

/// What a tool's result tells beyond what hooks use.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Details {
    #[serde(rename = "type")]
    kind: Option<String>,
    original_file: Option<String>,
    pub is_async: Option<bool>,
}

/// A file and its text, if the transcript shows them. A file that does not exist has no text.
pub(super) type KnownFile = Option<(PathBuf, Option<String>)>;

impl Details {
    /// The file that the tool changed, before and after.
    pub(super) fn file(self, tool: &Tool) -> (KnownFile, KnownFile) {
        let before = self.original_file.map(|text| text.replace("\r\n", "\n"));
        match (tool, before) {
            (Tool::Write { path, content }, before) => {
                let is_new = self.kind.as_deref() == Some("create");
                let before = if is_new { Some(None) } else { before.map(Some) };
                let after = Some((path.clone(), Some(content.clone())));
                (before.map(|text| (path.clone(), text)), after)
            }
            (Tool::Edit { path, old, new, everywhere }, Some(before)) => {
                let times = if *everywhere { before.matches(old).count() } else { 1 };
                let is_known = !old.is_empty()
                    && before.contains(old)
                    && times.saturating_mul(new.len()) <= andon_host::LARGEST_PAYLOAD;
                let after =
                    is_known.then(|| (path.clone(), Some(before.replacen(old, new, times))));
                (Some((path.clone(), Some(before))), after)
            }
            _ => (None, None),
        }
    }
}

/// A subagent's type, from the small file beside its transcript.
pub(super) fn agent_kind(transcript: &Path) -> String {
    let text = file::read_text(&transcript.with_extension("meta.json"), 64 * 1024);
    let about: serde_json::Value =
        serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
    about["agentType"].as_str().unwrap_or("general-purpose").to_owned()
}
