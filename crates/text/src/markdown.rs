//! The front matter of a Markdown file.

/// A Markdown file's front matter, if it has any, and the rest.
/// The front matter starts on the line after the opening `---`.
pub fn front_matter(text: &str) -> (Option<&str>, &str) {
    let opened = text.trim_start().split_once('\n').filter(|(first, _)| first.trim_end() == "---");
    let Some((_, rest)) = opened else { return (None, text) };
    let mut offset = 0;
    for line in rest.split_inclusive('\n') {
        if matches!(line.trim_end(), "---" | "...") {
            return (Some(&rest[..offset]), &rest[offset + line.len()..]);
        }
        offset += line.len();
    }
    (None, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_needs_both_fences() {
        assert_eq!(front_matter("---\na: 1\n---\nbody"), (Some("a: 1\n"), "body"));
        assert_eq!(front_matter("---\nbody"), (None, "---\nbody"));
    }
}
