//! Secrets that only the program gives away: `mysql -pX`, `curl -u X`, `gh secret set K -b X`.

use super::Span;
use super::names::{Secrecy, lower_case, secrecy};
use super::shell::Word;
use super::values::{is_file, is_setting};
use crate::listed;

/// No program's name is looked for beyond this many words of a command.
const MOST_WORDS: usize = 48;
/// The body of a request is not needed, and its secrets go by any name.
const CURL: &str = "-u, -U, --user, --proxy-user, -b, -d, --data, --data-raw, --data-binary,
    --data-urlencode, --json, --oauth2-bearer";

/// Where a program takes a secret.
enum Takes {
    /// After one of these options, or joined to it.
    Options(&'static str),
    /// Only joined to this option, which alone asks for the password.
    Joined(&'static str),
    /// As each operand after so many.
    Operands(usize),
    /// As the value of each `NAME=value`.
    Pairs,
    /// As the word after the name of a secret.
    Setting,
    /// As any `name:password`.
    Login,
}

/// `word` is a program or one of its subcommands, and `next` the word after it. Both are in lower
/// case.
fn takes(word: &str, next: &str) -> &'static [Takes] {
    use Takes::{Joined, Login, Operands, Options, Pairs, Setting};
    match (word, next) {
        ("curl", _) => &[Options(CURL)],
        ("wget", _) => &[Options("--post-data, --body-data")],
        ("invoke-restmethod" | "invoke-webrequest" | "irm" | "iwr", _) => &[Options("-Body")],
        ("mysql" | "mysqldump" | "mysqladmin" | "mysqlsh" | "mysqlimport" | "mysqlcheck", _)
        | ("mariadb" | "mariadb-dump" | "mariadb-admin" | "7z" | "7za" | "rar" | "unrar", _) => {
            &[Joined("-p")]
        }
        ("sshpass" | "twine" | "cqlsh" | "cypher-shell" | "rabbitmqadmin" | "jarsigner", _)
        | ("mongo" | "mongosh" | "mongodump" | "mongorestore" | "mongoimport", _)
        | ("mongoexport" | "poetry", _) => &[Options("-p")],
        ("login" | "supabase", _) | ("auth", "init") => &[Options("-p, -t, -k")],
        ("redis-cli" | "valkey-cli" | "redis-benchmark", _) => &[Options("-a, --pass"), Setting],
        ("http" | "https" | "xh", _) => &[Options("-a")],
        ("sqlcmd" | "bcp" | "isql" | "zip" | "unzip" | "ipmitool", _)
        | ("mosquitto_pub" | "mosquitto_sub", _) => &[Options("-P")],
        ("ldapsearch" | "ldapadd" | "ldapmodify" | "ldapdelete" | "ldapwhoami", _) => {
            &[Options("-w")]
        }
        ("security", _) => &[Options("-w, -p, -P")],
        ("openssl", "passwd") | ("wpa_passphrase", _) => &[Operands(1)],
        ("openssl", _) => &[Options("-k, -K, -hmac, -pass, -passin, -passout")],
        ("ssh-keygen", _) => &[Options("-N, -P")],
        ("smbclient" | "lftp" | "etcdctl", _) => &[Options("-U, -u, --user")],
        ("bundle", "config") => &[Login],
        ("--secret", name) if name.starts_with(char::is_alphabetic) && !name.contains('=') => {
            &[Operands(1)]
        }
        ("useradd" | "usermod", _) => &[Options("-p")],
        ("vercel" | "codecov", _) => &[Options("-t")],
        ("nuget" | "gem", _) => &[Options("-k")],
        ("htpasswd", _) | ("net", "user") | ("user-secrets", "set") => &[Operands(2)],
        ("config", name) if name.contains("token.") || name.contains("oauth.") => &[Operands(1)],
        ("config", name) if name.starts_with("http-basic.") => &[Operands(2)],
        ("alias", "set") => &[Operands(4)],
        ("add_user" | "change_password", _) | ("vault" | "cargo" | "wandb", "login") => {
            &[Operands(1)]
        }
        ("convertto-securestring" | "mkpasswd" | "authtoken" | "add-authtoken", _)
        | ("sqlplus", _) => &[Operands(0)],
        ("secret" | "secrets", "set" | "create" | "put" | "add" | "generic" | "-n")
        | ("kv", "put" | "patch")
        | ("vault", "write")
        | ("put-parameter", _) => &[Options("-b, --body, --value"), Pairs],
        ("set" | "set-item" | "setx" | "setenv" | "config" | "env" | "nmcli", _) => &[Setting],
        _ => &[],
    }
}

pub(super) fn find(command: &[Word], spans: &mut Vec<Span>) {
    for (at, pair) in command.windows(2).take(MOST_WORDS).enumerate() {
        let (mut word, mut next) = ([0; 24], [0; 64]);
        let word = lower_case(pair[0].program(), &mut word);
        let given = &command[at + 1..];
        for takes in takes(word, lower_case(pair[1].text, &mut next)) {
            match takes {
                Takes::Options(options) => spans.extend(after_options(given, options, word)),
                Takes::Joined(option) => {
                    let joined = given.iter().filter(|word| word.text.starts_with(option));
                    spans.extend(joined.filter_map(|word| word.secret_from(option.len())));
                }
                Takes::Operands(skipped) => {
                    let own = given.iter().take_while(|word| !matches!(word.text, ">" | "<" | ")"));
                    let operands = own.filter(|word| !word.text.starts_with('-')).skip(*skipped);
                    spans.extend(operands.take(1).filter_map(|word| word.secret_from(0)));
                }
                Takes::Login => {
                    let logins =
                        given.iter().filter(|it| it.text.contains(':') && !it.text.contains('/'));
                    spans.extend(logins.filter_map(|word| word.secret_from(0)));
                }
                Takes::Pairs => spans.extend(given.iter().filter_map(value_of_pair)),
                Takes::Setting => spans.extend(given.windows(2).filter_map(value_of_setting)),
            }
        }
    }
}

fn after_options(given: &[Word], options: &str, program: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for (at, word) in given.iter().enumerate().filter(|(_, word)| word.text.starts_with('-')) {
        let text = word.text;
        let letter = |at: usize| text.get(at..=at).map(|letter| format!("-{letter}"));
        let has_letter = |at| letter(at).is_some_and(|option| listed(options, &option));
        let is_short = !text.starts_with("--") && !matches!(program, "openssl" | "nuget");
        // As in `curl -sSu`.
        let is_cluster = is_short && text.len() <= 5 && program == "curl";
        if listed(options, text) || is_cluster && has_letter(text.len() - 1) {
            let is_value = |next: &&Word| !next.text.starts_with(['-', '@']);
            found.extend(given.get(at + 1).filter(is_value).and_then(|next| next.secret_from(0)));
        } else if let Some((name, _)) = text.split_once('=').filter(|it| listed(options, it.0)) {
            found.extend(word.secret_from(name.len() + 1));
        } else if is_short && has_letter(1) {
            found.extend(word.secret_from(2));
        }
        // The options of the program that it starts are that program's own.
        if program == "sshpass" && !found.is_empty() {
            break;
        }
    }
    found
}

/// The value in `NAME=value` or `--from-literal=NAME=value`.
fn value_of_pair(word: &Word) -> Option<Span> {
    let pair = word.text.strip_prefix("--from-literal=").unwrap_or(word.text);
    let (_, value) = pair.split_once('=').filter(|_| !pair.starts_with('-'))?;
    word.secret_from(word.text.len() - value.len())
}

/// The value in `set aws_secret_access_key value`. A bare `token` is as likely to be prose.
fn value_of_setting(pair: &[Word]) -> Option<Span> {
    let [name, value] = pair else { return None };
    let name = name.text.rsplit([':', '/']).next()?;
    let is_name = name.bytes().all(super::is_name_byte) && !name.starts_with('-');
    let is_word = name.bytes().all(|b| b.is_ascii_lowercase());
    let is_key = !is_word || matches!(name, "password" | "requirepass" | "masterauth");
    let is_secret = is_name && is_key && secrecy(name) == Secrecy::Certain;
    let is_value = !value.text.starts_with('-') && !is_setting(value.text) && !is_file(value.text);
    (is_secret && is_value).then(|| value.secret_from(0))?
}
