//! The loop gates.
