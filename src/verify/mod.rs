//! Verifying files and folders of replays and careers.

mod checked;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use bottomwell_balance::Balance;
use bottomwell_document::{counted, printable};
use bottomwell_people::{Contents, Inbox, PassedOver, Wanted};
use rayon::prelude::*;

pub(crate) use self::checked::{Checked, Checker};
#[cfg(feature = "cli")]
pub(crate) use self::checked::{Status, start_not_played};

/// Checks that a replay, a career, a zip file or a whole folder of them still plays as it was recorded, as
/// `bottomwell replay verify` does.
///
/// ```no_run
/// #[test]
/// fn stored_games_play_as_they_did() -> Result<(), bottomwell::VerifyError> {
///     bottomwell::verify("replays").map(drop)
/// }
/// ```
pub fn verify(path: impl AsRef<Path>) -> Result<Verified, VerifyError> {
    Checker { today: None, sync_test: false }.verify(path.as_ref())
}

/// [`verify`], but under a balance in place of each replay's own, as `--current` does. A career must be of that balance.
pub fn verify_current(path: impl AsRef<Path>, balance: &Balance) -> Result<Verified, VerifyError> {
    Checker { today: Some(balance), sync_test: false }.verify(path.as_ref())
}

/// Every file played as it was recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// How many replays and careers there were.
    pub files: usize,
    /// How many locks were compared.
    pub locks: u64,
    /// What was taken on trust, which keys differ without changing play, and which files were passed over.
    pub remarks: Vec<String>,
}

/// Some files diverge, or cannot be read. It prints each of them, with its first bad lock.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct VerifyError {
    /// The name of each bad file, and what is wrong with it.
    pub bad_files: Vec<(String, String)>,
    /// How many files there were in all.
    pub files: usize,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} failed to verify", self.bad_files.len(), counted(self.files, "file"))?;
        self.bad_files.iter().try_for_each(|(name, why)| write!(f, "\n{}: {why}", printable(name)))
    }
}

/// A test that returns an error prints this, so it reads as the message does.
impl fmt::Debug for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for VerifyError {}

impl From<VerifyError> for crate::Error {
    fn from(error: VerifyError) -> Self {
        let mut all = bottomwell_document::Error::default();
        for (name, why) in error.bad_files {
            all.push(format!("{name}: {}", why.lines().next().unwrap_or_default()).into());
        }
        Self(all)
    }
}

impl Checker<'_> {
    /// Verifies all that some files and folders hold, in parallel, and goes on past bad ones.
    pub(crate) fn check_all(&self, paths: &[PathBuf]) -> (Vec<Checked>, PassedOver) {
        let (mut all, mut passed_over) = (Vec::new(), PassedOver::default());
        let check_file = |file: &PathBuf| {
            let contents = Contents::of(file, Wanted::Recordings);
            let each = contents.recordings().map(|(name, recording)| self.check(name, recording));
            (each.collect::<Vec<_>>(), contents.passed_over)
        };
        for path in paths {
            match Inbox::find(std::slice::from_ref(path), Wanted::Recordings) {
                Ok(inbox) => {
                    passed_over.append(inbox.passed_over);
                    for (checked, others) in inbox.files.par_iter().map(check_file).collect::<Vec<_>>() {
                        all.extend(checked);
                        passed_over.append(others);
                    }
                }
                Err(error) => all.push(Checked::unreadable(path, error)),
            }
        }
        (all, passed_over)
    }

    fn verify(&self, path: &Path) -> Result<Verified, VerifyError> {
        let (all, passed_over) = self.check_all(&[path.into()]);
        let bad = all.iter().filter(|checked| !checked.agrees());
        let bad_files: Vec<_> = bad.map(|checked| (checked.name.clone(), checked.account())).collect();
        if !bad_files.is_empty() {
            return Err(VerifyError { bad_files, files: all.len() });
        }
        let remarkable = all.iter().filter(|checked| !checked.is_unremarkable());
        let remarks =
            remarkable.map(|checked| format!("{}: {}", printable(&checked.name), checked.account()));
        Ok(Verified {
            files: all.len(),
            locks: all.iter().map(|checked| checked.locks).sum(),
            remarks: remarks.chain(passed_over.warnings()).chain(passed_over.notes()).collect(),
        })
    }
}
