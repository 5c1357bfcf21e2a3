//! Notices plans being written, handed in and approved, and has them assessed.

use std::path::{Path, PathBuf};

use andon_lessons::integration::{self, Bearing, Designs};
use andon_plan::{LARGEST_PLAN, battery, grounding, sections};
use andon_shell::Command;
use andon_text::{Fingerprint, Words, clean, listed};

use super::{Observer, delivery, looking, memory, task};
use crate::account::Subcommand;
use crate::files::{self, Unreadable};
use crate::input::{Happening, PlanText, Start, Tool};
use crate::record::{AssessedPlan, Event, InheritedPlan, PlanFact, Review};
use crate::world::{Effect, Heir, Kept};

const MOST_MENTIONS: usize = 64;

pub(super) fn observe(observer: &Observer, event: &mut Event) {
    event.ran = looking::keys(observer, event);
    event.task = task::facts(observer, event);
    event.plan = PlanReader(observer).fact(event);
    event.review = PlanReader(observer).review();
    delivery::observe(observer, event);
}

struct PlanReader<'a>(&'a Observer<'a>);

impl PlanReader<'_> {
    fn fact(&self, event: &Event) -> Option<PlanFact> {
        let Observer { input, call, session, .. } = self.0;
        let store = call.and_then(|call| call.own(Subcommand::StorePlan));
        match &input.happening {
            Happening::SessionStart(Start::Compacted) => None,
            Happening::SessionStart(start) => {
                self.inherited(*start).map(Box::new).map(PlanFact::InheritedPlan)
            }
            _ if input.planning && event.is_users_prompt() => Some(PlanFact::Planning),
            Happening::CheckPlan(plan) => Some(PlanFact::Checked(self.assess(plan))),
            Happening::StorePlan(plan) => Some(PlanFact::Stored(self.keep(plan))),
            Happening::Before(call) => match &call.tool {
                Tool::SubmitPlan(plan) => Some(self.submitted(plan)),
                _ => store.map(|_| PlanFact::Storing),
            },
            Happening::After(call, outcome) => match &call.tool {
                Tool::EnterPlan if !outcome.failed => Some(PlanFact::Planning),
                Tool::SubmitPlan(plan) if !outcome.failed => Some(self.approved(plan)),
                tool => match store {
                    // In the host's sandbox the command cannot write its result, so the hook does.
                    Some(store) if store.has_run && !session.plan.store_recorded => {
                        self.stored_by(self.0.call?.commands().get(store.index)?)
                    }
                    Some(_) => None,
                    None => self.drafted(tool, &event.call()?.paths()),
                },
            },
            _ => None,
        }
    }

    fn review(&self) -> Option<Review> {
        let Observer { input, session, config, disk, .. } = self.0;
        input.agent.as_ref().filter(|agent| agent.kind == config.setup.host.plan_reviewer)?;
        match &input.happening {
            Happening::SubagentStart => {
                let (id, path) = session.plan.latest.as_ref()?;
                // The file may have changed since it was last seen.
                let plan = match path {
                    Some(path) => self.read(disk.absolute(path)).ok()?,
                    None => PlanText { text: self.0.plan_text(*id)?, path: None },
                };
                Some(Review::Began(self.assess(&plan)))
            }
            Happening::Stop { message, .. } => Some(verdict(message)),
            _ => None,
        }
    }

    fn inherited(&self, start: Start) -> Option<InheritedPlan> {
        let pending = self.0.world.waiting_plan(Heir::ClearedContext);
        if pending.is_some() {
            self.0.ask_for(Effect::DropPlan(Heir::ClearedContext));
        }
        if let Some(plan) = pending.filter(|_| start == Start::Cleared) {
            return Some(InheritedPlan { plan, tentative: true });
        }
        let plan = self.0.world.waiting_plan(Heir::NextSession)?;
        self.0.ask_for(Effect::ClaimPlan(plan.id));
        Some(InheritedPlan { plan, tentative: false })
    }

    fn submitted(&self, given: &PlanText) -> PlanFact {
        let draft = self.0.session.plan.draft.as_ref().map(|path| self.0.disk.absolute(path));
        let plan = match (given.text.trim(), draft) {
            ("", Some(path)) => self.read(path),
            _ if given.text.len() > LARGEST_PLAN => {
                Err(Unreadable::TooLarge { limit: LARGEST_PLAN })
            }
            _ => Ok(given.clone()),
        };
        match plan {
            Ok(plan) if !plan.text.trim().is_empty() => PlanFact::Submitted(self.keep(&plan)),
            Ok(_) | Err(Unreadable::Missing) => {
                PlanFact::Absent("there is no plan: no plan file has been written.".into())
            }
            Err(why) => {
                PlanFact::Absent(format!("the plan {why}, so it was not checked or stored."))
            }
        }
    }

    fn approved(&self, plan: &PlanText) -> PlanFact {
        let pending = self.0.session.plan.pending.as_ref().map(|pending| pending.id);
        let readable = !plan.text.trim().is_empty() && plan.text.len() <= LARGEST_PLAN;
        PlanFact::Approved((readable && pending != Some(id(&plan.text))).then(|| self.keep(plan)))
    }

    fn stored_by(&self, command: &Command) -> Option<PlanFact> {
        let is_file = |word: &&str| *word == "-" || !word.starts_with('-');
        let plan = match command.words().into_iter().skip(3).find(is_file)? {
            "-" => PlanText { text: command.stdin.clone()?, path: None },
            file => self.read(command.resolve(file)?).ok()?,
        };
        // A command that did not know its session has left the plan for the next one.
        let waiting = self.0.world.waiting_plan(Heir::NextSession);
        if waiting.is_some_and(|waiting| waiting.id == id(&plan.text)) {
            self.0.ask_for(Effect::DropPlan(Heir::NextSession));
        }
        (!plan.text.trim().is_empty()).then(|| PlanFact::Stored(self.keep(&plan)))
    }

    fn drafted(&self, tool: &Tool, writes: &[String]) -> Option<PlanFact> {
        let path = self.0.disk.absolute(writes.iter().find(|path| self.is_draft(path))?);
        let plan = match tool {
            Tool::Write { content, .. } if content.len() <= LARGEST_PLAN => {
                PlanText { text: content.clone(), path: Some(path) }
            }
            _ => self.read(path).ok()?,
        };
        let mut plan = self.assess(&plan);
        plan.heads_for_approval = self.0.input.planning && plan.id != self.0.session.plan.draft_id;
        Some(PlanFact::Drafted(plan))
    }

    fn is_draft(&self, path: &str) -> bool {
        let Observer { input, session, .. } = self.0;
        let name = files::name(path).to_ascii_lowercase();
        let Some(stem) = name.strip_suffix(".md").or(name.strip_suffix(".markdown")) else {
            return false;
        };
        if input.planning && !path.contains("/memory/") {
            // Plan mode lets the agent write its plan, wherever that is kept, and its memory.
            return true;
        }
        // Ticking off the plan in force is not drafting.
        let in_force = session.plan.in_force.as_ref().and_then(|plan| plan.path.as_deref());
        in_force != Some(path)
            && !listed("readme, index, template", stem.trim_start_matches('_'))
            && self.0.is_among_plans(path)
    }

    fn read(&self, path: PathBuf) -> Result<PlanText, Unreadable> {
        Ok(PlanText { text: self.0.world.read(&path, LARGEST_PLAN)?, path: Some(path) })
    }

    fn keep(&self, given: &PlanText) -> Box<AssessedPlan> {
        let plan = self.assess(given);
        self.0.ask_for(Effect::Keep(Kept::Plan(plan.id), given.text.clone()));
        plan
    }

    fn assess(&self, given: &PlanText) -> Box<AssessedPlan> {
        let Observer { config, world, session, .. } = self.0;
        let text = clean(&given.text);
        let path: Option<&Path> = given.path.as_deref();
        let read_tool = config.setup.host.read_search;
        let grounding = grounding::ground(&text, &*world.tree(path), &world.history(), read_tool);
        let mut assessment = battery::assess(&text, grounding, &config.options.plan.irreversible);

        let (library, designs, mentions) = (world.library(), Designs::read(&text), mentions(&text));
        let matches = library.map(|library| memory::for_plan(library, &text, &designs, &mentions));
        let matches = matches.unwrap_or_default();
        let card = |id: &String| library?.card(id);
        let cited =
            Vec::from_iter(assessment.outline.lessons.iter().map(|id| (id.clone(), card(id))));
        let shown = Vec::from_iter(session.memory.shown.iter().filter_map(|(id, _)| card(id)));
        let bearing = Bearing { cited: &cited, matches: &matches, shown: &shown };
        let (graded, lessons) = integration::grade(&text, &designs, &bearing);
        let categories = || world.categories().0;
        assessment
            .dimensions
            .push(integration::with_categories(graded, &text, &designs, categories));
        let required = config.rules().iter().flat_map(|rule| &rule.condition().sections);
        Box::new(AssessedPlan {
            id: id(&text),
            path: path.map(|path| self.0.disk.relative(path)),
            heads_for_approval: false,
            mentions,
            assessment,
            missing_sections: sections::missing(required, &text),
            lessons,
            matches,
        })
    }
}

