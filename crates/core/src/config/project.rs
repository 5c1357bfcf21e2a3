//! A project's config comes with a clone, so it is trusted less than the user's own.

use std::path::Path;

use andon_text::excerpt;
use andon_text::yaml::Problem;

use super::Config;
use crate::files;
use crate::gate::Watch;
use crate::options::Profile;
use crate::record::Subject;

impl Config {
    /// As [`Self::with_file`], less what reaches outside the work tree at `root`. That comes back
    /// as a sentence each. Lesson folders may be links, so they are judged when they are read.
    pub fn with_project_file(
        &self,
        source: &str,
        root: &Path,
    ) -> Result<(Self, Vec<String>), Vec<Problem>> {
        let (mut config, mut skipped) = (self.with_file(source)?, Vec::new());
        let (old, new) = (&self.options, &mut config.options);
        new.lessons.trusted.clone_from(&old.lessons.trusted);
        if new.loop_folder != old.loop_folder && files::names_outside(root, &new.loop_folder) {
            skipped.push(format!(
                "`loop_folder: {}` leads outside the work tree, so it is skipped. Your own config \
                 can name such a folder.",
                excerpt(&new.loop_folder, 120)
            ));
            new.loop_folder.clone_from(&old.loop_folder);
        }
        for (key, old, new) in [
            ("protect", &old.protect, &mut new.protect),
            ("plan.folders", &old.plan.folders, &mut new.plan.folders),
            ("plan.irreversible", &old.plan.irreversible, &mut new.plan.irreversible),
        ] {
            let outside = if new == old { Vec::new() } else { new.take_outside() };
            if let Some(first) = outside.first() {
                let more = if outside.len() > 1 { ", with the others that do" } else { "" };
                skipped.push(format!(
                    "`{}` in `{key}` leads outside the work tree, so it is skipped{more}.",
                    excerpt(first, 120)
                ));
                if new.is_empty() {
                    new.clone_from(old);
                }
            }
        }
        Ok((config, skipped))
    }

    /// The ways in which this config, which has the project's files over the user's, is looser
    /// than what the user's file asks for. What that leaves to the defaults is the project's to set.
    pub fn loosenings_of_own(&self, user_source: &str) -> Vec<String> {
        let (Ok(user), Ok(mut own)) =
            (Self::new(self.setup).with_file(user_source), self.with_file(user_source))
        else {
            return Vec::new();
        };
        // A stricter profile is the user's word on every gate.
        if user.profile > Profile::default() {
            own.gates.retain(|id, _| user.find_gate(id).is_none());
        }
        // Pins and caps mean nothing without the gates that enforce them.
        let (pins, caps) = (!user.options.protect.is_empty(), user.options.budget.is_set());
        let is_relied_on = |watch: &Watch| {
            pins && watch.subject == Subject::Pins || caps && watch.subject == Subject::Caps
        };
        own.gates.retain(|id, _| {
            !user.find_gate(id).is_some_and(|it| it.watches.iter().any(is_relied_on))
        });
        if pins || caps || !user.options.verify.is_empty() {
            own.profile = own.profile.max(user.profile);
        }
        own.gates.extend(user.gates);
        own.loosenings(self)
    }
}
