//! An issue as the draft of a lesson: JSON or text from `gh issue view`, or any text.

use andon_lessons::lesson::{Draft, Tier};
use serde_json::Value;

use crate::failure::{Failure, Outcome, failure};

#[derive(Default)]
struct Issue {
    title: String,
    body: String,
    /// Its address or number.
    link: Option<String>,
}

pub(crate) fn draft(text: &str) -> Outcome<Draft> {
    let text = text.trim();
    let Issue { title, body, link } = match serde_json::from_str(text) {
        Ok(json @ (Value::Object(_) | Value::Array(_))) => from_json(&json)?,
        Err(why) if text.starts_with('{') => {
            return Err(failure!("the issue is not valid JSON: {why}"));
        }
        _ => from_gh_text(text).unwrap_or_else(|| from_text(text)),
    };
    if title.is_empty() && body.trim().is_empty() {
        return Err(Failure::new("the issue has neither a title nor a body")
            .hint("Use `gh issue view NUMBER --json title,body,url`."));
    }
    let body = if body.trim().is_empty() { &title } else { body.trim() };
    // Anyone can write an issue, so none of it may pass for front matter and set a directive.
    let body = if body.trim_start_matches(['\u{feff}', ' ', '\n', '\r', '\t']).starts_with("--") {
        format!("From the issue:\n\n{body}")
    } else {
        body.into()
    };
    let incidents = link.into_iter().collect();
    Ok(Draft { title, body, incidents, evidence: Some(Tier::Reported), ..Draft::default() })
}

fn from_json(json: &Value) -> Outcome<Issue> {
    let json = match json.as_array().map(Vec::as_slice) {
        None => json,
        Some([only]) => only,
        Some(all) => return Err(failure!("expected one issue, found {}", all.len())),
    };
    let text = |value: &Value| value.as_str().map(|text| text.trim().to_owned());
    let mut body = text(&json["body"]).unwrap_or_default();
    // The cause and the cure are mostly found in the comments.
    let comments = json["comments"].as_array().into_iter().flatten();
    for comment in comments.filter_map(|comment| text(&comment["body"])) {
        body += &format!("\n\n## Comment\n\n{comment}");
    }
    let number = json["number"].as_u64().map(|number| format!("#{number}"));
    let link = text(&json["html_url"]).or(text(&json["url"])).or(number);
    Ok(Issue { title: text(&json["title"]).unwrap_or_default(), body, link })
}

/// Into a pipe, `gh` prints `key:<tab>value` lines, then `--`, then the body.
fn from_gh_text(text: &str) -> Option<Issue> {
    let (head, body) =
        text.split_once("\n--\n").or_else(|| Some((text.strip_suffix("\n--")?, "")))?;
    let field = |key: &str| {
        let value = head.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
        value.map(|value| value.trim().to_owned())
    };
    let link = field("url").or(field("number").map(|number| format!("#{number}")));
    Some(Issue { title: field("title")?, body: body.to_owned(), link })
}

/// A short first line is the title.
fn from_text(text: &str) -> Issue {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let title = first.strip_prefix("# ").or(first.strip_prefix("Title:")).unwrap_or(first).trim();
    match title.len() <= 160 && !title.starts_with(['#', '-', '`', '<']) {
        true => Issue { title: title.to_owned(), body: rest.to_owned(), link: None },
        false => Issue { body: text.to_owned(), ..Issue::default() },
    }
}
