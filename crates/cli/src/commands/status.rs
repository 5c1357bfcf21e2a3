//! `andon status`: where a session stands.

use std::process::ExitCode;

use andon_core::catalog::Phase;
use andon_core::decide;
use andon_core::ledger::{AgentCalls, Cause, CircuitStatus, FixLoop, Session, SpendingLedger};
use andon_core::observe::config_in_force;
use andon_core::options::{Choice, Gauge, Options};
use andon_core::record::{Event, Verdict};
use andon_core::spending::{Pace, abbreviate, dollars};
use andon_gates::circuit;
use andon_gates::fix_loop::{self, FixLimits};
use andon_store::Workspace;
use andon_text as text;
use anstyle::Style;
use serde::Serialize;

use super::InSession;
use crate::failure::Outcome;
use crate::output::{self, BAD, QUIET};

#[derive(Default, Serialize)]
struct Status {
    session: Option<String>,
    profile: &'static str,
    /// The name of the plan in force.
    plan: Option<String>,
    loops: Vec<OpenLoop>,
    circuits: Vec<CircuitStatus>,
    /// The gates that would put some next call to the user.
    halted_by: Vec<&'static str>,
    spending: Option<Spending>,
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

/// A session's spending, as of its latest event.
#[derive(Serialize)]
struct Spending {
    tokens: u64,
    /// `None` if any model has no price.
    dollars: Option<f64>,
    unpriced_models: Vec<String>,
    elapsed_seconds: u64,
    caps: Vec<Gauge>,
    tokens_a_minute: Option<Pace>,
    /// The gate on spending whose halt is outstanding.
    halted_by: Option<&'static str>,
}

impl Spending {
    fn new(ledger: &SpendingLedger, options: &Options, halted_by: &[&'static str]) -> Self {
        let unpriced: Vec<String> =
            options.prices.unknown(&ledger.spent).map(str::to_owned).collect();
        Self {
            tokens: ledger.spent.total(),
            dollars: unpriced.is_empty().then(|| dollars(options.prices.cost(&ledger.spent))),
            unpriced_models: unpriced,
            elapsed_seconds: ledger.elapsed / 1000,
            caps: options.gauges(ledger),
            tokens_a_minute: ledger.pace(),
            halted_by: ["budget", "burn-rate"].into_iter().find(|gate| halted_by.contains(gate)),
        }
    }
}

pub fn run(arguments: &InSession) -> Outcome {
    let status = match arguments.workspace()? {
        Some(workspace) => Status::new(&workspace, &workspace.journal.read()?.session),
        None => Status { profile: super::workspace()?.config.profile.word(), ..Status::default() },
    };
    match arguments.format.json {
        true => output::json(&status),
        false => status.print(),
    }
    Ok(ExitCode::SUCCESS)
}

impl Status {
    fn new(workspace: &Workspace, session: &Session) -> Self {
        let config = &config_in_force(&Event::default(), session, &workspace.config, workspace);
        let now = andon_store::clock::now();
        let halted_by = decide::halted_by(session, config, now);
        let limits = fix_loop::limits(|threshold| config.settings(&fix_loop::GATE).get(threshold));
        let breaker = circuit::limits(|threshold| config.settings(&circuit::GATE).get(threshold));
        let circuit =
            |calls: &AgentCalls| Some(calls.circuit.as_ref()?.status(&calls.agent, now, breaker));
        let open = |open| OpenLoop::new(open, limits, halted_by.contains(&fix_loop::GATE.id));
        Self {
            circuits: session.calls.agents.iter().filter_map(circuit).collect(),

            spending: Some(Spending::new(&session.spending, &config.options, &halted_by)),
            session: Some(workspace.journal.id.to_string()),
            profile: config.profile.word(),
            plan: session.plan.in_force.as_ref().map(|plan| plan.name()),
            loops: session.fixing.loops.iter().map(open).collect(),
            halted_by,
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

fn print_circuit(
    CircuitStatus { agent, state, count, call, error, cooldown_seconds, .. }: &CircuitStatus,
) {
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

fn print_spending(spent: &Spending) {
    let cost = spent.dollars.map(|dollars| format!(", about ${dollars:.2}")).unwrap_or_default();
    let minutes = spent.elapsed_seconds / 60;
    output::line(format!("Spent:    {} tokens{cost}, in {minutes} min", abbreviate(spent.tokens)));
    for Gauge { cap, limit, percent, .. } in &spent.caps {
        output::line(format!("Cap:      {}: {percent}% of {}", cap.key(), cap.show(*limit)));
    }
}

impl OpenLoop {
    fn new(it: &FixLoop, limits: FixLimits, halts: bool) -> Self {
        let (state, verdict, reason) = match (limits.halt(it), limits.warning(it)) {
            (Some(halt), _) if halts => ("halted", Verdict::Block, Some(halt)),
            (Some(near), _) | (None, Some(near)) => ("warned", Verdict::Warn, Some(near)),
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
