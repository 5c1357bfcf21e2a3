//! Finds the places where code stands in for work that was not done.

use andon_text::{Fingerprint, Phrases, clean, excerpt, listed};

use super::lines::{CodeLine, Language, closing_line, code_lines, words};

static MARKERS: Phrases = Phrases::new("TODO, FIXME");
static HINTS: Phrases = Phrases::new("TODO, FIXME, todo, fixme, Todo, mplemented");
static STUB_MACROS: Phrases = Phrases::new("todo!(, unimplemented!(, TODO()");
static STUB_MESSAGES: Phrases =
    Phrases::new("not implemented, not yet implemented, unimplemented, \"todo, 'todo");
const LONGEST_SIGNATURE: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stub {
    pub line: usize,
    pub text: String,
    /// Stays the same when the stub moves, and differs for identical stubs in two functions.
    pub(crate) key: Fingerprint,
}

/// A quick test that rules out most texts.
pub(crate) fn may_hold_stub(path: &str, text: &str) -> bool {
    HINTS.occurs_in(text)
        || (Language::of(path) == Some(Language::Python)
            && text.lines().any(|line| is_empty_body(line.split('#').next().unwrap_or(line))))
}

fn is_empty_body(code: &str) -> bool {
    code.rsplit(':').next().is_some_and(|body| listed("pass, ...", body.trim()))
}

/// The stubs in a file's text. Prose, and a language that is not known, have none.
pub fn find_stubs(path: &str, text: &str) -> Vec<Stub> {
    let Some(language) = Language::of(path).filter(|_| may_hold_stub(path, text)) else {
        return Vec::new();
    };
    let lines = code_lines(language, &clean(text));
    let mut place = Enclosing::default();
    let mut stubs = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        place.enter(line);
        let mut add = |text: String, within: &str| {
            let text = excerpt(&text, 100);
            stubs.push(Stub { line: line.number, key: Fingerprint::of(&text).and(within), text });
        };
        let is_declared =
            matches!(language, Language::Python | Language::Ruby) && place.is_abstract();
        let rest = lines.get(index..).unwrap_or_default();
        if has_marker(&line.comment) {
            add(line.comment.clone(), "");
        } else if is_declared {
        } else if gives_up(line) && (language != Language::Python || place.is_unconditional(line)) {
            add(line.text.clone(), place.function);
        } else if language == Language::Python && !place.may_be_empty() && has_no_body(rest) {
            add(format!("{}() has an empty body", place.function), "");
        }
    }
    stubs
}

/// Whether a comment uses TODO or FIXME as a label, and does not just mention the word.
fn has_marker(comment: &str) -> bool {
    let said = comment.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '`');
    MARKERS.iter().any(|marker| {
        let (start, rest) = said.split_at_checked(marker.len()).unwrap_or_default();
        (start == marker && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
            || (start.eq_ignore_ascii_case(marker) && rest.starts_with(':'))
            || said.contains(&format!(". {marker}:"))
    })
}

fn gives_up(line: &CodeLine) -> bool {
    let has = |names| words(&line.code).any(|word| listed(names, word));
    if !has("raise, throw, panic") {
        return STUB_MACROS.occurs_in(&line.code);
    }
    let text = line.text.to_ascii_lowercase();
    let says_so =
        has("NotImplementedError, NotImplementedException") || STUB_MESSAGES.occurs_in(&text);
    STUB_MACROS.occurs_in(&line.code) || (says_so && !text.contains("subclass"))
}

/// Whether these lines start with a Python function that has only `pass` or `...` in it.
fn has_no_body(lines: &[CodeLine]) -> bool {
    let Some(head) = lines.first().filter(|line| is_function(line)) else { return false };
    let end = closing_line(lines, LONGEST_SIGNATURE);
    let Some([last, rest @ ..]) = end.and_then(|end| lines.get(end..)) else { return false };
    if !last.code.ends_with(':') {
        return is_empty_body(&last.code);
    }
    let body = rest.iter().take_while(|line| line.code.is_empty() || line.indent > head.indent);
    let mut body = body.filter(|line| !line.code.is_empty() && line.code != "\"\"");
    // A comment beside it says why it is empty, or is a stub in its own right.
    body.next().is_some_and(|line| listed("pass, ...", &line.code) && line.comment.is_empty())
        && body.next().is_none()
}

fn is_function(line: &CodeLine) -> bool {
    listed("def *, async def *", &line.code)
}

