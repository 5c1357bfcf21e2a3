//! `andon status`: where a session stands.

use std::io::IsTerminal;
use std::path::Path;

use andon_core::catalog::Phase;
use andon_core::decide;
use andon_core::ledger::{AgentCalls, Cause, CircuitStatus, FixLoop, Session, SpendingLedger};
use andon_core::observe::config_in_force;
use andon_core::options::{Choice, Gauge, Options};
use andon_core::record::{Event, Verdict};
use andon_core::spending::{Pace, abbreviate, dollars};
use andon_gates::fix_loop::{self, FixLimits};
use andon_gates::{circuit, receipt};
use andon_store::{Homes, Journal, SessionId, Workspace, clock};
use andon_text as text;
use clap::Args;
use serde::Serialize;

use crate::arguments::InSession;
use crate::context;
use crate::failure::{DONE, Outcome};
use crate::input::read_input;
use crate::output::{self, BAD, PLAIN, QUIET, say};

/// In bytes.
const LARGEST_STATUS_INPUT: usize = 1024 * 1024;

#[derive(Args)]
#[command(after_help = "Examples:\n  andon status --json\n  andon status --line")]
pub(crate) struct Arguments {
    #[command(flatten)]
    session: InSession,
    /// Print only the receipt, or nothing if all is well, for Claude Code's status line
    #[arg(long, conflicts_with = "json")]
    line: bool,
}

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
    /// What is red or has not run, if anything.
    receipt: Option<String>,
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
    /// Those that are priced as the dearest of their family.
    estimated_models: Vec<String>,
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
            estimated_models: options.prices.estimated(&ledger.spent).map(str::to_owned).collect(),
            elapsed_seconds: ledger.elapsed / 1000,
            caps: options.gauges(ledger),
            tokens_a_minute: ledger.pace(),
            halted_by: ["budget", "burn-rate"].into_iter().find(|gate| halted_by.contains(gate)),
        }
    }
}

pub(crate) fn run(Arguments { session: arguments, line }: &Arguments) -> Outcome {
    if *line {
        return print_line(arguments);
    }
    let status = match arguments.workspace()? {
        Some(workspace) => Status::new(&workspace, &workspace.journal.read()?.session),
        None => {
            Status { profile: context::workspace()?.config.profile.word(), ..Status::default() }
        }
    };
    arguments.format.print(&status, || status.print());
    DONE
}

/// The host gives its status line's command the session as JSON, whatever folder that runs in.
fn print_line(arguments: &InSession) -> Outcome {
    let given = match std::io::stdin().is_terminal() || arguments.session.is_some() {
        true => String::new(),
        false => read_input(Path::new("-"), LARGEST_STATUS_INPUT)?,
    };
    let journal = match andon_claude::status_line_session(&given) {
        Some(id) => Some(Journal::new(&Homes::from_env()?, SessionId::new(&id))),
        None => arguments.workspace()?.map(|workspace| workspace.journal),
    };
    let session = journal.map(|journal| journal.read()).transpose()?.map(|read| read.session);
    if let Some(line) = session.as_ref().and_then(receipt::line) {
        say!("andon {}: {line}", receipt::GATE.id);
    }
    DONE
}

impl Status {
    fn new(workspace: &Workspace, session: &Session) -> Self {
        let config = &config_in_force(&Event::default(), session, &workspace.config, workspace);
        let now = clock::now();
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
            receipt: receipt::line(session),
            halted_by,
        }
    }

    fn print(&self) {
        let Some(session) = &self.session else {
            return say!("andon has seen no session in this work tree.");
        };
        say!("Session:  {session} ({})", self.profile);
        say!("Plan:     {}", self.plan.as_deref().unwrap_or("none in force"));
        if let Some(receipt) = &self.receipt {
            say!("Checks:   {receipt}");
        }
        if self.loops.is_empty() {
            say!("Loops:    none open");
        }
        self.loops.iter().for_each(OpenLoop::print);
        self.circuits.iter().for_each(print_circuit);
        self.spending.iter().for_each(print_spending);
        if !self.halted_by.is_empty() {
            output::styled(&[(PLAIN, "Halted:   "), (BAD, &text::list(&self.halted_by))]);
        }
    }
}

fn print_circuit(circuit: &CircuitStatus) {
    let CircuitStatus { agent, state, count, call, error, cooldown_seconds, .. } = circuit;
    let errors = text::count(*count as usize, "like error");
    let mut line = format!("Circuit:  {}, {errors} in a row from {call}", state.into_str());
    if !agent.is_empty() {
        line += &format!(", in subagent {agent}");
    }
    if *state == Phase::Open {
        line += &format!("; a probe is allowed in {cooldown_seconds} s");
    }
    output::line(line);
    say!(QUIET, "          {error}");
}

fn print_spending(spent: &Spending) {
    let cost = spent.dollars.map(|dollars| format!(", about ${dollars:.2}")).unwrap_or_default();
    let minutes = spent.elapsed_seconds / 60;
    say!("Spent:    {} tokens{cost}, in {minutes} min", abbreviate(spent.tokens));
    if spent.dollars.is_some() && !spent.estimated_models.is_empty() {
        let models = andon_text::list(&spent.estimated_models);
        say!("          That is a high estimate, as no price is known for {models}.");
    }
    for Gauge { cap, limit, percent, .. } in &spent.caps {
        say!("Cap:      {}: {percent}% of {}", cap.into_str(), cap.show(*limit));
    }
}

impl OpenLoop {
    fn new(open: &FixLoop, limits: FixLimits, halts: bool) -> Self {
        let (state, verdict, reason) = match (limits.halt(open), limits.warning(open)) {
            (Some(halt), _) if halts => ("halted", Verdict::Block, Some(halt)),
            (Some(near), _) | (None, Some(near)) => ("warned", Verdict::Warn, Some(near)),
            (None, None) => ("open", Verdict::Allow, None),
        };
        Self {
            command: open.last.scope.command.clone(),
            state,
            reason: reason.map(|reason| reason.to_string()),
            iteration: open.iteration,
            stalled_attempts: open.stalled,
            failed: open.last.failed,
            failing: open.diagnosis.quote(),
            diagnosis: open.diagnosis.cause,
            evidence: open.diagnosis.evidence(),
            verdict,
        }
    }

    fn print(&self) {
        let reason = self.reason.as_deref().unwrap_or("is red");
        let (style, why) =
            (output::style_of(self.verdict), format!(": `{}` {reason}", self.command));
        output::styled(&[(PLAIN, "Loop:     "), (style, self.state), (PLAIN, &why)]);
        let diagnosis = format!("{}: {}", self.diagnosis.into_str(), self.evidence);
        for detail in self.failing.iter().chain([&diagnosis]) {
            say!(QUIET, "          {detail}");
        }
    }
}
