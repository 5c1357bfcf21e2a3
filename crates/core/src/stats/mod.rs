//! What journals add up to. Tallies merge, so old journals can go and leave their totals behind.

mod counter;
mod latency;
pub mod period;
mod tally;

pub use counter::Counter;
pub use latency::Latency;
pub use tally::{GateTally, Lessons, Plans, Tally};

use andon_text::{front_matter, yaml};

/// The days on which a lesson's failure came again although nothing had brought the lesson up.
pub fn retrieval_gaps(lesson: &str) -> Vec<u32> {
    let front = front_matter(lesson).0.and_then(|front| yaml::parse(front).ok());
    let incidents =
        front.iter().filter_map(|front| front.get("incidents")).flat_map(|list| list.items());
    let gap = |incident: &yaml::Node| {
        let retrieved = incident.get("was_category_retrieved_at_design_time")?.flag().ok()?;
        period::date(incident.get("date")?.text().ok()?).filter(|_| !retrieved)
    };
    incidents.filter_map(gap).collect()
}
