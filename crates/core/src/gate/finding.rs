//! What a gate reports. What comes of it is for [`decide`](crate::decide) to say.

use andon_text::Fingerprint;

use crate::catalog::{Phase, Retry};
use crate::record::Nature;

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Finding {
    /// What was observed, and where.
    pub message: String,
    /// The one next step. It must be a step that no gate refuses.
    pub remedy: String,
    /// The message and remedy to use where the level does not block, if the others speak of a halt.
    pub as_warning: Option<(String, String)>,
    /// Findings of one gate with the same key are the same note, which is given once.
    pub key: Fingerprint,
    pub force: Force,
    pub repeat: Repeat,
    pub nature: Nature,
    pub applies: Applies,
    /// Where it stands among a plan's gaps, if that is its nature.
    pub gap: Gap,
    /// The user has said that they do not want it. Only a policy outweighs that.
    pub is_unwanted: bool,
    /// It is dropped if the gate has already given the finding with this key.
    pub unless_said: Option<Fingerprint>,
    /// It concerns something that cannot be undone, for `when: irreversible`.
    pub irreversible: bool,
    /// The files that it concerns, for `paths` and `except`.
    pub paths: Vec<String>,
    /// The user hears of it as well, even where it only warns.
    pub tell_user: bool,
    /// There is no call to refuse: at a level that blocks, it ends the turn. With someone there, it
    /// does so only with [`Force::Outright`].
    pub ends_turn: bool,
    /// The state of the circuit that it concerns, and whether trying again can help.
    pub circuit: Option<(Phase, Retry)>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Gap {
    /// The lowest matters most.
    pub rank: u8,
    /// One bit for each thing that is missing. Two gaps that share one are the same gap.
    pub lacks: u8,
}

/// How far a finding may go, whatever the gate's level.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Force {
    /// As far as the level says.
    #[default]
    Full,
    /// Where the level blocks, it is refused: nobody is asked, and no lift applies.
    Outright,
    /// As far as the level says, but only the first time.
    Once,
    /// As far as the level says, but one pause serves for every call that it would hold up.
    PausesOnce,
    /// It warns, and says so if the level will block later.
    Preview,
    /// It ends the turn of an unattended session, if the level blocks. Otherwise it is dropped.
    Final,
    /// It warns at most.
    Note,
}

/// For a gate that finds one thing when it may refuse, and another when it may only warn.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Applies {
    #[default]
    Always,
    IfRefusing,
    UnlessRefusing,
}

/// When the same note may be given again.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    #[default]
    Never,
    /// To each agent, and again after compaction has made it forget.
    PerContext,
    /// It sums a turn up, so it waits for the stop that ends the turn. It is not given again in the
    /// three turns that follow.
    AfterSomeTurns,
}

impl Finding {
    pub fn new(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        let message = message.into();
        Self { key: Fingerprint::of(&message), message, remedy: remedy.into(), ..Self::default() }
    }

    /// A finding that never blocks.
    pub fn note(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { force: Force::Note, ..Self::new(message, remedy) }
    }

    /// A note that finds no fault, and only informs the agent.
    pub fn briefing(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { nature: Nature::Briefing, ..Self::note(message, remedy) }
    }

    /// The work has to wait for a person.
    pub fn halt(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { nature: Nature::Halt, ..Self::new(message, remedy) }
    }

    #[must_use]
    pub fn or_warning(self, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { as_warning: Some((message.into(), remedy.into())), ..self }
    }

    #[must_use]
    pub fn for_gap(self, gap: Gap) -> Self {
        Self { nature: Nature::Gap, gap, ..self }
    }

    #[must_use]
    pub fn with_force(self, force: Force) -> Self {
        Self { force, ..self }
    }

    #[must_use]
    pub fn applying(self, applies: Applies) -> Self {
        Self { applies, ..self }
    }

    #[must_use]
    pub fn keyed(self, key: Fingerprint) -> Self {
        Self { key, ..self }
    }

    #[must_use]
    pub fn per_context(self) -> Self {
        Self { repeat: Repeat::PerContext, ..self }
    }

    #[must_use]
    pub fn on<S: Into<String>>(self, paths: impl IntoIterator<Item = S>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ..self }
    }

    #[must_use]
    pub fn ending_turn(self) -> Self {
        Self { ends_turn: true, ..self }
    }

    #[must_use]
    pub fn telling_user(self) -> Self {
        Self { tell_user: true, ..self }
    }
}
