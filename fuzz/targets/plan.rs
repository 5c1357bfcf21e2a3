#![no_main]

use std::collections::HashSet;
use std::path::Path;

use andon_claude::HOST;
use andon_plan::battery;
use andon_plan::evidence::{self, History, Hit, Looked, Place, Tree};
use andon_shell::search::Search;
use andon_text::Globs;

/// A work tree in which every path is the same small file, and no search finds anything.
struct Uniform;

impl Tree for Uniform {
    fn places(&self, _: &Path, path: &str) -> Looked<Vec<Place>> {
        Ok(vec![Place { path: path.to_owned(), exists: true }])
    }

    fn ending_with(&self, _: &str) -> Looked<Vec<String>> {
        Ok(Vec::new())
    }

    fn text(&self, _: &str) -> Looked<String> {
        Ok("def flush(self):\n    return \"é\"\n".to_owned())
    }

    fn repeat(&self, searches: &[Search], _: &HashSet<String>) -> Vec<Looked<Option<Hit>>> {
        searches.iter().map(|_| Ok(None)).collect()
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let plan = andon_text::decode(bytes);
    let evidence = evidence::check(&plan, &Uniform, &History::default(), HOST.read_search);
    assert!(evidence.iter().all(|entry| (1..=plan.lines().count()).contains(&entry.line)));
    battery::assess(&plan, evidence, &Globs::built_in(&["migrations"]));
});
