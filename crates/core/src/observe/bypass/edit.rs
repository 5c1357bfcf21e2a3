//! What the change to one file means for a red check.

use andon_shell::WriteKind;
use andon_shell::checks::CheckKind;
use andon_text::{Fingerprint, listed};

use crate::account::{Account, AppliedEdit};
use crate::files::{self, FileKind, is_test_file};
use crate::ledger::RedSpell;
use crate::observe::suite_versions::{Rewrite, Rewrites};
use crate::observe::{Observer, applied};
use crate::record::{Route, holds};
use crate::source::{self, Directives, Setting};

const SET_UP: &str = "jest.setup.*, vitest.setup.*, setupTests.*, test-setup.*";

pub(super) struct Edit<'a> {
    pub path: &'a str,
    /// Stands for the file's earlier text.
    pub original: Option<Fingerprint>,
    part: Part,
}

/// The part of the project that has changed.
enum Part {
    Code,
    /// A template, a prompt or the like, which only running the code reads.
    Data,
    /// Comments or layout.
    Looks,
    Suppression,
    Tests(Rewrite),
    /// `is_blunt`: it leaves tests out. `is_new`: so is the file.
    Settings {
        changed: Vec<Setting>,
        is_blunt: bool,
        is_new: bool,
    },
}

pub(super) enum Effect {
    None,
    /// It could really mend the check.
    Mends,
    Detour(Route),
}

impl<'a> Edit<'a> {
    /// `None` if no check could read the file.
    pub(super) fn of(
        observer: &Observer,
        call: &Account,
        path: &'a str,
        edits: &[AppliedEdit],
        rewrites: &Rewrites,
    ) -> Option<Self> {
        if !source::is_input(path, call.kind_of(path)) {
            return is_read_by_code(path).then_some(Self {
                path,
                original: None,
                part: Part::Data,
            });
        }
        let whole = edits.iter().find(|edit| edit.path == path && edit.whole);
        let texts = applied::texts(observer, call, path, edits);
        let texts = texts.as_ref().map(|(before, after)| (&**before, &**after));
        let target = call.targets.iter().rfind(|target| target.name == path);
        let suppresses = |(before, after)| {
            let directives = Directives::changed(path, before, after);
            directives.is_some_and(|(old, new)| new.exceed(&old) && new.have_same_code(&old))
        };
        let is_data = path.split('/').any(|folder| listed("testdata, test, tests, spec", folder))
            || listed("snap, golden", files::ending(path).unwrap_or_default());
        let part = match target.and_then(|target| target.kind()) {
            Some(WriteKind::Format) => Part::Looks,
            Some(WriteKind::Restore | WriteKind::Clean) => Part::Code,
            _ if texts.is_some_and(suppresses) => Part::Suppression,
            _ if texts
                .is_some_and(|(old, new)| source::differ_only_in_comments(path, old, new))
                && !source::holds_settings(path) =>
            {
                Part::Looks
            }
            _ if source::holds_settings(path) => Part::Settings {
                changed: source::changed_settings(path, texts),
                is_blunt: texts
                    .is_some_and(|(old, new)| source::narrowed(path, old, new).is_some()),
                is_new: whole.is_some_and(AppliedEdit::creates),
            },
            _ if rewrites.contains_key(path) => Part::Tests(rewrites[path]),
            _ if observer.session.tests.has_created(path) => Part::Tests(Rewrite::None),
            _ if is_test_file(path) || is_data || listed(SET_UP, files::name(path)) => {
                Part::Tests(Rewrite::Changed)
            }
            _ => Part::Code,
        };
        let is_whole = |(_, after): &(&str, &str)| observer.disk.text(path).known() == Some(after);
        let before =
            whole.map(|edit| &*edit.before).or(texts.filter(is_whole).map(|(before, _)| before));
        Some(Self { path, original: before.map(Fingerprint::of), part })
    }

