//! The save of `play --save`, which one player has at a time, and the career that is kept beside it.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use bottomwell_balance::{load_progress, save_progress};
use bottomwell_core::{BuyError, Game, Progress, SkillTree};
use bottomwell_document::{Error, PathText, Result, bail};
use bottomwell_replay::Replay;

use super::career::CareerFile;

pub(super) struct Save {
    path: PathBuf,
    pub(super) progress: Progress,
    /// Or why none is being recorded.
    pub(super) career: Result<CareerFile, String>,
    /// On a file beside the save, as each write puts a new file in the save's place.
    _lock: File,
}

impl Save {
    /// Takes up a save, or begins one.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let lock_path =
            real.with_file_name(format!(".{}.lock", real.file_name().unwrap_or_default().to_string_lossy()));
        let made = fs::create_dir_all(lock_path.parent().unwrap_or(&lock_path))
            .and_then(|()| File::create(&lock_path));
        let lock = made.map_err(|cause| Error::io("write", path, cause))?;
        // Some network file systems have no locks; a lone player must still play there.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another `play` is using {}; quit that one first", path.as_text());
        }
        let progress = if path.exists() { load_progress(path)? } else { Progress::default() };
        Ok(Self {
            path: path.into(),
            progress,
            career: Err("--skills or --broken gives what was not earned".into()),
            _lock: lock,
        })
    }

    /// Pays an ended game, and records its replay.
    pub(super) fn settle(&mut self, game: Game, replay: &Replay) -> Result<()> {
        self.progress.settle(game);
        self.write(|career| career.add_run(replay))
    }

    /// Buys a skill, or says why not.
    pub(super) fn buy(&mut self, tree: &SkillTree, id: &str) -> Result<Result<(), BuyError>> {
        match self.progress.buy(tree, id) {
            Ok(()) => self.write(|career| career.buy(id)).map(Ok),
            Err(why) => Ok(Err(why)),
        }
    }

    fn write(&mut self, record: impl FnOnce(&mut CareerFile) -> Result<()>) -> Result<()> {
        self.record(record);
        Ok(save_progress(&self.path, &self.progress)?)
    }

    /// Adds something to the career. If that cannot be done, play goes on without it.
    pub(super) fn record(&mut self, add: impl FnOnce(&mut CareerFile) -> Result<()>) {
        if let Ok(Err(error)) = self.career.as_mut().map(add) {
            self.career = Err(error.to_string());
        }
    }
}
