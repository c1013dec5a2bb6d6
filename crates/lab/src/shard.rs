//! Shards. Each stores its runs, so that a merge can feed the tables exactly what one run would.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    ops::Range,
    path::PathBuf,
};

use bottomwell_document::{Diagnostic, Error, Result};
use bottomwell_results::{Manifest, Results, Shard};

use crate::{run::Run, study::Batch};

/// The runs of one experiment in one shard: for each unit and variant, a length, a CRC and postcard.
pub(crate) const FILE: &str = "shard.bin";
const MOST_SHARDS: u64 = 10_000;

/// Reads `I/N`.
pub fn parse_shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let shard = numbers.filter(|&(index, count)| (1..=count).contains(&index) && count <= MOST_SHARDS);
    shard
        .map(|(index, count)| Shard { index, count })
        .ok_or_else(|| format!("write I/N, with I from 1 to N and N at most {MOST_SHARDS}"))
}

/// The units that a shard plays, out of `count`.
pub(crate) fn units(shard: Option<Shard>, count: u64) -> Range<u64> {
    shard.map_or(0..count, |shard| count * (shard.index - 1) / shard.count..count * shard.index / shard.count)
}

pub(crate) fn encode(batch: &Batch) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for runs in &batch.cells {
        let record = postcard::to_stdvec(runs).map_err(io::Error::other)?;
        bytes.extend([record.len() as u32, crc32fast::hash(&record)].map(u32::to_le_bytes).as_flattened());
        bytes.extend(record);
    }
    Ok(bytes)
}

/// Reads the runs of one experiment from all its shards in turn.
pub(crate) struct Reader {
    /// Each shard's file and how many records it has, last first.
    waiting: Vec<(PathBuf, u64)>,
    open: Option<(PathBuf, BufReader<File>, u64)>,
}

impl Reader {
    pub(crate) fn new(shards: &[Results], file: &str, units_in_all: u64, variants: usize) -> Result<Self> {
        let part = |shard: &Results| {
            let units = units(shard.manifest.shard, units_in_all);
            let path = shard
                .path(file)
                .ok_or_else(|| Error::new(format!("a shard's manifest does not list {file}")))?;
            Ok((path, (units.end - units.start) * variants as u64))
        };
        Ok(Self { waiting: shards.iter().rev().map(part).collect::<Result<_>>()?, open: None })
    }

    /// The next record, which must be one that `fits` its variant.
    pub(crate) fn next(&mut self, fits: impl Fn(&[Run]) -> bool) -> Result<Vec<Run>> {
        loop {
            if let Some((path, file, left @ 1..)) = &mut self.open {
                *left -= 1;
                return read_record(file).filter(|runs| fits(runs)).ok_or_else(|| {
                    Error::io("read", path, "it is damaged or cut short; run that shard again")
                });
            }
            let (path, records) =
                self.waiting.pop().ok_or_else(|| Error::new("the shards hold too few games"))?;
            let file = File::open(&path).map_err(|cause| Error::io("read", &path, cause))?;
            self.open = Some((path, BufReader::new(file), records));
        }
    }
}

fn read_record(file: &mut impl Read) -> Option<Vec<Run>> {
    let (mut head, mut record) = ([[0; 4]; 2], Vec::new());
    file.read_exact(head.as_flattened_mut()).ok()?;
    let [length, crc] = head.map(u32::from_le_bytes);
    file.take(length.min(1 << 28).into()).read_to_end(&mut record).ok()?;
    postcard::from_bytes(&record).ok().filter(|_| crc32fast::hash(&record) == crc)
}

/// Opens the shards of one result and puts them in order, or says which are missing, repeated or
/// from another experiment.
pub fn check_shards(folders: &[PathBuf]) -> Result<Vec<Results>> {
    let (mut errors, mut shards) = (Error::default(), Vec::<(Shard, &PathBuf, Results)>::new());
    for folder in folders {
        let Some(mut results) = errors.absorb(Results::open(folder)) else { continue };
        let name = folder.display();
        let Some(shard) = results.manifest.shard.filter(|shard| parse_shard(&shard.to_string()).is_ok())
        else {
            errors.push(Diagnostic::new(format!("{name} is a whole result, not a shard")));
            continue;
        };
        let mismatch =
            shards.first().and_then(|first| Some((first.1, mismatch(&first.2.manifest, &results.manifest)?)));
        match (mismatch, shards.iter().find(|other| other.0 == shard)) {
            (Some((first, what)), _) => errors.push(Diagnostic::new(format!(
                "{name} does not match {}: they differ in {what}",
                first.display()
            ))),
            (_, Some(twin)) => errors
                .push(Diagnostic::new(format!("shard {shard} is repeated: {} and {name}", twin.1.display()))),
            _ => {
                if !shards.is_empty() {
                    // They equal the first shard's, and can be large.
                    results.manifest.experiments = Vec::new();
                }
                shards.push((shard, folder, results));
            }
        }
    }
    let (count, experiments) = shards
        .first_mut()
        .map_or((0, Vec::new()), |it| (it.0.count, std::mem::take(&mut it.2.manifest.experiments)));
    shards.sort_by_key(|shard| shard.0.index);
    for index in
        (1..=count).filter(|index| shards.binary_search_by_key(index, |shard| shard.0.index).is_err())
    {
        errors.push(Diagnostic::new(format!("shard {index}/{count} is missing")));
    }
    if let Some(first) = shards.first_mut() {
        first.2.manifest.experiments = experiments;
    }
    errors.or(shards.into_iter().map(|shard| shard.2).collect())
}

fn mismatch(a: &Manifest, b: &Manifest) -> Option<String> {
    let pairs = || a.experiments.iter().zip(&b.experiments);
    if let Some((a, b)) = pairs().find(|(a, b)| a.data != b.data) {
        let (a, b) = (bottomwell_document::flatten(&a.data), bottomwell_document::flatten(&b.data));
        return Some(
            a.iter()
                .zip(&b)
                .find(|(a, b)| a != b)
                .map_or("their data".into(), |(a, _)| format!("their data, at `{}`", a.0)),
        );
    }
    let differences = [
        (
            (&a.program_version, a.players_version) != (&b.program_version, b.players_version),
            "the version of the program",
        ),
        (a.shard.map(|it| it.count) != b.shard.map(|it| it.count), "the number of shards"),
        (pairs().any(|(a, b)| a.seeds != b.seeds), "their seeds or number of games"),
        (a.experiments != b.experiments, "their experiments or variants"),
        (a.checks != b.checks, "their checks"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what.into())
}
