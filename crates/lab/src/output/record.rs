//! Stored cells. Each is a frame: a length, a CRC, and postcard.

use std::io::Read;

use bottomwell_core::End;
use rayon::prelude::*;
use serde::Deserialize;

use crate::play::{Career, Cell, Meeting, Numbers, RowFact, RowFacts, RowTotals, Run};

/// No frame is longer, so a damaged length cannot take all memory.
const LONGEST_FRAME: u32 = 1 << 28;
pub(super) const HEAD_BYTES: usize = 8;

pub(super) fn add_frame(bytes: &mut Vec<u8>, contents: &[u8]) {
    bytes.extend((contents.len() as u32).to_le_bytes());
    bytes.extend(crc32fast::hash(contents).to_le_bytes());
    bytes.extend(contents);
}

/// None if the next frame is cut short or damaged.
pub(super) fn read_frame(file: &mut impl Read) -> Option<Vec<u8>> {
    let mut head = [[0; 4]; 2];
    file.read_exact(head.as_flattened_mut()).ok()?;
    let [length, crc] = head.map(u32::from_le_bytes);
    let mut contents = Vec::new();
    file.take(length.min(LONGEST_FRAME).into()).read_to_end(&mut contents).ok()?;
    (length > 0 && crc32fast::hash(&contents) == crc).then_some(contents)
}

/// The frames of some cells, in a few pieces.
pub(super) fn encode(cells: &[Cell]) -> Vec<Vec<u8>> {
    let piece = |cells: &[Cell]| {
        let mut bytes = Vec::new();
        let mut contents = Vec::new();
        for cell in cells {
            contents.clear();
            // A run has nothing that postcard cannot write.
            contents = postcard::to_extend(cell, contents).unwrap_or_default();
            add_frame(&mut bytes, &contents);
        }
        bytes
    };
    cells.par_chunks(512).map(piece).collect()
}

pub(super) fn decode(frame: &[u8]) -> Option<Cell> {
    postcard::from_bytes(frame).ok()
}

/// The same for a shard of release 0.1.0.
pub(super) fn decode_first_release(frame: &[u8]) -> Option<Cell> {
    #[derive(Deserialize)]
    struct FirstRun {
        seed: u64,
        end: End,
        numbers: [u64; 26],
        last_lock_ms: u64,
        meetings: Vec<Meeting>,
        rows: Vec<[u8; 9]>,
        row_totals: [u16; 9],
        bought: Vec<usize>,
        /// The wallet, the money earned, the time played, the skills owned and the walls broken.
        standing: [u64; 5],
    }
    let career = |bought, [wallet, earned, played_ms, skills_owned, walls_broken]: [u64; 5]| Career {
        bought,
        wallet,
        earned,
        played_ms,
        skills_owned,
        walls_broken,
        appraisals: Vec::new(),
    };
    let facts = |counts: &[u8; 9]| {
        RowFact::ALL
            .into_iter()
            .zip(counts)
            .fold(RowFacts::default(), |facts, (fact, &count)| facts.with(fact, count))
    };
    let migrated = |old: FirstRun| Run {
        seed: old.seed,
        end: old.end,
        numbers: Numbers::starting_with(&old.numbers),
        last_lock_ms: old.last_lock_ms,
        meetings: old.meetings,
        rows: old.rows.iter().map(facts).collect(),
        row_totals: RowTotals(std::array::from_fn(|i| old.row_totals.get(i).copied().unwrap_or(0).into())),
        biomes: Vec::new(),
        career: career(old.bought, old.standing),
        replay: None,
    };
    Some(postcard::from_bytes::<Vec<FirstRun>>(frame).ok()?.into_iter().map(migrated).collect())
}
