//! The one path that every input takes: observe, run the gates, decide, record.

use std::io;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use andon_core::decision::{Decision, decide};
use andon_core::event::{Event, Kind, Millis};
use andon_core::gate::{self, Findings, Gate};
use andon_core::input::{Happening, Input};
use andon_core::observe::observe;
use andon_core::plan;
use andon_core::session::Session;
use andon_core::wiring::Wiring;
use andon_store::Appender;
use andon_store::plans::For;
use andon_store::{Folded, Record, Site};

use crate::echo;

pub struct Handled {
    pub event: Event,
    pub decision: Decision,
    /// The session with the event and the decision folded in.
    pub session: Session,
}

/// Decides on an input and records it, or fails if the journal cannot be kept.
pub fn handle(site: &Site, input: &Input, wanted: &dyn Fn(&Gate) -> bool) -> io::Result<Handled> {
    take(site, input, &Wiring::default(), wanted)
}

/// The same for a hook, which may not be the only one to get this input.
pub fn hear(site: &Site, input: &Input, wiring: &Wiring) -> io::Result<Handled> {
    take(site, input, wiring, &|_| true)
}

fn take(
    site: &Site,
    input: &Input,
    wiring: &Wiring,
    wanted: &dyn Fn(&Gate) -> bool,
) -> io::Result<Handled> {
    let journal = site.journal.open()?;
    let began = Instant::now();
    let mut folded = journal.read()?;
    if echo::await_other(&journal, &folded, wiring)? {
        let locked = journal.lock();
        folded = journal.read()?;
        if let Some(event) = echo::find(&journal, &folded, wiring)? {
            return answer_echo(site, event, journal, folded, locked);
        }
    }
    let mut pending = folded.session.plan.pending.as_ref().map(|plan| plan.id);
    let (event, mut findings) = examine(site, input, wiring, &mut folded);
    findings.found.retain(|(gate, _)| wanted(gate));

    // The gates ran without the lock. Whether a note is new is decided under it.
    let locked = journal.lock();
    let unseen = journal.added_since(&folded)?;
    if unseen.is_some() {
        folded = journal.read()?;
        if let Some(event) = echo::find(&journal, &folded, wiring)? {
            return answer_echo(site, event, journal, folded, locked);
        }
        pending = folded.session.plan.pending.as_ref().map(|plan| plan.id);
        folded.session.apply(&event);
    }
    let decision = settle(site, &event, &findings, &mut folded.session);
    let micros = began.elapsed().as_micros() as u64;
    let record = Record::new(event, decision.clone(), unseen.unwrap_or(0), micros);
    journal.append(&record, &folded, locked)?;
    tracing::debug!(?record);

    let handled = Handled { event: record.event, decision, session: folded.session };
    if pending != handled.session.plan.pending.as_ref().map(|plan| plan.id) {
        hand_on_pending(site, &handled.session.plan)?;
    }
    if matches!(handled.event.kind, Kind::After(_)) {
        complete_command(site, input, &handled.event)?;
    }
    Ok(handled)
}

/// Another hook has recorded the event, so only the gates that it left out are run.
fn answer_echo(
    site: &Site,
    mut event: Event,
    journal: Appender,
    mut folded: Folded,
    locked: bool,
) -> io::Result<Handled> {
    let session = &mut folded.session;
    let was_pending = session.plan.pending.is_some();
    event.troubles.clone_from(&site.troubles);
    event.troubles.retain(|trouble| !session.ledger.has_told(trouble));
    let config = session.integrity.settings.config(&site.config, site);
    let mut decision = Decision::default();
    if config.gates().any(|gate| event.wiring.wants(gate)) || !event.troubles.is_empty() {
        session.apply(&event);
        let findings = gate::run(&event, session, &config);
        decision = settle(site, &event, &findings, session);
        journal.append(&Record::new(event.clone(), decision.clone(), 0, 0), &folded, locked)?;
    }
    if was_pending != folded.session.plan.pending.is_some() {
        hand_on_pending(site, &folded.session.plan)?;
    }
    Ok(Handled { event, decision, session: folded.session })
}

/// Decides on an input, and changes nothing.
pub fn preview(site: &Site, input: &Input) -> Handled {
    let mut folded = site.journal.read().unwrap_or_default();
    let (event, findings) = examine(site, input, &Wiring::default(), &mut folded);
    let decision = settle(site, &event, &findings, &mut folded.session);
    Handled { event, decision, session: folded.session }
}

fn examine(site: &Site, input: &Input, wiring: &Wiring, folded: &mut Folded) -> (Event, Findings) {
    let config = folded.session.integrity.settings.config(&site.config, site);
    let mut event = observe(input, now(), &folded.session, &config, site);
    event.wiring = wiring.clone();
    event.troubles.extend(site.troubles.iter().cloned());
    if folded.has_newer {
        let trouble =
            "a newer andon wrote part of this session's journal, and that part is left out.";
        event.troubles.push(trouble.to_owned());
    }
    event.troubles.retain(|trouble| !folded.session.ledger.has_told(trouble));
    folded.session.apply(&event);
    let config = folded.session.integrity.settings.config(&site.config, site);
    let findings = gate::run(&event, &folded.session, &config);
    (event, findings)
}

fn settle(site: &Site, event: &Event, findings: &Findings, session: &mut Session) -> Decision {
    let config = session.integrity.settings.config(&site.config, site);
    let decision = decide(findings, event, session, &config);
    session.settle(event, &decision);
    decision
}

/// The agent's own `andon` commands may be sandboxed, or not know their session.
fn complete_command(site: &Site, input: &Input, event: &Event) -> io::Result<()> {
    if let Some(plan::Fact::Stored(plan)) = &event.plan {
        let plans = site.plans();
        if plans.waiting(For::NextSession).is_some_and(|waiting| waiting.id == plan.id) {
            plans.take(For::NextSession);
        }
    }
    if event.integrity.resets {
        handle(site, &Input::from_command(input.cwd.clone(), Happening::Reset), &|_| false)?;
    }
    Ok(())
}

/// Approving a plan with cleared context starts a new session, and tells the old one nothing.
fn hand_on_pending(site: &Site, plans: &plan::State) -> io::Result<()> {
    let whom = For::ClearedContext { host: &site.host };
    match &plans.pending {
        Some(plan) => site.plans().leave(whom, plan)?,
        None => _ = site.plans().take(whom),
    }
    Ok(())
}

pub fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}
