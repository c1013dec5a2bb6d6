//! Frames, which journals and shards are made of. Each is a length, a CRC, and its contents.

use std::io::Read;

use rayon::prelude::*;

use crate::play::Played;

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

/// The frames of some cells, in a few pieces. Each cell is written with postcard, after a `mark`.
pub(super) fn encode(cells: &[Played], mark: &[u8]) -> Vec<Vec<u8>> {
    let piece = |cells: &[Played]| {
        let mut bytes = Vec::new();
        let mut contents = mark.to_vec();
        for cell in cells {
            contents.truncate(mark.len());
            // A cell has nothing that postcard cannot write.
            contents = postcard::to_extend(cell, contents).unwrap_or_default();
            add_frame(&mut bytes, &contents);
        }
        bytes
    };
    cells.par_chunks(512).map(piece).collect()
}
