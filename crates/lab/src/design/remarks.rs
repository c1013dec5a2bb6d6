//! Warnings, about what is surely unmeant; and notes, about what may be meant but is worth knowing.

use std::collections::HashSet;

use bottomwell_balance::{Balance, Cause, Layers};
use bottomwell_document::{Diagnostic, Error, Result};
use bottomwell_results::{Manifest, Topic, Warning};
use bottomwell_stack::{Stack, hidden_tweaks};

use crate::play::Policy;

/// At most this many warnings are listed, and this many notes.
const MAX_LISTED: usize = 50;

/// Warnings and notes, each only once.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    warnings: Vec<(Topic, Diagnostic)>,
    notes: Vec<Diagnostic>,
    messages: HashSet<String>,
}

impl Remarks {
    /// Those about some data, of which these `players` are played. A player's policy that means nothing is an error.
    pub fn about(layers: &Layers, balance: &Balance, players: &[String]) -> Result<Self> {
        check_policies(layers, balance)?;
        let mut remarks = Self::default();
        for warning in balance.warnings().iter().cloned() {
            let is_played = matches!(warning.cause(), Cause::MisspeltPlayer(name) if players.contains(name));
            if !is_played {
                let topic =
                    if *warning.cause() == Cause::CapSwallows { Topic::CapSwallows } else { Topic::Other };
                remarks.add_warning(topic, warning.into());
            }
        }
        for note in layers.notes() {
            remarks.note(note.clone());
        }
        Ok(remarks)
    }

    /// A warning for the keys of each tweak that a later layer hides in all of these stacks.
    pub fn about_tweaks(stacks: impl IntoIterator<Item = Stack>) -> Self {
        let mut remarks = Self::default();
        hidden_tweaks(stacks).into_iter().for_each(|warning| remarks.warn(warning));
        remarks
    }

    /// Adds a warning, which `--strict` makes an error.
    pub fn warn(&mut self, warning: impl Into<Diagnostic>) {
        self.add_warning(Topic::Other, warning.into());
    }

    fn add_warning(&mut self, topic: Topic, warning: Diagnostic) {
        if self.messages.insert(warning.message().into()) {
            self.warnings.push((topic, warning));
        }
    }

    /// Adds a note.
    pub fn note(&mut self, note: impl Into<Diagnostic>) {
        let note = note.into();
        if self.messages.insert(note.message().into()) {
            self.notes.push(note);
        }
    }

    /// Adds others.
    pub fn append(&mut self, others: Self) {
        self.append_about("", others);
    }

    /// Adds others that are about the experiment with this name, if it has one.
    pub(crate) fn append_about(&mut self, experiment: &str, others: Self) {
        let named = |it: Diagnostic| {
            if experiment.is_empty() { it } else { it.within(&format!("in `{experiment}`")) }
        };
        for (topic, warning) in others.warnings {
            self.add_warning(topic, named(warning));
        }
        for note in others.notes {
            self.note(named(note));
        }
    }

    /// The warnings, in words.
    pub fn warnings(&self) -> Vec<Warning> {
        let in_words =
            |(topic, warning): &(Topic, Diagnostic)| Warning { topic: *topic, text: warning.to_string() };
        let rest =
            unlisted(self.warnings.len(), "warnings").map(|text| Warning { topic: Topic::Other, text });
        self.warnings.iter().take(MAX_LISTED).map(in_words).chain(rest).collect()
    }

    /// The notes, in words.
    pub fn notes(&self) -> Vec<String> {
        self.notes
            .iter()
            .take(MAX_LISTED)
            .map(Diagnostic::to_string)
            .chain(unlisted(self.notes.len(), "notes"))
            .collect()
    }

    /// Adds them to a result's.
    pub(crate) fn add_to(&self, manifest: &mut Manifest) {
        manifest.warnings.extend(self.warnings());
        manifest.notes.extend(self.notes());
    }
}

fn unlisted(count: usize, what: &str) -> Option<String> {
    (count > MAX_LISTED).then(|| format!("of {count} {what}, only the first {MAX_LISTED} are listed"))
}

/// The loader cannot check these, since only the lab knows what a policy is.
fn check_policies(layers: &Layers, balance: &Balance) -> Result<()> {
    let mut errors = Error::default();
    for (name, profile) in balance.players() {
        let place = layers.origin_at(&["players", name, "policy"].map(String::from));
        let policy = Policy::of_player(name, profile, balance.tree());
        errors.absorb(policy.map_err(|error| if let Some(place) = place { error.at(place) } else { error }));
    }
    errors.or(())
}
