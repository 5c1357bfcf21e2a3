//! Names that people type, which may differ in case, word breaks or spelling.

use heck::ToSnakeCase;

use crate::quoting::one_line;

/// The words of a name such as `runTests` or `run_tests`, in lower case.
pub fn name_words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(str::to_owned).collect()
}

/// Whether two names differ only in case and in how their words are joined.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let joins = |c: &char| matches!(c, '-' | '_') || c.is_whitespace();
        name.chars().filter(move |c| !joins(c)).map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The known name that `name` most likely misspells.
fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = one_line(name, 64).to_lowercase();
    known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&name, candidate), candidate))
        .filter(|(likeness, _)| *likeness >= 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// The known name that differs from `name` by a slip: in case, or in a few letters.
pub fn misspelt<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (name, most) = (name.to_lowercase(), (name.len() / 4).clamp(1, 3));
    let near = known.into_iter().filter(|known| known.len().abs_diff(name.len()) <= most);
    let slips = near.map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known));
    slips.filter(|(slips, _)| *slips <= most).min().map(|(_, known)| known)
}

/// "; did you mean `x`?", to follow a complaint about `name`. Empty if nothing is close.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    closest(name, known).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_matched_loosely() {
        assert!(same_name("Plan_Required", "plan-required"));
        assert_eq!(closest("profil", ["gates", "profile"]), Some("profile"));
        assert_eq!(closest("zebra", ["gates", "profile"]), None);
    }
}
