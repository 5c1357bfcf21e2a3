//! Binds a cmdlet's arguments to its parameters.

use crate::Word;

/// A parameter may be cut short, and the first of these that starts so is taken. `=` ends the name
/// of one that takes a value.
const PARAMETERS: &str = "path= literalpath= lp= pspath= recurse force value= destination= append
    newname= nonewline noclobber name= itemtype= type= target= filter= filepath= file include=
    inputobject= encoding= exclude= erroraction= ea= errorvariable= whatif wi width= variable=
    outfile= outvariable= destinationpath= directory depth= delimiter= stream= childpath= uri=
    method= headers= body= credential= warningaction=";

/// The walk puts this between the items of a list.
pub(crate) const COMMA: &str = ",";

#[derive(Default)]
pub(crate) struct Parameters(Vec<(&'static str, Vec<Word>)>);

impl Parameters {
    /// `positions` are the parameters that take the arguments which have no name, in order.
    pub(crate) fn bind(args: &[Word], positions: &[&'static str]) -> Self {
        let (mut bound, mut unnamed) = (Self::default(), Vec::new());
        let mut args = args.iter().peekable();
        let mut awaited = None;
        while let Some(arg) = args.next() {
            let mut first = arg.clone();
            if let Some((name, is_valued, joined)) =
                parameter(&arg.text).filter(|_| awaited.is_none())
            {
                awaited = is_valued.then_some(name);
                if !is_valued && !joined.eq_ignore_ascii_case("$false") {
                    bound.0.push((name, Vec::new()));
                }
                if !is_valued || joined.is_empty() {
                    continue;
                }
                first = arg.piece(joined);
            }
            let mut list = vec![first];
            while args.next_if(|next| next.text == COMMA).is_some() {
                list.extend(args.next().cloned());
            }
            match awaited.take() {
                Some(name) => bound.0.push((name, list)),
                None => unnamed.push(list),
            }
        }
        let free: Vec<_> = positions.iter().copied().filter(|name| !bound.has(name)).collect();
        bound.0.extend(free.into_iter().zip(unnamed));
        bound
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(known, _)| *known == name)
    }

    pub(crate) fn list(&self, name: &str) -> &[Word] {
        self.0.iter().find(|(known, _)| *known == name).map_or(&[], |(_, list)| list)
    }

    /// The parameter's value, if it is no list.
    pub(crate) fn one(&self, name: &str) -> Option<&Word> {
        if let [only] = self.list(name) { Some(only) } else { None }
    }
}

/// The full name, whether it takes a value, and what follows a colon.
fn parameter(text: &str) -> Option<(&'static str, bool, &str)> {
    // The switches of cmd's `del` and `rd`, and of the `rm` that PowerShell leaves alone on Unix.
    match text.to_ascii_lowercase().as_str() {
        "/s" | "-rf" | "-fr" => return Some(("recurse", false, "")),
        "/q" | "/f" | "/y" | "-p" => return Some(("force", false, "")),
        _ => {}
    }
    let typed = text.strip_prefix('-').filter(|it| it.starts_with(char::is_alphabetic))?;
    let (typed, joined) = typed.split_once(':').unwrap_or((typed, ""));
    let typed = typed.to_ascii_lowercase();
    let mut known = PARAMETERS.split_whitespace();
    let exact = known.clone().find(|name| name.trim_end_matches('=') == typed);
    let found = exact.or_else(|| known.find(|name| name.starts_with(&typed))).unwrap_or_default();
    let name = match found.trim_end_matches('=') {
        "literalpath" | "lp" | "pspath" | "filepath" => "path",
        "type" => "itemtype",
        "inputobject" | "target" => "value",
        "wi" => "whatif",
        name => name,
    };
    Some((name, found.ends_with('='), joined))
}
