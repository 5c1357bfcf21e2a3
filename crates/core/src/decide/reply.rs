//! Puts a decision into words for the agent and for the user.

use std::fmt;
use std::path::Path;

use andon_plan::assessment::Grade;
use andon_plan::evidence::Status;
use andon_text::{count, excerpt, list};

use crate::commands::NOT_STORED;
use crate::host::Host;
use crate::record::{
    Action, Allowance, AssessedPlan, Decision, Event, EventKind, Level, Nature, PlanFact, Ruling,
    Subject,
};

const SUMMARY_LINE: usize = 160;
const PAUSED: &str =
    "This was paused once, and has not run. If it is still right, make the same call again.";

/// An answer in a form common to all hosts. An empty text is not sent.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Reply {
    pub response: Response,
    /// Why it is asked about or refused.
    pub reason: String,
    pub to_agent: String,
    pub to_user: String,
    /// It is refused only because the user cannot be asked, and will be until they act.
    pub awaits_user: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Response {
    /// The host goes on as it would without andon.
    #[default]
    None,
    Ask,
    /// The call is denied, or the agent is sent back to work.
    Refuse,
    RefuseAndEndTurn,
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match self.will_block {
            true if self.nature == Nature::Halt => "(halted) ",
            true => "(will block) ",
            false => "",
        };
        write!(f, "andon {}: {label}{}", self.gate, self.message)?;
        if self.remedy.is_empty() { Ok(()) } else { write!(f, "\n{}", self.remedy) }
    }
}

impl Reply {
    pub fn notice(text: &str) -> Self {
        Self { to_user: format!("andon: {text}"), ..Self::default() }
    }

    pub fn new(event: &Event, decision: &Decision, host: &Host) -> Self {
        let mut reply = match (&event.kind, &event.plan) {
            (EventKind::Allow(allowance), _) => Self::allowed(allowance),
            (EventKind::Stop(_), _) => Self::at_stop(decision),
            (_, Some(PlanFact::Submitted(plan))) => {
                Self::on_submission(plan, event, decision, host)
            }
            (_, Some(PlanFact::Drafted(plan))) if plan.heads_for_approval => {
                let mut to_user = headline(decision);
                add(&mut to_user, for_approver(plan, decision));
                Self { to_user, ..Self::in_general(event, decision) }
            }
            (_, Some(PlanFact::Stored(plan))) => Self::on_store(plan, decision, host),
            _ => Self::in_general(event, decision),
        };
        if !host.can_ask && !reply.reason.is_empty() {
            reply.awaits_user = unasked(decision).next().is_some();
            let way_on = way_on(decision, host, &reply.reason);
            add(&mut reply.reason, way_on);
        }
        if decision.ends_turn {
            reply.response = Response::RefuseAndEndTurn;
            if reply.reason.is_empty() {
                // After a call there is nothing to refuse, so a warning is why the turn ends.
                reply.reason =
                    lines(decision.rulings.iter().filter(|ruling| ruling.level.blocks()));
            }
        }
        for notice in &decision.notices {
            add(&mut reply.to_user, format!("andon: {notice}"));
        }
        reply
    }

    /// Adds what was to be said of an event that had no reply of its own.
    #[must_use]
    pub fn after(self, mut earlier: Self) -> Self {
        add(&mut earlier.to_agent, &self.to_agent);
        add(&mut earlier.to_user, &self.to_user);
        Self { to_agent: earlier.to_agent, to_user: earlier.to_user, ..self }
    }

    /// Says which work tree the paths and commands are in, where it is not the agent's folder.
    #[must_use]
    pub fn about_tree(mut self, root: &Path) -> Self {
        let texts = [&mut self.reason, &mut self.to_agent, &mut self.to_user];
        for text in texts.into_iter().filter(|text| !text.is_empty()) {
            add(text, format!("This is about the work tree at {}.", root.display()));
        }
        self
    }

    fn in_general(event: &Event, decision: &Decision) -> Self {
        let mut reply = Self {
            to_agent: lines(decision.with(Action::Warned)),
            to_user: lines(decision.with(Action::Warned).filter(|ruling| ruling.tell_user)),
            reason: lines(decision.blocks()),
            ..Self::default()
        };
        let paused = decision.with(Action::Paused).chain(decision.with(Action::Passed));
        add(&mut reply.to_user, lines(paused.filter(|ruling| ruling.tell_user).map(of_pause)));
        if decision.refuses() {
            reply.response = Response::Refuse;
            if decision.only_pauses() {
                add(&mut reply.reason, PAUSED);
            }
        } else if decision.has(Action::Asked) {
            reply.response = Response::Ask;
            if event.unattended {
                add(&mut reply.reason, "Unless someone approves this, stop and report it.");
            } else {
                // Where the host has a reason of its own to ask, it shows that one instead.
                add(&mut reply.to_user, lines(decision.blocks().filter(|block| block.tell_user)));
                // The reason for a prompt reaches the user alone.
                add(&mut reply.to_agent, lines(decision.blocks().map(if_declined)));
            }
        }
        reply
    }

