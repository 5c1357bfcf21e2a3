//! Programs that edit files in place.

use super::WriteKind::Modify;
use super::{Changes, patch};
use crate::options::Options;
use crate::{Command, Word};

pub(super) fn read(command: &Command, changes: &mut Changes) {
    match command.program.as_str() {
        "sed" | "gsed" => changes.add_all(&sed_files(&command.args), Modify, false),
        "perl" | "ruby" => changes.add_all(perl_files(&command.args), Modify, false),
        "awk" | "gawk" => {
            let options = Options::read(
                &command.args,
                "-i, --include, -f, --file, -v, --assign, -F, -e, --source",
            );
            if options.values("-i, --include").any(|library| library.text.starts_with("inplace")) {
                let files = options
                    .operands
                    .iter()
                    .skip(usize::from(!options.has("-f, --file, -e, --source")));
                changes.add_all(
                    files.copied().filter(|file| !file.text.contains('=')),
                    Modify,
                    false,
                );
            }
        }
        "yq" => {
            let options = Options::read(&command.args, "-o, -p, -I");
            changes.add_all(
                options
                    .operands
                    .last()
                    .copied()
                    .filter(|_| options.has("-i, --inplace, --in-place")),
                Modify,
                false,
            );
        }
        "sd" => {
            let options = Options::read(&command.args, "-f, --flags, -n");
            changes.add_all(
                options.operands.iter().skip(2).copied().filter(|_| !options.has("-p, --preview")),
                Modify,
                false,
            );
        }
        "ed" | "dos2unix" | "unix2dos" => changes.add_all(
            Options::read(&command.args, "-p").operands.into_iter().filter(|file| file.text != "-"),
            Modify,
            false,
        ),
        "ex" | "vi" | "vim" | "nvim" => changes.add_all(
            Options::read(&command.args, "-c, --cmd, -u, -S")
                .operands
                .into_iter()
                .filter(|file| !file.text.starts_with('+')),
            Modify,
            false,
        ),
        "patch" => patch::read(command, changes),
        _ => {}
    }
}

fn sed_files(args: &[Word]) -> Vec<Word> {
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
        return Vec::new();
    }

    let options = Options::read(&others, "-e, --expression, -f, --file, -l");
    let script = usize::from(!options.has("-e, --expression, -f, --file"));
    options.operands.into_iter().skip(script).cloned().collect()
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
