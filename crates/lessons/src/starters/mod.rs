//! The lessons that ship with andon. They happened in the public Garsson-io/kaizen project.

use super::lesson::{self, Lesson, Origin};

const FILES: [(&str, &str); 5] = [
    ("findings-lost-on-exit.md", include_str!("findings-lost-on-exit.md")),
    ("stop-hook-out-of-memory.md", include_str!("stop-hook-out-of-memory.md")),
    ("proc-stall-under-wsl2.md", include_str!("proc-stall-under-wsl2.md")),
    ("state-leaked-between-worktrees.md", include_str!("state-leaked-between-worktrees.md")),
    ("mention-taken-for-sentinel.md", include_str!("mention-taken-for-sentinel.md")),
];

pub fn lessons() -> Vec<Lesson> {
    let read = |(name, text)| lesson::parse(name, Origin::Starter, text).ok();
    FILES.into_iter().filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::category;
    use crate::lesson::Tier;

    #[test]
    fn each_starter_is_whole_and_its_category_links_back() {
        let (lessons, categories) = (lessons(), category::built_in());
        assert_eq!(lessons.len(), 5);
        for Lesson { card, triggers, evidence, body, .. } in &lessons {
            assert!(card.states_shape && card.anti_pattern.contains(": "), "{}", card.id);
            assert!(card.path.is_empty() && triggers.is_empty() && !card.preferred.is_empty());
            assert_eq!((*evidence, card.recurrences), (Some(Tier::Reported), 0));
            assert!(body.contains("Garsson-io/kaizen"));
            let category = category::find(&categories, card.category.as_ref().unwrap()).unwrap();
            assert!(category.prior.incidents.iter().any(|link| link.starts_with(&card.id)));
        }
    }
}
