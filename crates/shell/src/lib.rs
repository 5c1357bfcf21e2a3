//! What a shell command line runs, writes and searches.