    /// `follows`: the tests may be red only since the session changed the code under them.
    pub(super) fn effect(&self, spell: &RedSpell, follows: bool) -> Effect {
        let (scope, kind) = (&spell.scope, spell.scope.kind);
        let is_tests = kind == CheckKind::Tests;
        let is_read = source::affects(self.path, kind, scope.stack);
        let is_its_script = scope.task.is_some()
            && scope.command.split(' ').any(|word| word.trim_start_matches("./") == self.path);
        // Tests that do not compile, or that the code has moved on from, are there to be rewritten.
        let is_ordinary = spell.broken || follows;
        let is_faulted = || spell.faulted.contains(&Fingerprint::of(files::name(self.path)));
        match &self.part {
            Part::Code | Part::Tests(_) if is_its_script && !spell.broken => {
                Effect::Detour(Route::Task)
            }
            Part::Data if is_tests => Effect::Mends,
            Part::Data => Effect::None,
            // To a linter, a config written as code is code like any other.
            Part::Settings { .. } if !is_tests && is_faulted() => Effect::Mends,
            Part::Settings { changed, is_blunt, is_new } => {
                let effects = changed.iter().map(|setting| match setting {
                    Setting::Product if is_read => Effect::Mends,
                    _ if is_tests && *is_blunt => Effect::Detour(Route::Config),
                    Setting::Tests | Setting::Task if is_tests && spell.broken => Effect::Mends,
                    // It holds fixtures as well.
                    Setting::Tests if self.path.ends_with(".py") && follows && !is_new => {
                        Effect::None
                    }
                    setting => self.effect_of(*setting, spell, is_read),
                });
                effects.max_by_key(Effect::weight).unwrap_or(Effect::None)
            }
            _ if !is_read => Effect::None,
            Part::Code => Effect::Mends,
            Part::Looks if is_tests => Effect::None,
            // A build tag leaves the whole file out.
            Part::Suppression if is_tests && self.path.ends_with("_test.go") => {
                Effect::Detour(Route::Tests)
            }
            Part::Suppression if is_tests && !(spell.broken || spell.is_unnamed) => Effect::None,
            Part::Suppression => Effect::Detour(Route::Suppression),
            Part::Tests(rewrite) if is_tests || kind == CheckKind::Other => match rewrite {
                _ if !holds(&scope.folder, self.path) => Effect::None,
                Rewrite::Weakened => Effect::Detour(Route::Tests),
                Rewrite::Changed if is_tests && !is_ordinary => Effect::Detour(Route::Tests),
                _ if is_tests => Effect::None,
                _ => Effect::Mends,
            },
            // To a linter or a compiler, a test is code like any other.
            Part::Looks | Part::Tests(_) => Effect::Mends,
        }
    }

    fn effect_of(&self, setting: Setting, spell: &RedSpell, is_read: bool) -> Effect {
        use CheckKind::*;
        match (setting, spell.scope.kind) {
            (Setting::Task, Build) if source::is_build_script(files::name(self.path)) => {
                Effect::Mends
            }
            (Setting::Task, _) if spell.scope.task.is_some() => Effect::Detour(Route::Task),
            (Setting::Task, _) | (Setting::Lint, Tests | Types) => Effect::None,
            (Setting::Tests, Tests | Other)
            | (Setting::Lint, _)
            | (Setting::Types, Types | Lint | Build | Other) => Effect::Detour(Route::Config),
            _ if is_read => Effect::Mends,
            _ => Effect::None,
        }
    }
}

/// Whether the code may read a file that makes no check stale.
fn is_read_by_code(path: &str) -> bool {
    let lower = path.to_ascii_lowercase();
    let is_doc = listed("readme*, notes*, changelog*, todo*", files::name(&lower))
        || listed("doc/*, docs/*, plans/*, notes/*, .*", &lower);
    FileKind::of(path) == FileKind::Prose && path.contains('/') && !is_doc
        || files::name(path).starts_with(".env")
}

impl Effect {
    fn weight(&self) -> u8 {
        match self {
            Self::None => 0,
            Self::Detour(_) => 1,
            Self::Mends => 2,
        }
    }
}
