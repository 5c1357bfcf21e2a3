//! One function for each thing that an audit looks at.

pub mod contract;
pub mod criteria;
pub mod pinned;
pub mod practice;
pub mod progress;
pub mod repository;
pub mod runner;
pub mod state;
pub mod verification;
