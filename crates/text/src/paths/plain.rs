//! A path in one spelling, whichever system it is from and however it was written.

use super::System;

/// It has forward slashes, no `.` and no `..` that can be removed. On Windows it has a drive in
/// capitals and no verbatim prefix, as in `C:/w/app` or `//server/share/app`.
///
/// The disk is not asked, so links are not followed.
#[derive(Debug, Clone)]
pub(super) struct PlainPath {
    system: System,
    text: String,
    /// How much of `text` is its top: `/`, a drive or a share. 0 if it is relative.
    top: usize,
}

impl PlainPath {
    pub(super) fn new(system: System, text: &str) -> Self {
        let (top, rest) = split_top(system, text);
        Self { system, top: top.len(), text: top }.with(rest)
    }

    /// Where `path` leads from this folder. `/c/` is Git Bash's name for `C:/`, from a drive or from
    /// one of its own folders, such as `/tmp`.
    #[must_use]
    pub(super) fn join(self, path: &str) -> Self {
        let system = self.system;
        let has_drives = || self.is_absolute() && git_bash_drive(&self.text).is_none();
        let of_git_bash =
            git_bash_drive(path).filter(|_| system == System::Windows && has_drives());
        if let Some((top, rest)) = of_git_bash {
            return Self { system, top: top.len(), text: top }.with(rest);
        }
        let (top, rest) = split_top(system, path);
        // `C:a` and `\a` are read from the drive's own folder and from its top.
        let is_on_this_drive = drive(path).is_some_and(|(top, rest)| {
            self.text.starts_with(&top) && !rest.starts_with(['/', '\\'])
        });
        if top.is_empty() || is_on_this_drive && system == System::Windows {
            self.with(rest)
        } else if top == "/" && path.starts_with('\\') && self.top > 1 {
            Self { text: self.text[..self.top].to_owned(), ..self }.with(rest)
        } else {
            Self { system, top: top.len(), text: top }.with(rest)
        }
    }

    fn with(mut self, rest: &str) -> Self {
        self.text.reserve(rest.len() + 1);
        for part in rest.split(self.system.separators()) {
            let below = &self.text[self.top..];
            match part {
                "" | "." => {}
                ".." if below.is_empty() && self.top > 0 => {}
                ".." if !below.is_empty() && below.rsplit('/').next() != Some("..") => {
                    self.text.truncate(self.top + below.rfind('/').unwrap_or(0));
                }
                _ => {
                    self.text.extend((!below.is_empty()).then_some('/'));
                    self.text.push_str(part);
                }
            }
        }
        self
    }

    pub(super) fn is_absolute(&self) -> bool {
        self.top > 0
    }

    /// The rest of it, if it is `folder` or lies in it.
    pub(super) fn within(&self, folder: &Self) -> Option<&str> {
        if self.is_absolute() != folder.is_absolute() {
            return None;
        }
        folder.text.split_terminator('/').try_fold(&*self.text, |rest, wanted| {
            let (part, rest) = rest.split_once('/').unwrap_or((rest, ""));
            self.system.is_same_name(part, wanted).then_some(rest)
        })
    }

    /// Takes the case of its names from the same path as the disk has it, which may begin otherwise
    /// where a link was followed.
    #[must_use]
    pub(super) fn spelled_as(&self, stored: &Self) -> Self {
        let mut parts: Vec<&str> = self.text[self.top..].split('/').collect();
        for (part, stored) in parts.iter_mut().rev().zip(stored.text.rsplit('/')) {
            if self.system.is_same_name(part, stored) {
                *part = stored;
            }
        }
        Self { text: [&self.text[..self.top], &parts.join("/")].concat(), ..*self }
    }
}

impl From<PlainPath> for String {
    fn from(path: PlainPath) -> Self {
        path.text
    }
}

/// The top in its plain spelling, and what follows it.
fn split_top(system: System, text: &str) -> (String, &str) {
    let slashes = system.separators();
    if system == System::Windows {
        if let Some(rest) = text.strip_prefix(slashes).and_then(|it| it.strip_prefix(slashes)) {
            let verbatim = rest.strip_prefix(['?', '.']).and_then(|it| it.strip_prefix(slashes));
            let named =
                verbatim.map_or(Some(rest), |it| it.strip_prefix("UNC")?.strip_prefix(slashes));
            if let Some(found) = verbatim.and_then(drive).or_else(|| share(named?)) {
                return found;
            }
        } else if let Some(found) = drive(text) {
            return found;
        }
    }
    (if text.starts_with(slashes) { "/" } else { "" }.to_owned(), text)
}

fn drive(text: &str) -> Option<(String, &str)> {
    let letter = text.chars().next().filter(char::is_ascii_alphabetic)?;
    let rest = text[1..].strip_prefix(':')?;
    Some((format!("{}:/", letter.to_ascii_uppercase()), rest))
}

