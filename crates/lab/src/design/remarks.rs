//! Warnings, about what is surely unmeant; and notes, about what may be meant but is worth knowing.

use std::collections::HashSet;

use bottomwell_balance::{Balance, Cause, Layers};
use bottomwell_document::{Assignment, Diagnostic};
use bottomwell_results::{self as results, Manifest, Topic};
use bottomwell_stack::{Stack, hidden_tweaks};

/// At most this many warnings are listed, and this many notes.
const MOST: usize = 50;

/// Something that is legal but surely unmeant. `--strict` makes it an error.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are those of the message")]
pub enum Warning {
    /// In the balance data or a save.
    Data(bottomwell_balance::Warning),
    /// A `--set` without which every game would be the same.
    IdleSet(Assignment),
    /// An axis along which no game changed at all.
    IdleAxis { axis: String, units: &'static str },
    /// Keys in which two designs differ, but which a later layer gives for both.
    HiddenChanges { keys: Vec<String>, layer: String },
    /// A flag or key that nothing here uses.
    IdleOption { option: String, why: &'static str },
    /// A wall that too few runs reach, in one variant and so many others.
    RareWall { wall: String, variant: String, reached: u64, others: usize },
    /// What an outside player has to say of its games.
    OfOutsidePlayer(String),
    /// A biome that no run reached.
    UnreachedBiome(String),
    /// A player that did not keep its pace.
    OffPace { player: String, variant: String, asked: f64, played: f64 },
    /// A precision that needs more than the most units allowed. With no `needed`, the pilot saw only zeros.
    PrecisionOutOfReach {
        metric: String,
        variant: String,
        needed: Option<u64>,
        most: u64,
        units: &'static str,
    },
    /// A replay past the limits of its format.
    ReplayTooLarge { file: String, why: String },
    /// More runs ended in the way asked for than there is room to keep.
    TooManyReplays { variant: String, kept: usize },
}

impl Warning {
    fn topic(&self) -> Topic {
        match self {
            Self::Data(warning) if *warning.cause() == Cause::CapSwallows => Topic::CapSwallows,
            _ => Topic::Other,
        }
    }

    fn into_diagnostic(self) -> Diagnostic {
        let says = Diagnostic::new;
        match self {
            Self::Data(warning) => warning.into(),
            Self::IdleSet(set) => {
                set.value.at.says(format!("setting `{}` changes nothing in these games", set.key))
            }
            Self::IdleAxis { axis, units } => {
                says(format!("varying `{axis}` changed nothing in any of the {units}"))
            }
            Self::HiddenChanges { keys, layer } => {
                let more =
                    if keys.len() > 1 { format!(" and {} more", keys.len() - 1) } else { String::new() };
                says(format!("the change to `{}`{more} is not played: {layer} lies over it", keys[0]))
            }
            Self::IdleOption { option, why } => says(format!("{option} has no effect: {why}")),
            Self::RareWall { wall, variant, reached, others } => {
                let runs = match reached {
                    0 => "no run".into(),
                    1 => "only 1 run".into(),
                    _ => format!("only {reached} runs"),
                };
                let others =
                    if others > 0 { format!(" (and too few in {others} more)") } else { String::new() };
                says(format!("{runs} of `{variant}`{others} reached the wall `{wall}`: too few to judge it"))
                    .help("play more games, or start deeper with --broken or --skills")
            }
            Self::OfOutsidePlayer(text) => says(text),
            Self::UnreachedBiome(biome) => says(format!("no run reached the biome `{biome}`"))
                .help("lower its `from_row`, or start stronger with --broken or --skills"),
            Self::OffPace { player, variant, asked, played } => {
                let why = if played > asked {
                    "pieces locked before it meant them to"
                } else {
                    "its reactions, keys and the pause after clears take too long"
                };
                says(format!(
                    "`{player}` was asked for {asked} pieces a second but played {played:.2} in `{variant}`"
                ))
                .help(why)
            }
            Self::PrecisionOutOfReach { metric, variant, needed, most, units } => {
                let why = match needed {
                    None => format!("the pilot saw no `{metric}` above zero in `{variant}`"),
                    Some(needed) => {
                        format!("that precision on `{metric}` needs about {needed} {units} for `{variant}`")
                    }
                };
                says(format!("{why}, so the maximum of {most} {units} is played"))
                    .help("--max-games raises it")
            }
            Self::ReplayTooLarge { file, why } => says(format!("{file} was not kept: {why}")),
            Self::TooManyReplays { variant, kept } => {
                says(format!("only the first {kept} replays of `{variant}` were kept"))
            }
        }
    }
}

/// Warnings and notes, each only once.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    warnings: Vec<(Topic, Diagnostic)>,
    notes: Vec<Diagnostic>,
    messages: HashSet<String>,
}

impl Remarks {
    /// Those about some data, of which these `players` are played.
    pub fn about(layers: &Layers, balance: &Balance, players: &[String]) -> Self {
        let mut remarks = Self::default();
        for warning in layers.warnings(balance) {
            let is_played = matches!(warning.cause(), Cause::MisspeltPlayer(name) if players.contains(name));
            if !is_played {
                remarks.warn(Warning::Data(warning));
            }
        }
        for note in layers.notes() {
            remarks.note(note.clone());
        }
        remarks
    }

    /// A warning for the keys of each tweak that a later layer hides in all of these stacks.
    pub fn about_tweaks(stacks: impl IntoIterator<Item = Stack>) -> Self {
        let mut remarks = Self::default();
        for warning in hidden_tweaks(stacks) {
            remarks.add_warning(Topic::Other, warning);
        }
        remarks
    }

    /// Adds a warning.
    pub fn warn(&mut self, warning: Warning) {
        self.add_warning(warning.topic(), warning.into_diagnostic());
    }

    fn add_warning(&mut self, topic: Topic, warning: Diagnostic) {
        if self.messages.insert(warning.message().into()) {
            self.warnings.push((topic, warning));
        }
    }

    /// Adds a note.
    pub fn note(&mut self, note: Diagnostic) {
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
    pub fn warnings(&self) -> Vec<results::Warning> {
        let in_words = |(topic, warning): &(Topic, Diagnostic)| results::Warning {
            topic: *topic,
            text: warning.to_string(),
        };
        let rest = unlisted(self.warnings.len(), "warnings")
            .map(|text| results::Warning { topic: Topic::Other, text });
        self.warnings.iter().take(MOST).map(in_words).chain(rest).collect()
    }

    /// The notes, in words.
    pub fn notes(&self) -> Vec<String> {
        self.notes
            .iter()
            .take(MOST)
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
    (count > MOST).then(|| format!("of {count} {what}, only the first {MOST} are listed"))
}
