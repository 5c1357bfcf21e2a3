//! Writes the reference pages from the tables of gates and keys, and checks that they are current.

use std::fs;
use std::path::Path;

use andon_core::config::{GATE_KEYS, KEYS, RULE_KEYS};
use andon_core::gate::{Gate, Preset};
use andon_core::options::{Choice, Sessions, When};
use andon_core::record::Group;
use andon_gates::GATES;

const REGENERATE: &str = "ANDON_REGENERATE=1 cargo test -p andon --bin andon reference";

fn gates_page() -> String {
    let mut page = "# Gates\n\n`andon explain GATE` prints an entry with the values in force where \
                    you are. [The config reference](config.md) has the settings that every gate takes.\n\n"
        .to_owned();
    page += "| Gate | Group | `standard` | `strict` |\n|---|---|---|---|\n";
    for Gate { id, group, standard, strict, .. } in GATES {
        page += &row(&[
            &format!("[{id}](#{id})"),
            group.into_str(),
            &level(*standard),
            &level(*strict),
        ]);
    }
    for group in Group::ALL {
        let entries: String =
            GATES.iter().filter(|gate| gate.group == group).map(|gate| entry(gate)).collect();
        if !entries.is_empty() {
            page += &format!("\n## The {} group\n{entries}", group.into_str());
        }
    }
    page
}

fn entry(Gate { id, doc, thresholds, .. }: &Gate) -> String {
    let mut entry = format!(
        "\n### {id}\n\n{}\n\n- **Why:** {}\n- **Example:** {}\n- **Remedy:** {}\n",
        doc.what, doc.why, doc.example, doc.remedy
    );
    if !thresholds.is_empty() {
        entry += "\n| Threshold | `standard` | `strict` | Meaning |\n|---|---|---|---|\n";
    }
    for threshold in *thresholds {
        let name = format!("`{}`", threshold.name);
        entry += &row(&[
            &name,
            &threshold.standard.to_string(),
            &threshold.strict.to_string(),
            threshold.about,
        ]);
    }
    entry
}

fn level(preset: Preset) -> String {
    let when = match (preset.when, preset.sessions) {
        (When::Irreversible, _) => " if irreversible",
        (_, Sessions::Unattended) => " if unattended",
        _ => "",
    };
    format!("{}{when}", preset.level.word())
}

fn config_page() -> String {
    let mut page = "# Config keys\n\n[Configuration](../configuration.md) explains the files and \
                    their layers. A dot stands for one level of nesting.\n\n"
        .to_owned();
    page += "| Key | Default | Meaning |\n|---|---|---|\n";
    for key in KEYS {
        page += &row(&[&format!("`{}`", key.name), &format!("`{}`", key.default), key.about]);
    }
    page +=
        &row(&["`gates`", "`{}`", "Each gate's [level and scope](#under-gatesgate), by its id."]);
    page += &row(&["`rules`", "`[]`", "Gates [of your own](#in-each-of-rules)."]);
    page += "\n## Under `gates.GATE`\n\nEvery gate takes these, besides [its own thresholds](gates.md).\n\n";
    page += &key_table(&GATE_KEYS);
    page += "\n## In each of `rules`\n\nA rule takes these, besides the keys of every gate. \
             [Rules and skills](../skill-authors.md) has the details.\n\n";
    page + &key_table(&RULE_KEYS)
}

fn key_table(keys: &[(&str, &str)]) -> String {
    let rows = keys.iter().map(|(name, about)| row(&[&format!("`{name}`"), about]));
    format!("| Key | Meaning |\n|---|---|\n{}", rows.collect::<String>())
}

fn row(cells: &[&str]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}

#[test]
fn the_reference_pages_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference");
    for (name, page) in [("gates.md", gates_page()), ("config.md", config_page())] {
        let page = format!("<!-- Generated. To update it: {REGENERATE} -->\n\n{page}");
        if std::env::var_os("ANDON_REGENERATE").is_some() {
            fs::write(folder.join(name), &page).unwrap();
        }
        let kept = fs::read_to_string(folder.join(name)).unwrap_or_default().replace("\r\n", "\n");
        assert!(kept == page, "docs/reference/{name} is out of date. Run: {REGENERATE}");
    }
}
