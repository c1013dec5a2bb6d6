//! Units that were dealt evenly among the members of a crowd, so that who played adds next to no error.

use smallvec::SmallVec;

use super::{Estimate, student};

/// With fewer units than this, a member's own spread is so uncertain that counting on it would widen many intervals.
const FEWEST_UNITS: f64 = 5.0;

/// Whom a unit was dealt to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stratum {
    /// The member's position in its crowd.
    pub member: usize,
    /// The share of all units that it should get.
    pub share: f64,
}

impl Stratum {
    /// That of every unit of a sample which was not dealt evenly.
    pub const ALL: Self = Self { member: 0, share: 1.0 };
}

/// Something that is kept for each member, after that member's share.
#[derive(Clone, Debug, Default)]
pub(super) struct Strata<T>(SmallVec<[(f64, T); 1]>);

/// How some values, one from each unit, are spread.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scatter {
    pub(super) n: f64,
    pub(super) mean: f64,
    /// The sum of their squared distances from the mean.
    pub(super) squares: f64,
}

/// How far the mean of some values may be from the truth.
#[derive(Clone, Copy, Debug)]
pub(super) struct MeanError {
    /// The error's expected square.
    pub(super) variance: f64,
    /// That is as well known as it would be from so many units of one kind.
    pub(super) units: f64,
}

impl Scatter {
    /// The error of its mean, if each unit was drawn by itself.
    pub(super) fn error(self) -> MeanError {
        MeanError { variance: self.squares / (self.n * (self.n - 1.0)), units: self.n }
    }
}

impl MeanError {
    pub(super) fn around(self, value: f64) -> Estimate {
        student(value, self.variance, self.units)
    }
}

impl<T: Default> Strata<T> {
    #[inline]
    pub(super) fn of(&mut self, Stratum { member, share }: Stratum) -> &mut T {
        if self.0.len() <= member {
            self.make_room_for(member);
        }
        let (own_share, kept) = &mut self.0[member];
        *own_share = share;
        kept
    }

    #[cold]
    fn make_room_for(&mut self, member: usize) {
        self.0.reserve_exact(member + 1 - self.0.len());
        self.0.resize_with(member + 1, Default::default);
    }

    pub(super) fn each(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, kept)| kept)
    }

    /// The error of the plain mean of all units: the spread within members, and what comes of their shares not being
    /// exact. None if there is only one member, if one has too few units, or if none shows any spread.
    pub(super) fn error(&self, scatter: impl Fn(&T) -> Scatter) -> Option<MeanError> {
        let is_whole_crowd =
            self.0.len() > 1 && self.0.iter().map(|(share, _)| share).sum::<f64>() > 1.0 - 1e-12;
        let members: Vec<_> =
            self.0.iter().filter(|_| is_whole_crowd).map(|(share, it)| (share, scatter(it))).collect();
        if members.iter().any(|(_, member)| member.n < FEWEST_UNITS) {
            return None;
        }
        let n: f64 = members.iter().map(|(_, member)| member.n).sum();
        let (mut within, mut doubt, mut bias) = (0.0, 0.0, 0.0);
        for (share, member) in members {
            let part = member.error().variance * (member.n / n).powi(2);
            within += part;
            doubt += part * part / (member.n - 1.0);
            bias += (member.n / n - share) * member.mean;
        }
        // Satterthwaite's degrees of freedom. Rounding must not take them under those of a single member.
        let freedom = (within * within / doubt).max(FEWEST_UNITS - 1.0);
        (within > 0.0).then_some(MeanError { variance: within + bias * bias, units: freedom + 1.0 })
    }
}
