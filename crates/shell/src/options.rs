//! Splits arguments into options and operands, as `getopt_long` does.

use andon_text::listed;

use crate::Word;

/// The most letters read from one `-abc`. A longer cluster also counts as one unknown option.
const MAX_CLUSTER: usize = 16;

/// Options are named as typed, in the notation of [`listed`]: `"-o, --output"`.
#[derive(Default)]
pub struct Options<'a> {
    /// Each option in order, with its value if it was given one.
    pub found: Vec<(String, Option<Word>)>,
    pub operands: Vec<&'a Word>,
    /// How many operands came before `--`, if there was one.
    pub separator: Option<usize>,
}

impl<'a> Options<'a> {
    /// Reads options wherever they stand. Those listed in `valued` take a value.
    pub fn read(args: &'a [Word], valued: &str) -> Self {
        let mut options = Self::default();
        let mut rest = options.take(args, valued);
        while let (Some((operand, after)), None) = (rest.split_first(), options.separator) {
            options.operands.push(operand);
            rest = options.take(after, valued);
        }
        options.operands.extend(rest);
        options
    }

    /// Reads options up to the first operand, and gives the arguments from there on.
    pub fn leading(args: &'a [Word], valued: &str) -> (Self, &'a [Word]) {
        let mut options = Self::default();
        let rest = options.take(args, valued);
        (options, rest)
    }

    fn take(&mut self, args: &'a [Word], valued: &str) -> &'a [Word] {
        let mut rest = args.iter();
        while let Some(word) = rest.as_slice().first().filter(|word| is_option(word)) {
            rest.next();
            let text = word.text.as_str();
            if text == "--" {
                self.separator = Some(self.operands.len());
                break;
            }
            if text.starts_with("--") {
                self.found.push(match text.split_once('=') {
                    Some((name, value)) => (name.to_owned(), Some(word.piece(value))),
                    None if listed(valued, text) => (text.to_owned(), rest.next().cloned()),
                    None => (text.to_owned(), None),
                });
                continue;
            }
            let mut letters = text[1..].chars();
            for _ in 0..MAX_CLUSTER {
                let Some(letter) = letters.next() else { break };
                let name = String::from_iter(['-', letter]);
                let value = match letters.as_str() {
                    _ if !listed(valued, &name) => None,
                    "" => rest.next().cloned(),
                    _ => Some(word.piece(&letters.by_ref().collect::<String>())),
                };
                self.found.push((name, value));
            }
            if letters.next().is_some() {
                self.found.push((text.to_owned(), None));
            }
        }
        rest.as_slice()
    }

    /// The text of each operand.
    pub fn words(&self) -> Vec<&'a str> {
        self.operands.iter().map(|word| word.text.as_str()).collect()
    }

    pub fn has(&self, names: &str) -> bool {
        self.found.iter().any(|(name, _)| listed(names, name))
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &Word> {
        let named = self.found.iter().filter(move |(name, _)| listed(names, name));
        named.filter_map(|(_, value)| value.as_ref())
    }

    /// The last value given, which is the one that programs use.
    pub fn value(&self, names: &str) -> Option<&Word> {
        self.values(names).last()
    }
}

fn is_option(word: &Word) -> bool {
    word.text.len() > 1 && word.text.starts_with('-')
}
