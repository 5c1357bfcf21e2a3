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

/// Lines are compared exactly, and then with less and less regard for their white space.
const LENIENCIES: [fn(&str) -> &str; 3] = [|line| line, str::trim_end, str::trim];

impl Hunk {
    /// Takes a line of a diff, which begins with `+`, `-` or a space.
    pub fn push(&mut self, line: &str) {
        let text = || line.get(1..).unwrap_or_default().to_owned();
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
    LENIENCIES.iter().find_map(|plain| {
        (from..=lines.len().checked_sub(wanted.len())?).find(|at| {
            wanted.iter().zip(&lines[*at..]).all(|(wanted, line)| plain(wanted) == plain(line))
        })
    })
}
