//! Commands as lists of words: this one, and those that we tell the user to run next.

use std::fmt;

use bottomwell_document::{flag_values, printable, shell_line};

/// The flags without a value that a command may have to drop.
const SWITCHES: [&str; 4] = ["--resume", "--open", "--minimize", "--strict"];

#[derive(Clone, Debug)]
pub(super) struct CommandLine(pub(super) Vec<String>);

impl CommandLine {
    /// The one that is being run.
    pub(super) fn own() -> Self {
        let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into());
        Self(["bottomwell".into()].into_iter().chain(words).collect())
    }

    /// Drops some flags and their values.
    pub(super) fn without(self, flags: &[&str]) -> Self {
        let mut kept = Vec::new();
        let mut words = self.0.into_iter();
        while let Some(word) = words.next() {
            let (name, has_value) =
                word.split_once('=').map_or((word.as_str(), false), |(name, _)| (name, true));
            if !flags.contains(&name) {
                kept.push(word);
            } else if !has_value && !SWITCHES.contains(&name) {
                words.next();
            }
        }
        Self(kept)
    }

    /// Gives its flags to another command.
    pub(super) fn renamed(mut self, old: &str, new: &str) -> Self {
        if let Some(word) = self.0.iter_mut().find(|word| *word == old) {
            *word = new.into();
        }
        self
    }

    /// Adds a flag.
    pub(super) fn with(mut self, flag: &str, value: &str) -> Self {
        let at = self.0.iter().position(|word| word == "--").unwrap_or(self.0.len());
        let words = if value.starts_with('-') {
            vec![format!("{flag}={value}")]
        } else {
            vec![flag.into(), value.into()]
        };
        self.0.splice(at..at, words);
        self
    }

    /// The last value of a flag.
    pub(super) fn value_of<'a>(&'a self, flag: &'a str) -> Option<&'a str> {
        flag_values(&self.0, flag).next_back()
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&shell_line(&self.0)))
    }
}
