//! Scripts given inline to an interpreter. Their text is only skimmed, so all they yield is a guess.

use andon_text::{Phrases, listed};

use super::Changes;
use crate::{Command, Word};

const INTERPRETERS: &str = "python, pypy, node, nodejs, bun, deno, tsx, ts-node, ruby, perl, php";
const MAX_LIKELY: usize = 32;
const MAX_CALLS: usize = 4096;
/// How far either side of a call to look for its path.
const REACH: usize = 300;

pub(super) fn read(command: &Command, changes: &mut Changes) {
    let interpreter = command.program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if !listed(INTERPRETERS, interpreter) {
        return;
    }
    let gives_code = |flag: &Word| listed("-c, -e, -E, -p, -r, --eval, --print, eval", &flag.text);
    let code = command.args.iter().skip_while(|arg| !gives_code(arg)).nth(1);
    let inline = code.map(|code| code.text.as_str());
    let file = command.args.iter().find(|arg| arg.text == "-" || !arg.text.starts_with('-'));
    let given = if inline.is_none() { changes.input(command, file) } else { None };
    let code = inline.or(given.as_deref()).unwrap_or_default();
    let written = written(code);
    if written.len() >= MAX_LIKELY {
        changes.hide();
    }
    for (target, at) in written {
        let earlier = code.get(..at).unwrap_or_default();
        let expression = value_of(target, earlier).unwrap_or(target);
        let Some(path) = literal(expression).and_then(|path| command.resolve(path)) else {
            changes.hide_as(expression);
            continue;
        };
        let likely = &mut changes.hidden.get_or_insert_default().likely;
        if likely.len() < MAX_LIKELY && !likely.contains(&path) {
            likely.push(path);
        }
    }
}

/// The expression that each writing call is given for a path, and where the call is.
fn written(code: &str) -> Vec<(&str, usize)> {
    let mut found = Vec::new();
    for (at, _) in code.match_indices('(').take(MAX_CALLS) {
        let before =
            code.get(code.ceil_char_boundary(at.saturating_sub(REACH))..at).unwrap_or_default();
        let after = code.get(at + 1..code.floor_char_boundary(at + REACH)).unwrap_or_default();
        found.extend(targets(before, after).into_iter().map(|target| (target, at)));
        if found.len() >= MAX_LIKELY {
            break;
        }
    }
    found
}

/// The expressions for the paths that a call writes, from the text on either side of its `(`.
fn targets<'a>(before: &'a str, after: &'a str) -> Vec<&'a str> {
    let (receiver, name) = before.split_at(before.trim_end_matches(is_identifier).len());
    let argument = |index| arguments(after).nth(index).unwrap_or_default();
    let object = || last_expression(receiver.trim_end_matches('.'));
    let on = |modules| Phrases::new(modules).iter().any(|module| receiver.ends_with(module));
    let writing_mode = |argument: &str| {
        let mode = quoted(argument.strip_prefix("mode=").unwrap_or(argument)).unwrap_or_default();
        mode.starts_with('>')
            || mode.chars().all(|c| "rwaxbt+".contains(c)) && mode.contains(['w', 'a', 'x', '+'])
    };
    match name {
        "open" | "openSync" | "fopen" if arguments(after).skip(1).any(writing_mode) => {
            vec![argument(0)]
        }
        "open" if receiver.ends_with('.') && arguments(after).any(writing_mode) => vec![object()],
        "write_text" | "write_bytes" => vec![object()],
        "unlink" if after.starts_with(')') || after.starts_with("missing_ok") => vec![object()],
        "writeFile" | "writeFileSync" | "appendFile" | "appendFileSync" | "createWriteStream"
        | "writeTextFile" | "writeTextFileSync" | "unlink" | "unlinkSync" | "rmSync" | "rmtree"
        | "file_put_contents" => vec![argument(0)],
        "write" | "delete" if on("File., Bun., IO.") && !on("StringIO., BytesIO.") => {
            vec![argument(0)]
        }
        "remove" | "rm" if on("os., fs., Deno., FileUtils.") => vec![argument(0)],
        "input" | "FileInput" if arguments(after).any(|argument| argument == "inplace=True") => {
            vec![argument(0)]
        }
        "copy" | "copy2" | "copyfile" | "copytree" if on("shutil.") => vec![argument(1)],
        "copyFileSync" | "cpSync" => vec![argument(1)],
        "move" | "rename" | "replace" if on("shutil., * os., *\nos., ;os., fs., File.") => {
            vec![argument(0), argument(1)]
        }
        "renameSync" => vec![argument(0), argument(1)],
        _ => Vec::new(),
    }
}

fn is_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Splits what follows a `(` at the commas of that call.
fn arguments(after: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let closes = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0
    };
    let inside = after.split(closes).next().unwrap_or_default();
    let mut depth = 0;
    let separates = move |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && c == ','
    };
    inside.split(separates).map(str::trim)
}

/// The `p` of `x = p`, or the `'a.py'` of `Path('a.py')`.
fn last_expression(text: &str) -> &str {
    match text.strip_suffix(')') {
        Some(call) => call.rsplit('(').next().unwrap_or_default(),
        None => text.rsplit(|c| !is_identifier(c)).next().unwrap_or_default(),
    }
}

/// The text of an expression that is one string literal and nothing more.
fn quoted(expression: &str) -> Option<&str> {
    let expression = expression.strip_prefix('r').unwrap_or(expression);
    let quote = expression.chars().next().filter(|c| "'\"`".contains(*c))?;
    expression.strip_prefix(quote)?.strip_suffix(quote).filter(|text| !text.contains([quote, '\n']))
}

/// The path that an expression gives in full.
fn literal(expression: &str) -> Option<&str> {
    let inner = expression.split_once("Path(").and_then(|(_, call)| call.strip_suffix(')'));
    quoted(inner.unwrap_or(expression))
        .filter(|path| !path.contains(['$', '{']) && !path.starts_with("/dev/"))
}

/// What a variable was last given in `earlier`.
fn value_of<'a>(expression: &str, earlier: &'a str) -> Option<&'a str> {
    if expression.is_empty() || !expression.chars().all(is_identifier) {
        return None;
    }
    earlier.rsplit(['\n', ';']).find_map(|statement| {
        let (name, value) = statement.split_once('=')?;
        let name = name.trim();
        let declared =
            name.split_once(' ').filter(|(keyword, _)| listed("const, let, var", keyword));
        (declared.map_or(name, |(_, name)| name) == expression).then_some(value.trim())
    })
}
