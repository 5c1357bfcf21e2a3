//! `andon status`: where a session stands.

use std::process::ExitCode;

use andon_core::config::Choice;
use andon_core::decision::Verdict;
use andon_core::loops::calls::{Phase, Reading};
use andon_core::loops::fixing::{Cause, Limits, Loop};
use andon_core::loops::gates::fix_loop;
use andon_core::loops::spending::{Gauge, Summary, abbreviate};
use andon_core::session::Session;
use andon_store::Site;
use andon_text as text;
use anstyle::Style;
use serde::Serialize;

use super::InSession;
use crate::engine;
use crate::failure::Outcome;
use crate::output::{self, BAD, QUIET};

#[derive(Default, Serialize)]
struct Status {
    session: Option<String>,
    profile: &'static str,
    /// The name of the plan in force.
    plan: Option<String>,
    loops: Vec<OpenLoop>,
    circuits: Vec<Reading>,
    /// The gates that would put some next call to the user.
    halted_by: Vec<&'static str>,
    spending: Option<Summary>,
}

#[derive(Serialize)]
struct OpenLoop {
    command: String,
    state: &'static str,
    /// Why it is halted or warned about.
    reason: Option<String>,
    iteration: u64,
    stalled_attempts: u64,
    failed: Option<u32>,
    failing: Option<String>,
    diagnosis: Cause,
    evidence: &'static str,
    #[serde(skip)]
    verdict: Verdict,
}

pub fn run(arguments: &InSession) -> Outcome {
    let status = match arguments.site()? {
        Some(site) => Status::new(&site, &site.journal.read()?.session),
        None => Status { profile: super::site()?.config.profile.word(), ..Status::default() },
    };
    match arguments.format.json {
        true => output::json(&status),
        false => status.print(),
    }
    Ok(ExitCode::SUCCESS)
}

impl Status {
    fn new(site: &Site, session: &Session) -> Self {
        let limits = fix_loop::limits(site.config.settings(&fix_loop::GATE));
        let (config, now) = (&site.config, engine::now());
        Self {
            circuits: session.loops.circuits(now, config),
            halted_by: session.loops.halted_by(now, config),
            spending: Some(session.loops.spending.summary(config)),
            session: Some(site.journal.id.to_string()),
            profile: site.config.profile.word(),
            plan: session.plan.in_force.as_ref().map(|plan| plan.name()),
            loops: session.loops.fixing.loops.iter().map(|it| OpenLoop::new(it, limits)).collect(),
        }
    }

    fn print(&self) {
        let Some(session) = &self.session else {
            return output::line("andon has seen no session in this work tree.");
        };
        output::line(format!("Session:  {session} ({})", self.profile));
        output::line(format!("Plan:     {}", self.plan.as_deref().unwrap_or("none in force")));
        if self.loops.is_empty() {
            output::line("Loops:    none open");
        }
        self.loops.iter().for_each(OpenLoop::print);
        self.circuits.iter().for_each(print_circuit);
        self.spending.iter().for_each(print_spending);
        if !self.halted_by.is_empty() {
            output::styled(&[(Style::new(), "Halted:   "), (BAD, &text::list(&self.halted_by))]);
        }
    }
}

fn print_circuit(Reading { agent, state, count, call, error, cooldown_seconds, .. }: &Reading) {
    let mut line = format!(
        "Circuit:  {}, {} in a row from {call}",
        state.word(),
        text::count(*count as usize, "like error")
    );
    if !agent.is_empty() {
        line += &format!(", in subagent {agent}");
    }
    if *state == Phase::Open {
        line += &format!("; a probe is allowed in {cooldown_seconds} s");
    }
    output::line(line);
    output::styled(&[(QUIET, &format!("          {error}"))]);
}

fn print_spending(spent: &Summary) {
    let cost = spent.dollars.map(|dollars| format!(", about ${dollars:.2}")).unwrap_or_default();
    let minutes = spent.elapsed_seconds / 60;
    output::line(format!("Spent:    {} tokens{cost}, in {minutes} min", abbreviate(spent.tokens)));
    for Gauge { cap, limit, percent, .. } in &spent.caps {
        output::line(format!("Cap:      {}: {percent}% of {}", cap.key(), cap.show(*limit)));
    }
}

impl OpenLoop {
    fn new(it: &Loop, limits: Limits) -> Self {
        let (state, verdict, reason) = match (limits.halt(it), limits.warning(it)) {
            (Some(halt), _) => ("halted", Verdict::Block, Some(halt)),
            (None, Some(near)) => ("warned", Verdict::Warn, Some(near)),
            (None, None) => ("open", Verdict::Allow, None),
        };
        Self {
            command: it.last.scope.command.clone(),
            state,
            reason: reason.map(|reason| reason.to_string()),
            iteration: it.iteration,
            stalled_attempts: it.stalled,
            failed: it.last.failed,
            failing: it.diagnosis.quote(),
            diagnosis: it.diagnosis.cause,
            evidence: it.diagnosis.evidence(),
            verdict,
        }
    }

    fn print(&self) {
        let reason = self.reason.as_deref().unwrap_or("is red");
        output::styled(&[
            (Style::new(), "Loop:     "),
            (output::style_of(self.verdict), self.state),
            (Style::new(), &format!(": `{}` {reason}", self.command)),
        ]);
        let diagnosis = format!("{}: {}", self.diagnosis.word(), self.evidence);
        for detail in self.failing.iter().chain([&diagnosis]) {
            output::styled(&[(QUIET, &format!("          {detail}"))]);
        }
    }
}
