//! A bar on standard error, if that is a terminal and there are several files.

use std::io::{self, IsTerminal, Write};

const WIDTH: usize = 30;

pub(crate) struct Progress {
    done: usize,
    total: usize,
    shown: bool,
}

impl Progress {
    pub(crate) fn new(total: usize) -> Self {
        Self { done: 0, total, shown: total > 1 && io::stderr().is_terminal() }
    }

    /// The next file is begun.
    pub(crate) fn advance(&mut self) {
        if self.shown {
            let bar = "#".repeat(WIDTH * self.done / self.total);
            _ = write!(io::stderr(), "\r[{bar:<WIDTH$}] {}/{}", self.done + 1, self.total);
        }
        self.done += 1;
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown {
            _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}
