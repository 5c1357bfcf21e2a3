//! Boils an input down to an event. This is the only step that sees bodies or asks the world.

use std::path::{Path, PathBuf};

use andon_shell::{Place, Problem, Script, Write, WriteKind};
use andon_text as text;
use andon_text::Fingerprint;

use crate::claim::Claim;
use crate::config::Config;
use crate::event::{Allowance, Call, Event, Kind, Likelihood, Millis, Origin};
use crate::input::{Happening, Input, Outcome, Tool, ToolCall};
use crate::session::Session;
use crate::world::World;
use crate::{files, integrity, loops, memory, plan, rules};

const LONGEST_COMMAND_KEPT: usize = 300;
const MOST_WRITES_KEPT: usize = 64;

/// All that each group of gates may draw its facts from.
pub struct Scene<'a> {
    pub input: &'a Input,
    /// The call's shell command, parsed.
    pub script: Option<&'a Script>,
    /// What that command writes for certain.
    pub writes: &'a [Write],
    /// The session before this input.
    pub session: &'a Session,
    pub config: &'a Config,
    pub world: &'a dyn World,
}

pub fn observe(
    input: &Input,
    at: Millis,
    session: &Session,
    config: &Config,
    world: &dyn World,
) -> Event {
    let script = match &input.happening {
        Happening::Before(call) | Happening::After(call, _) => match &call.tool {
            Tool::Shell { command } => {
                // Afterwards the host reports the folder that the command has moved to.
                let cwd = session.start_of(Fingerprint::of(&call.id)).unwrap_or(&input.cwd);
                Some(andon_shell::parse(command, Place { cwd, home: world.home() }))
            }
            _ => None,
        },
        _ => None,
    };
    let writes = script.iter().flat_map(|script| script.changes().writes);
    let writes: Vec<Write> = writes.map(|it| it.settle(|path| world.is_folder(path))).collect();
    let scene = Scene { input, script: script.as_ref(), writes: &writes, session, config, world };
    let root = world.root().to_string_lossy();
    let mut event = Event {
        at,
        kind: scene.kind(),
        root: (root != session.root).then(|| root.into_owned()),
        agent: input.agent.clone(),
        unattended: input.unattended,
        ..Event::default()
    };
    if config.minds_branch() || matches!(event.kind, Kind::SessionStart(_) | Kind::Prompt(_)) {
        event.branch = Some(world.branch().unwrap_or_default()).filter(|it| *it != session.branch);
    }
    if let Kind::After(call) = &event.kind {
        event.overridden = session.ledger.asked_about(call.id);
    }
    if let Some(problem @ (Problem::TooLong | Problem::TooDeep)) =
        script.as_ref().and_then(|it| it.problem)
    {
        event.troubles.push(format!("{problem}, so what it changes was not checked beforehand."));
    }
    plan::observe(&scene, &mut event);
    memory::observe(&scene, &mut event);
    loops::observe(&scene, &mut event);
    integrity::observe(&scene, &mut event);
    rules::observe(&scene, &mut event);
    event
}

impl Scene<'_> {
    /// `path` as events give it.
    pub fn relative(&self, path: &Path) -> String {
        files::relative(self.world.root(), &andon_shell::normalise(&self.input.cwd.join(path)))
    }

    /// The reverse of [`Self::relative`].
    pub fn absolute(&self, path: &str) -> PathBuf {
        self.world.root().join(path)
    }

    fn kind(&self) -> Kind {
        match &self.input.happening {
            Happening::SessionStart(start) => Kind::SessionStart(*start),
            Happening::SubagentStart => Kind::SubagentStart,
            Happening::Prompt(text) if self.session.scheduled.contains(&prompt_key(text)) => {
                Kind::Prompt(Origin::Scheduled)
            }
            Happening::Prompt(_) => Kind::Prompt(Origin::User),
            Happening::Notification(_) => Kind::Prompt(Origin::Notification),
            Happening::Allow(words) => Kind::Allow(self.allowance(words)),
            Happening::Before(call) => Kind::Before(self.call(call, &Outcome::default())),
            Happening::After(call, outcome) => Kind::After(self.call(call, outcome)),
            Happening::Replied(_) => Kind::Replied,
            Happening::Stop { message, background_work } => {
                Kind::Stop(Claim::read(message, *background_work))
            }
            Happening::SettingsChanged(_) => Kind::SettingsChanged,
            Happening::Reset => Kind::Reset,
            Happening::CheckPlan(_) | Happening::StorePlan(_) => Kind::Command,
        }
    }

    fn allowance(&self, words: &str) -> Allowance {
        let words = words.trim();
        let (first, rest) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        let first = first.trim_end_matches([':', ',']);
        let (for_session, reason) = match text::same_name(first, "session") {
            true => (true, rest),
            false => (false, words),
        };
        Allowance {
            gates: self.session.ledger.latest_block.clone(),
            locked: self.session.ledger.latest_locked.clone(),
            for_session,
            reason: text::excerpt(&andon_text::redact(reason), 200),
        }
    }

    fn call(&self, given: &ToolCall, outcome: &Outcome) -> Call {
        let mut call = Call {
            id: Fingerprint::of(&given.id),
            tool: text::excerpt(&given.name, 80),
            failed: outcome.failed,
            ..Call::default()
        };
        let mut written = outcome.changed.clone();
        match &given.tool {
            Tool::Shell { command } => {
                call.command = text::excerpt(&andon_text::redact(command), LONGEST_COMMAND_KEPT);
            }
            Tool::Edit { path, .. } | Tool::Write { path, .. } if !outcome.failed => {
                written.push(path.clone());
            }
            Tool::Schedule { prompt } => call.schedules = Some(prompt_key(prompt)),
            _ => {}
        }
        if let Some(script) = self.script {
            let moves = script.commands.iter().any(|it| matches!(&*it.program, "cd" | "pushd"));
            if moves && matches!(self.input.happening, Happening::Before(_)) {
                call.leaves = Some(self.input.cwd.to_string_lossy().into_owned());
            }
            call.unnamed_writes = self.shell_writes(script, &mut written);
        }
        for path in written.iter().map(|path| self.relative(path)) {
            if call.writes.len() < MOST_WRITES_KEPT && !call.writes.contains(&path) {
                call.writes.push(path);
            }
        }
        call
    }

    /// Adds the files that the script changes, and says whether it may change others.
    fn shell_writes(&self, script: &Script, written: &mut Vec<PathBuf>) -> Likelihood {
        for write in self.writes.iter().filter(|write| changes_content(write.kind)) {
            match write.glob {
                true => written.extend(self.world.expand(&write.path)),
                false => written.push(write.path.clone()),
            }
        }
        let Some(hidden) = script.changes().hidden else { return Likelihood::No };
        written.extend(hidden.likely);
        if hidden.surely_edits { Likelihood::Surely } else { Likelihood::Maybe }
    }
}

fn changes_content(kind: WriteKind) -> bool {
    !matches!(kind, WriteKind::Mode | WriteKind::Touch)
}

fn prompt_key(prompt: &str) -> Fingerprint {
    Fingerprint::of(prompt.trim())
}
