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

/// How many of some cells make a fair task for a thread that writes them out.
pub(super) fn cells_a_task(cells: &[Played]) -> usize {
    const RUNS_A_TASK: usize = 256;
    RUNS_A_TASK.div_ceil(cells.first().map_or(1, |first| first.runs.len().max(1)))
}

/// The frames of some cells, in a few pieces. Each cell is written with postcard, after a `mark`.
pub(super) fn encode(cells: &[Played], mark: &[u8]) -> Vec<Vec<u8>> {
    let piece = |cells: &[Played]| {
        let mut bytes = Vec::new();
        let mut room = mark.to_vec();
        for cell in cells {
            // Writing into a slice is quickest. A cell has nothing that postcard cannot write, so it fails only for room.
            let length = loop {
                match postcard::to_slice(cell, &mut room[mark.len()..]) {
                    Ok(written) => break mark.len() + written.len(),
                    Err(_) => room.resize(2 * room.len() + 1024, 0),
                }
            };
            add_frame(&mut bytes, &room[..length]);
        }
        bytes
    };
    cells.par_chunks(cells_a_task(cells)).map(piece).collect()
}
