//! The flags of `andon hook`, which never go near the argument parser.

use std::ffi::OsString;

use andon_core::config::Config;
use andon_core::record::Group;
use andon_text as text;
use clap::ValueEnum;

use crate::client::Client;

#[derive(Default)]
pub(super) struct Flags {
    pub is_baseline: bool,
    /// With none, the payload shows which it is.
    pub host: Option<Client>,
    /// The groups, gates and rules named with `--only`, and any stray flag. With none, every gate runs.
    only: Vec<String>,
}

impl Flags {
    pub(super) fn parse(arguments: impl Iterator<Item = OsString>) -> Self {
        let line = Vec::from_iter(arguments.map(|it| it.to_string_lossy().into_owned())).join(" ");
        let mut words = line.split([',', '=', ' ']).filter(|word| !word.is_empty());
        let mut flags = Self::default();
        while let Some(word) = words.next() {
            match word {
                "--only" => {}
                "--baseline" => flags.is_baseline = true,
                "--host" => {
                    let name = words.next().unwrap_or_default();
                    flags.host = Client::from_str(name, true).ok();
                    flags.only.extend(
                        flags.host.is_none().then(|| text::excerpt(&format!("{word} {name}"), 80)),
                    );
                }
                _ => flags.only.push(text::excerpt(word, 80)),
            }
        }
        flags
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.only.iter().filter(|word| !word.starts_with('-')).cloned().collect()
    }

    pub(super) fn mistakes(&self, config: &Config) -> Vec<String> {
        let groups = Group::names();
        let known = config.gates().map(|gate| gate.id).chain(groups);
        let is_unknown = |word: &&String| !known.clone().any(|known| text::same_name(known, word));
        let mistake = |word: &String| {
            let hint = text::suggestion(word, known.clone());
            format!("`andon hook` knows no gate, rule, group or flag `{word}`{hint}")
        };
        self.only.iter().filter(is_unknown).map(mistake).collect()
    }
}
