//! `andon completions`.

use std::io::Write;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::failure::{DONE, Outcome};

#[derive(Args)]
#[command(after_help = "Examples:\n  andon completions bash >> ~/.bash_completion\n  \
                        andon completions fish > ~/.config/fish/completions/andon.fish")]
pub(crate) struct Arguments {
    shell: Shell,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::Cli::command(), "andon", &mut script);
    _ = std::io::stdout().write_all(&script);
    DONE
}
