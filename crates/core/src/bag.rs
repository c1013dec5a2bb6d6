//! The order of the pieces.

use crate::{
    Piece,
    rolls::{self, Stream, below},
};

/// Deals shuffled bags, always with at least [`Dealer::AHEAD`] pieces ready.
#[derive(Clone, Debug)]
pub(crate) struct Dealer {
    stream: Stream,
    /// Four bits a piece, the next one lowest.
    ready: u128,
    count: usize,
    pub(crate) next_bag: u64,
}

impl Dealer {
    /// The longest queue that rules may show.
    pub(crate) const AHEAD: usize = 14;
    /// The most pieces that can be ready at once.
    pub(crate) const CAPACITY: usize = 32;

    /// Deals `first`, and then the bags from `next_bag` on.
    pub(crate) fn new(seed: u64, first: &[Piece], next_bag: u64) -> Self {
        let mut dealer = Self { stream: Stream::new(seed, rolls::BAGS), ready: 0, count: 0, next_bag };
        first.iter().for_each(|&piece| dealer.push(piece));
        dealer.refill();
        dealer
    }

    fn push(&mut self, piece: Piece) {
        self.ready |= (piece as u128) << (4 * self.count);
        self.count += 1;
    }

    #[inline]
    fn refill(&mut self) {
        while self.count < Self::AHEAD {
            let words = self.stream.block(self.next_bag);
            self.next_bag = self.next_bag.wrapping_add(1);
            let mut bag = Piece::ALL;
            for i in (1..7).rev() {
                bag.swap(i, below(words[6 - i], i as u32 + 1) as usize);
            }
            bag.into_iter().for_each(|piece| self.push(piece));
        }
    }

    #[inline]
    pub(crate) fn next(&self) -> Piece {
        Piece::ALL[self.ready as usize & 15]
    }

    #[inline]
    pub(crate) fn deal(&mut self) -> Piece {
        let piece = self.next();
        self.ready >>= 4;
        self.count -= 1;
        self.refill();
        piece
    }

    #[inline]
    pub(crate) fn upcoming(&self) -> impl ExactSizeIterator<Item = Piece> + use<> {
        let ready = self.ready;
        (0..self.count).map(move |i| Piece::ALL[(ready >> (4 * i)) as usize & 15])
    }
}
