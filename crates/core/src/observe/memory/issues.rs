//! Notices an issue being read, or being labelled as an incident.

use andon_shell::{Command, Options};
use andon_text::{Phrases, Words, excerpt, listed};

use crate::account::asks_for_help;
use crate::input::{Ending, Happening, Tool};
use crate::observe::Observer;

const TRACKERS: &str = "gh, glab, jira, linear";
const LABEL_OPTIONS: &str = "-l, --label, --labels, --add-label";
const FIELD_OPTIONS: &str = "-f, -F, --field, --raw-field";
static INCIDENT: Phrases =
    Phrases::new("incident, incidents, postmortem, postmortems, post mortem, outage");

const AFTER_INCIDENT: &str = "mortem, report, sev*, p0, p1, p2, p3, major, minor, critical";

/// The text of the issue that the agent has just read.
pub(super) fn text_read<'a>(observer: &Observer<'a>) -> Option<&'a str> {
    match &observer.input.happening {
        Happening::After(call, outcome) if !outcome.failed => {
            let commands = observer.call?.commands();
            let is_issue = call.tool == Tool::ReadIssue || commands.iter().any(shows_issue);
            is_issue.then_some(&outcome.output)
        }
        Happening::Replied(calls) => calls.iter().find_map(|(call, ending)| match ending {
            Ending::Shown(text) if call.tool == Tool::ReadIssue => Some(&**text),
            _ => None,
        }),
        _ => None,
    }
}

pub fn is_issue_url(url: &str) -> bool {
    url.split_once("/issues/").is_some_and(|(_, id)| id.starts_with(|c: char| c.is_ascii_digit()))
}

fn shows_issue(command: &Command) -> bool {
    let words = command.words();
    let views = |pair: &[&str]| pair[0] == "issue" && listed("view, show", pair[1]);
    (listed(TRACKERS, words[0]) || words[0] == "curl")
        && (words.windows(2).any(views) || words.iter().any(|word| is_issue_url(word)))
}

/// The label that marks as an incident the issue that a call has just filed or changed.
pub(super) fn incident_label(observer: &Observer) -> Option<String> {
    let Happening::After(call, outcome) = &observer.input.happening else { return None };
    if outcome.failed || outcome.refused {
        return None;
    }
    let labels = match &call.tool {
        Tool::FileIssue { labels } => labels.clone(),
        _ => observer.call?.commands().iter().flat_map(labels_given).collect(),
    };
    let mut labels = labels.iter().flat_map(|list| list.split(','));
    labels.find(|label| is_incident(label)).map(|label| excerpt(label, 60))
}

/// `type: incident` marks one. `incident-response` and `not-an-incident` do not.
fn is_incident(label: &str) -> bool {
    let value = label.rsplit([':', '/']).next().unwrap_or(label);
    let words = Words::new(&value.replace('_', " "));
    let is_denied = words.iter().any(|word| listed("no, not, non", word));
    let is_last = |at: usize| words.iter().skip(at + 1).all(|word| listed(AFTER_INCIDENT, word));
    let is_group = || INCIDENT.has(label.split([':', '/']).next().unwrap_or_default().trim());
    !is_denied && (words.positions(&INCIDENT).any(is_last) || is_group())
}

fn labels_given(command: &Command) -> Vec<String> {
    if !listed(TRACKERS, &command.program) || asks_for_help(command) {
        return Vec::new();
    }
    let words = command.words();
    let files = |pair: &[&str]| pair[0] == "issue" && listed("create, new, edit, update", pair[1]);
    let valued = format!("{LABEL_OPTIONS}, {FIELD_OPTIONS}, -t, --title, -b, --body, -d, -X");
    let options = Options::read(&command.args, &valued);
    if words.windows(2).any(files) {
        return options.values(LABEL_OPTIONS).map(|word| word.text.clone()).collect();
    }
    let is_on_issues =
        words.get(1) == Some(&"api") && words.iter().any(|it| it.contains("/issues"));
    let fields = options.values(FIELD_OPTIONS).filter(|_| is_on_issues);
    fields.filter_map(|field| field.text.strip_prefix("labels[]=")).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::parse;

    #[test]
    fn an_issue_is_an_incident_by_its_label_alone() {
        for (line, expected) in [
            ("gh issue create -t Down --label bug --label incident", true),
            ("gh issue create -l 'bug,Type: Incident'", true),
            ("gh issue edit 7 --add-label=post-mortem", true),
            ("glab issue create -l incident::major", true),
            ("jira issue create -lproduction_incident", true),
            ("gh api repos/o/r/issues -f title=Down -f 'labels[]=outage'", true),
            ("gh issue create --title incident --body '--label incident' --label bug", false),
            ("gh issue create --label incident-response", false),
            ("gh issue create --label not-an-incident", false),
            ("gh issue edit 7 --remove-label incident", false),
            ("gh issue create -l incident-sev1", true),
            ("gh issue create -l incident --help", false),
            ("gh issue list --label incident", false),
            ("gh pr create --label incident", false),
            ("echo gh issue create --label incident", false),
        ] {
            let labels = Vec::from_iter(parse(line).commands.iter().flat_map(labels_given));
            let mut labels = labels.iter().flat_map(|list| list.split(','));
            assert_eq!(labels.any(is_incident), expected, "{line}");
        }
    }
}
