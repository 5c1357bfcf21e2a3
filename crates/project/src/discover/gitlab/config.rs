//! `.gitlab-ci.yml`, with its includes, `extends` and `!reference` worked in.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::data::Data;
use crate::project::Project;
use crate::template::fits;

const MOST_FILES: usize = 64;
const DEEPEST: usize = 10;
/// The most parents and references that are followed in all.
const MOST_FOLLOWED: usize = 5000;
const REFERENCE: &str = "!reference";

#[derive(Default)]
pub(super) struct Config {
    pub top: Data,
    /// Each top-level key, with the last file that sets it.
    pub sources: Vec<(String, PathBuf)>,
    files: Vec<PathBuf>,
    followed: Cell<usize>,
}

impl Config {
    pub(super) fn read(project: &Project) -> Self {
        let mut config = Self::default();
        if let Some(file) = project.first(project.root, &[".gitlab-ci.yml", ".gitlab-ci.yaml"]) {
            config.include(project, &file);
        }
        config
    }

    fn include(&mut self, project: &Project, file: &Path) {
        if self.files.len() >= MOST_FILES || self.files.iter().any(|seen| seen == file) {
            return;
        }
        self.files.push(file.to_owned());
        let data = project.parsed(file, parse);
        for path in data["include"].items().iter().filter_map(|item| item.or_under("local").text())
        {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            let folder = project.root.join(folder.trim_start_matches('/'));
            for name in project.list(&folder).iter().filter(|own| fits(name, own)) {
                self.include(project, &folder.join(name));
            }
        }
        self.sources.retain(|(key, _)| data.get(key).is_none());
        self.sources.extend(data.keys().map(|key| (key.to_owned(), file.to_owned())));
        merge(&mut self.top, &data);
    }

    /// A job with all that it inherits.
    pub(super) fn job(&self, name: &str) -> Data {
        self.extended(name, 0)
    }

    fn may_follow(&self, depth: usize) -> bool {
        self.followed.set(self.followed.get() + 1);
        depth < DEEPEST && self.followed.get() < MOST_FOLLOWED
    }

    fn extended(&self, name: &str, depth: usize) -> Data {
        let (mut job, own) = (Data::Empty, &self.top[name]);
        for parent in own["extends"].texts().take_while(|_| self.may_follow(depth)) {
            merge(&mut job, &self.extended(parent, depth + 1));
        }
        merge(&mut job, own);
        job
    }

    /// The items of a list, with those of its inner lists and references in their place.
    pub(super) fn flat(&self, list: &Data) -> Vec<Data> {
        self.flat_at(list, 0)
    }

    fn flat_at(&self, list: &Data, depth: usize) -> Vec<Data> {
        let Data::List(items) = list else { return list.items().to_vec() };
        match items.as_slice() {
            [mark, name, path @ ..] if mark.is(REFERENCE) => {
                if !self.may_follow(depth) {
                    return Vec::new();
                }
                let job = self.job(name.text().unwrap_or_default());
                let part = path.iter().filter_map(Data::text).fold(&job, |data, key| &data[key]);
                self.flat_at(part, depth + 1)
            }
            _ => items.iter().flat_map(|item| self.flat_at(item, depth)).collect(),
        }
    }
}

/// The YAML reader drops tags, so a reference becomes a list that starts with its tag.
fn parse(text: &str) -> Result<Data, String> {
    let text = without_repeats(&text.replace("!reference [", "['!reference', "));
    // A header that declares inputs is a document of its own.
    match text
        .split_once("\n---\n")
        .filter(|(header, _)| header.lines().any(|line| line == "spec:"))
    {
        Some((header, rest)) => Data::yaml(&("\n".repeat(header.lines().count() + 1) + rest)),
        None => Data::yaml(&text),
    }
}

/// GitLab takes the last of two jobs with one name, which is an error to the YAML reader. So the
/// earlier is renamed to a hidden one.
fn without_repeats(text: &str) -> String {
    let mut seen = BTreeSet::new();
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for (number, line) in lines.iter_mut().enumerate().rev() {
        let is_key = line.starts_with(|first: char| first.is_alphanumeric() || first == '.');
        let key =
            line.split_once(": ").map_or(line.trim_end().trim_end_matches(':'), |(key, _)| key);
        if is_key && !seen.insert(key.to_owned()) {
            line.insert_str(0, &format!(".{number} "));
        }
    }
    lines.join("\n")
}

/// Maps are merged key by key. Anything else is replaced.
fn merge(base: &mut Data, over: &Data) {
    let (Data::Map(entries), Data::Map(more)) = (&mut *base, over) else {
        if over.exists() {
            *base = over.clone();
        }
        return;
    };
    for (key, value) in more {
        match entries.iter_mut().find(|(own, _)| own == key) {
            Some((_, own)) if value.exists() => merge(own, value),
            Some((_, own)) => *own = Data::Empty,
            None => entries.push((key.clone(), value.clone())),
        }
    }
}
