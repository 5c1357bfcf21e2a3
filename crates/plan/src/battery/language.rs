//! Whether the checks, whose vocabulary is English, can read a plan.

use andon_text::{Phrases, Words};

use crate::document::Document;

static ENGLISH: Phrases = Phrases::new(
    "the, and, of, to, is, are, for, with, that, this, it, from, when, not, be, will, should, we,
    on, by, or, if, each, into, new, add, update, create, remove, use, run, fix",
);
/// The commonest words of other languages in Latin script, less those that English shares.
static FOREIGN: Phrases = Phrases::new(
    "der, die, das, und, nicht, ist, mit, ein, eine, wird, werden, den, von, zu, auf, wenn, el, la,
    los, las, que, de, del, en, una, para, por, con, se, le, les, des, du, et, est, une, pour,
    dans, sur, pas, um, uma, da, em, il, di, che, della, het, een, van, niet, voor, och, att, og,
    ikke, nie, jest, na, yang, dan, untuk, bir, ve",
);

pub(crate) fn is_english(document: &Document) -> bool {
    let (mut all, mut english, mut foreign) = (0, 0, 0);
    let mut count = |text: &str| {
        // Every second piece is a code span.
        for words in text.split('`').step_by(2).map(Words::new) {
            all += words.len();
            english += words.positions(&ENGLISH).count();
            foreign += words.positions(&FOREIGN).count();
            // Some scripts leave no spaces, so a long run of their letters is several words.
            let letters = |word: &str| word.chars().filter(|c| !c.is_ascii()).count();
            foreign += words.iter().map(|word| letters(word).div_ceil(4)).sum::<usize>();
        }
    };
    count(&document.title);
    document.prose().for_each(|statement| count(&statement.body));
    let outnumbered = foreign >= 3 && foreign > english;
    let unrecognised = all >= 60 && english * 50 < all && foreign > 0;
    !outnumbered && !unrecognised
}
