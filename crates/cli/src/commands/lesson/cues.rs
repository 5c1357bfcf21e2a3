//! The options that say what should bring a lesson up.

use andon_lessons::lesson::{self, Field, Lesson, Triggers};
use andon_text::Globs;
use clap::Args;

use crate::failure::{Failure, Outcome};

#[derive(Args)]
pub(crate) struct Cues {
    /// Words of a prompt that should bring it up
    #[arg(long, value_name = "WORD,...", alias = "keyword", value_delimiter = ',')]
    keywords: Vec<String>,
    /// A request, in other words than the lesson's, that would lead to the failure. May be repeated
    #[arg(
        long = "situation",
        value_name = "TEXT",
        alias = "situations",
        allow_hyphen_values = true
    )]
    situations: Vec<String>,
    /// Bring it up when a matching file is touched. May be repeated
    #[arg(long = "path", value_name = "GLOB", alias = "paths")]
    paths: Vec<String>,
    /// Bring it up when this is run, such as 'git push --force'. May be repeated
    #[arg(long = "command", value_name = "WORDS", alias = "commands")]
    commands: Vec<String>,
    /// Bring it up when a command prints this. May be repeated
    #[arg(long = "error", value_name = "TEXT", alias = "errors", allow_hyphen_values = true)]
    errors: Vec<String>,
    /// Refuse the first call that matches a path or a command, so that the lesson is read first
    #[arg(long)]
    guard: bool,
}

impl Cues {
    pub(crate) fn keywords(&self) -> Vec<String> {
        filled(&self.keywords)
    }

    pub(crate) fn situations(&self) -> Vec<String> {
        filled(&self.situations)
    }

    pub(crate) fn triggers(&self) -> Outcome<Triggers> {
        Ok(Triggers {
            paths: Globs::new(&self.paths).map_err(Failure::new)?,
            commands: filled(&self.commands),
            errors: filled(&self.errors),
            guard: self.guard,
        })
    }

    /// The text of `old` with those that it lacks, and with the cues of a lesson merged into it.
    pub(crate) fn added_to(&self, text: String, old: &Lesson, merged: Option<&Lesson>) -> String {
        type List = fn(&Lesson) -> &[String];
        let lists: [(&str, &[String], List); 5] = [
            ("surface_trigger_keywords", &self.keywords, |lesson| &lesson.keywords),
            ("situations", &self.situations, |lesson| &lesson.situations),
            ("paths", &self.paths, |lesson| lesson.triggers.paths.patterns()),
            ("commands", &self.commands, |lesson| &lesson.triggers.commands),
            ("errors", &self.errors, |lesson| &lesson.triggers.errors),
        ];
        let text = lists.into_iter().fold(text, |text, (key, given, list_of)| {
            let mut all = list_of(old).to_vec();
            for item in filled(given).iter().chain(merged.map(list_of).unwrap_or_default()) {
                if !all.contains(item) {
                    all.push(item.clone());
                }
            }
            match &all[list_of(old).len()..] {
                [] => text,
                new => lesson::append(&text, key, Field::List(new)),
            }
        });
        if self.guard { lesson::set(&text, "guard", Field::Bare("true")) } else { text }
    }
}

pub(super) fn filled(items: &[String]) -> Vec<String> {
    items.iter().map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect()
}
