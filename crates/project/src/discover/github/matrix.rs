//! The rows of a job's matrix that differ in what they check.

use andon_text::listed;

use crate::data::Data;
use crate::names::is_other_system;

const MOST_ROWS: usize = 24;
/// Words for an axis that changes where a command runs, or splits it. A developer runs it once.
const PLATFORM: &str = "version, versions, python, py, node, go, rust, toolchain, channel, php, ruby,
    java, jdk, elixir, otp, dotnet, framework, arch, triple, shard, shards, partition, chunk, index";

/// Whether an axis such as `node-version` is named for a platform, and `go-module` is not.
fn is_platform(key: &str) -> bool {
    key.to_lowercase().rsplit(['-', '_']).next().is_some_and(|word| listed(PLATFORM, word))
        || key.starts_with("shard")
}

fn is_elsewhere(value: &Data) -> bool {
    value.text().is_some_and(is_other_system)
        || value.entries().iter().any(|(_, inner)| is_elsewhere(inner))
}

pub(super) fn rows(matrix: &Data) -> Vec<Data> {
    let axes: Vec<_> =
        matrix.entries().iter().filter(|(key, _)| !listed("include, exclude", key)).collect();
    let mut rows: Vec<Vec<(String, Data)>> = vec![Vec::new()];
    for (key, values) in
        axes.iter().filter(|(key, values)| !is_platform(key) && values.text().is_none())
    {
        let here: Vec<_> = values.items().iter().filter(|value| !is_elsewhere(value)).collect();
        // With no Linux among them, one is kept so that the job is seen to run elsewhere.
        let values = if here.is_empty() { values.items().iter().take(1).collect() } else { here };
        let extend = |row: &Vec<_>| {
            values
                .iter()
                .map(|&value| [&row[..], &[(key.clone(), value.clone())]].concat())
                .collect::<Vec<_>>()
        };
        rows = rows.iter().flat_map(extend).take(MOST_ROWS).collect();
    }
    let first = rows.first().cloned().unwrap_or_default();
    let included = matrix["include"].items().iter().filter(|row| !row.entries().is_empty());
    if axes.is_empty() && included.clone().next().is_some() {
        rows.clear();
    }
    let included = included.filter(|row| !is_elsewhere(row)).take(MOST_ROWS);
    rows.extend(included.map(|row| [&first[..], row.entries()].concat()));
    rows.into_iter().map(Data::Map).collect()
}

/// The value at a path such as `app.folder`.
pub(super) fn value<'a>(row: &'a Data, path: &str) -> Option<&'a str> {
    let text = path.split('.').fold(row, |data, key| &data[key]).text()?;
    // A target such as `aarch64-unknown-linux-gnu` needs a toolchain that a developer may lack.
    let is_triple = text.matches('-').count() >= 2
        && ["linux", "wasm", "darwin", "windows", "none"].iter().any(|part| text.contains(part));
    (!is_triple && !path.split('.').any(is_platform)).then_some(text)
}
