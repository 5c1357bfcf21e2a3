//! What andon reads and keeps on disk.

pub mod search;
