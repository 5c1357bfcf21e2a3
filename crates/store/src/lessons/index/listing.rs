//! The lesson files as they are now, and an index brought up to date with them.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use andon_lessons::lesson::Lesson;
use andon_lessons::rank::{Posting, Profiler};
use jiff::{SignedDuration, Timestamp};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64, xxh3_64_with_seed};

use super::format::{Contents, Entry, Head};
use crate::file::Stamp;
use crate::lessons::{LessonFile, Sources};

/// A read can fail for a passing reason, so this many bad files are tried again on every query.
const MOST_RETRIED: usize = 8;

pub(super) struct Listing<'a> {
    sources: &'a Sources,
    files: Vec<LessonFile>,
    /// The time since 1970, taken after the scan and before any file is read.
    taken: SignedDuration,
    /// Differs after any change to any file.
    mark: u64,
}

impl<'a> Listing<'a> {
    pub(super) fn take(sources: &'a Sources) -> Self {
        let files = sources.scan();
        let taken = Timestamp::now().as_duration();
        let mut hasher = Xxh3Default::new();
        sources.options.starters.hash(&mut hasher);
        files.iter().for_each(|file| mark_of(file).hash(&mut hasher));
        Self { sources, files, taken, mark: hasher.finish() }
    }

    pub(super) fn matches(&self, head: &Head) -> bool {
        let retried = head.troubles.iter().take(MOST_RETRIED);
        let mut bad = retried.filter_map(|(position, _)| self.files.get(*position));
        head.mark == Some(self.mark) && bad.all(|file| self.sources.read(file).is_err())
    }

    /// Reads only the files that `old` does not have as they are now.
    pub(super) fn index(&self, old: Contents) -> Contents {
        let mut moved_to = vec![None; old.entries.len()];
        let numbered = old.entries.into_iter().enumerate();
        let mut kept: HashMap<u64, (usize, Entry)> =
            numbered.filter_map(|(was, entry)| Some((entry.mark?, (was, entry)))).collect();
        let (mut new, mut profiler) = (Contents::default(), Profiler::default());
        let is_settled = |file: &LessonFile| is_settled(file.stamp, self.taken);
        new.mark = self.files.iter().all(is_settled).then_some(self.mark);

        for (position, file) in self.files.iter().enumerate() {
            let mark = mark_of(file);
            if let Some((was, entry)) = kept.remove(&mark) {
                moved_to[was] = Some(new.entries.len() as u32);
                new.entries.push(entry);
                continue;
            }
            let mark = is_settled(file).then_some(mark);
            match self.sources.read(file) {
                Ok(Some(lesson)) => add(&mut new, lesson, mark, &mut profiler),
                Ok(None) => {}
                Err(trouble) => new.troubles.push((position, trouble)),
            }
        }
        for starter in self.sources.starters() {
            add(&mut new, starter, None, &mut profiler);
        }

        for (key, mut postings) in old.postings {
            postings.retain_mut(|posting| {
                let now = moved_to.get(posting.lesson as usize).copied().flatten();
                now.inspect(|&now| posting.lesson = now).is_some()
            });
            if !postings.is_empty() {
                let fresh = new.postings.entry(key).or_default();
                postings.append(fresh);
                *fresh = postings;
            }
        }
        new
    }
}

fn add(contents: &mut Contents, lesson: Lesson, mark: Option<u64>, profiler: &mut Profiler) {
    let number = contents.entries.len() as u32;
    for (key, strength) in profiler.profile(&lesson) {
        contents.postings.entry(key).or_default().push(Posting { lesson: number, strength });
    }
    let Lesson { card, triggers, directive, .. } = lesson;
    contents.entries.push(Entry { mark, card, triggers, directive });
}

fn mark_of(file: &LessonFile) -> u64 {
    let Stamp { size, modified, changed, inode } = file.stamp;
    let kind =
        (file.origin as u64) << 2 | u64::from(file.is_outside) << 1 | u64::from(file.is_discovered);
    let numbers = [size, modified as u64, changed as u64, inode, kind];
    let stamp = xxh3_64(numbers.map(u64::to_le_bytes).as_flattened());
    xxh3_64_with_seed(file.path.as_os_str().as_encoded_bytes(), stamp)
}

/// A file's times move in ticks, so a second edit within the tick would leave the same stamp.
/// Times in whole seconds come from a file system whose tick may be two of them.
fn is_settled(stamp: Stamp, now: SignedDuration) -> bool {
    let changed = SignedDuration::from_nanos(stamp.changed);
    let tick = SignedDuration::from_millis(if changed.subsec_nanos() == 0 { 2000 } else { 20 });
    (now - changed).abs() > tick
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_trusted_once_its_tick_is_over() {
        for (changed, now, expected) in [
            (9_001, 9_005, false),
            (9_001, 9_100, true),
            (9_000, 10_900, false),
            (9_000, 11_100, true),
            (99_001, 9_000, true),
        ] {
            let stamp = Stamp { changed: changed * 1_000_000, ..Stamp::default() };
            assert_eq!(
                is_settled(stamp, SignedDuration::from_millis(now)),
                expected,
                "{changed} {now}"
            );
        }
    }
}
