//! What `andon lesson add` is told, made into a draft.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use andon_lessons::lesson::{self, Draft, LARGEST_LESSON, Origin, Tier};
use andon_store::platform;
use andon_text as text;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::cues::{Cues, filled};
use super::issue;
use crate::arguments::Format;
use crate::failure::{Failure, Outcome, failure};
use crate::input::read_input;

pub(crate) const EXAMPLES: &str = "Examples:
  andon lesson add --title 'Build indexes concurrently' --body 'A plain CREATE INDEX locked orders.'
  andon lesson add < notes/outage.md
  gh issue view 123 --json title,body,url | andon lesson add --from-issue -";
const LONGEST_DERIVED_TITLE: usize = 100;

#[derive(Args)]
pub(crate) struct Arguments {
    /// One line. By default, the text's heading or first sentence
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// What happened and what to do instead, in Markdown. By default, standard input
    #[arg(long, allow_hyphen_values = true, conflicts_with = "from_issue")]
    body: Option<String>,
    /// A file, or - for standard input, with an issue's text or the JSON of `gh issue view`
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    from_issue: Option<PathBuf>,
    /// By default, made from the title
    #[arg(long)]
    id: Option<String>,
    /// By default, the category that fits the text, if one does
    #[arg(long, value_name = "ID")]
    category: Option<String>,
    /// The shape of design that failed
    #[arg(long, value_name = "TEXT", alias = "anti-pattern-shape", allow_hyphen_values = true)]
    anti_pattern: Option<String>,
    /// The shape to use instead
    #[arg(long, value_name = "TEXT", alias = "preferred-shape", allow_hyphen_values = true)]
    preferred: Option<String>,
    #[command(flatten)]
    cues: Cues,
    /// How well it is established. By default, reported
    #[arg(long, value_name = "TIER", ignore_case = true, value_parser = tiers())]
    evidence: Option<Tier>,
    /// Where it happened: a link or a line. May be repeated
    #[arg(long = "incident", value_name = "TEXT")]
    incidents: Vec<String>,
    /// Keep it for all your projects, and out of this repository
    #[arg(long)]
    user: bool,
    #[command(flatten)]
    pub format: Format,
}

fn tiers() -> impl TypedValueParser<Value = Tier> {
    PossibleValuesParser::new(Tier::ALL.map(<&str>::from))
        .try_map(|name| Tier::named(&name).ok_or("not a tier"))
}

impl Arguments {
    pub(crate) fn origin(&self) -> Origin {
        if self.user { Origin::User } else { Origin::Project }
    }

    /// The draft, and its id if one was asked for.
    pub(crate) fn draft(&self) -> Outcome<(Draft, Option<String>)> {
        let mut draft = match &self.from_issue {
            Some(file) => issue::draft(&read_input(file, 8 * LARGEST_LESSON)?)?,
            None => Draft { body: self.body()?, ..Draft::default() },
        };
        let line = |given: &Option<String>| given.as_deref().unwrap_or("").trim().to_owned();
        (draft.anti_pattern, draft.preferred) = (line(&self.anti_pattern), line(&self.preferred));
        if draft.body.trim().is_empty()
            && draft.anti_pattern.is_empty()
            && draft.preferred.is_empty()
        {
            return Err(Failure::new("the lesson has no text")
                .hint("Say what happened with --body, standard input or --from-issue."));
        }
        draft.category = line(&self.category);
        (draft.keywords, draft.situations) = (self.cues.keywords(), self.cues.situations());
        draft.triggers = self.cues.triggers()?;
        draft.evidence = self.evidence.or(draft.evidence);
        draft.incidents.extend(filled(&self.incidents));
        if !line(&self.title).is_empty() {
            draft.title = line(&self.title);
        }
        let card = lesson::parse("", self.origin(), &draft.text(0))
            .map_err(|why| failure!("the lesson {why}"))?
            .card;
        if draft.title.is_empty() {
            let said = [card.title, card.summary, card.preferred, card.anti_pattern];
            draft.title = match said.iter().position(|text| !text.is_empty()) {
                Some(0) => said[0].clone(),
                Some(other) => first_sentence(&said[other]),
                None => return Err(Failure::new("the lesson has no title").hint("Give --title.")),
            };
        }
        let id = self.id.clone().or(Some(card.id)).filter(|id| !id.trim().is_empty());
        Ok((draft, id))
    }

    fn body(&self) -> Outcome<String> {
        let has_shape = self.anti_pattern.is_some() || self.preferred.is_some();
        // A host may leave a socket open as standard input, and reading that would never end.
        let has_no_input =
            std::io::stdin().is_terminal() || has_shape && platform::input_is_socket();
        match self.body.as_deref() {
            None if has_no_input => Ok(String::new()),
            None | Some("-") => read_input(Path::new("-"), LARGEST_LESSON),
            Some(body) => Ok(body.to_owned()),
        }
    }
}

fn first_sentence(text: &str) -> String {
    let sentence = text.split_once(". ").map_or(text, |(first, _)| first);
    text::one_line(sentence.trim_end_matches('.'), LONGEST_DERIVED_TITLE)
}