    /// At a stop, any text for the agent would restart the turn, so a warning goes to the user.
    fn at_stop(decision: &Decision) -> Self {
        let told = decision.with(Action::Warned).chain(decision.with(Action::Released));
        let for_user = |ruling: &Ruling| match ruling.action {
            Action::Released => format!("andon {}: unverified: {}", ruling.gate, ruling.message),
            _ => format!("andon {}: {}", ruling.gate, ruling.message),
        };
        let goes_back = decision.has(Action::SentBack);
        Self {
            response: if goes_back { Response::Refuse } else { Response::None },
            reason: lines(decision.with(Action::SentBack)),
            to_user: lines(told.map(for_user)),
            ..Self::default()
        }
    }

    fn on_submission(plan: &AssessedPlan, event: &Event, decision: &Decision, host: &Host) -> Self {
        let mut reply = Self::in_general(event, decision);
        match reply.response {
            Response::None => {
                reply.to_user = summary(decision);
                add(&mut reply.to_user, for_approver(plan, decision));
            }
            // A pause, or a question that is not about the plan's quality, keeps its full wording.
            Response::Refuse if decision.only_pauses() => {}
            Response::Ask if !decision.blocks().any(Ruling::is_on_plans) => {}
            Response::Ask => {
                let head = "andon: this plan has been sent back and still fails these checks. \
                            Approving it overrides them.";
                reply.reason = format!("{head}\n{}", brief(decision.blocks()));
                add(&mut reply.reason, stakes(plan, decision));
                // Not every client shows a hook's reason beside a plan.
                reply.to_user.clone_from(&reply.reason);
            }
            _ if only_awaits_review(decision.blocks()) => {
                add(&mut reply.reason, "Then submit it again.")
            }
            _ => {
                add(&mut reply.reason, stakes(plan, decision));
                add(&mut reply.reason, host.resubmit);
            }
        }
        reply
    }

    /// The hook has completed an `andon plan store`, which has itself printed the warnings.
    fn on_store(plan: &AssessedPlan, decision: &Decision, host: &Host) -> Self {
        let mut to_agent = lines(decision.blocks());
        if !to_agent.is_empty() {
            add(&mut to_agent, stakes(plan, decision));
            add(&mut to_agent, not_stored(decision, host));
        }
        Self { to_agent, ..Self::default() }
    }

    fn allowed(allowance: &Allowance) -> Self {
        if allowance.gates.is_empty() {
            let reason = match list(&allowance.locked).as_str() {
                "" => "andon: nothing is blocked, so there is nothing to lift.".to_owned(),
                locked => format!("andon: {locked} is locked by policy, and cannot be lifted."),
            };
            return Self { response: Response::Refuse, reason, ..Self::default() };
        }
        let span = if allowance.for_session { "for this session" } else { "once" };
        Self::notice(&format!("lifted {} {span}.", list(&allowance.gates)))
    }
}

/// The refusals that another host would have put to the user.
fn unasked(decision: &Decision) -> impl Iterator<Item = &Ruling> {
    decision.with(Action::Denied).filter(|ruling| ruling.level == Level::Escalate)
}

/// How the user lets such a call go ahead.
fn way_on(decision: &Decision, host: &Host, reason: &str) -> String {
    let allow = host.command("allow");
    if unasked(decision).any(|it| it.subject == Some(Subject::Caps)) {
        format!(
            "{} cannot ask for approval and a prompt gives none, so only that command lifts a cap.",
            host.name
        )
    } else if unasked(decision).next().is_none() || reason.contains(&allow) {
        String::new()
    } else if unasked(decision).all(|it| it.nature == Nature::Halt) {
        "End your turn. The user's next prompt resumes the work.".to_owned()
    } else {
        format!("If this call is needed, stop and say so: the user can lift this with {allow}.")
    }
}

