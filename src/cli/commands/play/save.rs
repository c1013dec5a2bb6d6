//! The save of `play --save`, which one player has at a time, and the career that is kept beside it.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use bottomwell_balance::{load_progress, save_progress};
use bottomwell_core::Progress;
use bottomwell_document::{Error, PathText, Result, bail};
use bottomwell_frontend::Session;

use super::career::CareerFile;

pub(super) struct Save {
    path: PathBuf,
    pub(super) career_file: Option<CareerFile>,
    /// On a file beside the save, as each write puts a new file in the save's place.
    _lock: File,
}

impl Save {
    /// Takes up a save, or begins one, and gives what it holds.
    pub(super) fn open(path: &Path) -> Result<(Self, Progress)> {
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
        Ok((Self { path: path.into(), career_file: None, _lock: lock }, progress))
    }

    /// Writes a session's career and its progress. If the career cannot be written, play goes on without it.
    pub(super) fn write(&mut self, session: &mut Session) -> Result<()> {
        if let (Some(file), Ok(career)) = (&mut self.career_file, session.career())
            && let Err(error) = file.write(career)
        {
            session.stop_recording(error.to_string());
        }
        Ok(save_progress(&self.path, session.state().progress())?)
    }
}
