//! Reads one config file, and lays it over a config.

use andon_text::same_name;
use andon_text::yaml::{self, Entry, Node, Problem};

use super::unknown::unknown;
use super::{Config, KEYS};

impl Config {
    /// This config with one more file laid over it, or all that is wrong with that file.
    /// A file is taken whole or not at all: half of one could mean what its author did not.
    pub fn with_file(&self, source: &str) -> Result<Self, Vec<Problem>> {
        let root = yaml::parse(source).map_err(|problem| vec![problem])?;
        let (mut config, mut problems) = (self.clone(), Vec::new());
        // First, so that `gates` can tune a rule wherever in the file it stands.
        if let Some(rules) = root.get("rules") {
            config.read_rules(rules, &mut problems);
        }
        config.read_keys("", &root, &mut problems);
        problems.sort_by_key(|problem| problem.line);
        if problems.is_empty() { Ok(config) } else { Err(problems) }
    }

    /// Reads the keys under `section`, which is empty or ends in a dot.
    fn read_keys(&mut self, section: &str, node: &Node, problems: &mut Vec<Problem>) {
        let sections = || KEYS.iter().filter_map(|key| Some(key.name.split_once('.')?.0));
        for entry in entries(node, problems) {
            let name = format!("{section}{}", entry.key);
            let is = |known: &str| same_name(known, &name);
            if is("rules") {
                let is_first =
                    node.get("rules").is_some_and(|first| std::ptr::eq(first, &entry.node));
                let twice =
                    || Problem { line: entry.line, message: "`rules` is given twice".into() };
                problems.extend((!is_first).then(twice));
            } else if is("gates") {
                self.read_gates(&entry.node, problems);
            } else if let Some(key) = KEYS.iter().find(|key| is(key.name)) {
                problems.extend((key.set)(self, &entry.node).err());
            } else if sections().any(is) {
                self.read_keys(&format!("{name}."), &entry.node, problems);
            } else {
                let names = KEYS.iter().map(|key| key.name).chain(sections());
                let names =
                    names.chain(["gates", "rules"]).filter_map(|name| name.strip_prefix(section));
                problems.push(unknown("key", entry, names));
            }
        }
    }

    fn read_gates(&mut self, node: &Node, problems: &mut Vec<Problem>) {
        for entry in entries(node, problems) {
            match self.find_gate(&entry.key) {
                Some(gate) => {
                    self.gates.entry(gate.id).or_default().read(gate, &entry.node, problems)
                }
                None => problems.push(unknown("gate", entry, self.gates().map(|gate| gate.id))),
            }
        }
    }
}

fn entries<'a>(table: &'a Node, problems: &mut Vec<Problem>) -> &'a [Entry] {
    table.entries().map_err(|problem| problems.push(problem)).unwrap_or_default()
}
