//! The career that `play --save` keeps beside its save.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bottomwell_document::{Error, PathText, Result};
use bottomwell_replay::{Career, CareerRecorder};

/// A sitting begins a new career once the old one has used this share of a limit, so that it has room to go on.
const FULL_PERCENT: u64 = 80;

pub(super) struct CareerFile {
    pub(super) path: PathBuf,
    /// Why the career that is in the file now does not go on. It is moved aside before the new one is first written.
    ended_because: Option<String>,
    /// What became of that career.
    pub(super) set_aside: Option<String>,
}

impl CareerFile {
    /// `save.career.json` for `save.json`.
    pub(super) fn path_beside(save: &Path) -> PathBuf {
        save.with_extension("career.json")
    }

    /// Goes on with the career in a file if it has come to just where a `new` one would begin, and else begins that.
    /// Unless its seed `was_chosen`, the old career's next seed will do as well.
    pub(super) fn open(path: PathBuf, new: Career, was_chosen: bool) -> Result<(Self, CareerRecorder)> {
        let new = CareerRecorder::new(new).map_err(Error::new)?;
        let is_there = fs::metadata(&path).is_ok_and(|file| file.len() > 0);
        let (recorder, ended_because) = match is_there.then(|| resumed(&path, &new, was_chosen)) {
            Some(Ok(old)) => (old, None),
            Some(Err(why)) => (new, Some(why)),
            None => (new, None),
        };
        Ok((Self { path, ended_because, set_aside: None }, recorder))
    }

    pub(super) fn write(&mut self, career: &Career) -> Result<()> {
        if let Some(why) = &self.ended_because {
            let mut names = (1..=u64::MAX).map(|number| self.path.with_extension(format!("{number}.json")));
            let free = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
            fs::rename(&self.path, &free).map_err(|cause| Error::io("move", &self.path, cause))?;
            self.set_aside =
                Some(format!("a new career began, since {why}; the old one is {}", free.as_text()));
            self.ended_because = None;
        }
        Ok(career.save(&self.path)?)
    }
}

/// The career in a file, or why it cannot go on in place of a new one.
fn resumed(path: &Path, new: &CareerRecorder, seed_was_chosen: bool) -> Result<CareerRecorder, String> {
    let old = Career::load(path).map_err(|_| "the old one cannot be read")?;
    let wanted = new.career();
    if let Some(change) = old.changes_to(wanted.rules(), wanted.tree()).first() {
        return Err(format!("the design has changed at {change}"));
    }
    let bytes = fs::metadata(path).map_or(0, |file| file.len());
    let old = CareerRecorder::new(old).map_err(|_| "the old one does not verify")?;
    let used = [(old.career().runs().len() as u64, Career::MAX_RUNS as u64), (bytes, Career::MAX_BYTES)];
    let reasons = [
        (old.progress() != new.progress(), "the save is not what the old one left"),
        (old.career().player != wanted.player, "the player's name has changed"),
        (seed_was_chosen && old.next_setup().seed() != wanted.seed(), "--seed is not the old one's next"),
        (used.iter().any(|(count, most)| 100 * count > FULL_PERCENT * most), "the old one is nearly full"),
    ];
    reasons.into_iter().find(|(holds, _)| *holds).map_or(Ok(old), |(_, why)| Err(why.into()))
}
