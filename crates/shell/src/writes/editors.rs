//! Programs that edit files in place.

use andon_text::listed;

use super::WriteKind::Modify;
use super::{Changes, apply_patch, patch};
use crate::options::Options;
use crate::{Command, Word};

pub(super) fn read(command: &Command, changes: &mut Changes) {
    let options = |valued| Options::read(&command.args, valued);
    let files: Vec<&Word> = match command.program.as_str() {
        "patch" => return patch::read(command, changes),
        name if listed(apply_patch::NAMES, name) => return apply_patch::read(command, changes),
        "sed" | "gsed" => {
            let (files, sought) = sed_files(&command.args);
            for file in &files {
                if let Some(write) = changes.add(file, Modify) {
                    write.sought.clone_from(&sought);
                }
            }
            return;
        }
        "perl" | "ruby" => perl_files(&command.args).iter().collect(),
        "awk" | "gawk" => awk_files(&command.args),
        "yq" => {
            let options = options("-o, -p, -I");
            let in_place = options.has("-i, --inplace, --in-place");
            options.operands.last().copied().filter(|_| in_place).into_iter().collect()
        }
        "sd" => {
            let options = options("-f, --flags, -n");
            let previews = options.has("-p, --preview");
            options.operands.into_iter().skip(2).filter(|_| !previews).collect()
        }
        "plutil"
            if command.has_arg("-replace, -insert, -remove, -convert")
                && !command.has_arg("-o") =>
        {
            Vec::from_iter(command.args.last())
        }
        "PlistBuddy" | "plistbuddy" => {
            let options = options("-c");
            let prints =
                options.values("-c").all(|it| it.text.to_ascii_lowercase().starts_with("print"));
            options.operands.into_iter().filter(|_| !prints).collect()
        }
        "ed" | "dos2unix" | "unix2dos" => {
            options("-p").operands.into_iter().filter(|file| file.text != "-").collect()
        }
        "ex" | "vi" | "vim" | "nvim" => {
            let operands = options("-c, --cmd, -u, -S").operands;
            operands.into_iter().filter(|file| !file.text.starts_with('+')).collect()
        }
        _ => return,
    };
    changes.add_all(files, Modify);
}

fn awk_files(args: &[Word]) -> Vec<&Word> {
    let options = Options::read(args, "-i, --include, -f, --file, -v, --assign, -F, -e, --source");
    let in_place = options.values("-i, --include").any(|name| name.text.starts_with("inplace"));
    let script = usize::from(!options.has("-f, --file, -e, --source"));
    let files = options.operands.into_iter().skip(script);
    files.filter(|file| in_place && !file.text.contains('=')).collect()
}

/// The files, and the text that it replaces, if that is all that it does.
fn sed_files(args: &[Word]) -> (Vec<Word>, Option<String>) {
    let is_quiet = args.iter().any(|arg| listed("-n*, --quiet, --silent", &arg.text));
    let mut in_place = false;
    let mut others: Vec<Word> = Vec::new();
    let mut args = args.iter().peekable();
    while let Some(arg) = args.next() {
        // Whatever follows `i` in a cluster is the backup's suffix, not more options.
        let cluster = arg
            .text
            .strip_prefix('-')
            .map(|letters| letters.trim_start_matches(['n', 'E', 'r', 's', 'u', 'z']));
        if let Some(suffix) = cluster.and_then(|letters| letters.strip_prefix(['i', 'I'])) {
            in_place = true;
            // BSD takes the suffix as an argument of its own. No sed script is empty or starts with a dot.
            let has_script = others.last().is_some_and(|last| !last.text.starts_with('-'));
            let like_suffix = |text: &str| text.is_empty() || !has_script && text.starts_with('.');
            args.next_if(|next| suffix.is_empty() && like_suffix(&next.text));
        } else {
            in_place |= arg.text.starts_with("--in-place");
            others.push(arg.clone());
        }
    }
    if !in_place {
        return Default::default();
    }

    let options = Options::read(&others, "-e, --expression, -f, --file, -l");
    let script = usize::from(!options.has("-e, --expression, -f, --file"));
    let is_plain = script == 1 && !is_quiet;
    let sought = options
        .operands
        .first()
        .filter(|it| is_plain && it.literal)
        .and_then(|it| replaced(&it.text));
    (options.operands.into_iter().skip(script).cloned().collect(), sought)
}

/// The `old` of `s/old/new/g`, if it is no pattern.
fn replaced(script: &str) -> Option<String> {
    let rest = script.strip_prefix('s')?;
    let ["", old, _, "" | "g"] = rest.split(rest.chars().next()?).collect::<Vec<_>>()[..] else {
        return None;
    };
    let old = old.replace("\\b", "");
    let is_text = old.chars().all(|c| c.is_alphanumeric() || "_- :/,'\"".contains(c));
    (is_text && !old.is_empty()).then_some(old)
}

fn perl_files(args: &[Word]) -> &[Word] {
    let (mut in_place, mut has_script) = (false, false);
    let mut rest = args.iter();
    while let Some(letters) = rest.as_slice().first().and_then(|arg| arg.text.strip_prefix('-')) {
        rest.next();
        // The first letter that takes a value takes the rest of the cluster.
        let valued = letters.trim_start_matches(|c| !"ieEMmIFxr-".contains(c));
        in_place |= valued.starts_with('i');
        has_script |= valued.starts_with(['e', 'E']);
        if matches!(valued, "e" | "E" | "I" | "r") {
            rest.next();
        }
    }
    rest.as_slice().get(usize::from(!has_script)..).filter(|_| in_place).unwrap_or_default()
}
