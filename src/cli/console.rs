//! Results to stdout; progress, notes and warnings to stderr.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, IsTerminal, Write},
    path::Path,
};

use anstyle::AnsiColor;
use bottomwell_document::{Error, PathText, Result, bail, printable};
use bottomwell_lab::{Remarks, Steps};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

pub(super) struct Console {
    quiet: bool,
    strict: bool,
}

/// The bar that is on the terminal, if one is. It clears itself when it is dropped.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Colour codes are stripped unless stderr is a terminal. If it is closed, there is no one to tell.
fn tell(text: impl Display) {
    BAR.lock().take();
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
        "\ninterrupted: what was played is kept in {}; the same command with --resume finishes it",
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
        BAR.lock().take();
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

    /// Warns even under `--quiet`, of what would otherwise be lost or left out unseen.
    pub(super) fn warn_always(&self, warnings: &[String]) -> Result<()> {
        Self { quiet: false, ..*self }.warn(warnings)
    }

    /// Says what was assumed of some recordings, and which were passed over.
    pub(super) fn tell_of_files(&self, notes: &[String], left_out: &[String]) -> Result<()> {
        for note in notes {
            self.note(note);
        }
        self.warn_always(left_out)
    }

    pub(super) fn error(&self, error: &impl Display) {
        tell_as("error", AnsiColor::Red, error);
    }

    /// A listener that draws a bar, on a terminal only. Whatever is said next clears that.
    pub(super) fn progress(&self) -> impl Fn(Steps) + Sync + use<> {
        let is_shown = !self.quiet && io::stderr().is_terminal();
        move |Steps { done, total, unit }| {
            if !is_shown {
                return;
            }
            let mut bar = BAR.lock();
            bar.take_if(|bar| bar.length() != Some(total) || bar.message() != unit);
            let new = || {
                let style =
                    ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
                let bar = ProgressBar::new(total).with_message(unit).with_finish(ProgressFinish::AndClear);
                bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            };
            bar.get_or_insert_with(new).set_position(done);
        }
    }
}
