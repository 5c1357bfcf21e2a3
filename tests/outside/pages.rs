//! The code and the links in the README, the docs and the skills.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// Each piece of one kind, with its page. A kind is a block's language, `inline` or `link`.
pub(crate) fn pieces(kind: &str) -> Vec<(PathBuf, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap();
    let files =
        ["README.md", "agents", "docs", "skills"].map(|name| walkdir::WalkDir::new(top.join(name)));
    let files = files.into_iter().flatten().map(|entry| entry.unwrap().into_path());
    let mut found = Vec::new();
    for page in files.filter(|path| path.extension().is_some_and(|ending| ending == "md")) {
        let all = read(&fs::read_to_string(&page).unwrap());
        found.extend(
            all.into_iter().filter(|item| item.0 == kind).map(|item| (page.clone(), item.1)),
        );
    }
    assert!(!found.is_empty(), "the docs have no `{kind}` to check");
    found
}

fn read(markdown: &str) -> Vec<(String, String)> {
    let (mut pieces, mut block) = (Vec::new(), None);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                block = Some((language.to_string(), String::new()));
            }
            Event::Text(text) => block.iter_mut().for_each(|(_, code)| code.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => pieces.extend(block.take()),
            Event::Code(code) => pieces.push(("inline".into(), code.to_string())),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                pieces.push(("link".into(), dest_url.to_string()));
            }
            _ => {}
        }
    }
    pieces
}
