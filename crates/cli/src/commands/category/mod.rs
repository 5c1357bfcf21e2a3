//! `andon category`: the kinds of failure, and which of them a task belongs to.

mod recognize;

use std::process::ExitCode;

use andon_lessons::category::{self, Category, Pattern, Prior, Source};
use andon_lessons::lesson::Card;
use andon_store::Workspace;
use andon_store::categories::Loaded;
use andon_text as text;
use anstyle::Style;
use clap::Subcommand;
use serde_json::json;

use super::Format;
use crate::failure::{Failure, Outcome};
use crate::output::{self, QUIET, STRONG};

#[derive(Subcommand)]
pub enum Command {
    /// List the categories in effect, and those that are archived
    #[command(after_help = "Example:\n  andon category list")]
    List(Format),
    /// Print one category in full, with its lessons
    #[command(after_help = "Example:\n  andon category show session-boundary-state")]
    Show {
        id: String,
        #[command(flatten)]
        format: Format,
    },
    /// Say which categories a task belongs to, and how deep its planning should go
    #[command(
        alias = "recognise",
        after_help = "Examples:\n  andon category recognize \"Buffer the rows and save them at the end\"\n  gh issue view 12 | andon category recognize - --answers can-die=yes,dear=no"
    )]
    Recognize(recognize::Task),
}

pub fn run(command: Command) -> Outcome {
    let workspace = super::workspace()?;
    let loaded = workspace.load_categories();
    loaded.troubles.iter().for_each(output::complain);
    match command {
        Command::List(format) => list(&loaded, format),
        Command::Show { id, format } => show(&workspace, &loaded, &id, format)?,
        Command::Recognize(task) => recognize::run(&workspace, &loaded.categories, &task)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn list(Loaded { categories, archived, troubles }: &Loaded, format: Format) {
    if format.json {
        return output::json(
            &json!({ "categories": categories, "archived": archived, "problems": troubles }),
        );
    }
    for category in categories {
        heading(category);
        output::line(format!("  {}", category.summary));
    }
    archived.iter().for_each(heading);
}

fn show(workspace: &Workspace, loaded: &Loaded, id: &str, format: Format) -> Result<(), Failure> {
    let found = category::find(&loaded.categories, id).or(category::find(&loaded.archived, id));
    let category = found.ok_or_else(|| {
        let hint = text::suggestion(id, loaded.categories.iter().map(|it| it.id.as_str()));
        Failure::new(format!("there is no category `{}`{hint}", text::excerpt(id, 64)))
            .hint("`andon category list` names them all.")
    })?;
    let is_filed = |card: &Card| card.category.as_ref().is_some_and(|its| text::same_name(its, id));
    let lessons: Vec<String> =
        cards(workspace).into_iter().filter(is_filed).map(|it| it.id).collect();
    if format.json {
        let mut fields = json!(category);
        fields["lessons"] = json!(lessons);
        output::json(&fields);
        return Ok(());
    }
    heading(category);
    output::line(format!("  {}", category.summary));
    print_prior(&Prior::of(category));
    let tests = category.structural_tests.iter();
    field("tests", tests.map(|test| format!("{}: {}", test.id, test.question)));
    field("keywords", [joined(category.keywords.iter().map(Pattern::as_str))]);
    field("precursors", [joined(category.precursors.iter().map(Pattern::as_str))]);
    field("lessons", lessons);
    Ok(())
}

fn cards(workspace: &Workspace) -> Vec<Card> {
    let sources = workspace.sources();
    sources.all().lessons.into_iter().map(|lesson| lesson.card).collect()
}

fn heading(category: &Category) {
    let place = if category.source == Source::BuiltIn { "built in" } else { &category.path };
    let state = if category.archived { "archived by " } else { "" };
    output::styled(&[(STRONG, &category.id), (QUIET, &format!("  {state}{place}"))]);
}

fn print_prior(prior: &Prior) {
    field("topology", [prior.topology]);
    field("fragile", prior.fragile_shapes);
    field("resilient", prior.resilient_shapes);
    field("incidents", prior.incidents);
}

/// One value a line, with the label before the first.
fn field<S: AsRef<str>>(mut label: &str, values: impl IntoIterator<Item = S>) {
    for value in values.into_iter().filter(|value| !value.as_ref().is_empty()) {
        output::styled(&[(QUIET, &format!("  {label:<11}")), (Style::new(), value.as_ref())]);
        label = "";
    }
}

fn joined<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
