//! Notices plans being written, handed in and approved, and runs the battery on them.

use std::path::{Path, PathBuf};

use andon_lessons::integration;
use andon_plan::{LARGEST_PLAN, battery, evidence};
use andon_shell::{Command, Script};
use andon_text as text;
use andon_text::Fingerprint;

use super::{Fact, Plan};
use crate::event::{Event, Kind, Origin, Start};
use crate::files;
use crate::input::{Ending, Happening, PlanText, Tool};
use crate::observe::Scene;
use crate::world::Unreadable;

const MOST_MENTIONS: usize = 64;

pub(crate) fn observe(scene: &Scene, event: &mut Event) {
    event.ran = ran(scene);
    let mut observer = Observer { scene, troubles: Vec::new() };
    event.plan = observer.fact(event);
    event.troubles.append(&mut observer.troubles);
}

fn ran(scene: &Scene) -> Vec<Fingerprint> {
    match (&scene.input.happening, scene.script) {
        (Happening::After(..), Some(script)) => evidence::command_keys(script),
        (Happening::Replied(calls), _) => calls
            .iter()
            .flat_map(|(call, ending)| match (&call.tool, ending) {
                (Tool::Search { pattern }, Ending::Shown(_)) => evidence::search_tool_keys(pattern),
                _ => Vec::new(),
            })
            .collect(),
        _ => Vec::new(),
    }
}

struct Observer<'a> {
    scene: &'a Scene<'a>,
    troubles: Vec<String>,
}

