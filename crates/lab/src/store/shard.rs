//! Shards. Each stores its runs, so that a merge can feed the tables exactly what one run would.

use std::{
    collections::VecDeque,
    fs::File,
    io::{BufRead, BufReader, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use bottomwell_document::{Diagnostic, Error, PathText, Result, error};
use bottomwell_results::{Draft, Folder, Manifest, Shard, file_in};

use super::{frames, mismatch::mismatch, owner::OwnerCheck};
use crate::{
    design::Experiment,
    play::{Batch, Lineup, Played, Source},
};

const FILE: &str = "shard.bin";
const MAX_SHARDS: u64 = 10_000;

/// Reads `I/N`.
pub fn parse_shard(text: &str) -> Result<Shard, String> {
    let read = || {
        let (index, count) = text.split_once('/')?;
        Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
    };
    read()
        .filter(is_possible)
        .ok_or_else(|| format!("write I/N, with I from 1 to N and N at most {MAX_SHARDS}"))
}

fn is_possible(shard: &Shard) -> bool {
    (1..=shard.count).contains(&shard.index) && shard.count <= MAX_SHARDS
}

/// The units that a shard plays, out of `count`.
pub(crate) fn units_of(shard: Option<Shard>, count: u64) -> Range<u64> {
    shard.map_or(0..count, |shard| count * (shard.index - 1) / shard.count..count * shard.index / shard.count)
}

/// The runs of one experiment in one shard, being written.
pub(crate) struct ShardFile {
    name: String,
    file: File,
    checksum: crc32fast::Hasher,
}

impl ShardFile {
    pub(crate) fn name(experiment: &Experiment) -> String {
        experiment.file(FILE)
    }

    pub(crate) fn create(experiment: &Experiment, draft: &mut Draft) -> Result<Self> {
        let name = Self::name(experiment);
        Ok(Self { file: draft.create(&name)?, name, checksum: crc32fast::Hasher::new() })
    }

    pub(crate) fn add(&mut self, batch: &Batch, draft: &Draft) -> Result<()> {
        for bytes in frames::encode(&batch.cells, &[]) {
            self.checksum.update(&bytes);
            self.file.write_all(&bytes).map_err(|cause| draft.failed(&self.name, cause))?;
        }
        Ok(())
    }

    /// Ties the file to its manifest, so that no other can pass for it.
    pub(crate) fn finish(self, manifest: &mut Manifest) {
        manifest.checksums.insert(self.name, self.checksum.finalize());
    }
}

/// All the shards of one result, as a source of its runs.
pub struct Shards {
    /// What the first one says.
    pub(crate) manifest: Manifest,
    /// In order.
    folders: Vec<Folder>,
    /// The shards of the experiment being read that have not been opened yet.
    waiting: VecDeque<usize>,
    open: Option<Reader>,
}

impl Shards {
    /// Opens them, or says which are missing, repeated or from another experiment.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut errors = Error::default();
        let mut first: Option<(&PathBuf, Manifest)> = None;
        let mut found: Vec<(Shard, &PathBuf, Folder)> = Vec::new();
        for path in paths {
            let opened = first
                .as_ref()
                .map_or_else(|| Folder::open(path), |(_, known)| Folder::open_beside(path, known));
            let Some(folder) = errors.absorb(opened) else { continue };
            let name = path.as_text();
            let Some(shard) = folder.manifest.shard.filter(is_possible) else {
                errors.push(Diagnostic::new(format!("{name} is a whole result, not a shard")));
                continue;
            };
            let (first_path, first_manifest) = first.get_or_insert_with(|| (path, folder.manifest.clone()));
            if let Some(what) = mismatch(first_manifest, &folder.manifest) {
                errors.push(Diagnostic::new(format!(
                    "{name} does not match {}: they differ in {what}",
                    first_path.as_text()
                )));
            } else if let Some((_, twin, _)) = found.iter().find(|(other, ..)| *other == shard) {
                errors.push(Diagnostic::new(format!(
                    "shard {shard} is repeated: {} and {name}",
                    twin.as_text()
                )));
            } else {
                found.push((shard, path, folder));
            }
        }
        found.sort_by_key(|(shard, ..)| shard.index);
        let count = found.first().map_or(0, |(shard, ..)| shard.count);
        for index in
            (1..=count).filter(|index| found.binary_search_by_key(index, |(shard, ..)| shard.index).is_err())
        {
            errors.push(Diagnostic::new(format!("shard {index}/{count} is missing")));
        }
        errors.or(())?;
        let (_, mut manifest) = first.ok_or_else(|| error!("there are no shards to merge"))?;
        manifest.command = found[0].2.manifest.command.clone();
        let folders = found.into_iter().map(|(.., folder)| folder).collect();
        Ok(Self { manifest, folders, waiting: VecDeque::new(), open: None })
    }

    /// The command that played the first.
    pub fn command(&self) -> &[String] {
        &self.manifest.command
    }

    fn read_cell(&mut self, lineup: &Lineup<'_>, cell: u64) -> Result<Played> {
        if cell == 0 {
            self.waiting = (0..self.folders.len()).collect();
            self.open = None;
        }
        loop {
            if let Some(reader) = self.open.as_mut().filter(|reader| reader.cells.contains(&cell)) {
                return reader.read(&self.manifest, lineup, cell);
            }
            let index = self.waiting.pop_front().ok_or_else(|| error!("the shards hold too few games"))?;
            self.open = Some(Reader::open(&self.folders[index], lineup)?);
        }
    }
}

impl Source for Shards {
    fn read(&mut self, lineup: &Lineup<'_>, cells: Range<u64>) -> Result<Vec<Played>> {
        cells.map(|cell| self.read_cell(lineup, cell)).collect()
    }
}

struct Reader {
    path: PathBuf,
    file: BufReader<File>,
    cells: Range<u64>,
    /// For a shard that has no checksum.
    owner_check: Option<OwnerCheck>,
}

fn not_its_own(path: &Path) -> Error {
    Error::io("read", path, "it is damaged, cut short or another shard's; run that shard again")
}

impl Reader {
    fn open(folder: &Folder, lineup: &Lineup<'_>) -> Result<Self> {
        let name = file_in(lineup.name, FILE);
        let path = folder.path(&name).ok_or_else(|| error!("a shard's manifest does not list {name}"))?;
        let open = || File::open(&path).map(BufReader::new).map_err(|cause| Error::io("read", &path, cause));
        let owner_check = match folder.manifest.has_checksums() {
            false => Some(OwnerCheck::new(folder, lineup)?),
            true if checksum(open()?)
                .is_some_and(|found| folder.manifest.checksums.get(&name) == Some(&found)) =>
            {
                None
            }
            true => return Err(not_its_own(&path)),
        };
        let units = units_of(folder.manifest.shard, lineup.seeds.count());
        let width = lineup.variants.len() as u64;
        Ok(Self { file: open()?, cells: units.start * width..units.end * width, owner_check, path })
    }

    fn read(&mut self, manifest: &Manifest, lineup: &Lineup<'_>, cell: u64) -> Result<Played> {
        let frame = frames::read_frame(&mut self.file).unwrap_or_default();
        let pause_ms = lineup.variant_at(cell).balance.between_runs_ms();
        let runs = manifest
            .decode_played(&frame, lineup.unit, pause_ms)
            .filter(|runs| lineup.fits(cell, runs))
            .ok_or_else(|| not_its_own(&self.path))?;
        let is_own =
            self.owner_check.as_mut().map_or(Ok(true), |check| check.accepts(lineup, cell, &runs))?;
        if is_own { Ok(runs) } else { Err(not_its_own(&self.path)) }
    }
}

fn checksum(mut file: impl BufRead) -> Option<u32> {
    let mut checksum = crc32fast::Hasher::new();
    loop {
        let bytes = file.fill_buf().ok()?;
        let count = bytes.len();
        if count == 0 {
            return Some(checksum.finalize());
        }
        checksum.update(bytes);
        file.consume(count);
    }
}
