//! Programs that create, copy, move and remove whole files.

use std::path::Path;

use andon_text::listed;

use super::Changes;
use super::WriteKind::{self, *};
use crate::command::{LONGEST_PATH, base_name, is_device, resolve};
use crate::find::Find;
use crate::options::Options;
use crate::{Command, Word};

const RSYNC_VALUED: &str = "-e, --rsh, -f, --filter, --exclude, --include, --exclude-from,
    --include-from, --files-from, --chmod";
const CURL_VALUED: &str = "-H, -d, -X, -u, -A, -e, -F, -w, -m, -b, -c, -D, -T, -x, -K,
    -r";

pub(super) fn read(command: &Command, changes: &mut Changes) {
    let options = |valued| Options::read(&command.args, valued);
    match command.program.as_str() {
        "rm" => {
            let options = options("");
            let recursive = options.has("-r, -R, --recursive");
            changes.add_trees(options.operands, Remove, recursive);
        }
        "rimraf" | "trash" | "trash-put" | "rmtrash" | "srm" => {
            changes.add_trees(options("").operands, Remove, true)
        }
        "gio" if command.args.first().is_some_and(|verb| listed("trash, remove", &verb.text)) => {
            changes.add_trees(options("").operands.into_iter().skip(1), Remove, true)
        }
        "shred" => {
            let options = options("-n, -s, --iterations, --size");
            let kind = if options.has("-u, --remove") { Remove } else { Modify };
            changes.add_all(options.operands, kind);
        }
        "ditto" => ditto(command, changes),
        "mkfile" => changes.add_all(options("").operands.into_iter().skip(1), Replace),
        "zmv" | "rename" if !options("").has("-n") => changes.hide(),
        "rmdir" | "unlink" => changes.add_all(options("").operands, Remove),
        "touch" => changes.add_all(options("-d, -r, -t, --date, --reference").operands, Touch),
        "mkdir" => changes.add_all(options("-m, --mode").operands, Touch),
        "truncate" => changes.add_all(options("-s, -r, --size, --reference").operands, Modify),
        "chmod" | "chown" | "chgrp" => mode(command, changes),
        "tee" | "sponge" => tee(command, changes),
        "cp" | "mv" | "ln" | "install" => copy(command, changes),
        "rsync" => rsync(command, changes),
        "curl" | "wget" => download(command, changes),
        "sort" => {
            changes.add_all(options("-o, --output, -k, -t, -S, -T").value("-o, --output"), Replace)
        }
        "uniq" => changes.add_all(options("-f, -s, -w").operands.get(1).copied(), Replace),
        "dd" => {
            let target =
                command.args.iter().find_map(|arg| Some(arg.piece(arg.text.strip_prefix("of=")?)));
            let keeps_rest = command.args.iter().any(|arg| arg.text.contains("notrunc"));
            changes.add_all(&target, if keeps_rest { Modify } else { Replace });
        }
        "tar" if extracts(command) => changes.hide(),
        "unzip" if !options("-d").has("-l, -p, -t, -v, -Z, -c") => changes.hide(),
        _ => find(command, changes),
    }
}

fn find(command: &Command, changes: &mut Changes) {
    let Some(find) = Find::read(command) else { return };
    changes.add_all(find.reports, Replace);
    if let Some(names) = &command.deleted {
        return names.iter().for_each(|name| _ = changes.add(&Word::plain(name), Remove));
    }
    for found in find.found.iter().filter(|_| find.deletes) {
        changes.add_trees([found], Remove, !found.glob);
    }
}

fn extracts(command: &Command) -> bool {
    let options = Options::read(&command.args, "-f, -C");
    let mode = command.args.first().map_or("", |mode| &mode.text);
    let old_style = !mode.starts_with('-') && mode.contains('x');
    (old_style || options.has("-x, --extract")) && !options.has("-O, --to-stdout")
}

