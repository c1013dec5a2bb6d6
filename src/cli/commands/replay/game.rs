//! The one game that a command is about.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use bottomwell_document::{Error, PathText, Result, bail, error, printable};
use bottomwell_people::{Contents, Wanted};
use bottomwell_replay::{Recording, Replay, VerifyError};
use bottomwell_results::Folder;
use clap::Args;
use rayon::prelude::*;

#[derive(Args)]
pub(super) struct GameFlags {
    /// A replay or a career, or a zip file of one
    pub(super) file: PathBuf,
    /// Which run of a career, from 1
    #[arg(long, value_name = "N")]
    run: Option<u64>,
}

impl GameFlags {
    pub(super) fn load(&self) -> Result<Replay> {
        let file = self.file.as_text();
        let all: Vec<_> = Contents::of(&self.file, Wanted::Recordings)
            .recordings()
            .map(|(_, recording)| recording)
            .collect();
        let [only] = <[_; 1]>::try_from(all).map_err(|all| {
            error!("{file} holds {} replays and careers; unpack it, and name one", all.len())
        })?;
        match (only?, self.run) {
            (Recording::Replay(replay), None) => Ok(*replay),
            (Recording::Replay(_), Some(_)) => {
                bail!("--run is for a career, and {file} is the replay of one run")
            }
            (Recording::Career(career), Some(run)) => {
                career.run(run).map_err(|error| Error::from(error).within(&file.to_string()))
            }
            (Recording::Career(career), None) => {
                let runs = career.runs().len();
                bail!("{file} is a career, with {runs} runs", help = "choose one with --run N")
            }
        }
    }

    /// Its file's name without the extension, and its run.
    pub(super) fn title(&self) -> String {
        let run = self.run.map(|run| format!("-run-{run}")).unwrap_or_default();
        format!("{}{run}", self.file.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// A warning, if what is shown of it is not the game that was recorded.
    pub(super) fn if_diverged(&self, replay: &Replay) -> Option<String> {
        let Err(VerifyError::Diverged(divergence)) = replay.verify() else { return None };
        let run = self.run.map(|run| format!("run {run} of ")).unwrap_or_default();
        Some(format!(
            "{run}{} does not verify: it diverges {}, so this is not the game that was recorded",
            printable(&self.file.file_name().unwrap_or_default().to_string_lossy()),
            divergence.place()
        ))
    }
}

/// Refuses a result that is not the one which `--result-id` names.
pub(super) fn check_result_id(result: &Folder, folder: &Path, id: &str) -> Result<()> {
    if result.manifest.id() != id {
        bail!(
            "{} now holds another result than the one that this command is for",
            folder.as_text(),
            help = "name the folder that the report is in, or make that result again"
        );
    }
    Ok(())
}

/// Reads `--locks`. A range with no first lock begins at 0, which stands for the replay's first.
pub(super) fn lock_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open: u64| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = end(first, 0).zip(end(last, u64::MAX)).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or("write a lock or a rising range, such as 12 or 10..20")
}
