//! Brace expansion: `{a,b}` and `{1..3}`.

pub(super) const MAX_WORDS: usize = 256;
const MAX_LENGTH: usize = 1024;

/// The words that unquoted text expands to, or `None` if they are too many to follow.
pub(super) fn expand(text: &str) -> Option<Vec<String>> {
    if text.len() > MAX_LENGTH {
        return None;
    }
    let mut done = Vec::new();
    let mut waiting = vec![text.to_owned()];
    while let Some(text) = waiting.pop() {
        match first_group(&text) {
            Some((before, choices, after)) => {
                waiting.extend(choices.iter().rev().map(|choice| [before, choice, after].concat()));
            }
            None => done.push(text),
        }
        if done.len() + waiting.len() > MAX_WORDS {
            return None;
        }
    }
    Some(done)
}

/// The leftmost group that offers choices, with the text on either side.
fn first_group(text: &str) -> Option<(&str, Vec<String>, &str)> {
    // For each open brace, its place and those of its commas.
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut first: Option<Vec<usize>> = None;
    for (at, byte) in text.bytes().enumerate() {
        match (byte, open.last_mut()) {
            (b'{', _) => open.push(vec![at]),
            (b',', Some(marks)) => marks.push(at),
            (b'}', Some(_)) => {
                let mut marks = open.pop()?;
                let offers = marks.len() > 1 || range(text.get(marks.first()? + 1..at)?).is_some();
                marks.push(at);
                if offers && first.as_ref().is_none_or(|first| marks < *first) {
                    first = Some(marks);
                }
            }
            _ => {}
        }
    }
    let marks = first?;
    let between = marks.iter().zip(marks.iter().skip(1));
    let choices: Vec<_> = between.filter_map(|(from, to)| text.get(from + 1..*to)).collect();
    let choices = match choices.as_slice() {
        [only] => range(only)?.take(MAX_WORDS + 1).map(|n| n.to_string()).collect(),
        _ => choices.into_iter().map(str::to_owned).collect(),
    };
    Some((text.get(..*marks.first()?)?, choices, text.get(marks.last()? + 1..)?))
}

fn range(text: &str) -> Option<std::ops::RangeInclusive<u32>> {
    let number = |text: &str| text.parse().ok().filter(|_| text == "0" || !text.starts_with('0'));
    let (from, to) = text.split_once("..")?;
    Some(number(from)?..=number(to)?).filter(|range| !range.is_empty())
}
