//! Checksum files: a bare digest, or lines as `sha256sum` and `shasum --tag` write them.

use super::Host;
use super::folder::{Folder, Line};

#[derive(Debug)]
pub(crate) struct Pin<'a> {
    /// The checksum file that it is in.
    pub file: &'static str,
    pub line: usize,
    pub digest: String,
    /// Empty beside a bare digest.
    pub path: &'a str,
}

impl Pin<'_> {
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Whether it pins one of the host's settings files, or a variant such as `name.dev.json`.
    pub(crate) fn is_of_settings(&self, host: Host) -> bool {
        let is_like = |file: &str| {
            let (folder, name) = file.rsplit_once('/').unwrap_or(("", file));
            let (stem, ending) = (name.split('.').next()?, name.get(name.rfind('.')?..)?);
            let own = self.name();
            Some(self.path.contains(folder) && own.starts_with(stem) && own.ends_with(ending))
        };
        host.settings.iter().any(|file| is_like(file) == Some(true))
    }
}

pub(crate) fn read<'a>(folder: &'a Folder, file: &'static str) -> Vec<Pin<'a>> {
    folder.code(file).filter_map(|line| pin(file, line)).collect()
}

fn pin<'a>(file: &'static str, line: Line<'a>) -> Option<Pin<'a>> {
    let text = line.text.trim_start_matches('\\');
    let tagged = text.strip_prefix("SHA256").and_then(|rest| {
        let (path, digest) = rest.trim_start().strip_prefix('(')?.rsplit_once(')')?;
        Some((digest.trim_start_matches([' ', '=']), path))
    });
    let (digest, path) = tagged.or_else(|| text.split_once([' ', '\t'])).unwrap_or((text, ""));
    let path = path.trim_start().trim_start_matches('*');
    let is_torn = line.may_be_torn && line.number > 1 && digest.len() < 64;
    (!is_torn && digest.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| Pin {
        file,
        line: line.number,
        digest: digest.to_ascii_lowercase(),
        path: if path == "-" { "" } else { path },
    })
}
