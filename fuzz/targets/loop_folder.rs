#![no_main]

use andon_audit::{
    self as audit, Answer, Changed, File, Folder, Host, LOGS, Mode, Outside, Repository,
    WHOLE_FILES,
};

/// A repository in which nothing has happened.
struct Quiet;

impl Outside for Quiet {
    fn digests(&self, _: &str) -> Answer<Vec<String>> {
        Ok(vec!["0".repeat(64)])
    }
    fn text(&self, _: &str) -> Option<String> {
        None
    }
    fn is_writable(&self, _: &str) -> Option<bool> {
        Some(true)
    }
    fn is_alive(&self, process: u32) -> Answer<bool> {
        Ok(process.is_multiple_of(2))
    }
    fn repository(&self) -> Repository {
        Repository::Whole
    }
    fn commit(&self, name: &str) -> Answer<Option<String>> {
        Ok(Some(name.to_owned()))
    }
    fn branch(&self) -> Answer<Option<String>> {
        Ok(Some("main".to_owned()))
    }
    fn is_checked_out(&self, _: &str) -> Answer<bool> {
        Ok(false)
    }
    fn staged(&self) -> Answer<Vec<String>> {
        Ok(vec!["a".to_owned()])
    }
    fn committed(&self, _: &str, _: &str) -> Answer<Vec<String>> {
        Ok(Vec::new())
    }
    fn changed(&self, _: &str) -> Answer<Vec<Changed>> {
        Ok(Vec::new())
    }
    fn text_at(&self, _: &str, _: &str) -> Answer<String> {
        Ok(String::new())
    }
    fn sizes(&self, _: &str, _: &str) -> Answer<Vec<u64>> {
        Ok(Vec::new())
    }
}

// Each part between form feeds is a file: its name on the first line, then its text.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let file = |part: &str| {
        let (name, text) = part.split_once('\n')?;
        let name = WHOLE_FILES.iter().chain(LOGS).find(|known| **known == name)?;
        Some((*name, File { text: text.to_owned(), skipped_lines: 0 }))
    };
    let files = input.split('\x0c').filter_map(file).collect();
    let (path, root, within_root) = ("loop".to_owned(), String::new(), "loop".to_owned());
    let folder = Folder { path, root, within_root, files };
    let host = Host { name: "Agent", settings: &[".agent/settings.json"] };
    audit::audit(&folder, &Quiet, host, Mode::Preflight);
    audit::audit(&folder, &Quiet, host, Mode::Live);
});
