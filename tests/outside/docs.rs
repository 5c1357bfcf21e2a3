//! The samples and links in the docs. Their commands are checked beside the argument parser.

use std::fs;

use crate::host::Host;
use crate::pages::pieces;

#[test]
fn every_yaml_block_loads_as_config_or_as_a_category() {
    let host = Host::new();
    for (page, yaml) in pieces("yaml") {
        if let Some(id) = yaml.lines().find_map(|line| line.strip_prefix("id: ")) {
            host.put(format!(".andon/categories/{id}.yaml"), &yaml);
            let run = host.cli(&["category", "show", id]);
            assert_eq!((run.code, &*run.err), (0, ""), "{page:?}");
        } else if !yaml.starts_with("---") && !yaml.starts_with("hooks:") {
            // Those two are a skill's front matter, which is Claude Code's to read.
            host.put("sample.yaml", &yaml);
            let run = host.cli(&["config", "check", "sample.yaml"]);
            assert_eq!(run.code, 0, "{page:?}: {run:?}");
        }
    }
}

#[test]
fn every_sample_lesson_loads() {
    let (host, mut samples) = (Host::new(), pieces("markdown"));
    samples.retain(|(_, text)| text.starts_with("---") && text.contains("\ntitle:"));
    assert!(!samples.is_empty());
    for (page, text) in samples {
        host.put(".andon/lessons/sample.md", &text);
        let run = host.cli(&["lesson", "show", "sample"]);
        assert_eq!((run.code, &*run.err), (0, ""), "{page:?}");
    }
}

#[test]
fn every_relative_link_resolves() {
    let mut links = pieces("link");
    links.retain(|(page, link)| {
        let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
        let has_anchor = || {
            let text = fs::read_to_string(&target).unwrap();
            text.lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
        };
        !(link.contains("://") || target.exists() && (anchor.is_empty() || has_anchor()))
    });
    assert!(links.is_empty(), "{links:#?}");
}

fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    words.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
}
