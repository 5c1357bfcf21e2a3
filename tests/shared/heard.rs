//! What a command or a hook said, and assertions on it.

use std::io::Write;
use std::process::{Command, Stdio};

use andon_claude::simulation::HookOutcome;
use serde_json::Value;

/// A finished command.
#[derive(Debug)]
pub(crate) struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub(crate) fn of(mut command: Command, stdin: &[u8]) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        _ = child.stdin.take().unwrap().write_all(stdin);
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let (out, err) = (text(&output.stdout), text(&output.stderr));
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

/// Assertions on what was heard, which show all of it when they fail.
pub(crate) trait Expect {
    fn silent(&self);
    /// Nothing was refused or asked about.
    fn allowed(&self) -> &Self;
    /// It went ahead, and the agent was told this.
    fn warns(&self, text: &str) -> &Self;
    fn denies(&self, text: &str) -> &Self;
    fn asks(&self, text: &str) -> &Self;
    fn tells_user(&self, text: &str) -> &Self;
    /// Nobody was told this.
    fn omits(&self, text: &str) -> &Self;
}

#[track_caller]
fn expect<'a>(heard: &'a HookOutcome, holds: bool, what: &str, text: &str) -> &'a HookOutcome {
    assert!(holds, "expected {what} {text:?}, but heard {heard:#?}");
    heard
}

impl Expect for HookOutcome {
    #[track_caller]
    fn silent(&self) {
        expect(self, self.is_silent(), "silence", "");
    }

    #[track_caller]
    fn allowed(&self) -> &Self {
        expect(self, self.verdict() != andon_core::record::Verdict::Block, "no block", "")
    }

    #[track_caller]
    fn warns(&self, text: &str) -> &Self {
        expect(self.allowed(), self.to_agent.contains(text), "a warning with", text)
    }

    #[track_caller]
    fn denies(&self, text: &str) -> &Self {
        expect(self, self.denied && self.reason.contains(text), "a denial with", text)
    }

    #[track_caller]
    fn asks(&self, text: &str) -> &Self {
        expect(self, self.asked && self.reason.contains(text), "a question with", text)
    }

    #[track_caller]
    fn tells_user(&self, text: &str) -> &Self {
        expect(self, self.to_user.contains(text), "the user to hear", text)
    }

    #[track_caller]
    fn omits(&self, text: &str) -> &Self {
        let said =
            [&self.reason, &self.to_agent, &self.to_user].iter().any(|part| part.contains(text));
        expect(self, !said, "no word of", text)
    }
}
