//! `andon category`: the kinds of failure, and which of them a task belongs to.

mod recognize;

use andon_lessons::category::{self, Category, Pattern, Prior, Source};
use andon_lessons::lesson::Card;
use andon_store::Workspace;
use andon_store::categories::Loaded;
use andon_text as text;
use clap::Subcommand;
use serde_json::json;

use crate::arguments::Format;
use crate::context;
use crate::failure::{DONE, Outcome, failure};
use crate::output::{self, PLAIN, QUIET, STRONG, say};

#[derive(Subcommand)]
pub(crate) enum Command {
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

pub(crate) fn run(command: Command) -> Outcome {
    let workspace = context::workspace()?;
    let loaded = workspace.load_categories();
    loaded.troubles.iter().for_each(output::complain);
    match command {
        Command::List(format) => list(&loaded, format),
        Command::Show { id, format } => show(&workspace, &loaded, &id, format)?,
        Command::Recognize(task) => recognize::run(&workspace, &loaded.categories, &task)?,
    }
    DONE
}

fn list(Loaded { categories, archived, troubles }: &Loaded, format: Format) {
    if format.json {
        let json = json!({ "categories": categories, "archived": archived, "problems": troubles });
        return output::json(&json);
    }
    for category in categories {
        heading(category);
        say!("  {}", category.summary);
    }
    archived.iter().for_each(heading);
}

fn show(workspace: &Workspace, loaded: &Loaded, id: &str, format: Format) -> Outcome<()> {
    let found = category::find(&loaded.categories, id).or(category::find(&loaded.archived, id));
    let category = found.ok_or_else(|| {
        let hint = text::suggestion(id, loaded.categories.iter().map(|known| known.id.as_str()));
        failure!("there is no category `{}`{hint}", text::excerpt(id, 64))
            .hint("`andon category list` names them all.")
    })?;
    let is_filed =
        |card: &Card| card.category.as_ref().is_some_and(|name| text::same_name(name, id));
    let lessons = Vec::from_iter(cards(workspace).into_iter().filter(is_filed).map(|card| card.id));
    if format.json {
        let mut fields = json!(category);
        fields["lessons"] = json!(lessons);
        output::json(&fields);
        return Ok(());
    }
    heading(category);
    say!("  {}", category.summary);
    print_prior(&category.prior);
    let tests = category.structural_tests.iter();
    field("tests", tests.map(|test| format!("{}: {}", test.id, test.question)));
    field("keywords", [joined(category.keywords.iter().map(Pattern::as_str))]);
    field("precursors", [joined(category.precursors.iter().map(Pattern::as_str))]);
    field("lessons", lessons);
    Ok(())
}

fn cards(workspace: &Workspace) -> Vec<Card> {
    workspace.sources().all().lessons.into_iter().map(|lesson| lesson.card).collect()
}

fn heading(category: &Category) {
    let place = if category.source == Source::BuiltIn { "built in" } else { &category.path };
    let state = if category.archived { "archived by " } else { "" };
    output::styled(&[(STRONG, &category.id), (QUIET, &format!("  {state}{place}"))]);
}

fn print_prior(prior: &Prior) {
    field("topology", [&prior.topology]);
    field("fragile", &prior.fragile_shapes);
    field("resilient", &prior.resilient_shapes);
    field("incidents", &prior.incidents);
}

/// One value a line, with the label before the first.
fn field<S: AsRef<str>>(mut label: &str, values: impl IntoIterator<Item = S>) {
    for value in values.into_iter().filter(|value| !value.as_ref().is_empty()) {
        output::styled(&[(QUIET, &format!("  {label:<11}")), (PLAIN, value.as_ref())]);
        label = "";
    }
}

fn joined<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
