//! How one line of code stands to a name: it defines it, imports it or uses it.

use andon_text::Phrases;

use crate::document::file_name;
use crate::terms::names;

static DEFINERS: Phrases = Phrases::new(
    "def, fn, func, function, fun, class, struct, enum, trait, interface, type, module, object,
    record, protocol, const, let, var, val, defmodule",
);
static MODIFIERS: Phrases = Phrases::new(
    "pub, pub(crate), pub(super), export, default, public, private, protected, internal, static,
    async, abstract, final, sealed, open, data, declare, unsafe, partial",
);
const COMMENTS: [&str; 6] = ["//", "#", "*", "/*", "--", "<!--"];
static IMPORTS: Phrases =
    Phrases::new("import, from, use, require, require_relative, include, mod, source");

pub(super) fn is_keyword(word: &str) -> bool {
    DEFINERS.has(word) || MODIFIERS.has(word)
}

/// The name that a line defines for other code to use. A local variable is none.
pub(super) fn defined(line: &str) -> Option<&str> {
    let is_inner = line.starts_with(char::is_whitespace);
    let is_constant = |name: &&str| {
        name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    if let Some(name) = line.split_once(" = ").map(|(name, _)| name).filter(is_constant) {
        return Some(name);
    }
    let mut words = line.split_whitespace().skip_while(|word| MODIFIERS.has(word));
    let keyword = words.next().filter(|word| DEFINERS.has(word))?;
    // Go puts a method's receiver before its name.
    let next = match words.next()? {
        receiver if receiver.starts_with('(') => names(line.split_once(')')?.1).next()?,
        word => names(word.trim_start_matches("self.")).next()?,
    };
    // An indented `type X,` is part of an import, and `const` there is a local.
    let is_local = is_inner && matches!(keyword, "const" | "let" | "var" | "val" | "type");
    (!is_local).then_some(next)
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    COMMENTS.iter().any(|mark| line.starts_with(mark)) && !line.starts_with("#include")
}

/// Whether the line brings in a module of this name.
pub(super) fn imports(line: &str, module: &str) -> bool {
    let is_import = names(line).next().is_some_and(|first| IMPORTS.has(first))
        || line.contains("require(")
        || line.contains(" from ");
    // What is taken from a module stands apart from the module's own path.
    let mut quoted = line.split(['"', '\'']).skip(1).step_by(2).peekable();
    is_import
        && match quoted.peek() {
            Some(_) => quoted.any(|path| {
                (path.contains('/') || line.contains("require_relative"))
                    && file_name(path).split('.').next() == Some(module)
            }),
            None => names(line).any(|name| name == module),
        }
}
