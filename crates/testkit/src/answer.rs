//! What andon said to one thing that the agent or the user did, and assertions on it.

use std::fmt;

use andon_core::decide::{Reply, Response};

/// The replies to one action. A tool call has up to three: before it, after it, and at the end of
/// the model's reply. Each assertion gives the answer back, for another or for a [`transcript`].
#[derive(Clone)]
pub struct Answer {
    pub(crate) action: String,
    /// Each reply that is not empty, with the moment of the call at which it came, if any.
    pub(crate) replies: Vec<(&'static str, Reply)>,
}

impl Answer {
    /// Nobody was told or asked anything.
    #[track_caller]
    pub fn silent(self) {
        assert!(self.replies.is_empty(), "expected silence:\n{self}");
    }

    /// It went ahead, with or without a note.
    #[track_caller]
    pub fn allowed(self) -> Self {
        let goes_on = self.replies.iter().all(|(_, reply)| reply.response == Response::None);
        assert!(goes_on, "expected it to go ahead:\n{self}");
        self
    }

    /// It went ahead, and the agent was told this.
    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        self.allowed().has("a note to the agent", text, |reply| Some(&reply.to_agent))
    }

    #[track_caller]
    pub fn tells_user(self, text: &str) -> Self {
        self.has("a note to the user", text, |reply| Some(&reply.to_user))
    }

    #[track_caller]
    pub fn asks(self, text: &str) -> Self {
        self.responds(Response::Ask, text)
    }

    /// The call was denied, or the agent was sent back from a stop.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        self.responds(Response::Refuse, text)
    }

    #[track_caller]
    pub fn ends_turn(self) -> Self {
        self.responds(Response::RefuseAndEndTurn, "")
    }

    /// The last code span that the agent was given, which is the command in a remedy.
    #[track_caller]
    pub fn remedy_command(&self) -> String {
        let (_, reply) = self.replies.first().expect("a reply");
        let text = if reply.reason.is_empty() { &reply.to_agent } else { &reply.reason };
        text.rsplit('`').nth(1).expect("a code span").to_owned()
    }

    #[track_caller]
    fn responds(self, response: Response, text: &str) -> Self {
        let what = format!("{response:?}");
        self.has(&what, text, |reply| (reply.response == response).then_some(&reply.reason))
    }

    #[track_caller]
    fn has(self, what: &str, text: &str, part: impl Fn(&Reply) -> Option<&String>) -> Self {
        let mut parts = self.replies.iter().filter_map(|(_, reply)| part(reply));
        assert!(parts.any(|part| part.contains(text)), "expected {what} with {text:?}:\n{self}");
        self
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "> {}", self.action)?;
        for (moment, Reply { response, reason, to_agent, to_user, .. }) in &self.replies {
            let verdict = match response {
                Response::None => "",
                Response::Ask => "asked",
                Response::Refuse => "refused",
                Response::RefuseAndEndTurn => "turn ended",
            };
            let mut parts = Vec::new();
            if !verdict.is_empty() {
                parts.push((verdict.to_owned(), reason));
            }
            for (reader, text) in [("to agent", to_agent), ("to user", to_user)] {
                match parts.iter_mut().find(|(_, other)| *other == text) {
                    _ if text.is_empty() => {}
                    Some((label, _)) => *label += &format!(", {reader}"),
                    None => parts.push((reader.to_owned(), text)),
                }
            }
            for (label, text) in parts {
                writeln!(f, "{}", format!("[{moment}{label}]\n{text}").trim_end())?;
            }
        }
        Ok(())
    }
}

/// Takes each of these actions in turn, and gives the answer to the last.
pub fn last_of(answers: impl IntoIterator<Item = Answer>) -> Answer {
    answers.into_iter().reduce(|_, later| later).expect("an action")
}

/// The answers as the agent and the user get them, for a snapshot. None of them may be silent.
#[track_caller]
pub fn transcript(answers: impl IntoIterator<Item = Answer>) -> String {
    let mut shown = Vec::new();
    for answer in answers {
        assert!(!answer.replies.is_empty(), "expected a message:\n{answer}");
        shown.push(answer.to_string());
    }
    shown.join("\n")
}
