//! Watches HEAD while a loop depends on it.

use andon_shell::{GitAct, GitStep};
use andon_text as text;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::may_change;
use crate::event::{Event, Kind};
use crate::integrity::gates::branch_switch;
use crate::is_default;
use crate::observe::Scene;
use crate::recent::Recent;

const LARGEST_LOOP_FILE: usize = 64 * 1024;

/// HEAD around a command that runs during a loop.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Head {
    /// Tells the loop from others.
    pub key: Fingerprint,
    /// The branch before the command. Empty if HEAD was detached.
    pub from: String,
    #[serde(skip_serializing_if = "is_default")]
    pub switch: Option<Switch>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub to: String,
    /// The loop, in words.
    pub during: String,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct State {
    /// The branch on which each loop was first seen.
    homes: Recent<(Fingerprint, String), 4>,
    /// Each command under way whose line shows no switch, and the branch that it began on.
    calls: Recent<(Fingerprint, String), 4>,
}

struct Running {
    key: Fingerprint,
    name: String,
    /// The branch that a loop folder says it works on.
    branch: Option<String>,
}

pub(super) fn observe(scene: &Scene, event: &Event, steps: &[GitStep]) -> Option<Head> {
    let call = event.call().filter(|_| scene.script.is_some())?;
    let (state, git) = (&scene.session.integrity.repository.branch, scene.world.git());
    let began_on = match event.kind {
        Kind::After(_) => Some(find(&state.calls, call.id)?),
        _ => None,
    };
    if !scene.config.is_on(&branch_switch::GATE) {
        return None;
    }
    let running = fix_loop(scene).or_else(|| loop_folder(scene)).filter(|_| may_change(scene))?;
    let now = git.branch().unwrap_or_default();
    let from = began_on.unwrap_or(&now).to_owned();
    let home = running.branch.as_deref().or(find(&state.homes, running.key)).unwrap_or(&from);
    let leaves = |to: &String| match to.as_str() {
        "-" | "@{-1}" => from == home,
        to => ![home, &from, "HEAD", "@", ""].contains(&to),
    };
    let to = match began_on {
        // A rebase or a bisection detaches HEAD, and puts it back.
        Some(from) => Some(now.clone()).filter(|now| !from.is_empty() && leaves(now)),
        None => steps.iter().take(16).filter_map(|step| target(scene, step)).find(leaves),
    };
    let switch = to.map(|to| Switch { to: text::excerpt(&to, 100), during: running.name });
    let is_news = switch.is_some() || began_on.is_none() && !from.is_empty();
    is_news.then_some(Head { key: running.key, from, switch })
}

fn target(scene: &Scene, step: &GitStep) -> Option<String> {
    let (GitAct::Switch(name) | GitAct::Checkout(name)) = &step.act else { return None };
    let git = scene.world.git();
    let switches = git.top_of(&step.cwd)? == scene.world.root()
        && (matches!(step.act, GitAct::Switch(_)) || git.is_revision(name));
    switches.then(|| name.clone())
}

fn fix_loop(scene: &Scene) -> Option<Running> {
    let tree = Fingerprint::of(scene.world.root().to_string_lossy().as_bytes());
    let loops = scene.session.loops.fixing.loops.iter();
    // A prompt starts the iterations again, but leaves the counts.
    let attempted =
        loops.filter(|it| it.last.scope.tree == tree && (it.iteration > 1 || it.counts.len() > 1));
    let it = attempted.min_by_key(|it| it.began)?;
    let name = format!("the fix loop on `{}`", it.last.scope.command);
    Some(Running { key: tree.and(it.began.to_le_bytes()), name, branch: None })
}

fn loop_folder(scene: &Scene) -> Option<Running> {
    let name = scene.config.loop_folder();
    let folder = Some(scene.absolute(name)).filter(|it| scene.world.is_folder(it))?;
    let read = |file| scene.world.read(&folder.join(file), LARGEST_LOOP_FILE).unwrap_or_default();
    let state = read("state.env");
    let value = |key: &str| {
        let mut pairs = state.lines().rev().filter_map(|line| line.split_once('='));
        let (_, value) = pairs.find(|(name, _)| name.split_whitespace().last() == Some(key))?;
        Some(value.split_whitespace().next()?.trim_matches(['"', '\'']).to_owned())
    };
    // A lock settles it: a run that died leaves its last status behind.
    let holder = read(".run-loop.lock").trim().parse().ok();
    let is_running =
        holder.and_then(|process| scene.world.git().is_alive(process)).unwrap_or_else(|| {
            value("LAST_STATUS").is_some_and(|status| status.eq_ignore_ascii_case("CONTINUE"))
        });
    is_running.then(|| Running {
        key: Fingerprint::of(folder.to_string_lossy().as_bytes())
            .and(holder.unwrap_or(0).to_le_bytes()),
        name: format!("the loop that is running in {name}"),
        branch: value("ITER_BRANCH").filter(|branch| !branch.is_empty()),
    })
}

fn find(pairs: &[(Fingerprint, String)], key: Fingerprint) -> Option<&str> {
    pairs.iter().find(|(known, _)| *known == key).map(|(_, branch)| branch.as_str())
}

impl State {
    pub(super) fn apply(&mut self, event: &Event) {
        match (&event.kind, &event.integrity.repository.head) {
            (Kind::Before(call), Some(head)) => {
                if find(&self.homes, head.key).is_none() {
                    self.homes.push((head.key, head.from.clone()));
                }
                if head.switch.is_none() {
                    self.calls.push((call.id, head.from.clone()));
                }
            }
            (Kind::After(call), _) => self.calls.retain(|(id, _)| *id != call.id),
            _ => {}
        }
    }
}
