//! `bottomwell completions`.

use bottomwell_document::Result;
use clap::Args;

use crate::cli::{console::Console, exit::Exit};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  bottomwell completions bash > ~/.local/share/bash-completion/completions/bottomwell"
)]
pub(crate) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub(in crate::cli) fn run(self, console: &Console, mut whole: clap::Command) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut whole, "bottomwell", &mut script);
        console.print(String::from_utf8_lossy(&script)).map(|()| Exit::Success)
    }
}
