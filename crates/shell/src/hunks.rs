//! Changes to a text that are placed by their context, and have no line numbers.

/// One run of changed lines, with the lines around them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hunk {
    /// A line somewhere above it, such as the head of its function.
    pub anchor: Option<String>,
    pub old: Vec<String>,
    pub new: Vec<String>,
    /// It is at the end of the text.
    pub is_last: bool,
}

/// Lines are compared exactly, then with less and less regard for white space and typography.
const LENIENCIES: [fn(&str, &str) -> bool; 4] = [
    |a, b| a == b,
    |a, b| a.trim_end() == b.trim_end(),
    |a, b| a.trim() == b.trim(),
    |a, b| a.trim().chars().map(as_typed).eq(b.trim().chars().map(as_typed)),
];

impl Hunk {
    /// Takes a line of a diff, which begins with `+`, `-` or a space.
    pub fn push(&mut self, line: &str) {
        // A file's text is read without its byte order mark, which a patch may quote.
        let text = || line.get(1..).unwrap_or_default().trim_start_matches('\u{feff}').to_owned();
        if line.is_empty() || line.starts_with([' ', '-']) {
            self.old.push(text());
        }
        if line.is_empty() || line.starts_with([' ', '+']) {
            self.new.push(text());
        }
    }

    /// All the old lines and all the new ones, each as one text.
    pub fn sides(hunks: &[Self]) -> (String, String) {
        let side = |lines: fn(&Self) -> &Vec<String>| {
            hunks.iter().flat_map(lines).flat_map(|line| [line, "\n"]).collect()
        };
        (side(|hunk| &hunk.old), side(|hunk| &hunk.new))
    }

    /// The text as the hunks leave it, or `None` if one of them is not found.
    pub fn apply(hunks: &[Self], text: &str) -> Option<String> {
        let lines = Vec::from_iter(text.lines());
        let (mut result, mut added_at_end) = (Vec::<&str>::new(), Vec::new());
        let (mut copied, mut from) = (0, 0);
        for hunk in hunks {
            if let Some(anchor) = &hunk.anchor {
                from = find(&lines, std::slice::from_ref(anchor), from)? + 1;
            }
            if hunk.old.is_empty() {
                added_at_end.extend(hunk.new.iter().map(String::as_str));
                continue;
            }
            let place = |old: &[String]| {
                let end = lines.len().saturating_sub(old.len());
                find(&lines, old, if hunk.is_last { end.max(from) } else { from })
            };
            // A blank last line may only stand for the text's last line break.
            let (at, old, new) = match place(&hunk.old) {
                Some(at) => (at, &hunk.old[..], &hunk.new[..]),
                None => {
                    let old = without_blank_end(&hunk.old);
                    (place(old)?, old, without_blank_end(&hunk.new))
                }
            };
            result.extend(&lines[copied..at]);
            result.extend(new.iter().map(String::as_str));
            (copied, from) = (at + old.len(), at + old.len());
        }
        result.extend(lines[copied..].iter().chain(&added_at_end));
        Some(result.into_iter().flat_map(|line| [line, "\n"]).collect())
    }
}

fn without_blank_end(lines: &[String]) -> &[String] {
    lines.strip_suffix(&[String::new()]).unwrap_or(lines)
}

fn find(lines: &[&str], wanted: &[String], from: usize) -> Option<usize> {
    LENIENCIES.iter().find_map(|is_alike| {
        (from..=lines.len().checked_sub(wanted.len())?).find(|at| {
            wanted.iter().zip(&lines[*at..]).all(|(wanted, line)| is_alike(wanted, line))
        })
    })
}

fn as_typed(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        _ => c,
    }
}
