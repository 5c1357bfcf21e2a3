//! Reads the arguments of `fd` as the `find` that they amount to.

use regex::RegexBuilder;

use super::expression::wildcard;
use super::visit::{Act, Query, Test};
use crate::Command;
use crate::find::Find;
use crate::options::Options;

const VALUED: &str = "-e, --extension, -t, --type, -E, --exclude, -d, --max-depth, --min-depth,
    -j, --threads, -c, --color, --search-path";
const UNDERSTOOD: &str = "-H, --hidden, -I, --no-ignore, -u, --unrestricted, -g, --glob, -F,
    --fixed-strings, -i, --ignore-case, -s, --case-sensitive, -0, --print0, -a, --absolute-path,
    -p, --full-path, -L, --follow, --regex, --strip-cwd-prefix";
/// Ignore files are not read. These are what nearly all of them name.
const IGNORED: [&str; 4] = ["node_modules", "target", "__pycache__", "venv"];

pub(super) fn read(command: &Command) -> Option<Query> {
    let find = Find::read(command)?;
    let options = Options::read(find.expression, VALUED);
    let is_known = |name: &str| [VALUED, UNDERSTOOD].iter().any(|it| andon_text::listed(it, name));
    if options.found.iter().any(|(name, _)| !is_known(name))
        || find.expression.iter().any(|word| !word.literal)
    {
        return None;
    }
    let values = |names| options.values(names).map(|word| word.text.as_str());
    let named = |glob: &str| Some(Test::Name(wildcard(glob.trim_end_matches('/'))?, false));
    let ignored =
        IGNORED.into_iter().filter(|_| !options.has("-I, --no-ignore, -u, --unrestricted"));
    let mut skipped = Vec::new();
    for glob in values("-E, --exclude").chain(ignored) {
        skipped.push(match glob.trim_end_matches('/') {
            path if path.contains('/') => Test::Path(wildcard(&format!("*/{path}"))?, false),
            name => named(name)?,
        });
    }
    skipped.extend((!options.has("-H, --hidden, -u, --unrestricted")).then_some(Test::Hidden));

    let words = options.words();
    let mut wanted = Vec::from_iter(words.first().map(|pattern| by_pattern(pattern, &options)));
    let endings =
        values("-e, --extension").map(|it| named(&format!("*.{}", it.trim_start_matches('.'))));
    let endings: Vec<Test> = endings.collect::<Option<_>>()?;
    wanted.extend((!endings.is_empty()).then_some(Test::Any(endings)));
    let kinds: String = values("-t, --type").filter_map(|kind| kind.chars().next()).collect();
    wanted.extend((!kinds.is_empty()).then_some(Test::Kind(kinds)));
    wanted.push(Test::Act(if find.acts() { Act::Execute(0) } else { Act::Print }));

    let mut roots: Vec<String> =
        words.iter().skip(1).copied().chain(values("--search-path")).map(str::to_owned).collect();
    if roots.is_empty() {
        roots.push(".".to_owned());
    }
    let depth = |names| options.value(names).and_then(|word| word.text.parse().ok());
    let pruned = Test::All(vec![Test::Any(skipped), Test::Prune]);
    Some(Query {
        roots,
        least_depth: depth("--min-depth").unwrap_or(1),
        most_depth: depth("-d, --max-depth").unwrap_or(usize::MAX),
        test: Test::Any(vec![pruned, Test::All(wanted)]),
        executions: 1,
    })
}

fn by_pattern(pattern: &str, options: &Options) -> Test {
    let any_case = options.has("-i, --ignore-case")
        || !options.has("-s, --case-sensitive") && !pattern.contains(char::is_uppercase);
    let is_of_path = options.has("-p, --full-path");
    let test = if options.has("-g, --glob") {
        wildcard(pattern)
            .map(|it| if is_of_path { Test::Path(it, any_case) } else { Test::Name(it, any_case) })
    } else {
        let text =
            if options.has("-F, --fixed-strings") { &regex::escape(pattern) } else { pattern };
        let regex = RegexBuilder::new(text).case_insensitive(any_case).build().ok();
        regex.map(if is_of_path { Test::PathRegex } else { Test::NameRegex })
    };
    test.unwrap_or(Test::Unknown)
}
