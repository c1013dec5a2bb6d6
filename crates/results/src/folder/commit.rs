//! Putting a finished draft in the place of an earlier result.
//!
//! Renaming the draft is the commit. Then the old manifest and the old files are set aside, and the
//! new files and the new manifest are moved in, in that order: old and new never lie side by side,
//! and only a whole result has a manifest. If an old file cannot be moved, the others are put back.
//! If a kill interrupts any of this, whoever next opens the folder finishes it.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::Path,
};

use bottomwell_document::{Error, PathText, Result, error, uninterrupted};

use super::is_inside;
use crate::Manifest;

pub(super) const COMMITTED: &str = ".bottomwell-committed";
const LOCK: &str = ".bottomwell-lock";
const OLD_MANIFEST: &str = ".old-manifest";
const OLD_FILES: &str = ".old-files";

/// Keeps other runs out of a folder for as long as the file is open.
pub(super) fn lock(out: &Path) -> Result<File> {
    let file = File::create(out.join(LOCK)).map_err(|cause| Error::io("write in", out, cause))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(error!("another run is writing to {}; wait for it, or choose another --out", out.as_text()))
        }
        // Some network file systems have no locks; a lone run must still work there.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// Whether a run holds a folder now.
pub(super) fn is_locked(out: &Path) -> bool {
    File::open(out.join(LOCK))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Finishes a commit that was cut short, if there is one.
pub(super) fn recover(out: &Path) -> Result<()> {
    if !out.join(COMMITTED).exists() {
        return Ok(());
    }
    let _lock = lock(out)?;
    uninterrupted(|| finish(out))
}

pub(super) fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

/// Each step can be repeated, so this may be cut short anywhere and run again.
pub(super) fn finish(out: &Path) -> Result<()> {
    let committed = out.join(COMMITTED);
    let manifest = committed.join(Manifest::FILE);
    if manifest.exists() {
        set_old_result_aside(out, &committed)?;
        for name in files_of(&manifest)?.iter().map(String::as_str).chain([Manifest::FILE]) {
            move_file(&committed, out, name).map_err(|cause| Error::io("write", &out.join(name), cause))?;
        }
    }
    unless_absent(fs::remove_dir_all(&committed)).map_err(|cause| Error::io("remove", &committed, cause))
}

fn files_of(manifest: &Path) -> Result<Vec<String>> {
    Ok(Manifest::read(manifest, false)?.files.into_iter().filter(|name| is_inside(name)).collect())
}

fn set_old_result_aside(out: &Path, committed: &Path) -> Result<()> {
    let manifest = out.join(Manifest::FILE);
    let old_manifest = committed.join(OLD_MANIFEST);
    let aside = committed.join(OLD_FILES);
    let give_up = |stuck: &Path, cause: io::Error| {
        let _ = fs::remove_file(committed.join(Manifest::FILE)).and_then(|()| fs::remove_dir_all(committed));
        error!(
            "cannot replace {}: {cause}",
            stuck.as_text(),
            help = "the earlier result is as it was; close whatever holds that file"
        )
    };
    unless_absent(fs::rename(&manifest, &old_manifest))
        .map_err(|cause| -> Error { give_up(&manifest, cause) })?;
    if !old_manifest.exists() {
        return Ok(());
    }
    let new = Manifest::read(&committed.join(Manifest::FILE), false)?;
    let mut names = files_of(&old_manifest)?;
    names.retain(|name| new.files.contains(name) || !new.proposals.contains_key(name));
    for name in names.iter().filter(|name| is_plain_file(out, name)) {
        if let Err(cause) = move_file(out, &aside, name) {
            for moved in names.iter().filter(|name| aside.join(name).is_file()) {
                move_file(&aside, out, moved)
                    .map_err(|cause| Error::io("put back", &out.join(moved), cause))?;
            }
            fs::rename(&old_manifest, &manifest).map_err(|cause| Error::io("put back", &manifest, cause))?;
            return Err(give_up(&out.join(name), cause));
        }
    }
    for name in &names {
        // Only a folder that has been emptied can be removed.
        for folder in out.join(name).ancestors().skip(1).take(name.matches('/').count()) {
            let _ = fs::remove_dir(folder);
        }
    }
    fs::remove_file(&old_manifest).map_err(|cause| Error::io("remove", &old_manifest, cause))
}

/// Whether a name leads to no folder, and through no link.
fn is_plain_file(out: &Path, name: &str) -> bool {
    let path = out.join(name);
    !path.is_dir() && !path.ancestors().skip(1).take(name.matches('/').count()).any(Path::is_symlink)
}

/// A file that is not there has been moved already.
fn move_file(from: &Path, to: &Path, name: &str) -> io::Result<()> {
    let target = to.join(name);
    fs::create_dir_all(target.parent().unwrap_or(to))?;
    unless_absent(fs::rename(from.join(name), target))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Draft, Folder};

    fn write(out: &Path, files: &[&str], text: &str) -> Result<()> {
        let mut draft = Draft::begin(out)?;
        files.iter().try_for_each(|name| draft.write(name, text.as_bytes()))?;
        draft.commit(&Manifest::default())
    }

    fn read(out: &Path, name: &str) -> Option<String> {
        fs::read_to_string(out.join(name)).ok()
    }

    #[test]
    fn an_old_file_that_cannot_be_moved_is_named_and_the_old_result_stays_whole() {
        let scratch = tempfile::tempdir().unwrap();
        let out = scratch.path();
        write(out, &["a.csv", "x/b.csv", "held.csv"], "old").unwrap();
        write(&out.join(COMMITTED), &["a.csv"], "new").unwrap();
        // No file can be moved onto a folder, which stands in for a spreadsheet that holds it.
        fs::create_dir_all(out.join(COMMITTED).join(OLD_FILES).join("held.csv/full")).unwrap();

        assert!(finish(out).unwrap_err().to_string().contains("held.csv"));
        assert_eq!(Folder::open(out).unwrap().manifest.files, ["a.csv", "x/b.csv", "held.csv"]);
        assert_eq!(["a.csv", "x/b.csv", "held.csv"].map(|name| read(out, name).unwrap()), ["old"; 3]);
    }

    #[test]
    fn a_new_result_removes_the_old_one_and_nothing_else() {
        let out = tempfile::tempdir().unwrap().keep();
        write(&out, &["a.csv", "x/b.csv", "y/c.csv"], "old").unwrap();
        fs::write(out.join("x/notes.txt"), "mine").unwrap();
        write(&out, &["a.csv"], "new").unwrap();
        assert_eq!(
            ["a.csv", "x/b.csv", "x/notes.txt"].map(|name| read(&out, name)),
            [Some("new".into()), None, Some("mine".into())]
        );
        assert!(!out.join("y").exists());

        let refused = write(&out, &["a.csv", "x/notes.txt"], "newer").unwrap_err();
        assert!(refused.to_string().contains("notes.txt is in the way"));
        assert_eq!(["a.csv", "x/notes.txt"].map(|name| read(&out, name).unwrap()), ["new", "mine"]);
        fs::remove_dir_all(out).unwrap();
    }

    #[test]
    fn two_runs_cannot_write_to_one_folder() {
        let out = tempfile::tempdir().unwrap();
        let _first = Draft::begin(out.path()).unwrap();
        assert!(Draft::begin(out.path()).unwrap_err().to_string().contains("another run is writing"));
    }

    #[test]
    fn a_commit_cut_short_after_any_step_is_finished_by_the_next_reader() {
        for steps in 0..=7 {
            let scratch = tempfile::tempdir().unwrap();
            let (out, committed) = (scratch.path().join("out"), scratch.path().join("out").join(COMMITTED));
            write(&out, &["a.csv", "stale.csv"], "old").unwrap();
            write(&committed, &["a.csv", "b.csv"], "new").unwrap();
            let moves = [
                (out.join(Manifest::FILE), committed.join(OLD_MANIFEST)),
                (out.join("a.csv"), scratch.path().join("gone")),
                (out.join("stale.csv"), scratch.path().join("gone")),
                (committed.join(OLD_MANIFEST), scratch.path().join("gone")),
                (committed.join("a.csv"), out.join("a.csv")),
                (committed.join("b.csv"), out.join("b.csv")),
                (committed.join(Manifest::FILE), out.join(Manifest::FILE)),
            ];
            moves.iter().take(steps).for_each(|(from, to)| fs::rename(from, to).unwrap());
            assert_eq!(Folder::open(&out).unwrap().manifest.files, ["a.csv", "b.csv"]);
            assert_eq!(
                ["a.csv", "b.csv", "stale.csv"].map(|name| read(&out, name)),
                [Some("new".into()), Some("new".into()), None]
            );
        }
    }

    #[test]
    fn a_manifest_cannot_name_a_file_outside_its_folder() {
        let scratch = tempfile::tempdir().unwrap();
        let out = scratch.path().join("out");
        fs::write(scratch.path().join("precious"), "mine").unwrap();
        fs::create_dir(&out).unwrap();
        fs::write(
            out.join(Manifest::FILE),
            r#"{"format": "bottomwell-result", "version": 1, "files": ["../precious"]}"#,
        )
        .unwrap();
        write(&out, &["a.csv"], "new").unwrap();
        assert_eq!(read(scratch.path(), "precious").unwrap(), "mine");
    }
}
