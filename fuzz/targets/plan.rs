#![no_main]

use std::collections::HashSet;
use std::path::Path;

use andon_claude::HOST;
use andon_plan::history::History;
use andon_plan::tree::{Hit, Looked, Place, Sighting, Tree};
use andon_plan::{battery, grounding};
use andon_shell::search::Search;
use andon_text::Globs;

/// A work tree in which every path is the same small file, and no search finds anything.
struct Uniform([String; 3]);

impl Tree for Uniform {
    fn places(&self, _: &Path, path: &str) -> Looked<Vec<Place>> {
        Ok(vec![Place { path: path.to_owned(), exists: true }])
    }

    fn paths(&self) -> Looked<&[String]> {
        Ok(&self.0)
    }

    fn text(&self, _: &str) -> Looked<String> {
        Ok("def flush(self):\n    return \"é\"\n".to_owned())
    }

    fn repeat(&self, searches: &[Search], _: &HashSet<String>) -> Vec<Looked<Option<Hit>>> {
        searches.iter().map(|_| Ok(None)).collect()
    }

    fn count(&self, _: &Search, _: &HashSet<String>) -> Looked<usize> {
        Ok(0)
    }

    fn can_show(&self, _: &Search, _: &str) -> Looked<bool> {
        Ok(false)
    }

    fn lines_naming(&self, _: &[&str], _: &[&str]) -> Looked<Vec<Sighting>> {
        Ok(Vec::new())
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let plan = andon_text::decode(bytes);
    let tree = Uniform(["package.json", "src/", "src/a.py"].map(str::to_owned));
    let grounding = grounding::ground(&plan, &tree, &History::default(), HOST.read_search);
    let lines = 1..=plan.lines().count();
    assert!(grounding.evidence.iter().all(|entry| lines.contains(&entry.line)));
    battery::assess(&plan, grounding, &Globs::built_in(&["migrations"]));
});
