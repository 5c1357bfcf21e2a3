//! Reads one rule from a config file, and refuses one that could not work.

use andon_text::yaml::{Entry, Node, Problem};
use andon_text::{listed, one_line, same_name};

use super::GATE_KEYS;
use super::examples::{self, Example};
use super::unknown::unknown;
use crate::gate::{Context, Doc, Finding, Gate, Preset, Rule};
use crate::host::{Host, ToolKind};
use crate::options::{Choice, Condition, On, compile};
use crate::record::{Group, Level};

/// What a config is read against: the host, and the gates that there are.
#[derive(Debug, Clone, Copy)]
pub struct Setup {
    pub host: &'static Host,
    /// The hosts that share the config. A rule may name the tools of any.
    pub hosts: &'static [&'static Host],
    /// In the order in which their messages are shown.
    pub gates: &'static [&'static Gate],
    /// The check of every gate that config defines.
    pub check_rule: fn(&Context) -> Vec<Finding>,
}

/// A rule, with where it comes from.
#[derive(Debug, Clone)]
pub struct DefinedRule {
    pub gate: &'static Gate,
    rule: &'static Rule,
    /// Its line in the file that defines it.
    pub line: usize,
    /// A policy defines it.
    pub(super) locked: bool,
    pub(super) examples: Vec<Example>,
}

impl DefinedRule {
    pub fn condition(&self) -> &Condition {
        &self.rule.condition
    }

    /// Compiles its regex and runs its examples.
    pub fn test(&self) -> Vec<Problem> {
        let id = self.gate.id;
        if let Some(Err(why)) = self.condition().regex.as_deref().map(compile) {
            let why = why.to_string();
            let why = why.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let message = format!("the regex of {id} cannot be used: {why}");
            return vec![Problem { line: self.line, message }];
        }
        let fails = |example: &&Example| example.fits(self.condition()) != example.matches;
        let problem = |example: &Example| {
            let should = if example.matches { "should match" } else { "should not match" };
            Problem { line: example.line, message: format!("{id} {should} {}", example.shown()) }
        };
        self.examples.iter().filter(fails).map(problem).collect()
    }
}

const LONGEST_ID: usize = 60;
const LONGEST_TEXT: usize = 1000;

/// What a rule takes besides the level and scope of any gate, and what each means.
pub const RULE_KEYS: [(&str, &str); 12] = [
    ("id", "The rule's name, in lower case with hyphens."),
    (
        "on",
        "When it is checked: `before` or `after` a call, on a `prompt`, at a `stop` or on a `plan`.",
    ),
    ("tool", "The tools that it concerns. `*` stands for any text."),
    ("command", "A program and words that follow it, matched against each command of a line."),
    ("path", "The files that the call changes or reads."),
    ("content", "Plain text to look for."),
    ("regex", "A regular expression to look for."),
    ("requires", "The rule is silent once these commands have passed since the last edit."),
    ("sections", "The headings that a plan has to fill in."),
    ("message", "What the agent is told."),
    ("remedy", "The one step that it should take next."),
    ("examples", "What must `match` and what must not (`no_match`), for `andon config check`."),
];

/// A rule, and those of its entries that set a gate's scope.
type ReadRule<'a> = (DefinedRule, Vec<&'a Entry>);

pub(super) fn read(node: &Node, setup: Setup) -> Result<ReadRule<'_>, Vec<Problem>> {
    let entries = node.entries().map_err(|problem| vec![problem])?;
    let (mut draft, mut problems) = (Draft::default(), Vec::new());
    for entry in entries {
        problems.extend(draft.set(entry, setup).err());
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    draft.finish(node, setup).map_err(|problem| vec![problem])
}

#[derive(Default)]
struct Draft<'a> {
    id: &'a str,
    level: Option<Level>,
    condition: Condition,
    message: String,
    remedy: String,
    scope: Vec<&'a Entry>,
}