/// The definitions that a line stands in.
#[derive(Default)]
struct Enclosing<'a> {
    function: &'a str,
    class: Option<&'a CodeLine>,
    /// The indent of the function, and of its first statement.
    indents: (usize, Option<usize>),
    decorators: Vec<&'a str>,
    pending: Vec<&'a str>,
}

impl<'a> Enclosing<'a> {
    fn enter(&mut self, line: &'a CodeLine) {
        if line.code.is_empty() || line.code.starts_with(')') {
            return;
        }
        self.class = self.class.filter(|class| line.indent > class.indent);
        if line.code.starts_with('@') && self.pending.len() < 8 {
            self.pending.push(&line.code);
        } else if line.code.starts_with("class ") {
            self.class = Some(line);
            self.pending.clear();
        } else if let Some(name) = line.defines() {
            (self.function, self.indents) = (name, (line.indent, None));
            self.decorators = std::mem::take(&mut self.pending);
        } else {
            self.indents.1.get_or_insert(line.indent);
        }
    }

    fn is_abstract(&self) -> bool {
        let declares = |word: &str| listed("Protocol, ABC, ABCMeta, Interface", word);
        let is_base = |name: &str| {
            listed("Base*, Abstract*", name.trim_start_matches('_'))
                || Phrases::new("Base, Mixin, Interface").iter().any(|end| name.ends_with(end))
        };
        let is_abstract = |class: &CodeLine| {
            words(&class.code).any(declares) || class.defines().is_some_and(is_base)
        };
        self.decorators.iter().any(|name| Phrases::new("abstract, overload").occurs_in(name))
            || self.class.is_some_and(is_abstract)
    }

    /// Under an `if`, NotImplementedError refuses one case, which is no stub.
    fn is_unconditional(&self, line: &CodeLine) -> bool {
        self.function.is_empty() || self.indents.1.is_none_or(|first| line.indent <= first)
    }

    /// A command group, a hook, a constructor and a stand-in inside a function often do nothing.
    fn may_be_empty(&self) -> bool {
        let is_plain =
            |decorator: &&str| decorator.ends_with("method") || *decorator == "@property";
        let is_nested = self.indents.0 > 0 && self.class.is_none_or(|class| class.indent > 0);
        is_nested
            || !self.decorators.iter().all(is_plain)
            || self.function.starts_with("__")
            || self.function.contains("noop")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stubs_are_found_on_their_lines() {
        for (path, text, line) in [
            ("a.py", "x = 1\r\n# TODO: paging\r\n", 2),
            ("a.py", "def f(\n    a,\n):\n    \"\"\"Doc.\n\n    More.\"\"\"\n    pass\n", 1),
            ("a.py", "class A:\n    def f(self): ...\n", 2),
            ("a.py", "def f():\n    raise NotImplementedError\n", 2),
            ("a.rs", "fn f<'a>(c: &'a str) {\n    todo!()\n}\n", 2),
            ("a.ts", "function f() { throw new Error('Not implemented'); }", 1),
            ("a.go", "func f() {\n\tpanic(\"unimplemented\")\n}", 2),
            ("A.java", "/*\n * FIXME wrong for leap years\n */", 2),
        ] {
            assert_eq!(
                Vec::from_iter(find_stubs(path, text).iter().map(|stub| stub.line)),
                [line],
                "{text}"
            );
        }
    }

    #[test]
    fn what_only_looks_like_one_is_not() {
        for (path, text) in [
            ("a.md", "# TODO: paging"),
            ("a.py", "s = '# TODO: x'\nt = '''\n# TODO: y\n'''\n# Lists each TODO item\n"),
            (
                "a.py",
                "class A:\n    @abstractmethod\n    def f(self):\n        raise NotImplementedError\n",
            ),
            ("a.py", "class A(Protocol):\n    def f(self): ...\n"),
            ("a.py", "@overload\ndef f(a: int): ...\n"),
            (
                "a.py",
                "def f():\n    try:\n        g()\n    except NotImplementedError:\n        pass\n",
            ),
            ("a.py", "class Failed(Exception):\n    pass\n"),
            ("a.py", "def f(a):\n    if a:\n        raise NotImplementedError(a)\n    return 1\n"),
            ("a.rs", "const A: &str = r#\"\n todo!() \"#; // not `todo!()`"),
        ] {
            assert_eq!(find_stubs(path, text), [], "{text}");
        }
    }
}