fn mode(command: &Command, changes: &mut Changes) {
    // `chmod -x f` gives its mode in the shape of an option.
    let options = Options::read(&command.args, "--reference");
    let mode_given = options.has("-r, -w, -x, -X, -s, -t, --reference");
    let files = options.operands.iter().copied().skip(usize::from(!mode_given));
    changes.add_trees(files, Mode, options.has("-R, --recursive"));
}

fn tee(command: &Command, changes: &mut Changes) {
    // Each file gets its own copy of the text.
    const MAX_COPIES: usize = 4;
    let options = Options::read(&command.args, "");
    let kind = if options.has("-a, --append") { Append } else { Replace };
    for (index, file) in options.operands.iter().enumerate() {
        if let Some(write) =
            changes.add(file, kind).filter(|_| command.stdin_literal && index < MAX_COPIES)
        {
            write.content.clone_from(&command.stdin);
        }
    }
}

/// Whether the last operand of a copy is a folder to put things in.
#[derive(Clone, Copy, PartialEq)]
enum IsFolder {
    Yes,
    No,
    Maybe,
}

pub(super) struct Transfer {
    pub kind: WriteKind,
    pub recursive: bool,
    pub moves: bool,
}

fn copy(command: &Command, changes: &mut Changes) {
    let program = command.program.as_str();
    let valued = "-t, --target-directory, -S, --suffix, -m, --mode, -o, --owner, -g, --group";
    let options = Options::read(&command.args, valued);
    if program == "install" && options.has("-d, --directory") {
        return changes.add_all(options.operands, Touch);
    }
    if options.has("--parents") {
        return changes.hide();
    }
    let moves = program == "mv";
    let links =
        program == "ln" || program == "cp" && options.has("-s, -l, --symbolic-link, --link");
    let recursive = moves || program == "cp" && options.has("-r, -R, -a, --recursive, --archive");
    let transfer = Transfer { kind: if links { Link } else { Replace }, recursive, moves };
    let first = changes.writes.len();
    match (options.value("-t, --target-directory"), options.operands.as_slice()) {
        (Some(folder), sources) => transfer.record(sources, folder, IsFolder::Yes, changes),
        (None, [source]) if program == "ln" => {
            transfer.record(&[source], &Word::plain("."), IsFolder::Yes, changes)
        }
        (None, [source, target])
            if options.has("-T, --no-target-directory") || links && options.has("-n") =>
        {
            transfer.record(&[source], target, IsFolder::No, changes);
        }
        (None, operands) => transfer.onto_last_operand(operands, changes),
    }
    if program == "ln" && options.has("-s, --symbolic") && !options.has("-r, --relative") {
        // A symbolic link's text is read from the folder that holds the link.
        for (write, source) in changes.writes.iter_mut().skip(first).zip(&options.operands) {
            write.source = resolve(write.path.parent(), &source.text).filter(|_| source.literal);
        }
    }
}

impl Transfer {
    pub(super) fn onto_last_operand(&self, operands: &[&Word], changes: &mut Changes) {
        let Some((target, sources)) = operands.split_last() else { return };
        if !target.literal && sources.is_empty() {
            changes.hide();
        }
        // `mv old new/` renames a folder when `new` does not exist, and so does `cp -r`.
        let may_be_new =
            |source: &&Word| self.recursive && Path::new(&source.text).extension().is_none();
        let slash = target.text.ends_with('/') && !sources.iter().any(may_be_new);
        let is_folder = sources.len() > 1
            || slash
            || listed("., ..", base_name(target.text.trim_end_matches('/')));
        let folder = if is_folder { IsFolder::Yes } else { IsFolder::Maybe };
        self.record(sources, target, folder, changes);
    }

