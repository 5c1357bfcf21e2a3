//! Runs two jobs turn by turn, so that whatever slows the machine slows both.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const WARM_UP: usize = 5;

#[derive(Clone)]
pub(crate) struct Job {
    /// Run one after the other. Each is a program and its arguments.
    pub commands: Vec<Vec<String>>,
    pub input: PathBuf,
    pub folder: PathBuf,
    pub home: PathBuf,
    /// A journal and its length, to which it is cut back so that every run is the same event.
    pub rewinds: Option<(PathBuf, u64)>,
}

impl Job {
    /// Another program on the same input.
    pub(crate) fn with(&self, command: &[&str]) -> Self {
        Self { commands: vec![command.iter().map(|&word| word.into()).collect()], ..self.clone() }
    }

    pub(crate) fn output(&self) -> String {
        String::from_utf8(self.prepare(&self.commands[0]).unwrap().output().unwrap().stdout)
            .unwrap()
    }

    /// `None` if the program is not installed. It is looked up here, outside the time measured.
    fn prepare(&self, words: &[String]) -> Option<Command> {
        let path = std::env::var_os("PATH")?;
        let program = std::env::split_paths(&path)
            .map(|place| place.join(&words[0]))
            .find(|place| place.is_file())?;
        let mut command = Command::new(program);
        command.args(&words[1..]).current_dir(&self.folder).stdin(File::open(&self.input).unwrap());
        command.env_clear().env("PATH", path).env("HOME", &self.home);
        Some(command)
    }

    fn time(&self) -> Option<Duration> {
        if let Some((journal, length)) = &self.rewinds {
            File::options().write(true).open(journal).unwrap().set_len(*length).unwrap();
        }
        let run = |words: &Vec<String>| {
            let mut command = self.prepare(words)?;
            command.stdout(Stdio::piped());
            let began = Instant::now();
            command.spawn().unwrap().wait_with_output().unwrap();
            Some(began.elapsed())
        };
        self.commands.iter().map(run).sum()
    }

    /// In megabytes, as GNU `time` reports it.
    fn peak_memory(&self) -> Option<f64> {
        let report = self.home.join("peak");
        let mut words = ["time", "-qf", "%M", "-o", report.to_str()?].map(String::from).to_vec();
        words.extend(self.commands[0].clone());
        self.prepare(&words)?.output().ok()?;
        Some(fs::read_to_string(report).ok()?.trim().parse::<f64>().ok()? / 1024.0)
    }
}

/// Prints one row of the table.
pub(crate) fn compare(
    work: &str,
    job: &Job,
    (name, yardstick): (&str, &Job),
    at_most: &str,
    rounds: usize,
) {
    let pairs = (0..WARM_UP + rounds).map(|_| job.time().zip(yardstick.time()));
    let Some(pairs) = pairs.collect::<Option<Vec<_>>>() else {
        return println!("| {work} | | {name} is not installed | | {at_most} | |");
    };
    let (ours, theirs) = pairs.into_iter().skip(WARM_UP).unzip();
    let (ours, theirs) = (median_millis(ours), median_millis(theirs));
    let memory = job.peak_memory().map(|size| format!("{size:.1} MB")).unwrap_or_default();
    let ratio = ours / theirs;
    println!(
        "| {work} | {ours:.2} ms | {name}, {theirs:.2} ms | {ratio:.2}x | {at_most} | {memory} |"
    );
}

fn median_millis(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}
