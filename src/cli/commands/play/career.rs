//! The save of `play --save`, which one player has at a time.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use bottomwell_balance::{load_progress, save_progress};
use bottomwell_core::Progress;
use bottomwell_document::{Error, Result, bail};

pub(super) struct Career {
    path: PathBuf,
    pub(super) progress: Progress,
    /// On a file beside the save, as each write puts a new file in the save's place.
    _lock: File,
}

impl Career {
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
            bail!("another `play` is using {}; quit that one first", path.display());
        }
        let progress = if path.exists() { load_progress(path)? } else { Progress::default() };
        Ok(Self { path: path.into(), progress, _lock: lock })
    }

    pub(super) fn save(&self) -> Result<()> {
        Ok(save_progress(&self.path, &self.progress)?)
    }
}
