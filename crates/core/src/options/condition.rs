//! When a rule fires.

use andon_shell::{Command, Script};
use andon_text::{Fingerprint, Globs, clean};
use regex::Regex;
use strum::{IntoStaticStr, VariantArray};

use super::Choice;
use crate::commands;
use crate::record::{Call, Event, EventKind, Sender};

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum On {
    #[default]
    Before,
    After,
    Prompt,
    Stop,
    Plan,
}

/// Every part that is given has to hold. Within a list, one item will do.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Condition {
    pub on: On,
    pub tools: Vec<String>,
    pub commands: Vec<String>,
    pub path: Globs,
    pub content: Vec<String>,
    pub regex: Option<String>,
    /// The rule is met, and silent, once all of these have passed since the last edit.
    pub requires: Vec<String>,
    /// The headings that a plan has to fill in.
    pub sections: Vec<String>,
}

impl Condition {
    /// Identifies it in the journal, so that a match is never credited to a rule that has changed.
    pub fn key(&self) -> Fingerprint {
        let Self { tools, commands, path, content, regex, requires, .. } = self;
        let lists = [tools, commands, path.patterns(), content, regex.as_slice(), requires];
        lists.iter().fold(Fingerprint::of(self.on.word()), |key, list| key.and(list.join("\n")))
    }

    /// Whether it is about this kind of event, and this tool.
    pub fn concerns(&self, event: &Event) -> bool {
        match &event.kind {
            EventKind::Before(call) => self.on == On::Before && self.takes_call(call),
            EventKind::After(call) => self.on == On::After && self.takes_call(call),
            EventKind::Prompt(Sender::User | Sender::Scheduled) => self.on == On::Prompt,
            EventKind::Stop(_) => self.on == On::Stop,
            _ => false,
        }
    }

    /// Whether it surely fires wherever `old` does.
    pub(crate) fn covers(&self, old: &Self) -> bool {
        let keeps = |new: &[String], old: &[String]| old.iter().all(|item| new.contains(item));
        // An empty list sets no limit.
        let widens =
            |new: &[String], old: &[String]| new.is_empty() || (!old.is_empty() && keeps(new, old));
        let finds = old.reads_content()
            && keeps(&self.content, &old.content)
            && keeps(self.regex.as_slice(), old.regex.as_slice());
        self.on == old.on
            && widens(&self.tools, &old.tools)
            && widens(&self.commands, &old.commands)
            && widens(self.path.patterns(), old.path.patterns())
            && widens(&self.requires, &old.requires)
            && keeps(&self.sections, &old.sections)
            && (finds || !self.reads_content())
    }

    pub fn reads_content(&self) -> bool {
        !self.content.is_empty() || self.regex.is_some()
    }

    fn takes_call(&self, call: &Call) -> bool {
        call.aliases.iter().chain([&call.tool]).any(|name| self.takes_tool(name))
    }

    pub(crate) fn takes_tool(&self, name: &str) -> bool {
        self.tools.is_empty() || self.tools.iter().any(|wanted| names_tool(wanted, name))
    }

    /// The place in the script of the last command that it names.
    pub(crate) fn command_in(&self, script: &Script) -> Option<usize> {
        script.commands.iter().rposition(|command| self.names(command))
    }

    /// Whether the line has a command that it names, or it names none.
    pub(crate) fn takes_line(&self, line: &str) -> bool {
        self.commands.is_empty() || self.command_in(&commands::parse(line)).is_some()
    }

    pub(super) fn names(&self, command: &Command) -> bool {
        self.commands.iter().any(|wanted| commands::is_match(command, wanted))
    }

    /// Whether `new` has more of what is looked for than `old`, which is read only if need be.
    pub(crate) fn is_added(
        &self,
        new: &str,
        old: impl FnOnce() -> String,
    ) -> Result<bool, regex::Error> {
        let regex = self.regex.as_deref().map(compile).transpose()?;
        let count = |text: &str| {
            let text = clean(text);
            let plain: usize = self.content.iter().map(|part| text.matches(part).count()).sum();
            plain + regex.iter().flat_map(|regex| regex.find_iter(&text)).take(MOST_COUNTED).count()
        };
        let found = count(new);
        Ok(found > 0 && (found >= MOST_COUNTED || found > count(&old())))
    }

    /// A sentence for `andon explain`.
    pub(crate) fn describe(&self) -> String {
        let mut sentence = String::from(match self.on {
            On::Before => "A rule from config, checked before a call",
            On::After => "A rule from config, checked after a call",
            On::Prompt => "A rule from config, checked on a prompt",
            On::Stop => "A rule from config, checked when the agent stops",
            On::Plan => "A rule from config: a plan fills in",
        });
        for (lead, list, joint) in [
            (" of", &self.tools[..], "` or `"),
            (" that runs", &self.commands, "` or `"),
            (" on", self.path.patterns(), "` or `"),
            (" with the text", &self.content, "` or `"),
            (" with text that matches", self.regex.as_slice(), ""),
            (", which requires a pass since the last edit of", &self.requires, "` and `"),
            ("", &self.sections, "` and `"),
        ] {
            if !list.is_empty() {
                sentence += &format!("{lead} `{}`", list.join(joint));
            }
        }
        sentence + "."
    }
}

pub fn names_tool(wanted: &str, name: &str) -> bool {
    // A hook's matcher would have `.*`.
    wanted.eq_ignore_ascii_case(name)
        || (wanted.contains('*') && commands::fits(&wanted.replace(".*", "*"), name))
}

/// Finding each match can cost a pass over the text, so they are not all counted.
const MOST_COUNTED: usize = 64;

pub(crate) fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    regex::RegexBuilder::new(pattern).multi_line(true).size_limit(1 << 21).build()
}
