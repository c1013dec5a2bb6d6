//! The few numbers that turn scores into the chance of each move, as a bot does.

use std::ops::{Index, IndexMut};

use bottomwell_bots::Profile;

use super::decisions::{Decision, Move};

/// A player that does not waver is taken to waver this little, so that equal moves are equally likely.
const LEAST_WAVER: f64 = 10.0;
/// No move is taken to be less likely than this share of a blind guess.
pub(super) const LEAST_WILD: f64 = 0.001;
/// A move that falls short by this many times `waver` has no chance to speak of.
pub(super) const MAX_HALVINGS: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parameter {
    Waver,
    HoldCost,
    SealCost,
    Overlook,
    Mistake,
    Misdrop,
    /// The chance of any move at all. Bots have no such habit, but people may.
    Wild,
}

impl Parameter {
    pub(super) const ALL: [Self; 7] = [
        Self::Waver,
        Self::HoldCost,
        Self::SealCost,
        Self::Overlook,
        Self::Mistake,
        Self::Misdrop,
        Self::Wild,
    ];

    /// The values that are tried, in order.
    pub(super) fn notches(self) -> Vec<f64> {
        let ladder = |least: f64, most: f64, step: f64| {
            let rising = std::iter::successors(Some(least), |value| Some(value * step));
            [0.0].into_iter().chain(rising.take_while(|&value| value < most)).collect()
        };
        match self {
            Self::Waver => ladder(50.0, 100_000.0, 1.06),
            Self::HoldCost | Self::SealCost => ladder(200.0, 200_000.0, 1.1),
            Self::Overlook => (0..20).map(|twentieths| f64::from(twentieths) / 20.0).collect(),
            Self::Mistake | Self::Misdrop | Self::Wild => ladder(0.001, 0.9, 1.12),
        }
    }

    /// How unlikely a value is beforehand, as a log chance, for someone like a player who has `usual`.
    /// A factor of 4 or so is to be expected, between values that are not both small.
    pub(super) fn surprise(self, value: f64, usual: f64) -> f64 {
        let small = match self {
            Self::Waver => 200.0,
            Self::HoldCost | Self::SealCost => 500.0,
            Self::Overlook => 0.3,
            Self::Mistake | Self::Misdrop | Self::Wild => 0.005,
        };
        (((value + small) / (usual + small)).ln() / 1.4).powi(2) / 2.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Parameters([f64; Parameter::ALL.len()]);

impl Index<Parameter> for Parameters {
    type Output = f64;

    fn index(&self, parameter: Parameter) -> &f64 {
        &self.0[parameter as usize]
    }
}

impl IndexMut<Parameter> for Parameters {
    fn index_mut(&mut self, parameter: Parameter) -> &mut f64 {
        &mut self.0[parameter as usize]
    }
}

/// A decision, with the scores of one weight preset.
pub(super) struct Scored<'a> {
    pub(super) decision: &'a Decision,
    pub(super) scores: Vec<f64>,
    /// The moves, best first.
    order: Vec<usize>,
}

impl<'a> Scored<'a> {
    pub(super) fn new(decision: &'a Decision, scores: Vec<f64>) -> Self {
        // Sorting whole numbers is several times as quick. Each is a move's shortfall, and under that its index.
        let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let key = |(index, score): (usize, &f64)| (best - score).to_bits() >> 12 << 12 | index as u64;
        let mut keys: Vec<_> = scores.iter().enumerate().map(key).collect();
        keys.sort_unstable();
        let order = keys.into_iter().map(|key| key as usize % (1 << 12)).collect();
        Self { decision, scores, order }
    }

    pub(super) fn best(&self) -> usize {
        self.order[0]
    }

    pub(super) fn in_sight(&self, sees_tucks: bool) -> impl Iterator<Item = usize> {
        self.order.iter().copied().filter(move |&index| sees_tucks || !self.decision.moves[index].tucked)
    }
}

impl Parameters {
    pub(super) fn of(profile: &Profile) -> Self {
        let share = |basis_points: u64| basis_points as f64 / 10_000.0;
        Self(Parameter::ALL.map(|parameter| match parameter {
            Parameter::Waver => profile.waver as f64,
            Parameter::HoldCost => profile.hold_cost as f64,
            Parameter::SealCost => profile.seal_cost as f64,
            Parameter::Overlook => share(profile.overlook_bp),
            Parameter::Mistake => share(profile.mistake_bp),
            Parameter::Misdrop => share(profile.misdrop_bp),
            Parameter::Wild => 0.0,
        }))
    }

    pub(super) fn halving(&self) -> f64 {
        self[Parameter::Waver].max(LEAST_WAVER)
    }

    /// The moves that a player who makes no slip may choose, with their chances.
    pub(super) fn wavering(&self, scored: &Scored<'_>, sees_tucks: bool) -> Vec<(usize, f64)> {
        let (mut moves, mut best) = (Vec::with_capacity(16), f64::NEG_INFINITY);
        for index in scored.in_sight(sees_tucks) {
            if scored.scores[index] + MAX_HALVINGS * self.halving() < best {
                break;
            }
            let Move { holds, seals, .. } = scored.decision.moves[index];
            let cost =
                f64::from(holds) * self[Parameter::HoldCost] + f64::from(seals) * self[Parameter::SealCost];
            best = best.max(scored.scores[index] - cost);
            moves.push((index, scored.scores[index] - cost));
        }
        for (_, appeal) in &mut moves {
            *appeal = ((*appeal - best) / self.halving()).exp2();
        }
        let total: f64 = moves.iter().map(|(_, odds)| odds).sum();
        moves.into_iter().map(|(index, odds)| (index, odds / total)).collect()
    }

    /// The chance that a move is made with no slip of any kind.
    pub(super) fn steadiness(&self) -> f64 {
        (1.0 - self[Parameter::Mistake]) * (1.0 - self[Parameter::Misdrop]) * (1.0 - self[Parameter::Wild])
    }

    /// The chance of each move.
    pub(super) fn chances(&self, scored: &Scored<'_>) -> Vec<f64> {
        let moves = &scored.decision.moves;
        let (wild, misdrop) = (self[Parameter::Wild].max(LEAST_WILD), self[Parameter::Misdrop]);
        let mut chances = vec![wild / moves.len() as f64; moves.len()];
        let mut mean_to_play = |index: usize, chance: f64| {
            chances[index] += (1.0 - wild) * chance * (1.0 - misdrop);
            for other in moves[index].misdrops {
                chances[other] += (1.0 - wild) * chance * misdrop / 2.0;
            }
        };
        for (sees_tucks, share) in
            [(true, 1.0 - self[Parameter::Overlook]), (false, self[Parameter::Overlook])]
        {
            if share == 0.0 {
                continue;
            }
            for (index, chance) in self.wavering(scored, sees_tucks) {
                mean_to_play(index, share * (1.0 - self[Parameter::Mistake]) * chance);
            }
            for index in scored.in_sight(sees_tucks).skip(1).take(3) {
                mean_to_play(index, share * self[Parameter::Mistake] / 3.0);
            }
        }
        chances
    }
}