    fn record(&self, sources: &[&Word], target: &Word, folder: IsFolder, changes: &mut Changes) {
        for source in sources.iter().filter(|_| target.text.len() <= LONGEST_PATH) {
            if self.moves {
                changes.add_trees([*source], MoveAway, true);
            }
            let name = base_name(source.text.trim_end_matches('/'));
            let inside = Word {
                text: format!("{}/{name}", target.text),
                literal: target.literal && (source.literal || !name.contains(['$', '`', '{', ')'])),
                glob: target.glob || source.glob && name.contains(['*', '?', '[']),
            };
            let (from, if_folder) = (changes.resolve(source), changes.resolve(&inside));
            // `cp -r a/. b` merges into b. It is not known to change any one file there.
            if name == "."
                || folder == IsFolder::Maybe && if_folder.is_none() && !is_file_like(target)
            {
                changes.hide();
            } else if let Some(write) =
                changes.add(if folder == IsFolder::Yes { &inside } else { target }, self.kind)
            {
                write.recursive = self.recursive;
                write.source = from;
                write.if_folder = if_folder.filter(|_| folder == IsFolder::Maybe);
            }
        }
    }
}

/// macOS's `ditto` merges a folder into its target, where `cp` would put it inside.
fn ditto(command: &Command, changes: &mut Changes) {
    let options = Options::read(&command.args, "--arch, --bom");
    let [sources @ .., target] = options.operands.as_slice() else { return };
    let transfer = Transfer { kind: Replace, recursive: true, moves: false };
    if options.has("-x") {
        return changes.hide();
    }
    for source in sources {
        let is_file = is_file_like(source) && !options.has("-c");
        transfer.record(
            &[source],
            target,
            if is_file { IsFolder::Maybe } else { IsFolder::No },
            changes,
        );
    }
}

fn is_file_like(word: &Word) -> bool {
    Path::new(&word.text).extension().is_some() || is_device(&word.text)
}

fn rsync(command: &Command, changes: &mut Changes) {
    let options = Options::read(&command.args, RSYNC_VALUED);
    let is_remote =
        |word: &Word| word.text.split('/').next().is_some_and(|head| head.contains(':'));
    let [sources @ .., target] = options.operands.as_slice() else { return };
    if is_remote(target) || options.has("-n, --dry-run, --list-only") {
        return;
    }
    let merges = sources.iter().any(|source| source.text.ends_with('/') || is_remote(source));
    if merges || options.has("-R, --relative, --files-from") {
        changes.hide();
    } else {
        let recursive = options.has("-r, -a, --recursive, --archive");
        let moves = options.has("--remove-source-files");
        Transfer { kind: Replace, recursive, moves }.onto_last_operand(&options.operands, changes);
    }
}

fn download(command: &Command, changes: &mut Changes) {
    let is_curl = command.program == "curl";
    let (output, folder, others) = match is_curl {
        true => ("-o, --output", "--output-dir", CURL_VALUED),
        false => ("-O, --output-document", "-P, --directory-prefix", "-o, -a, -T, -t, -U, -e, -i"),
    };
    let options = Options::read(&command.args, &[output, folder, others].join(", "));
    let folder = options.value(folder).filter(|folder| folder.text.len() <= LONGEST_PATH);
    let in_folder = |name: Word| match folder {
        Some(folder) => {
            let text = format!("{}/{}", folder.text, name.text);
            Word { text, literal: folder.literal && name.literal, glob: false }
        }
        None => name,
    };
    for file in options.values(output).filter(|file| file.text != "-") {
        changes.add(&if is_curl { in_folder(file.clone()) } else { file.clone() }, Replace);
    }
    // Without -O, wget never overwrites: it picks a new name.
    let (keeps_name, kind) = match is_curl {
        true => (options.has("-O, --remote-name"), Replace),
        false => (!options.has(output) && !options.has("--spider"), Touch),
    };
    let is_url = |word: &&&Word| word.text.contains("://") || !word.literal;
    for url in options.operands.iter().filter(is_url).filter(|_| keeps_name) {
        let name = base_name(url.text.split(['?', '#']).next().unwrap_or_default());
        changes.add(&in_folder(Word { glob: false, ..url.piece(name) }), kind);
    }
}
