//! Reads one category file, over whatever an earlier file said of the same id.

use andon_text as text;
use andon_text::yaml::{self, Entry, Node, Problem, Value};

use super::{Category, Pattern, Source, Test};
use crate::lesson::file_stem;

/// The version of the category format. A file that names none is read as this one.
const VERSION: u64 = 1;
/// In bytes.
pub const LARGEST_FILE: usize = 64 * 1024;
const LONGEST_ID: usize = 64;
const MOST_TESTS: usize = 20;

type Key<T> = (&'static str, fn(&mut T, &Node) -> Result<(), Problem>);

const KEYS: &[Key<Category>] = &[
    ("version", |_, node| version(node)),
    // Read ahead of the others, as it says what they are laid over.
    ("id", |_, _| Ok(())),
    ("archived", |category, node| node.flag().map(|value| category.archived = value)),
    ("summary", |category, node| line(node).map(|value| category.summary = value)),
    ("keywords", |category, node| patterns(node).map(|value| category.keywords = value)),
    ("structural_tests", |category, node| tests(node).map(|all| category.structural_tests = all)),
    ("precursors", |category, node| patterns(node).map(|value| category.precursors = value)),
    ("topology", |category, node| line(node).map(|value| category.prior.topology = value)),
    ("fragile_shapes", |category, node| lines(node).map(|all| category.prior.fragile_shapes = all)),
    ("resilient_shapes", |category, node| {
        lines(node).map(|all| category.prior.resilient_shapes = all)
    }),
    ("incidents", |category, node| lines(node).map(|value| category.prior.incidents = value)),
];

const TEST_KEYS: &[Key<Test>] = &[
    ("id", |test, node| id(node.text()?, node).map(|value| test.id = value)),
    ("question", |test, node| line(node).map(|value| test.question = value)),
    ("yes_if", |test, node| patterns(node).map(|value| test.yes_if = value)),
    ("no_if", |test, node| patterns(node).map(|value| test.no_if = value)),
];

/// Adds the file's category, or replaces the keys that it names in the one with its id, and gives
/// that id. A file with a mistake changes nothing.
pub fn lay_over(
    categories: &mut Vec<Category>,
    source: Source,
    path: &str,
    yaml: &str,
) -> Result<String, Vec<Problem>> {
    let root = yaml::parse(yaml).map_err(|problem| vec![problem])?;
    let id = id_of(&root, path).map_err(|problem| vec![problem])?;
    let earlier = categories.iter().position(|category| text::same_name(&category.id, &id));
    let base = earlier.map(|index| categories[index].clone());
    let mut category = base.unwrap_or_else(|| Category { id, ..Category::default() });
    (category.source, category.path) = (source, path.to_owned());

    let mut problems = read_keys(&mut category, &root, KEYS);
    if problems.is_empty() && category.summary.is_empty() {
        let hint = text::suggestion(&category.id, categories.iter().map(|known| known.id.as_str()));
        let id = &category.id;
        problems.push(root.problem(format!("`{id}` is new, so it needs a `summary`{hint}")));
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    let id = category.id.clone();
    match earlier {
        Some(index) => categories[index] = category,
        None => categories.push(category),
    }
    Ok(id)
}

fn read_keys<T>(target: &mut T, node: &Node, keys: &[Key<T>]) -> Vec<Problem> {
    let entries = match node.entries() {
        Ok(entries) => entries,
        Err(problem) => return vec![problem],
    };
    let mut seen = Vec::new();
    let read = |entry: &Entry| {
        let mistake = |message| Some(Problem { line: entry.line, message });
        match keys.iter().find(|(name, _)| text::same_name(name, &entry.key)) {
            Some((name, _)) if seen.contains(name) => mistake(format!("`{name}` is given twice")),
            Some((name, set)) => {
                seen.push(*name);
                set(target, &entry.node).err()
            }
            None => {
                let hint = text::suggestion(&entry.key, keys.iter().map(|(name, _)| *name));
                mistake(format!("unknown key `{}`{hint}", text::one_line(&entry.key, 40)))
            }
        }
    };
    entries.iter().filter_map(read).collect()
}

fn version(node: &Node) -> Result<(), Problem> {
    match node.whole_number()? {
        VERSION => Ok(()),
        other => Err(node.problem(format!(
            "this andon reads version {VERSION} of the category format, not version {other}"
        ))),
    }
}

/// The `id` key, or else the file's name.
fn id_of(root: &Node, path: &str) -> Result<String, Problem> {
    match root.get("id") {
        Some(node) => id(node.text()?, node),
        None => id(file_stem(path), root),
    }
}

/// Lower-case words joined by hyphens, which can stand in a command as they are.
fn id(typed: &str, node: &Node) -> Result<String, Problem> {
    let words = typed.split(|c: char| c.is_whitespace() || matches!(c, '-' | '_'));
    let id = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
    let is_plain = id.chars().all(|c| c.is_alphanumeric() || c == '-');
    if is_plain && (1..=LONGEST_ID).contains(&id.chars().count()) {
        return Ok(id);
    }
    let typed = text::one_line(typed, 40);
    Err(node.problem(format!(
        "`{typed}` cannot be an id, which has up to {LONGEST_ID} letters, digits and hyphens"
    )))
}

fn line(node: &Node) -> Result<String, Problem> {
    let typed = match &node.value {
        Value::Empty => String::new(),
        // "name: what it is" is a map to YAML, but was meant as a sentence.
        Value::Map(entries) if let [only] = entries.as_slice() => {
            format!("{}: {}", only.key, only.node.text()?)
        }
        _ => node.text()?.to_owned(),
    };
    Ok(text::one_line(&typed, usize::MAX))
}

fn lines(node: &Node) -> Result<Vec<String>, Problem> {
    let is_blank = |line: &Result<String, Problem>| line.as_ref().is_ok_and(String::is_empty);
    node.items().iter().map(line).filter(|line| !is_blank(line)).collect()
}

/// A comma always separates two patterns, so `a, b` and `[a, b]` read the same.
fn patterns(node: &Node) -> Result<Vec<Pattern>, Problem> {
    let mut patterns = Vec::new();
    for item in node.items().iter().filter(|item| item.value != Value::Empty) {
        let parts = item.text()?.split([',', ';', '，', '、', '\n']);
        for part in parts.filter(|part| !part.trim().is_empty()) {
            patterns.push(Pattern::new(part).map_err(|why| item.problem(why))?);
        }
    }
    Ok(patterns)
}

fn tests(node: &Node) -> Result<Vec<Test>, Problem> {
    if node.items().len() > MOST_TESTS {
        return Err(node.problem(format!("a category has at most {MOST_TESTS} structural tests")));
    }
    let mut tests: Vec<Test> = Vec::new();
    for item in node.items().iter().filter(|item| item.value != Value::Empty) {
        let mut test = Test { id: (tests.len() + 1).to_string(), ..Test::default() };
        if matches!(item.value, Value::Text(_)) {
            test.question = line(item)?;
        } else if let Some(problem) = read_keys(&mut test, item, TEST_KEYS).into_iter().next() {
            return Err(problem);
        }
        if test.question.is_empty() {
            return Err(item.problem("a structural test needs a `question`"));
        }
        if tests.iter().any(|other| text::same_name(&other.id, &test.id)) {
            return Err(item.problem(format!("two structural tests have the id `{}`", test.id)));
        }
        tests.push(test);
    }
    Ok(tests)
}
