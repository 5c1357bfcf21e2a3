//! Programs that run a command in a container, or on another system.

use std::path::{Path, PathBuf};

use andon_text::{listed, paths};

use crate::command::plain_name;
use crate::options::Options;
use crate::walk::follow;
use crate::{Command, Script, Word};

const ENGINES: &str = "docker, podman, nerdctl, docker-compose, podman-compose";
/// The options before `exec` or `run` that take a value, those of Compose included.
const ENGINE_VALUED: &str = "-H, --host, -c, --context, --config, -l, --log-level, -f, --file, -p,
    --project-name, --project-directory, --profile, --env-file, --ansi, --progress";
const RUN_VALUED: &str = "-e, --env, --env-file, --env-from-file, -u, --user, -w, --workdir, -v,
    --volume, --volumes-from, --mount, --tmpfs, -p, --publish, --expose, --name, --network, --net,
    --network-alias, --add-host, --dns, --link, -h, --hostname, --entrypoint, --platform, --pull,
    -l, --label, -m, --memory, --memory-swap, --cpus, --cpuset-cpus, --shm-size, --gpus, --device,
    --cap-add, --cap-drop, --security-opt, --ulimit, --ipc, --pid, --pids-limit, --userns,
    --group-add, --restart, --runtime, --log-driver, --log-opt, --index, -a, --attach, --pod";
/// What Sail, DDEV and Lando pass on to a program of the same name.
const TOOLING: &str = "php, composer, node, npm, npx, pnpm, yarn, bun, python, pytest, phpunit,
    pest, pint, phpstan, artisan";
/// Where a project is usually mounted.
const MOUNTS: &[&str] = &[
    "/app",
    "/code",
    "/src",
    "/srv/app",
    "/usr/src/app",
    "/vagrant",
    "/var/www/html",
    "/work",
    "/workspace",
];

impl Command {
    /// What it runs in a container, as if in this command's folder. The files that those commands
    /// write are not this machine's. `None` also if the line does not say what runs there.
    pub fn in_container(&self) -> Option<Script> {
        let words = inner_words(plain_name(&self.program), &self.args)?;
        // Options in the place of a program are for the image's own entry point.
        words.first().filter(|program| !program.text.starts_with('-'))?;
        let mut script = follow(self, words);
        for command in &mut script.commands {
            command.cwd = command.cwd.take().and_then(|inner| self.outside(inner));
        }
        Some(script)
    }

    /// Whether it leaves a container running, and so shows no result.
    pub(crate) fn is_detached(&self) -> bool {
        engine(&self.args).is_some_and(|(options, _)| options.has("-d, --detach"))
    }

    fn outside(&self, inner: PathBuf) -> Option<PathBuf> {
        let is_outer = self.cwd.as_ref().is_some_and(|outer| inner.starts_with(outer));
        match MOUNTS.iter().find_map(|mount| inner.strip_prefix(Path::new(mount)).ok()) {
            Some(below) if !is_outer => Some(paths::normalise(&self.cwd.as_ref()?.join(below))),
            _ => Some(inner),
        }
    }
}

fn inner_words(program: &str, args: &[Word]) -> Option<Vec<Word>> {
    let verb = args.first().map_or("", |word| word.text.as_str());
    let rest = args.get(1..).unwrap_or_default();
    let past = |args, valued| Options::leading(args, valued).1;
    let after = |names| args.get(args.iter().position(|arg| listed(names, &arg.text))? + 1..);
    let prefixed = |first: &str, rest: &[Word]| [&[Word::plain(first)], rest].concat();
    match (program, verb) {
        _ if listed(ENGINES, program) => {
            let (options, words) = engine(args)?;
            let entry = options.value("--entrypoint").filter(|entry| !entry.text.is_empty());
            let words = entry.into_iter().chain(words).cloned().collect();
            Some(words).filter(|_| !options.has("-d, --detach"))
        }
        ("kubectl" | "oc", _) if after("exec").is_some() => after("--").map(<[Word]>::to_vec),
        ("devcontainer", "exec") => {
            let valued = "--workspace-folder, --config, --container-id, --id-label, --remote-env";
            Some(past(rest, valued).to_vec())
        }
        ("ddev", "exec" | ".") => shell(past(rest, "-s, --service, -d, --dir")),
        ("sail", "test" | "dusk") => Some(prefixed("artisan", args)),
        ("sail", "art" | "a") => Some(prefixed("artisan", rest)),
        ("sail", "bin" | "run") => Some(rest.to_vec()),
        ("sail", "shell" | "bash") => Some(prefixed("bash", rest)),
        ("sail" | "ddev" | "lando", _) if listed(TOOLING, verb) => Some(args.to_vec()),
        ("lando", "exec") => after("--").map(<[Word]>::to_vec),
        ("lando" | "vagrant", "ssh") => shell(after("-c, --command")?.get(..1)?),
        ("nix", "develop" | "shell") => after("-c, --command").map(<[Word]>::to_vec),
        ("nix-shell", _) => shell(after("--run, --command")?.get(..1)?),
        ("devbox", "run") => shell(after("--")?),
        ("wsl", _) => {
            let (options, words) = Options::leading(args, "-d, --distribution, -u, --user, --cd");
            let manages = options
                .found
                .iter()
                .any(|(name, _)| !listed("-d, --distribution, -u, --user, --cd, -e, --exec", name));
            Some(words.to_vec()).filter(|_| !manages)
        }
        _ => None,
    }
}

/// The options of `exec` or `run`, and the words after the container, service or image.
fn engine(args: &[Word]) -> Option<(Options<'_>, &[Word])> {
    let (mut verb, mut rest) = Options::leading(args, ENGINE_VALUED).1.split_first()?;
    if listed("compose, container", &verb.text) {
        (verb, rest) = Options::leading(rest, ENGINE_VALUED).1.split_first()?;
    }
    let (options, rest) = Options::leading(rest, RUN_VALUED);
    let words = match rest.get(1..)? {
        [separator, words @ ..] if separator.text == "--" => words,
        words => words,
    };
    listed("exec, run", &verb.text).then_some((options, words))
}

/// A single word is a line for a shell, and several are a command.
fn shell(words: &[Word]) -> Option<Vec<Word>> {
    match words {
        [] => None,
        [line] => Some(vec![Word::plain("sh"), Word::plain("-c"), line.clone()]),
        _ => Some(words.to_vec()),
    }
}
