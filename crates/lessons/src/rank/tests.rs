use std::collections::HashMap;

use super::*;
use crate::lesson::{Lesson, Origin, parse};
use crate::starters;

const LESSONS: [(&str, &str); 5] = [
    (
        "locks",
        "# Adding an index locks the table\nBuild Postgres indexes concurrently, or writes wait until the migration ends.",
    ),
    (
        "rounding",
        "# Prices were rounded twice\nKeep invoice amounts in integer cents, and round only in `formatPrice`.",
    ),
    (
        "proxy",
        "---\nsurface_trigger_keywords: [envoy]\n---\n# Idle sockets are cut\nSend a ping every minute.",
    ),
    ("cache", "# 缓存失效导致数据库雪崩\n给过期时间加上随机抖动。"),
    ("vague", "# Do it again\nOnce more."),
];

struct Library {
    ids: Vec<String>,
    boosts: Vec<f32>,
    postings: HashMap<Key, Vec<Posting>>,
}

impl Index for Library {
    fn boosts(&self) -> &[f32] {
        &self.boosts
    }

    fn postings(&self, key: Key) -> Vec<Posting> {
        self.postings.get(&key).cloned().unwrap_or_default()
    }
}

impl Library {
    fn of(lessons: &[Lesson]) -> Self {
        let (mut profiler, mut postings) = (Profiler::default(), HashMap::<_, Vec<_>>::new());
        for (lesson, text) in (0..).zip(lessons) {
            for (key, strength) in profiler.profile(text) {
                postings.entry(key).or_default().push(Posting { lesson, strength });
            }
        }
        let cards = || lessons.iter().map(|lesson| &lesson.card);
        let ids = cards().map(|card| card.id.clone()).collect();
        Self { ids, boosts: cards().map(boost).collect(), postings }
    }

    fn find(&self, text: &str) -> Vec<&str> {
        best(text.into(), self, |_| 1.0)
            .iter()
            .map(|hit| self.ids[hit.lesson as usize].as_str())
            .collect()
    }
}

fn lesson(id: &str, text: &str) -> Lesson {
    parse(&format!("{id}.md"), Origin::Project, text).expect("a lesson")
}

fn few() -> Vec<Lesson> {
    LESSONS.iter().map(|(id, text)| lesson(id, text)).chain(starters::lessons()).collect()
}

fn many() -> Vec<Lesson> {
    let other = |n| lesson(&format!("n{n}"), &format!("# Widget w{n} overheats\nCool part p{n}."));
    few().into_iter().chain((0..1000).map(other)).collect()
}

fn plan_with(step: &str) -> String {
    let filler = |from: usize| {
        let line = |n| format!("- Update `view{n}.tsx` to show field{n}, and test the new page.\n");
        (from..from + 120).map(line).collect::<String>()
    };
    format!("# Plan\n{}- {step}\n{}", filler(0), filler(120))
}

#[test]
fn a_prompt_finds_its_lesson_among_few_or_many() {
    for library in [few(), many()].map(|lessons| Library::of(&lessons)) {
        for (prompt, expected) in [
            ("write a migration that indexes the orders table", "locks"),
            ("postgres index", "locks"),
            ("indexing the db", "locks"),
            ("call format_price on the invoice total", "rounding"),
            ("put the service behind Envoy", "proxy"),
            ("为什么缓存失效的时候数据库很慢", "cache"),
        ] {
            assert_eq!(library.find(prompt), [expected], "{prompt}");
        }
    }
}

#[test]
fn everyday_prompts_find_nothing() {
    let plan = plan_with("Run the tests and commit.");
    for library in [few(), many()].map(|lessons| Library::of(&lessons)) {
        for prompt in [
            "",
            "yes",
            "fix the failing test",
            "commit this",
            "add a button",
            "run the tests again",
            "create a worktree",
            "center the table on the page",
            "添加一个按钮",
            &plan,
        ] {
            assert_eq!(library.find(prompt), [""; 0], "{prompt}");
        }
    }
}

#[test]
fn a_lesson_comes_first_for_its_own_title() {
    let lessons = many();
    let library = Library::of(&lessons);
    for card in lessons.iter().take(20).map(|lesson| &lesson.card) {
        assert_eq!(library.find(&card.title.to_uppercase()).first(), Some(&card.id.as_str()));
    }
}

#[test]
fn lessons_on_one_subject_do_not_hide_each_other() {
    let copies: Vec<_> = (0..500).map(|n| lesson(&format!("n{n}"), LESSONS[0].1)).collect();
    assert_eq!(
        Library::of(&copies).find("write a migration that indexes the orders table").len(),
        3
    );
}

#[test]
fn recurrence_breaks_a_tie() {
    let mut lessons = [lesson("once", LESSONS[0].1), lesson("often", LESSONS[0].1)];
    lessons[1].card.recurrences = 1;
    assert_eq!(Library::of(&lessons).find("postgres index"), ["often", "once"]);
}

#[test]
fn one_step_of_a_long_plan_finds_its_lesson() {
    let plan = plan_with("A migration adds a Postgres index to the orders table, under a lock.");
    assert_eq!(Library::of(&few()).find(&plan), ["locks"]);
}

#[test]
fn only_a_text_that_shares_much_of_a_lesson_is_a_strong_match() {
    let library = Library::of(&few());
    for (text, expected) in [
        ("postgres index", false),
        ("Prices were rounded twice", false),
        ("Round the invoice amounts to cents, then round the prices in formatPrice.", true),
    ] {
        assert_eq!(best(text.into(), &library, |_| 1.0)[0].strong, expected, "{text}");
    }
}

#[test]
fn a_short_prompt_of_everyday_words_finds_nothing_even_where_they_are_keywords() {
    let text = "---\nkeywords: [commit, push, tests]\n---\n# Run the tests, commit, then push\nOr CI fails.";
    let library = Library::of(&[lesson("order", text)]);
    assert_eq!(library.find("commit and push please"), [""; 0]);
    assert_eq!(library.find("run the tests"), [""; 0]);
    assert_eq!(library.find("commit the release and push"), ["order"]);
}

#[test]
fn a_larger_library_takes_more_evidence() {
    let prompt = "writes wait on the dashboard";
    assert_eq!(Library::of(&few()).find(prompt), ["locks"]);
    assert_eq!(Library::of(&many()).find(prompt), [""; 0]);
}

#[test]
fn a_further_lesson_has_to_be_nearly_as_good() {
    let mut lessons = few();
    lessons.push(lesson("vacuum", "# Vacuum Postgres weekly\nOr it bloats."));
    let library = Library::of(&lessons);
    assert_eq!(library.find("postgres"), ["vacuum", "locks"]);
    assert_eq!(library.find("postgres index locks the table"), ["locks"]);
}

#[test]
fn situations_find_a_lesson_under_any_of_their_keys() {
    let prompt = "make the order search faster";
    assert_eq!(Library::of(&few()).find(prompt), [""; 0]);
    for key in ["situations", "applies_when", "symptoms"] {
        let text =
            format!("---\n{key}: [speed up a slow search, orders time out]\n---\n{}", LESSONS[0].1);
        assert_eq!(Library::of(&[lesson("locks", &text)]).find(prompt), ["locks"], "{key}");
    }
}

#[test]
fn a_short_id_is_no_other_lessons_word() {
    let ids = Vec::from_iter((10..40).map(|n| format!("l{n}")));
    let library = Library::of(&Vec::from_iter(ids.iter().map(|id| lesson(id, "Text."))));
    assert!(ids.iter().all(|id| library.postings(Key::id(id)).len() == 1));
}