/// The last line that is a verdict. A pass with a condition is none.
fn verdict(report: &str) -> Review {
    let of_line = |line: &str| match Vec::from_iter(Words::new(line).iter().take(3))[..] {
        _ if line.trim_start().starts_with('>') => None,
        ["verdict", "pass"] => Some(Review::Passed),
        ["verdict", "fail", ..] => Some(Review::Failed),
        _ => None,
    };
    let outside_code = Vec::from_iter(report.split("```").step_by(2).flat_map(str::lines));
    // A report may put its one verdict in a block of its own.
    outside_code
        .into_iter()
        .rev()
        .find_map(of_line)
        .or_else(|| report.lines().rev().find_map(of_line))
        .unwrap_or(Review::Undecided)
}

fn id(plan: &str) -> Fingerprint {
    Fingerprint::of(clean(plan).trim())
}

/// The words that look like paths inside the work tree.
fn mentions(plan: &str) -> Vec<String> {
    let in_path = |c: char| c.is_alphanumeric() || "/._-@+".contains(c);
    let mut paths: Vec<String> = Vec::new();
    for word in plan.split(|c| !in_path(c)).map(|word| word.trim_end_matches('.')) {
        let word = word.trim_start_matches("./");
        let has_ending = files::name(word).contains('.');
        let is_path = word.contains('/') && (has_ending || word.ends_with('/'));
        let is_new = || !paths.iter().any(|path| path == word);
        if is_path && !word.starts_with('/') && word.len() < 200 && is_new() {
            paths.push(word.to_owned());
        }
        if paths.len() == MOST_MENTIONS {
            break;
        }
    }
    paths
}
