//! Results to stdout; progress, notes and warnings to stderr.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, Write},
    path::Path,
};

use anstyle::AnsiColor;
use bottomwell_document::{Error, PathText, Result, bail, printable};
use bottomwell_lab::Remarks;
use bottomwell_people::Playtest;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(super) struct Console {
    quiet: bool,
    strict: bool,
}

/// Colour codes are stripped unless stderr is a terminal. If it is closed, there is no one to tell.
fn tell(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn tell_as(label: &str, color: AnsiColor, text: impl Display) {
    let style = color.on_default().bold();
    tell(format_args!("{style}{label}{style:#}: {text}"));
}

/// Said even under `--quiet`, as it is how hours of play are saved.
pub(super) fn tell_interrupted(out: &Path) {
    let out = out.as_text();
    tell(format_args!(
        "\ninterrupted: what was played is kept in {}; the same command finishes it, with or without --resume",
        printable(&out)
    ));
}

impl Console {
    pub(super) fn new(quiet: bool, strict: bool) -> Self {
        Self { quiet, strict }
    }

    /// Prints a result.
    pub(super) fn print(&self, text: impl Display) -> Result<()> {
        self.stream(|out| write!(out, "{text}"))
    }

    /// Prints a result of any length. A closed pipe ends it quietly.
    pub(super) fn stream(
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

    pub(super) fn note(&self, text: impl Display) {
        if !self.quiet {
            tell(printable(&text.to_string()));
        }
    }

    pub(super) fn note_data(&self, sources: &[String]) {
        self.note(format_args!("data: {}", sources.join(" + ")));
    }

    /// Shows notes and warnings, and fails if there are warnings under `--strict`.
    pub(super) fn remark(&self, remarks: &Remarks) -> Result<()> {
        self.notes(remarks.notes());
        self.warn(&remarks.warnings())
    }

    /// Shows notes and warnings alike as notes, for a command that does not judge the data.
    pub(super) fn mention(&self, remarks: &Remarks) {
        self.notes(remarks.notes());
        self.notes(remarks.warnings());
    }

    fn notes(&self, notes: Vec<impl Display>) {
        if !self.quiet {
            for note in notes {
                tell_as("note", AnsiColor::Cyan, note);
            }
        }
    }

    /// Shows warnings, and fails if there are any under `--strict`.
    pub(super) fn warn(&self, warnings: &[impl Display]) -> Result<()> {
        if self.strict || !self.quiet {
            for warning in warnings {
                tell_as("warning", AnsiColor::Yellow, warning);
            }
        }
        if self.strict && !warnings.is_empty() {
            bail!("--strict makes the warnings above errors");
        }
        Ok(())
    }

    /// Warns of inputs that are passed over. That is said even under `--quiet`.
    pub(super) fn left_out(&self, warnings: &[String]) -> Result<()> {
        Self { quiet: false, ..*self }.warn(warnings)
    }

    /// Says what was assumed of a playtest's files, and which were passed over.
    pub(super) fn tell_of<T>(&self, playtest: &Playtest<T>) -> Result<()> {
        for note in &playtest.notes {
            self.note(note);
        }
        self.left_out(&playtest.left_out)
    }

    pub(super) fn error(&self, error: &impl Display) {
        tell_as("error", AnsiColor::Red, error);
    }

    /// A bar that shows only on a terminal, and clears itself when it is dropped.
    pub(super) fn progress(&self, total: u64, unit: &str) -> ProgressBar {
        let style = ProgressStyle::with_template(&format!(
            "{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"
        ));
        match style {
            Ok(style) if !self.quiet => {
                ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
            }
            _ => ProgressBar::hidden(),
        }
    }
}
