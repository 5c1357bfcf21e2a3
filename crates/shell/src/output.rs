//! What a command prints, where its own words settle that.

use crate::{Command, Word};

/// `printf` repeats its format for spare arguments, which must not multiply without end.
const MAX_PRINTED: usize = 1 << 20;

impl Command {
    /// The output of `echo`, `printf`, `pwd`, or `cat` or `tee` given known input.
    pub(crate) fn output(&self) -> Option<Word> {
        let literal = self.args.iter().all(|arg| arg.literal && !arg.glob);
        let text = match self.program.as_str() {
            "echo" => echo(&self.args)?,
            "Write-Output" if self.args.len() == 1 => format!("{}\n", self.args[0].text),
            "printf" => printf(&self.args)?,
            "pwd" => format!("{}\n", self.cwd.as_ref()?.to_str()?),
            "tee" => return self.input(),
            "cat" if self.args.iter().all(|arg| arg.text == "-") => return self.input(),
            _ => return None,
        };
        Some(Word { text, literal, glob: false })
    }
}

fn echo(args: &[Word]) -> Option<String> {
    let mut args = args.iter().map(|arg| arg.text.as_str()).peekable();
    let is_flag = |arg: &&str| {
        let letters = arg.strip_prefix('-').filter(|letters| !letters.is_empty());
        letters.is_some_and(|letters| letters.chars().all(|c| "neE".contains(c)))
    };
    let flags: String = std::iter::from_fn(|| args.next_if(is_flag)).collect();
    let mut text = args.collect::<Vec<_>>().join(" ");
    if flags.contains('e') {
        text = unescape(&text, false)?;
    }
    if !flags.contains('n') {
        text.push('\n');
    }
    Some(text)
}

fn printf(args: &[Word]) -> Option<String> {
    let mut args =
        args.iter().map(|arg| arg.text.as_str()).skip_while(|arg| *arg == "--").peekable();
    let format = unescape(args.next().filter(|format| *format != "-v")?, true)?;
    let mut text = String::new();
    for _ in 0..=MAX_PRINTED / format.len().max(1) {
        let mut took_argument = false;
        let mut chars = format.chars();
        while let Some(c) = chars.next() {
            if c != '%' {
                text.push(c);
                continue;
            }
            let conversion = chars.next()?;
            match conversion {
                '%' => text.push('%'),
                's' => text.push_str(args.next().unwrap_or_default()),
                'b' => text.push_str(&unescape(args.next().unwrap_or_default(), false)?),
                _ => return None,
            }
            took_argument |= conversion != '%';
        }
        if !took_argument || args.peek().is_none() {
            return Some(text);
        }
    }
    None
}

/// Reads the backslash escapes of `$'...'`, `echo -e` and `printf`; `None` if it meets a rare one.
pub(crate) fn unescape(text: &str, quotes_escape: bool) -> Option<String> {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            None | Some('\\') => plain.push(c),
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('r') => plain.push('\r'),
            Some(quote @ ('\'' | '"')) if quotes_escape => plain.push(quote),
            Some('0'..='7' | 'a' | 'b' | 'c' | 'e' | 'E' | 'f' | 'u' | 'U' | 'v' | 'x') => {
                return None;
            }
            Some(other) => plain.extend(['\\', other]),
        }
    }
    Some(plain)
}
