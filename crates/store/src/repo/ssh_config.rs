//! Looks up a host alias in ssh's config files.
//!
//! `ssh -G` is not asked. It runs `Match exec` commands with a host name that the repository
//! chose, may query DNS, ignores `$HOME`, and may not be installed.

use std::path::{Path, PathBuf};

use glob::Pattern;

use crate::{file, platform};

const LARGEST_CONFIG: usize = 1 << 20;
/// Ends a cycle of includes.
const MOST_FILES: usize = 200;

/// The `HostName` that ssh would use for `alias`, if one is set. Both are in lower case.
pub(super) fn host_name(alias: &str) -> Option<String> {
    let home = std::env::home_dir().unwrap_or_default();
    let user_folder = home.is_absolute().then(|| home.join(".ssh"));
    let in_user_config = user_folder.and_then(|folder| look_up(alias, &home, &folder, "config"));
    in_user_config.or_else(|| look_up(alias, &home, &platform::ssh_folder(), "ssh_config"))
}

fn look_up(alias: &str, home: &Path, folder: &Path, file_name: &str) -> Option<String> {
    Lookup { alias, home, folder, files_left: MOST_FILES }.in_file(&folder.join(file_name))
}

struct Lookup<'a> {
    alias: &'a str,
    home: &'a Path,
    /// What a relative `Include` starts from.
    folder: &'a Path,
    files_left: usize,
}

impl Lookup<'_> {
    /// As in ssh, the first value that applies is the one used.
    fn in_file(&mut self, path: &Path) -> Option<String> {
        self.files_left = self.files_left.checked_sub(1)?;
        let mut applies = true;
        for line in file::read_text(path, LARGEST_CONFIG).ok()?.lines() {
            let words = words(line);
            let Some((keyword, values)) = words.split_first() else { continue };
            match keyword.to_lowercase().as_str() {
                "host" => applies = self.fits(values.iter().copied()),
                "match" => applies = self.meets(values),
                "hostname" if applies => {
                    return Some(values.first()?.replace("%h", self.alias).to_lowercase());
                }
                "include" if applies => {
                    let paths: Vec<_> = values.iter().flat_map(|glob| self.expand(glob)).collect();
                    if let Some(name) = paths.iter().find_map(|path| self.in_file(path)) {
                        return Some(name);
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// Whether the alias fits one of the patterns, and none of those that start with `!`.
    fn fits<'p>(&self, patterns: impl Iterator<Item = &'p str> + Clone) -> bool {
        let fits = |pattern: &str| {
            Pattern::new(&pattern.to_lowercase()).is_ok_and(|pattern| pattern.matches(self.alias))
        };
        patterns.clone().any(fits) && !patterns.filter_map(|text| text.strip_prefix('!')).any(fits)
    }

    /// A `Match` that asks about anything but the host is taken not to apply.
    fn meets(&self, criteria: &[&str]) -> bool {
        criteria.chunks(2).all(|criterion| match criterion {
            [name, patterns] => {
                andon_text::listed("host, originalhost", &name.to_lowercase())
                    && self.fits(patterns.split(','))
            }
            _ => criterion == ["all"],
        })
    }

    fn expand(&self, glob: &str) -> Vec<PathBuf> {
        let (start, glob) =
            glob.strip_prefix("~/").map_or((self.folder, glob), |rest| (self.home, rest));
        let start = PathBuf::from(Pattern::escape(&start.to_string_lossy()));
        let paths = glob::glob(&start.join(glob).to_string_lossy()).into_iter().flatten();
        paths.flatten().collect()
    }
}

/// A line's keyword and values, without quotes or a comment. `=` may stand for a space.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, piece) in line.split('"').enumerate() {
        match index % 2 {
            0 => words.extend(piece.split([' ', '\t', '=']).filter(|word| !word.is_empty())),
            _ => words.push(piece),
        }
    }
    words.into_iter().take_while(|word| !word.starts_with('#')).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_first_host_name_that_applies_is_used() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join(".ssh");
        fs::create_dir_all(folder.join("more files")).unwrap();
        fs::write(folder.join("more files/a"), "Host work\nHostName included.example").unwrap();
        for (config, expected) in [
            ("Host home work # both\r\n\tHOSTNAME = \"A.example\"\r\n", Some("a.example")),
            ("Host w*\nHostName a.example\nHost work\nHostName b.example", Some("a.example")),
            ("Host wor?\nHostName %h.example", Some("work.example")),
            ("Host * !work\nHostName a.example", None),
            ("Host home # work\nHostName a.example\nHost work\n#HostName b.example", None),
            ("Match originalhost home,work\nHostName a.example", Some("a.example")),
            ("Host work\nMatch host work exec \"true\"\nHostName a.example", None),
            ("Include \"more files/*\"", Some("included.example")),
            ("Include missing \"~/.ssh/more files/a\"", Some("included.example")),
            ("Host home\nInclude \"more files/*\"", None),
            ("Include config config\nHost work\nHostName", None),
        ] {
            fs::write(folder.join("config"), config).unwrap();
            let found = look_up("work", home.path(), &folder, "config");
            assert_eq!(found.as_deref(), expected, "{config}");
        }
    }
}
