//! Commands that are known to run no check.

use andon_text::listed;

use super::Names;
use crate::Command;
use crate::options::Options;
use crate::powershell::cmdlets::is_cmdlet;

/// Whatever their arguments. Those that only read are known elsewhere, and are here only if some
/// of their options write.
const PROGRAMS: &[Names] = &[
    // The shell's own.
    "alias, unalias, bg, fg, jobs, disown, declare, typeset, readonly, shift, return, trap, ulimit,
    umask, hash, history, let, mapfile, readarray, getopts, shopt, setopt, dirs, clear, reset, yes,
    command, exec, activate, Activate.ps1, deactivate, test, ((, tput, stty, tty",
    // Files and text.
    "cp, mv, rm, rmdir, mkdir, touch, ln, chmod, chown, chgrp, install, mktemp, mkfifo, truncate,
    dd, sync, shred, unlink, trash, rsync, scp, tar, zip, unzip, gzip, gunzip, bzip2, xz, zstd, 7z,
    patch, sed, gsed, awk, gawk, ed, sd, rg, tree, xxd, date, cal, bc, base64, iconv, dos2unix,
    split, csplit, join, shuf, expand, fmt, envsubst, sponge, md5, sha512sum, cloc, tokei, locate,
    mdfind, xattr, plutil, xmllint, pdftotext, pandoc, convert, magick, sips, ffmpeg, ffprobe, cat,
    ls, grep, head, tail, find, echo, nm, objdump, readelf, otool, ldd, strip, ar, ctags, xcbeautify,
    xcpretty",
    // Processes, the network and the system.
    "kill, pkill, killall, fuser, top, htop, pidof, pstree, curl, wget, http, nc, ping, dig, host,
    nslookup, ss, netstat, ip, ifconfig, hostname, openssl, gpg, ssh-keygen, ssh-add, uuidgen, open,
    xdg-open, code, pbcopy, pbpaste, xclip, systemctl, service, journalctl, launchctl, dmesg,
    sysctl, sw_vers, lscpu, lsb_release, getent, getconf, locale, groups, mount, nvidia-smi,
    pkg-config, xcode-select, defaults, findstr, tasklist, taskkill, chcp",
    // Hosts, databases and installers.
    "gh, glab, hg, svn, psql, mysql, sqlite3, redis-cli, mongosh, pg_isready, pg_ctl, pg_dump,
    createdb, dropdb, apt, apt-get, apt-cache, dpkg, apk, yum, dnf, pacman, brew, winget, choco,
    pip, virtualenv, gem, rustup, nvm, fnm, pyenv, rbenv, asdf, corepack, direnv",
    // Servers and watchers.
    "uvicorn, gunicorn, hypercorn, daphne, streamlit, puma, nodemon, http-server, serve,
    live-server, webpack-dev-server, air, cargo-watch, ptw, pm2",
];

/// Programs, and those of their subcommands that run no check.
const SUBCOMMANDS: &[(Names, Names)] = &[
    (
        "npm, pnpm, yarn, bun",
        "install, i, add, remove, rm, uninstall, un, update, up, upgrade, view, info, show, ls,
        list, why, explain, outdated, audit, init, create, link, unlink, config, get, set, cache,
        store, prune, dedupe, rebuild, root, bin, prefix, whoami, login, search, pkg, pm, help,
        approve-builds",
    ),
    ("npm, pnpm, bun", "ci"),
    ("deno", "install, add, remove, cache, info, init, upgrade, outdated, doc, serve"),
    (
        "composer",
        "install, update, require, remove, show, info, outdated, why, dump-autoload, dumpautoload,
        init, config, validate, audit, clear-cache, create-project",
    ),
    (
        "bundle, bundler",
        "install, update, add, remove, lock, list, show, info, config, check, outdated",
    ),
    (
        "uv, poetry, pipenv, pdm, rye, pipx, pixi, conda, mamba, micromamba",
        "install, sync, add, remove, uninstall, lock, update, pip, venv, env, init, new, create,
        list, show, info, tree, export, python, cache, config, version, activate, deactivate,
        search",
    ),
    ("mise", "install, i, use, ls, list, current, which, where, trust, env, activate, doctor"),
    ("pre-commit", "install, uninstall, autoupdate, clean, gc, install-hooks"),
    (
        "cargo",
        "add, remove, rm, update, install, uninstall, new, init, clean, tree, metadata, fetch,
        search, info, vendor, generate-lockfile, locate-project, pkgid, version, help, watch, expand",
    ),
    ("go", "mod, get, install, env, list, doc, version, clean, work, generate, help"),
    ("dotnet", "restore, add, remove, new, clean, list, sln, nuget, tool, workload, watch, ef"),
    ("mix", "deps, deps.*, ecto.*, phx.*, clean, new, help, hex.*, local.*"),
    ("dart, flutter", "pub, clean, doctor, create, devices, config, upgrade, gen-l10n"),
    ("flutter", "run"),
    ("swift", "package"),
    ("pod", "install, update, repo"),
    ("bazel, bazelisk", "query, cquery, aquery, info, clean, fetch, shutdown, version"),
    ("meson", "setup, configure, introspect"),
    (
        "vite, next, nuxt, nuxi, astro, ng, nest, remix, gatsby",
        "dev, serve, start, preview, generate, g",
    ),
    ("react-scripts, craco, vue-cli-service, expo, storybook, wrangler", "start, serve, dev"),
    (
        "playwright, cypress",
        "install, install-deps, open, codegen, show-report, show-trace, verify",
    ),
    ("prisma, drizzle-kit", "generate, migrate, db, push, studio"),
    ("coverage", "report, html, xml, json, lcov, combine, erase, annotate"),
    (
        "rails",
        "s, server, g, generate, d, destroy, routes, new, about, db:*, assets:*, log:*, tmp:*",
    ),
    (
        "manage.py, django-admin, django",
        "runserver, migrate, makemigrations, showmigrations, sqlmigrate, collectstatic, startapp,
        createsuperuser, loaddata, dumpdata, makemessages, compilemessages",
    ),
    (
        "artisan",
        "serve, migrate, migrate:*, make:*, route:*, config:*, cache:*, view:*, db:*, key:*",
    ),
    ("flask", "run, routes, db"),
    ("alembic", "upgrade, downgrade, revision, history, current, heads"),
    ("terraform, tofu", "init, show, output, state, providers, version"),
    ("golangci-lint", "version, linters, cache, config, help"),
    (
        "docker, podman, docker-compose, podman-compose, nerdctl, sail, ddev, lando, vagrant",
        "ps, logs, build, buildx, up, down, start, stop, restart, kill, rm, rmi, pull, push, tag,
        images, image, inspect, info, version, cp, network, volume, system, stats, top, port,
        config, login, ls, context, status, describe, halt",
    ),
    ("kubectl, oc", "get, describe, logs, apply, delete, config, top, rollout, port-forward, cp"),
    ("jj", "status, st, log, diff, show, new, describe, commit, squash, rebase, git, bookmark"),
];

/// Options that take a value, and may come before one of those subcommands.
const VALUED: Names = "-C, --dir, --cwd, --prefix, -F, --filter, --workspace, --directory,
    --project, --manifest-path, -f, --file, -p, --project-name, --profile, --env-file, --context,
    -n, --namespace, --port, --host, --mode";

pub(super) fn is_idle(command: &Command, name: &str) -> bool {
    let words = command.words();
    if matches!(words.as_slice(), [_, "--version" | "--help" | "-version" | "-V" | "--info"]) {
        return true;
    }
    match name {
        "git" => command.git().is_none_or(|git| {
            let has = |names| git.args.iter().any(|arg| listed(names, &arg.text));
            match git.subcommand {
                "bisect" | "hook" => !has("run"),
                "rebase" => !has("-x*, --exec*"),
                "submodule" => !has("foreach"),
                _ => true,
            }
        }),
        "fd" | "fdfind" => !command.has_arg("-x, -X, --exec, --exec-batch"),
        "env" => !command.has_arg("-S*, --split-string*"),
        "source" | "." => words.get(1).is_some_and(|file| sets_environment(file)),
        // With no subcommand these install, serve, configure or only print.
        "yarn" | "bundle" | "vite" if first_operand(command).is_none() => true,
        "cmake" => !command.has_arg("--build, --workflow, -P, -E"),
        "prettier" | "gofmt" | "gofumpt" | "goimports" | "shfmt" | "clang-format" => true,
        "npm" | "pnpm" | "yarn" | "bun" if matches!(words.as_slice(), [_, "-v"]) => true,
        _ if PROGRAMS.iter().any(|programs| listed(programs, name)) || is_cmdlet(name) => true,
        _ => has_idle_subcommand(command, name),
    }
}

fn has_idle_subcommand(command: &Command, name: &str) -> bool {
    let mut rows = SUBCOMMANDS.iter().filter(|(programs, _)| listed(programs, name)).peekable();
    let Some(subcommand) = rows.peek().and_then(|_| first_operand(command)) else {
        return false;
    };
    // With these, a service is a test run whose end is waited for.
    let awaits = command.has_arg("--abort-on-container-exit, --exit-code-from*");
    let is_detached =
        subcommand == "run" && listed("docker, podman", name) && command.is_detached();
    is_detached || !awaits && rows.any(|(_, subcommands)| listed(subcommands, subcommand))
}

fn first_operand(command: &Command) -> Option<&str> {
    // To pnpm and others, `-w` stands alone.
    let valued = if command.program == "npm" { "-w, --workspace, --prefix" } else { VALUED };
    let operands = Options::read(&command.args, valued).words();
    operands.into_iter().find(|word| !listed("compose, container, +*", word))
}

fn sets_environment(file: &str) -> bool {
    let mut parts = file.rsplit('/').take(1).flat_map(|name| name.split(['.', '-', '_']));
    parts.any(|part| {
        listed(
            "activate, env, envrc, profile, bashrc, zshrc, zprofile, nvm, conda, asdf, sdkman",
            part,
        )
    })
}