fn share(text: &str) -> Option<(String, &str)> {
    let mut parts = text.splitn(3, ['/', '\\']);
    let mut name = || parts.next().filter(|name| !name.is_empty());
    Some((format!("//{}/{}/", name()?, name()?), parts.next().unwrap_or_default()))
}

fn git_bash_drive(path: &str) -> Option<(String, &str)> {
    let path = path.strip_prefix("/cygdrive").unwrap_or(path).strip_prefix('/')?;
    let (letter, rest) = path.split_once(['/', '\\']).unwrap_or((path, ""));
    let is_letter = letter.len() == 1 && letter.starts_with(|c: char| c.is_ascii_alphabetic());
    is_letter.then(|| (format!("{}:/", letter.to_ascii_uppercase()), rest))
}

#[cfg(test)]
mod tests {
    use super::System::*;
    use super::*;

    fn joined(system: System, folder: &str, path: &str) -> String {
        PlainPath::new(system, folder).join(path).into()
    }

    #[test]
    fn a_drive_is_reached_from_git_bashs_own_folders() {
        assert_eq!(joined(Windows, "/tmp", "/c/w"), "C:/w");
        assert_eq!(joined(Linux, "/tmp", "/c/w"), "/c/w");
    }

    #[test]
    fn every_spelling_of_a_windows_path_is_one() {
        for path in [
            r"tests\a.py",
            r".\tests\\a.py",
            r"..\app/tests/a.py",
            r"c:\w\app\tests\a.py",
            "C:/w/app/tests/a.py",
            r"C:tests\a.py",
            r"\w\app\tests\a.py",
            r"C:\..\w\app\tests\a.py",
            "/c/w/app/tests/a.py",
            "/cygdrive/c/w/app/tests/a.py",
            r"\\?\C:\w\app\tests\a.py",
            "//./c:/w/app/tests/a.py",
        ] {
            assert_eq!(joined(Windows, r"\\?\c:\w\app\", path), "C:/w/app/tests/a.py", "{path}");
        }
    }

    #[test]
    fn other_drives_shares_and_git_bashs_own_folders_stay_apart() {
        for (path, expected) in [
            ("/d", "D:/"),
            ("D:a", "D:/a"),
            ("/tmp/a", "/tmp/a"),
            ("/c1/a", "/c1/a"),
            (r"\\nas\code\..\..\a", "//nas/code/a"),
            (r"\\?\UNC\nas\code\a", "//nas/code/a"),
        ] {
            assert_eq!(joined(Windows, r"C:\w", path), expected, "{path}");
        }
        assert_eq!(joined(Windows, r"\\nas\code\a", "/c/w"), "C:/w");
    }

    #[test]
    fn elsewhere_a_backslash_and_a_colon_are_parts_of_a_name() {
        for (folder, path, expected) in [
            ("/w", r"C:\a", r"/w/C:\a"),
            ("/w", "/c/a/", "/c/a"),
            ("/w", "//a/b/../../../c", "/c"),
            ("a", "../../../b", "../../b"),
            ("a", "..", ""),
        ] {
            assert_eq!(joined(Linux, folder, path), expected, "{path}");
        }
    }

    #[test]
    fn case_counts_only_where_the_system_minds_it() {
        for (system, folder, path, expected) in [
            (Windows, r"C:\W\Äpp", r"c:\w\äpp\Tests\a.py", Some("Tests/a.py")),
            (Windows, r"C:\w\app", r"C:\w\app2\a.py", None),
            (Windows, r"C:\", r"C:\a", Some("a")),
            (Windows, r"C:\w", r"D:\w", None),
            (Windows, r"\\NAS\code", r"\\nas\code\a", Some("a")),
            (MacOs, "/Users/x/App", "/users/x/app", Some("")),
            (Linux, "/w/App", "/w/app/a", None),
            (Linux, "/", "/a", Some("a")),
            (Linux, "/w/app", "/w", None),
            (Linux, "", "/w", None),
        ] {
            let (folder, plain) = (PlainPath::new(system, folder), PlainPath::new(system, path));
            assert_eq!(plain.within(&folder), expected, "{path}");
        }
    }

    #[test]
    fn names_take_the_case_that_the_disk_has_and_keep_their_links() {
        let spelled = |system, given, stored| {
            String::from(PlainPath::new(system, given).spelled_as(&PlainPath::new(system, stored)))
        };
        assert_eq!(spelled(Windows, r"c:\W\.GIT", r"\\?\C:\w\.git"), "C:/w/.git");
        assert_eq!(spelled(MacOs, "/tmp/App/LINK", "/private/tmp/app/other"), "/tmp/app/LINK");
    }
}
