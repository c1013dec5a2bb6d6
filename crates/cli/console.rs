//! Results to stdout; progress, notes and warnings to stderr.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, Write},
    path::Path,
};

use bottomwell_document::{Error, Result, printable};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(crate) struct Console {
    quiet: bool,
    strict: bool,
}

/// Colour codes are stripped unless stderr is a terminal. If it is closed, there is no one to tell.
fn tell(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

impl Console {
    pub(crate) fn new(quiet: bool, strict: bool) -> Self {
        Self { quiet, strict }
    }

    /// Prints a result.
    pub(crate) fn print(&self, text: impl Display) -> Result<()> {
        self.stream(|out| write!(out, "{text}"))
    }

    /// Prints a result of any length. A closed pipe ends it quietly.
    pub(crate) fn stream(
        &self,
        write: impl FnOnce(&mut BufWriter<anstream::Stdout>) -> io::Result<()>,
    ) -> Result<()> {
        let mut out = BufWriter::new(anstream::stdout());
        match write(&mut out).and_then(|()| out.flush()) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Error::io("write", Path::new("the output"), cause))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn note(&self, text: impl Display) {
        if !self.quiet {
            tell(printable(&text.to_string()));
        }
    }

    pub(crate) fn note_data(&self, sources: &[String]) {
        self.note(format_args!("data: {}", sources.join(" + ")));
    }

    /// Shows warnings, and fails if there are any under `--strict`.
    pub(crate) fn warn(&self, warnings: &[impl Display]) -> Result<()> {
        warnings
            .iter()
            .filter(|_| self.strict || !self.quiet)
            .for_each(|warning| tell(format_args!("\x1b[1;33mwarning\x1b[0m: {warning}")));
        if self.strict && !warnings.is_empty() {
            Err(Error::new("--strict makes the warnings above errors"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn error(&self, error: &impl Display) {
        tell(format_args!("\x1b[1;31merror\x1b[0m: {error}"));
    }

    /// A bar that shows only on a terminal, and clears itself when it is dropped.
    pub(crate) fn progress(&self, total: u64, unit: &str) -> ProgressBar {
        let style = ProgressStyle::with_template(&format!(
            "{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"
        ));
        match style.ok().filter(|_| !self.quiet) {
            Some(style) => ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear),
            None => ProgressBar::hidden(),
        }
    }
}
