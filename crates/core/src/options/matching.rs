//! Matches a rule's condition against the commands and the files of a call.

use andon_shell::{Join, Script};
use andon_text::{Fingerprint, excerpt};

use super::Condition;
use crate::commands;
use crate::record::RuleHit;

const LONGEST_CHAIN: usize = 32;

impl Condition {
    /// Matches the command and the path.
    /// `editors` are the places in the script of the commands that change code.
    pub fn hit(
        &self,
        script: Option<&Script>,
        paths: &[String],
        editors: &[usize],
    ) -> Option<RuleHit> {
        let mut hit = RuleHit { paths: paths.to_vec(), ..RuleHit::default() };
        if !self.commands.is_empty() {
            let script = script?;
            let place = self.command_in(script)?;
            let words = script.commands.get(place)?.words().join(" ");
            hit.command = excerpt(&words, 80);
            if !self.requires.is_empty() {
                self.look_back(script, place, editors, &mut hit);
            }
        }
        if !self.path.is_empty() && !paths.is_empty() {
            let matches = self.path.matcher();
            hit.paths.retain(|path| matches(path));
        }
        (self.path.is_empty() || !hit.paths.is_empty())
            .then(|| RuleHit { condition: self.key(), ..hit })
    }

    /// Follows the line up to the command at `last`, to see what has surely passed by then.
    fn look_back(&self, script: &Script, last: usize, editors: &[usize], hit: &mut RuleHit) {
        let mut chained: Vec<&String> = self.requires.iter().collect();
        let (mut chain, mut is_sure) = (Script::default(), true);
        for (place, command) in script.commands.iter().enumerate().take(last + 1) {
            // Only `&&` makes a command wait for a pass, and what follows `||` may be skipped.
            if !command.captured && command.join != Join::And {
                chain.commands.clear();
                is_sure = command.join == Join::Sequence;
            }
            if self.names(command) {
                let has_run = |line| commands::runs_all(&chain, &commands::parse(line));
                chained.retain(|line| is_sure && has_run(line));
            }
            if place < last && editors.contains(&place) {
                hit.edits_first = true;
                chain.commands.clear();
            } else if !command.captured && chain.commands.len() < LONGEST_CHAIN {
                chain.commands.push(command.clone());
            }
        }
        hit.chained = chained.into_iter().map(Fingerprint::of).collect();
    }
}
