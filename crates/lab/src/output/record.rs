//! Stored cells. Each is a frame: a length, a CRC, and postcard. That holds the cell, and then the spans of its
//! appraisals, which shards before version 4 lack.

use std::io::Read;

use rayon::prelude::*;

use crate::play::{Appraisal, UnitRuns};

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
pub(super) fn encode(cells: &[UnitRuns]) -> Vec<Vec<u8>> {
    let piece = |cells: &[UnitRuns]| {
        let mut bytes = Vec::new();
        let mut contents = Vec::new();
        for cell in cells {
            contents.clear();
            // A run has nothing that postcard cannot write.
            contents = postcard::to_extend(cell, contents).unwrap_or_default();
            let spans: Vec<_> =
                cell.iter().flat_map(|run| &run.career.appraisals).map(Appraisal::spans).collect();
            contents = postcard::to_extend(&spans, contents).unwrap_or_default();
            add_frame(&mut bytes, &contents);
        }
        bytes
    };
    cells.par_chunks(512).map(piece).collect()
}

pub(super) fn decode(frame: &[u8]) -> Option<UnitRuns> {
    let (mut cell, rest): (UnitRuns, _) = postcard::take_from_bytes(frame).ok()?;
    let spans: Vec<_> = if rest.is_empty() { Vec::new() } else { postcard::from_bytes(rest).ok()? };
    for (appraisal, spans) in cell.iter_mut().flat_map(|run| &mut run.career.appraisals).zip(spans) {
        appraisal.set_spans(spans);
    }
    Some(cell)
}