impl<'a> Draft<'a> {
    fn set(&mut self, entry: &'a Entry, setup: Setup) -> Result<(), Problem> {
        let names = RULE_KEYS.iter().chain(&GATE_KEYS).map(|(name, _)| *name);
        let (node, condition) = (&entry.node, &mut self.condition);
        match names.clone().find(|name| same_name(name, &entry.key)) {
            Some("id") => self.id = id(node, setup)?,
            Some("on") => condition.on = On::read(node)?,
            Some("tool") => condition.tools = tool_list(node)?,
            Some("command") => condition.commands = command_list(node)?,
            Some("path") => condition.path = non_empty_texts(node).and_then(|_| node.globs())?,
            Some("content") => condition.content = non_empty_texts(node)?,
            Some("regex") => condition.regex = Some(regex(node)?),
            Some("requires") => condition.requires = non_empty_texts(node)?,
            Some("sections") => condition.sections = non_empty_texts(node)?,
            Some("message") => self.message = one_line(node.text()?, LONGEST_TEXT),
            Some("remedy") => self.remedy = one_line(node.text()?, LONGEST_TEXT),
            Some("level") => self.level = Some(Level::read(node)?),
            Some("examples") => {}
            Some(_) => self.scope.push(entry),
            None => return Err(unknown("rule setting", entry, names)),
        }
        Ok(())
    }

    fn finish(mut self, node: &Node, setup: Setup) -> Result<ReadRule<'a>, Problem> {
        if self.id.is_empty() {
            return Err(node.problem("a rule needs an `id`"));
        }
        if node.get("on").is_none() && !self.condition.sections.is_empty() {
            self.condition.on = On::Plan;
        }
        if let Some(flaw) = self.flaw(setup) {
            return Err(node.problem(format!("the rule {} {flaw}", self.id)));
        }
        let Self { id, level, condition, message, remedy, scope } = self;
        let examples = node.get("examples").map(|examples| examples::read(examples, &condition));
        let examples = examples.transpose()?.unwrap_or_default();
        let example = examples.iter().find(|example| example.matches).map(Example::shown);
        let example = example.map(|shown| format!("It matches {shown}."));
        // Gates are static, so this one is leaked. A process reads few configs, and soon ends.
        let rule: &Rule = Box::leak(Box::new(Rule { condition, message, remedy }));
        let preset = Preset::at(level.unwrap_or(Level::Warn));
        let gate = Box::leak(Box::new(Gate {
            id: id.to_owned().leak(),
            group: if rule.condition.on == On::Plan { Group::Plan } else { Group::Rules },
            doc: Doc {
                what: rule.condition.describe().leak(),
                why: non_empty_or(&rule.message, "The config requires it."),
                example: example.map_or("The rule gives no example.", |shown| shown.leak()),
                remedy: non_empty_or(&rule.remedy, "Do what its message asks."),
            },
            standard: preset,
            strict: preset,
            rule: Some(rule),
            check: setup.check_rule,
            ..Gate::BASE
        }));
        Ok((DefinedRule { gate, rule, line: node.line, locked: false, examples }, scope))
    }

    /// Why the rule could not work, worded to follow "the rule".
    fn flaw(&self, Setup { host, hosts, .. }: Setup) -> Option<String> {
        let condition = &self.condition;
        let Condition { on, tools, commands, path, content, regex, requires, sections } = condition;
        let (has_command, has_path) = (!commands.is_empty(), !path.is_empty());
        let names_call = !tools.is_empty() || has_command || has_path;
        let (is_call, is_plan) = (matches!(on, On::Before | On::After), *on == On::Plan);
        let takes = |kind| {
            let mut tools = hosts.iter().chain([&host]).flat_map(|host| host.tools_of(kind));
            tools.any(|tool| condition.takes_tool(tool))
        };
        let writes = [ToolKind::Shell, ToolKind::Edit, ToolKind::Write].into_iter().any(takes);
        let is_refused = |line: &String| {
            let has_content = content.is_empty() || content.iter().any(|text| line.contains(text));
            condition.takes_line(line) && regex.is_none() && has_content
        };
        let refuses_commands = *on == On::Before && !has_path && takes(ToolKind::Shell);
        let is_bare = !names_call && !condition.reads_content() && (is_call || requires.is_empty());
        let flaw = if is_plan && sections.is_empty() {
            "is on plans, so it needs `sections`"
        } else if is_plan && !is_bare {
            "is on plans, where only `sections` can be matched"
        } else if !is_plan && !sections.is_empty() {
            "has `sections`, which only match with `on: plan`"
        } else if !is_plan && is_bare {
            "has no condition: give it a `tool`, `command`, `path`, `content` or `regex`"
        } else if !is_call && names_call {
            "could never match: only `before` and `after` have a tool, command or path"
        } else if has_command && !takes(ToolKind::Shell) {
            &format!("could never match: only {} has a `command`", host.tool(ToolKind::Shell))
        } else if has_path && !writes && !takes(ToolKind::Read) {
            "could never match: its tool has no `path`"
        } else if condition.reads_content() && !writes && !takes(ToolKind::SubmitPlan) {
            "could never match: andon reads no content of its tool"
        } else if refuses_commands && requires.iter().any(is_refused) {
            "matches the command that it requires, which could then never pass"
        } else if !is_plan && requires.is_empty() && self.message.is_empty() {
            "needs a `message`"
        } else {
            return None;
        };
        Some(flaw.to_owned())
    }
}

