use std::fs;

use andon_core::input::Start;
use andon_core::record::{Decision, Event, EventKind};

use super::*;

struct Scratch {
    journal: Journal,
    _home: tempfile::TempDir,
}

impl Scratch {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let journal = Journal::new(&Homes::under(home.path().into()), SessionId::new("one"));
        Self { journal, _home: home }
    }

    /// Adds records that the session counts.
    fn add(&self, count: usize) {
        let event = Event { kind: EventKind::SessionStart(Start::Compacted), ..Event::default() };
        let record = Record::new(event, Decision::default(), 0);
        for _ in 0..count {
            let mut appender = self.journal.open().unwrap();
            let locked = appender.lock();
            let mut folded = appender.read().unwrap();
            record.fold_into(&mut folded.session);
            appender.append(&record, &folded, locked).unwrap();
        }
    }

    fn rewrite(&self, change: impl Fn(String) -> String) {
        let text = fs::read_to_string(&self.journal.path).unwrap();
        fs::write(&self.journal.path, change(text)).unwrap();
    }

    fn counted(&self) -> u32 {
        self.journal.read().unwrap().session.compactions
    }
}

#[test]
fn a_long_session_is_read_from_its_last_checkpoint() {
    let scratch = Scratch::new();
    scratch.add(500);
    assert!(scratch.journal.read().unwrap().since_checkpoint < CHECKPOINT_EVERY);
    assert_eq!((scratch.counted(), scratch.journal.records().count()), (500, 500));
}

#[test]
fn checkpoints_of_another_release_are_folded_afresh() {
    let scratch = Scratch::new();
    scratch.add(300);
    scratch.rewrite(|text| {
        text.replace("{\"checkpoint\":\"", "{\"checkpoint\":\"old-")
            .replace("\"compactions\":", "\"compactions\":9")
    });
    assert_eq!(scratch.counted(), 300);
}

#[test]
fn a_torn_or_garbled_line_costs_only_itself() {
    let scratch = Scratch::new();
    scratch.add(2);
    scratch.rewrite(|text| format!("{text}\0\0not json\n{{\"v\":1,\"event\":{{\"at\""));
    scratch.add(1);
    assert_eq!(scratch.counted(), 3);
}

#[test]
fn records_of_a_newer_format_are_noticed_and_left_out() {
    let scratch = Scratch::new();
    scratch.add(2);
    scratch.rewrite(|text| text.replacen("\"v\":2", "\"v\":3", 1));
    assert!(scratch.journal.read().unwrap().has_newer);
    assert_eq!(scratch.counted(), 1);
}

#[test]
fn simultaneous_writers_lose_nothing() {
    let scratch = Scratch::new();
    std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| scratch.add(40))));
    assert_eq!(scratch.counted(), 320);
}

#[test]
fn an_id_cannot_leave_the_folder() {
    let homes = Homes::under("/home".into());
    for id in ["../../x", "", "a/b", "a\\b", "."] {
        assert_eq!(Journal::new(&homes, SessionId::new(id)).path.parent(), Some(&*folder(&homes)));
    }
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_journal() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::new();
    scratch.add(1);
    assert_eq!(fs::metadata(&scratch.journal.path).unwrap().permissions().mode() & 0o777, 0o600);
}
