//! The expressions of GitHub's and GitLab's workflows, as far as they can be settled.

const DEEPEST: usize = 16;

/// Gives the value of a name, or `None` if it cannot be known. What is not set is empty.
pub(super) type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Whether a condition holds, if that can be known.
pub(super) fn holds(expression: &str, lookup: Lookup) -> Option<bool> {
    let expression = expression.trim();
    let inside = expression.strip_prefix("${{").and_then(|rest| rest.strip_suffix("}}"));
    value(inside.unwrap_or(expression), lookup).as_deref().map(is_true)
}

pub(super) fn value(expression: &str, lookup: Lookup) -> Option<String> {
    evaluate(expression, lookup, 0)
}

fn is_true(value: &str) -> bool {
    !matches!(value, "" | "false" | "0")
}

fn evaluate(text: &str, lookup: Lookup, depth: usize) -> Option<String> {
    let text = Some(text.trim()).filter(|_| depth < DEEPEST)?;
    let inner = |text: &str| evaluate(text, lookup, depth + 1);
    // `||` is settled by a true side and `&&` by a false one, whatever the other sides are.
    for (operator, settles) in [("||", true), ("&&", false)] {
        let sides = split(text, operator);
        if sides.len() > 1 {
            let values: Vec<_> = sides.into_iter().map(inner).collect();
            let settling = values.iter().flatten().find(|value| is_true(value) == settles).cloned();
            return settling.or_else(|| values.into_iter().collect::<Option<Vec<_>>>()?.pop());
        }
    }
    for (operator, wanted) in [("==", true), ("!=", false)] {
        if let [left, right] = split(text, operator)[..] {
            return Some((inner(left)?.eq_ignore_ascii_case(&inner(right)?) == wanted).to_string());
        }
    }
    for (operator, wanted) in [("=~", true), ("!~", false)] {
        if let [left, pattern] = split(text, operator)[..] {
            return Some((is_match(&inner(left)?, pattern)? == wanted).to_string());
        }
    }
    if let Some(rest) = text.strip_prefix('!') {
        return Some((!is_true(&inner(rest)?)).to_string());
    }
    if let Some(quote) = text.chars().next().filter(|first| matches!(first, '\'' | '"')) {
        return Some(text.trim_matches(quote).to_owned());
    }
    let Some((function, arguments)) = text.strip_suffix(')').and_then(|text| text.split_once('('))
    else {
        return match text {
            "null" => Some(String::new()),
            _ if matches!(text, "true" | "false") || text.parse::<f64>().is_ok() => {
                Some(text.to_owned())
            }
            name => lookup(name),
        };
    };
    let compare = |test: fn(&str, &str) -> bool| match split(arguments, ",")[..] {
        [whole, part] => {
            Some(test(&inner(whole)?.to_lowercase(), &inner(part)?.to_lowercase()).to_string())
        }
        _ => None,
    };
    match function.trim().to_lowercase().as_str() {
        "" | "fromjson" => inner(arguments),
        "success" | "always" => Some("true".to_owned()),
        "failure" | "cancelled" => Some("false".to_owned()),
        "contains" => compare(|whole, part| whole.contains(part)),
        "startswith" => compare(|whole, part| whole.starts_with(part)),
        "endswith" => compare(|whole, part| whole.ends_with(part)),
        _ => None,
    }
}

/// Whether a value fits a GitLab pattern that is only a choice of words, such as `/^(main|v.*)$/`.
pub(super) fn is_match(value: &str, pattern: &str) -> Option<bool> {
    let (pattern, _) = pattern.trim().strip_prefix('/')?.rsplit_once('/')?;
    if pattern.contains("(?") {
        return None;
    }
    let has_start = |choice: &str| {
        let choice = choice.trim_start_matches(['^', '(']);
        let start = choice.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
        start.filter(|start| !start.is_empty()).map(|start| value.contains(start))
    };
    let choices: Option<Vec<bool>> = pattern.split('|').map(has_start).collect();
    choices.map(|choices| choices.contains(&true)).or(value.is_empty().then_some(false))
}

/// The parts between the operators that are in no quotes or brackets.
fn split<'a>(text: &'a str, operator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_i32, None);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if quote == Some(letter) => quote = None,
            _ if quote.is_some() || at < start => {}
            '\'' | '"' => quote = Some(letter),
            '(' => depth += 1,
            ')' => depth -= 1,
            _ if depth == 0 && text[at..].starts_with(operator) => {
                parts.push(&text[start..at]);
                start = at + operator.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}
