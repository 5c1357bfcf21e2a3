//! Windows paths in a text, such as a plan.

use std::borrow::Cow;

/// What may stand before a path. After a quotation mark, a backslash is more likely an escape.
const OPENINGS: &str = "`([*|>@";

/// Respells the paths of files: `src\a.py` as `src/a.py`, and `C:\w\a.py` as Git Bash's
/// `/c/w/a.py`, which has no colon to be taken for the one before a line's number.
pub fn with_forward_slashes(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') && !text.contains(":/") {
        return Cow::Borrowed(text);
    }
    let words = text.split_inclusive(|c: char| c.is_whitespace() || OPENINGS.contains(c));
    Cow::Owned(words.map(|word| respelled(word).map_or(Cow::Borrowed(word), Cow::Owned)).collect())
}

fn respelled(word: &str) -> Option<String> {
    let (drive, rest) = match word.as_bytes() {
        [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => {
            (format!("/{}", char::from(letter.to_ascii_lowercase())), &word[2..])
        }
        [b'\\', ..] => return None,
        _ => (String::new(), word),
    };
    let is_in_path = |c: char| c.is_alphanumeric() || "\\/._-+~".contains(c);
    let (path, after) = rest.split_at(rest.find(|c| !is_in_path(c)).unwrap_or(rest.len()));
    let name = path.trim_end_matches('.').rsplit(['/', '\\']).next()?;
    let (stem, ending) = name.rsplit_once('.')?;
    // Markdown's `a\_b.py` and a pattern's `a\-b.py` are escapes, but `\__init__.py` is a name.
    let escapes =
        |part: &str| part.starts_with('-') || part.starts_with('_') && !part.starts_with("__");
    let is_file = !stem.is_empty()
        && ending.starts_with(char::is_alphabetic)
        && !path.contains(r"\\")
        && !path.split('\\').skip(1).any(escapes);
    is_file.then(|| format!("{drive}{}{after}", path.replace('\\', "/")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_respelled() {
        for (text, expected) in [
            (r"src\a.py:8:  x = '\n'", r"src/a.py:8:  x = '\n'"),
            (
                r"See `.\src\__init__.py:3` (and lib\b.rs).",
                "See `./src/__init__.py:3` (and lib/b.rs).",
            ),
            (r"C:\w\.github\ci.yml:2 d:/w/a.py.", "/c/w/.github/ci.yml:2 /d/w/a.py."),
        ] {
            assert_eq!(with_forward_slashes(text), expected);
        }
    }

    #[test]
    fn escapes_are_not() {
        for text in [r"rg a\.py \bb.py 'a\sb.c' test\_a.py a\\b.py a\nb", "https://a.io/b.py a:/b"]
        {
            assert_eq!(with_forward_slashes(text), text);
        }
    }
}
