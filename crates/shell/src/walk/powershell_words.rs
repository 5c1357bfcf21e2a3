//! Expands a word of PowerShell, and finds the PowerShell that another shell starts.

use andon_text::listed;

use super::{Context, Walked, Walker};
use crate::command::plain_name;
use crate::powershell::cmd;
use crate::powershell::parameters::COMMA;
use crate::powershell::tokens::Piece;
use crate::powershell::values::{as_cmdlet, with_commas};
use crate::{Command, Join, Word};

/// Methods that change nothing. Any other may do anything, as `Delete` and `Start` do.
const PURE_METHODS: &str = "trim*, split, replace, substring, contains, startswith, endswith,
    indexof, tostring, tolower, toupper, padleft, padright, round, join, match*, isnullor*,
    readall*, getenvironmentvariable";

impl Walker {
    pub(super) fn powershell_word(&mut self, pieces: &[Piece], context: Context) -> Walked<Word> {
        let mut word = Word::plain("");
        let mut previous: Option<&Piece> = None;
        for piece in pieces {
            let part = match piece {
                // `$file.Name` is a property, and not the variable's text and more.
                Piece::Bare(text)
                    if text.starts_with(['.', '['])
                        && matches!(previous, Some(Piece::Variable(_) | Piece::Group(_))) =>
                {
                    let is_path = listed(".fullname, .path, .pspath", &text.to_ascii_lowercase());
                    if is_path && word.literal { Word::plain("") } else { Word::unknown(text) }
                }
                Piece::Bare(text)
                    if previous.is_none() && text.starts_with('~') && text.len() > 1 =>
                {
                    let home = self.powershell_variable("home");
                    home.piece(&text.replacen('~', &home.text, 1))
                }
                Piece::Bare(text) => {
                    Word { text: text.clone(), literal: true, glob: text.contains(['*', '?']) }
                }
                Piece::Quoted(text) => Word::plain(text),
                Piece::Variable(name) => self.powershell_variable(name),
                Piece::Group(inner) => {
                    self.group(inner, previous, context)?;
                    match self.values.as_deref() {
                        Some([only]) if only.literal => only.clone(),
                        _ => Word::unknown(format!("$({inner})")),
                    }
                }
                Piece::Block(inner) => Word::unknown(format!("{{{inner}}}")),
                Piece::Table(inner) => {
                    if inner.contains('(') {
                        self.unknown(context)?;
                    }
                    Word::unknown(format!("@{{{inner}}}"))
                }
            };
            self.spend(part.text.len())?;
            word.text.push_str(&part.text);
            word.literal &= part.literal;
            word.glob |= part.glob;
            previous = Some(piece);
        }
        // The comma in `git add a, b` only separates.
        if matches!(previous, Some(Piece::Bare(text)) if text.ends_with(',')) {
            word.text.pop();
        }
        if looks_like_path(&word.text) {
            word.text = word.text.replace('\\', "/");
        }
        Ok(word)
    }

    /// A word that may be a list, as its items with a comma between each two.
    pub(super) fn powershell_list(
        &mut self,
        pieces: &[Piece],
        context: Context,
    ) -> Walked<Vec<Word>> {
        let mut items: Vec<Vec<Piece>> = vec![Vec::new()];
        for piece in pieces {
            let parts: Vec<Piece> = match piece {
                Piece::Bare(text) => text.split(',').map(|it| Piece::Bare(it.to_owned())).collect(),
                other => vec![other.clone()],
            };
            for (index, part) in parts.into_iter().enumerate() {
                items.extend((index > 0).then(Vec::new));
                if let Some(item) =
                    items.last_mut().filter(|_| !matches!(&part, Piece::Bare(it) if it.is_empty()))
                {
                    item.push(part);
                }
            }
        }
        let mut words = Vec::new();
        for (index, item) in items.iter().enumerate() {
            words.extend((index > 0).then(|| Word::plain(COMMA)));
            let word = self.powershell_word(item, context)?;
            match (&item[..], self.values.take()) {
                ([], _) => {}
                ([Piece::Group(_)], Some(values)) if values.len() > 1 => {
                    words.extend(with_commas(values))
                }
                _ => words.push(word),
            }
        }
        Ok(words)
    }

    fn powershell_variable(&self, name: &str) -> Word {
        let lower = name.to_lowercase();
        let value = match name.split_once(':') {
            _ if lower == "env:userprofile" => self.scope.get("HOME"),
            Some((_, name)) if lower.starts_with("env:") => {
                self.scope.get(name).or_else(|| self.scope.get(&name.to_ascii_uppercase()))
            }
            _ if listed("home, pwd", &lower) => self.scope.get(&name.to_ascii_uppercase()),
            _ => self.scope.get(&format!("${lower}")),
        };
        value.unwrap_or_else(|| Word::unknown(format!("${name}")))
    }

    /// Follows what is in round brackets, whose output is not shown.
    fn group(&mut self, inner: &str, previous: Option<&Piece>, context: Context) -> Walked {
        let join = std::mem::replace(&mut self.join, Join::Sequence);
        let inside = Context { captured: true, reads_pipe: false, ..context.last_if(false) };
        self.values = None;
        self.powershell(inner, inside.deeper()?)?;
        if let Some(Piece::Bare(text)) = previous
            && let Some((_, method)) = text.rsplit_once(['.', ':'])
            && !method.is_empty()
        {
            match as_cmdlet(text, &self.values.take().unwrap_or_default()) {
                Some(words) => self.run(
                    Command { cwd: self.scope.cwd(), ..Command::default() },
                    words,
                    inside,
                )?,
                None if listed(PURE_METHODS, &method.to_ascii_lowercase()) => {}
                None => self.unknown(inside)?,
            }
        }
        self.join = join;
        Ok(())
    }
}

/// Backslashes in a message or a pattern are not separators.
fn looks_like_path(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "\\/._-:=*@~$".contains(c);
    !text.starts_with('\\') && !text.contains("\\.") && text.chars().all(is_plain)
        || text.starts_with(".\\")
        || text.starts_with("..\\")
}

/// The text that `pwsh -Command` is given. `cmd /c` is alike enough to be read in the same way.
pub(super) fn powershell_source(command: &Command) -> Option<Word> {
    let is_named = |name: &str| command.program.eq_ignore_ascii_case(name);
    let switches = match plain_name(&command.program) {
        "pwsh" | "powershell" => "-c, -command",
        "cmd" => "/c, //c",
        _ if is_named("Invoke-Expression") || is_named("iex") => {
            return command.args.last().filter(|it| it.literal).cloned();
        }
        _ => return None,
    };
    let mut args = command.args.iter().map(|arg| arg.text.to_ascii_lowercase());
    let at = args.position(|arg| listed(switches, &arg) || arg.ends_with(".ps1"))?;
    let (switch, words) = command.args.get(at..)?.split_first()?;
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    let text = if switch.text.to_ascii_lowercase().ends_with(".ps1") {
        // A script is run as if by its path, and its arguments are not read again.
        let folder = if switch.text.contains(['/', '\\']) { "" } else { "./" };
        let script = format!("{folder}{}", switch.text);
        let quoted = |text: &str| format!(" '{}'", text.replace('\'', "''"));
        format!(
            "&{}",
            std::iter::once(script.as_str()).chain(texts).map(quoted).collect::<String>()
        )
    } else if texts == ["-"] {
        return command.input();
    } else if command.program == "cmd" {
        cmd::as_powershell(&texts.join(" "))
    } else {
        texts.join(" ")
    };
    Some(Word {
        text,
        literal: switch.literal && words.iter().all(|word| word.literal),
        glob: false,
    })
}
