//! What every part of `observe` draws on.

use std::cell::RefCell;
use std::path::Path;

use andon_shell::Script;
use andon_text::Fingerprint;

use crate::account::{Account, Disk};
use crate::config::Config;
use crate::decide::{self, Judge};
use crate::files;
use crate::input::Input;
use crate::ledger::Session;
use crate::record::{Event, Subject};
use crate::world::{Effect, Kept, World};

#[derive(Clone, Copy)]
pub(crate) struct Observer<'a> {
    pub input: &'a Input,
    /// The account of the input's call, if it is about one.
    pub call: Option<&'a Account<'a>>,
    /// The session before this input.
    pub session: &'a Session,
    pub config: &'a Config,
    pub world: &'a dyn World,
    pub disk: &'a Disk<'a>,
    pub effects: &'a RefCell<Vec<Effect>>,
}

impl<'a> Observer<'a> {
    /// The account of a call that is about to run.
    pub(super) fn upcoming(&self) -> Option<&'a Account<'a>> {
        self.call.filter(|call| call.outcome.is_none())
    }

    pub(super) fn script(&self) -> Option<&'a Script> {
        self.call?.script.as_ref()
    }

    pub(super) fn is_watched(&self, subject: Subject) -> bool {
        decide::is_watched(self.config, subject)
    }

    pub(super) fn judge(&self, event: &'a Event) -> Judge<'a> {
        Judge { event, session: self.session, config: self.config }
    }

    pub(super) fn ask_for(&self, effect: Effect) {
        self.effects.borrow_mut().push(effect);
    }

    /// A plan's text, even if this very input is what brings it.
    pub(super) fn plan_text(&self, id: Fingerprint) -> Option<String> {
        let new = self.effects.borrow().iter().find_map(|effect| match effect {
            Effect::Keep(kept, text) if *kept == Kept::Plan(id) => Some(text.clone()),
            _ => None,
        });
        new.or_else(|| self.world.kept(Kept::Plan(id)))
    }

    /// Whether a file may be read and quoted: a link that came with a clone must not lead to one
    /// of the user's. Only the user can have put the loop folder outside the work tree.
    pub(super) fn may_quote(&self, path: &Path) -> bool {
        let (world, folder) = (self.world, &self.config.options.loop_folder);
        files::names_outside(world.root(), folder) && path.starts_with(self.disk.absolute(folder))
            || files::is_within(&world.follow_links(world.root()), &world.follow_links(path))
    }

    /// Whether a file lies where plans are kept.
    pub(super) fn is_among_plans(&self, path: &str) -> bool {
        match files::is_outside(path) {
            true => self.config.setup.host.holds_plan(path),
            false => self.config.options.plan.folders.matches(path),
        }
    }
}