impl Observer<'_> {
    fn fact(&mut self, event: &Event) -> Option<Fact> {
        let Scene { input, script, session, world, .. } = self.scene;
        match &input.happening {
            Happening::SessionStart(Start::Compacted) => None,
            Happening::SessionStart(start) => {
                world.take_plan(*start).map(Box::new).map(Fact::Inherited)
            }
            Happening::Prompt(_) if input.planning => {
                (event.kind == Kind::Prompt(Origin::User)).then_some(Fact::Planning)
            }
            Happening::CheckPlan(plan) => Some(Fact::Checked(self.assess(plan))),
            Happening::StorePlan(plan) => Some(Fact::Stored(self.keep(plan))),
            Happening::Before(call) => match &call.tool {
                Tool::SubmitPlan(plan) => Some(self.submitted(plan)),
                _ => script.and_then(store_command).map(|_| Fact::Storing),
            },
            Happening::After(call, outcome) => match &call.tool {
                Tool::EnterPlan if !outcome.failed => Some(Fact::Planning),
                Tool::SubmitPlan(plan) if !outcome.failed => Some(self.approved(plan)),
                tool => match script.and_then(store_command) {
                    // In the host's sandbox the command cannot write its result, so the hook does.
                    Some(command) if !session.plan.store_recorded => self.stored_by(command),
                    Some(_) => None,
                    None => self.drafted(tool, &event.call()?.writes),
                },
            },
            _ => None,
        }
    }

    fn submitted(&mut self, given: &PlanText) -> Fact {
        let draft = self.scene.session.plan.draft.as_ref().map(|path| self.scene.absolute(path));
        let plan = match (given.text.trim(), draft) {
            ("", Some(path)) => self.read(path),
            _ if given.text.len() > LARGEST_PLAN => {
                Err(Unreadable::TooLarge { limit: LARGEST_PLAN })
            }
            _ => Ok(given.clone()),
        };
        match plan {
            Ok(plan) if !plan.text.trim().is_empty() => Fact::Submitted(self.keep(&plan)),
            Ok(_) | Err(Unreadable::Missing) => {
                Fact::Absent("there is no plan: no plan file has been written.".into())
            }
            Err(why) => Fact::Absent(format!("the plan {why}, so it was not checked or stored.")),
        }
    }

    fn approved(&mut self, plan: &PlanText) -> Fact {
        let pending = self.scene.session.plan.pending.as_ref().map(|pending| pending.id);
        let readable = !plan.text.trim().is_empty() && plan.text.len() <= LARGEST_PLAN;
        Fact::Approved((readable && pending != Some(id(&plan.text))).then(|| self.keep(plan)))
    }

    fn stored_by(&mut self, command: &Command) -> Option<Fact> {
        let is_file = |word: &&str| *word == "-" || !word.starts_with('-');
        let plan = match command.words().into_iter().skip(3).find(is_file)? {
            "-" => PlanText { text: command.stdin.clone()?, path: None },
            file => self.read(command.resolve(file)?).ok()?,
        };
        (!plan.text.trim().is_empty()).then(|| Fact::Stored(self.keep(&plan)))
    }

    fn drafted(&self, tool: &Tool, writes: &[String]) -> Option<Fact> {
        let path = self.scene.absolute(writes.iter().find(|path| self.is_draft(path))?);
        let plan = match tool {
            Tool::Write { content, .. } if content.len() <= LARGEST_PLAN => {
                PlanText { text: content.clone(), path: Some(path) }
            }
            _ => self.read(path).ok()?,
        };
        let mut plan = self.assess(&plan);
        plan.heads_for_approval =
            self.scene.input.planning && plan.id != self.scene.session.plan.draft_id;
        Some(Fact::Drafted(plan))
    }

    fn is_draft(&self, path: &str) -> bool {
        let Scene { input, session, config, .. } = self.scene;
        let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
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
            && !matches!(stem.trim_start_matches('_'), "readme" | "index" | "template")
            && match files::is_outside(path) {
                true => path.contains("/.claude/plans/"),
                false => config.plan.folders.matches(path),
            }
    }

    fn read(&self, path: PathBuf) -> Result<PlanText, Unreadable> {
        Ok(PlanText { text: self.scene.world.read(&path, LARGEST_PLAN)?, path: Some(path) })
    }

    fn keep(&mut self, given: &PlanText) -> Box<Plan> {
        let plan = self.assess(given);
        self.troubles.extend(self.scene.world.keep_plan(plan.id, &given.text).err());
        plan
    }

    fn assess(&self, given: &PlanText) -> Box<Plan> {
        let Scene { config, world, .. } = self.scene;
        let text = text::clean(&given.text);
        let path: Option<&Path> = given.path.as_deref();
        let evidence = evidence::check(&text, &*world.tree(path), &world.history());
        let mut assessment = battery::assess(&text, evidence, &config.plan.irreversible);

        let library = world.library();
        let matches = library.query(&text);
        let cited = assessment.outline.lessons.iter().map(|id| (id.clone(), library.card(id)));
        let (graded, lessons) = integration::grade(&text, &cited.collect::<Vec<_>>(), &matches);
        assessment.dimensions.push(graded);
        Box::new(Plan {
            id: id(&text),
            path: path.map(|path| self.scene.relative(path)),
            heads_for_approval: false,
            mentions: mentions(&text),
            assessment,
            missing_sections: andon_plan::sections::missing(
                config.rules().iter().flat_map(|rule| &rule.condition.sections),
                &text,
            ),
            lessons,
            matches,
        })
    }
}

fn id(plan: &str) -> Fingerprint {
    Fingerprint::of(text::clean(plan).trim())
}

/// The script's `andon plan store`, if it runs one.
fn store_command(script: &Script) -> Option<&Command> {
    script.commands.iter().rfind(|command| {
        command.program == "andon" && matches!(command.words()[..], [_, "plan", "store", ..])
    })
}

/// The words that look like paths inside the work tree.
fn mentions(plan: &str) -> Vec<String> {
    let in_path = |c: char| c.is_alphanumeric() || "/._-@+".contains(c);
    let mut paths: Vec<String> = Vec::new();
    for word in plan.split(|c| !in_path(c)).map(|word| word.trim_end_matches('.')) {
        let word = word.trim_start_matches("./");
        let has_ending = word.rsplit('/').next().is_some_and(|name| name.contains('.'));
        let is_path = word.contains('/') && (has_ending || word.ends_with('/'));
        if is_path && !word.starts_with('/') && word.len() < 200 && !paths.iter().any(|p| p == word)
        {
            paths.push(word.to_owned());
        }
        if paths.len() == MOST_MENTIONS {
            break;
        }
    }
    paths
}
