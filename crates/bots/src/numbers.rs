//! A 16-bit number for each move, and going through the moves in the order of those.

use fearless_simd::{Simd, mask16x16, prelude::*, u16x16};

use crate::pool::SLOTS;

/// A number for each slot of a sheet.
#[derive(Clone, Copy)]
pub(crate) struct Numbers<S: Simd>(pub(crate) [u16x16<S>; SLOTS / 16]);

impl<S: Simd> Numbers<S> {
    /// The least of them, in every lane.
    #[inline(always)]
    pub(crate) fn least(&self) -> u16x16<S> {
        let [a, b, c, d, e] = self.0;
        u16x16::splat(a.simd, a.min(b).min(c.min(d)).min(e).reduce_min())
    }

    #[inline(always)]
    fn minus(self, amount: u16x16<S>) -> Self {
        let [a, b, c, d, e] = self.0;
        Self([a - amount, b - amount, c - amount, d - amount, e - amount])
    }

    /// Each is taken from an amount.
    #[inline(always)]
    pub(crate) fn taken_from(self, amount: u16x16<S>) -> Self {
        let [a, b, c, d, e] = self.0;
        Self([amount - a, amount - b, amount - c, amount - d, amount - e])
    }

    /// Takes the least number over 0 from all. Those that were 0 wrap round to the top, and so do not come up again.
    #[inline(always)]
    pub(crate) fn step_on(&mut self) {
        *self = self.minus(u16x16::splat(self.0[0].simd, 1));
        *self = self.minus(self.least());
    }

    /// Goes through the slots from those that are 0 upwards, and among equals from the first, until one is accepted.
    #[inline(always)]
    pub(crate) fn find_in_order(mut self, mut accepts: impl FnMut(usize) -> bool) -> usize {
        loop {
            let mut tied = self.zeros();
            self.step_on();
            while tied != 0 {
                let slot = tied.trailing_zeros() as usize;
                if accepts(slot) {
                    return slot;
                }
                tied &= tied - 1;
            }
        }
    }

    /// A bit for each slot whose number passes a test.
    #[inline(always)]
    pub(crate) fn slots(&self, test: impl Fn(u16x16<S>) -> mask16x16<S>) -> u128 {
        let [a, b, c, d, e] = self.0;
        let first = test(a).to_vector().saturating_narrow(test(b).to_vector()).simd_lt(0).to_bitmask();
        let second = test(c).to_vector().saturating_narrow(test(d).to_vector()).simd_lt(0).to_bitmask();
        u128::from(first | second << 32) | u128::from(test(e).to_bitmask()) << 64
    }

    #[inline(always)]
    pub(crate) fn zeros(&self) -> u128 {
        self.slots(
            #[inline(always)]
            |it| it.simd_eq(0),
        )
    }

    /// Adds an amount in each slot whose bit is set, up to the most that a lane holds.
    #[inline(always)]
    pub(crate) fn raise(&mut self, slots: u128, amount: u16) {
        for (nth, numbers) in self.0.iter_mut().enumerate() {
            let is_raised = mask16x16::from_bitmask(numbers.simd, (slots >> (16 * nth)) as u64);
            *numbers = numbers.saturating_add(is_raised.to_vector().cast_unsigned() & amount);
        }
    }
}
