//! `bottomwell completions`.

use bottomwell_document::Result;
use clap::{Args, CommandFactory};

use crate::cli::{Cli, Exit, console::Console};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  bottomwell completions bash > ~/.local/share/bash-completion/completions/bottomwell"
)]
pub(crate) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bottomwell", &mut script);
        console.print(String::from_utf8_lossy(&script)).map(|()| Exit::Success)
    }
}