fn non_empty_or<'a>(text: &'a str, otherwise: &'a str) -> &'a str {
    if text.is_empty() { otherwise } else { text }
}

fn id(node: &Node, setup: Setup) -> Result<&str, Problem> {
    let id = node.text()?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let is_id = id.starts_with(char::is_alphanumeric) && id.chars().all(is_plain);
    if !is_id || id.len() > LONGEST_ID {
        return Err(node.unexpected("a short id of letters, digits and hyphens"));
    }
    let groups = Group::names();
    if setup.gates.iter().map(|gate| gate.id).chain(groups).any(|name| same_name(name, id)) {
        return Err(node.problem(format!("`{id}` is built in; give the rule another id")));
    }
    Ok(id)
}

/// Refuses an empty list or text, which would match everything or nothing by mistake.
fn non_empty_texts(node: &Node) -> Result<Vec<String>, Problem> {
    let texts = node.texts()?;
    match texts.is_empty() || texts.iter().any(String::is_empty) {
        true => Err(node.problem("expected a text or a list of texts, found an empty one")),
        false => Ok(texts),
    }
}

fn tool_list(node: &Node) -> Result<Vec<String>, Problem> {
    let tools = non_empty_texts(node)?.join(",");
    Ok(tools.split(['|', ',']).map(|tool| tool.trim().to_owned()).collect())
}

fn command_list(node: &Node) -> Result<Vec<String>, Problem> {
    let commands = non_empty_texts(node)?;
    let joins = |word: &str| listed("&&, ||, |, >, >>", word) || word.ends_with(';');
    match commands.iter().any(|command| command.split_whitespace().any(joins)) {
        true => Err(node.problem("a `command` is matched against one command at a time, so this could never match; list each, or use `regex`")),
        false => Ok(commands),
    }
}

/// Only its syntax is checked here: compiling it would slow every call.
fn regex(node: &Node) -> Result<String, Problem> {
    let pattern = node.text()?;
    if pattern.is_empty() || pattern.len() > LONGEST_TEXT {
        return Err(node.unexpected(&format!("a regex of 1 to {LONGEST_TEXT} bytes")));
    }
    match regex_syntax::ast::parse::Parser::new().parse(pattern) {
        Ok(_) => Ok(pattern.to_owned()),
        Err(why) => Err(node.problem(format!("this is not a valid regex: {}", why.kind()))),
    }
}