/// The next step after a blocked `andon plan store`.
pub fn not_stored(decision: &Decision, host: &Host) -> String {
    let is_for_agent =
        decision.refuses() && decision.blocks().any(|it| it.level != Level::Escalate);
    if decision.only_pauses() {
        format!("{NOT_STORED}. Mend it or, if it is right as it is, store it again.")
    } else if is_for_agent && only_awaits_review(decision.blocks()) {
        format!("{NOT_STORED}. Store it again once it has passed.")
    } else if is_for_agent {
        format!("{NOT_STORED}. Mend it, then store it again.")
    } else {
        format!(
            "{NOT_STORED}, and has used up its revisions. Show the user these findings: if they \
             type {}, storing it again will succeed.",
            host.command("allow")
        )
    }
}

fn only_awaits_review<'a>(mut blocks: impl Iterator<Item = &'a Ruling>) -> bool {
    blocks.all(|ruling| ruling.subject == Some(Subject::Review))
}

/// A pause asks the user nothing, so they only hear what became of the call.
fn of_pause(Ruling { gate, message, action, .. }: &Ruling) -> String {
    let fate = if *action == Action::Paused { "paused once" } else { "made again after a pause" };
    format!("andon {gate} ({fate}): {message}")
}

fn if_declined(Ruling { gate, message, remedy, .. }: &Ruling) -> String {
    let why = message.lines().next().unwrap_or_default();
    format!("andon {gate} put this call to the user: {why}\nIf they declined: {remedy}")
}

/// Why the plan is held to the higher bar. False evidence blocks any plan, so needs no such reason.
fn stakes(plan: &AssessedPlan, decision: &Decision) -> String {
    let matters = decision.blocks().any(|ruling| ruling.subject != Some(Subject::Evidence));
    if matters { plan.irreversibility() } else { String::new() }
}

/// The state of a draft in one line. The terminal's approval dialog hides what is said at
/// submission, and leaves in view only the two lines before it: those that followed the last write.
fn headline(decision: &Decision) -> String {
    let warnings = decision.rulings.iter().filter(|ruling| ruling.is_plan_warning());
    let (blocking, others): (Vec<&Ruling>, _) = warnings.partition(|ruling| ruling.will_block);
    let (what, rulings) = match blocking.is_empty() {
        true => ("has warnings from", others),
        false if only_awaits_review(blocking.iter().copied()) => ("is waiting for", blocking),
        false => ("fails", blocking),
    };
    let mut gates: Vec<&str> = rulings.iter().map(|ruling| ruling.gate.as_str()).collect();
    gates.dedup();
    match gates.is_empty() {
        true => String::new(),
        false => format!("andon: this plan {what} {}.", list(gates)),
    }
}

/// Why an irreversible plan is so, and what of it is taken on trust, in one line.
fn for_approver(plan: &AssessedPlan, decision: &Decision) -> String {
    let assessment = &plan.assessment;
    let Some(reason) = assessment.irreversible.first().filter(|_| decision.briefs_approver) else {
        return String::new();
    };
    let open = assessment.evidence.iter().filter(|item| item.status == Status::Unverified);
    let mut lines = Vec::from_iter(open.map(|item| item.line.to_string()));
    lines.dedup();
    let mut unverified = Vec::from_iter(match lines.len() {
        0 => None,
        1 => Some(format!("the evidence on line {}", list(&lines))),
        2..=4 => Some(format!("the evidence on lines {}", list(&lines))),
        many => Some(format!("the evidence on {many} lines")),
    });
    let unread = assessment.dimensions.iter().filter(|graded| graded.grade == Grade::Unverified);
    unverified.extend(unread.map(|graded| graded.dimension.into_str().to_owned()));
    let end = match unverified.is_empty() {
        true => String::new(),
        false => format!(" Unverified: {}.", unverified.join(", ")),
    };
    format!("andon: this plan is irreversible: line {} {}.{end}", reason.line, reason.why)
}

/// The warnings on a plan, for the user who is about to approve it.
fn summary(decision: &Decision) -> String {
    let warnings = decision.rulings.iter().filter(|ruling| ruling.is_plan_warning());
    match warnings.clone().count() {
        0 => String::new(),
        n => format!("andon: this plan has {}.\n{}", count(n, "warning"), brief(warnings)),
    }
}

fn brief<'a>(rulings: impl Iterator<Item = &'a Ruling>) -> String {
    lines(rulings.map(|Ruling { gate, message, .. }| {
        format!("- {gate}: {}", excerpt(message, SUMMARY_LINE))
    }))
}

fn lines(items: impl Iterator<Item = impl fmt::Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join("\n")
}

fn add(text: &mut String, more: impl AsRef<str>) {
    if !text.is_empty() && !more.as_ref().is_empty() {
        text.push('\n');
    }
    text.push_str(more.as_ref());
}
