//! What the gates may ask of the lessons on disk.

use serde::{Deserialize, Serialize};

use super::lesson::{Card, Triggers};
use super::rank::Query;

pub trait Library {
    /// The lessons that a prompt, an issue, a plan or a failure calls for: three at most, best
    /// first. It looks for changed files first.
    fn query(&self, query: Query) -> Vec<Match>;
    /// The lesson with this id, in any case and with any word breaks.
    fn card(&self, id: &str) -> Option<Card>;
    /// The promoted lessons, each with its one line.
    fn directives(&self) -> Vec<(Card, String)>;
    /// The id and triggers of each lesson that has any, as of the last query or change. It is
    /// asked on every tool call, so it reads one small file and looks at no lesson.
    fn triggers(&self) -> Vec<(String, Triggers)>;
    /// One sentence for each file that the calls above could not read.
    fn troubles(&self) -> Vec<String>;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub card: Card,
    pub score: f32,
    /// So far above the threshold that a plan has to answer it.
    pub strong: bool,
}
