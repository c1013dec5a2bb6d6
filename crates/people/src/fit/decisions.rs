//! Each placement, beside all the others that the person could have made.

use bottomwell_bots::{Bot, Profile, Ranked, View, Weights};
use bottomwell_core::Placement;
use bottomwell_replay::Replay;

use crate::{
    ReferencePlayer,
    locks::{Lock, each_lock},
};

/// No more of one person's placements are kept. Each takes about 20 kB.
const MAX_DECISIONS: usize = 4000;
/// The lookaheads and beams that each player's weights are tried with.
const FORESIGHTS: [(u64, u64); 3] = [(0, 1), (1, 6), (2, 5)];
/// How many weights a player has.
pub(super) const FEATURES: usize = size_of::<Weights>() / size_of::<i32>();
/// A feature is read off a score in which it alone has this weight, since pay comes in hundredths.
const UNIT: i32 = 100;

pub(super) struct Move {
    pub(super) holds: bool,
    pub(super) tucked: bool,
    pub(super) seals: bool,
    /// The moves that it becomes with one left, or one right, too many. A wall may leave it as it is.
    pub(super) misdrops: [usize; 2],
    pub(super) features: [f32; FEATURES],
}

pub(super) struct Decision {
    pub(super) moves: Vec<Move>,
    pub(super) played: usize,
    /// For each weight preset, the score of each move.
    pub(super) scores: Vec<Vec<f64>>,
}

/// A built-in player's weights, with its own lookahead or another.
pub(super) struct WeightPreset<'a> {
    pub(super) of: &'a ReferencePlayer,
    pub(super) lookahead: u64,
    beam: u64,
}

impl<'a> WeightPreset<'a> {
    fn all(players: &'a [ReferencePlayer]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for of in players {
            let others = FORESIGHTS.into_iter().filter(|(lookahead, _)| *lookahead != of.profile.lookahead);
            if all.iter().all(|preset| preset.of.profile.weights != of.profile.weights) {
                let foresights = [(of.profile.lookahead, of.profile.beam)].into_iter().chain(others);
                all.extend(foresights.map(|(lookahead, beam)| Self { of, lookahead, beam }));
            }
        }
        all
    }

    pub(super) fn is_of(&self, profile: &Profile) -> bool {
        self.of.profile.weights == profile.weights && self.lookahead == profile.lookahead
    }

    pub(super) fn give_to(&self, profile: &mut Profile) {
        (profile.weights, profile.lookahead, profile.beam) =
            (self.of.profile.weights, self.lookahead, self.beam);
    }
}

pub(super) struct Decisions<'a> {
    pub(super) presets: Vec<WeightPreset<'a>>,
    pub(super) all: Vec<Decision>,
    pub(super) is_capped: bool,
}

impl<'a> Decisions<'a> {
    /// `hands` says whether the person holds and tucks. A placement that such a player could not
    /// make, such as one that tops out, is passed over.
    pub(super) fn of(replays: &[&Replay], hands: &Profile, players: &'a [ReferencePlayer]) -> Option<Self> {
        let presets = WeightPreset::all(players);
        let with_taste = |preset: &WeightPreset<'_>| {
            let mut profile = hands.clone();
            preset.give_to(&mut profile);
            Bot::new(&profile).ok()
        };
        let with_one_weight = |nth: usize| {
            let mut profile = hands.clone();
            (profile.weights, profile.lookahead) = (Weights::default(), 0);
            *profile.weights.each_mut().nth(nth)?.1 = UNIT;
            Bot::new(&profile).ok()
        };
        let mut judges: Vec<_> = presets.iter().map(with_taste).collect::<Option<_>>()?;
        let mut gauges: Vec<_> = (0..FEATURES).map(with_one_weight).collect::<Option<_>>()?;

        let mut decisions = Self { presets, all: Vec::new(), is_capped: false };
        for replay in replays {
            each_lock(replay, |lock| {
                if decisions.all.len() == MAX_DECISIONS {
                    decisions.is_capped = true;
                } else {
                    decisions.all.extend(Decision::of(lock, &mut judges, &mut gauges));
                }
            });
        }
        Some(decisions)
    }
}

/// A bot's moves in an order that does not depend on its scores.
fn in_order(bot: &mut Bot, view: &View<'_>) -> Vec<Ranked> {
    let mut moves = bot.rank(view);
    // A placement's box may lie a little outside the board.
    let key = |at: Placement| [at.piece as u8, at.orientation as u8, (at.x + 4) as u8, (at.y + 4) as u8];
    moves.sort_unstable_by_key(|it| u32::from_be_bytes(key(it.at)));
    moves
}

impl Decision {
    fn of(lock: &Lock<'_>, judges: &mut [Bot], gauges: &mut [Bot]) -> Option<Self> {
        let view = lock.view.as_ref()?;
        let by_feature: Vec<_> = gauges.iter_mut().map(|gauge| in_order(gauge, view)).collect();
        let all = &by_feature[0];
        let shifted = |from: &Ranked, dx: i8| {
            let wanted = (from.at.piece, from.at.orientation, from.at.x + dx);
            all.iter().position(|it| {
                !from.tucked && !it.tucked && (it.at.piece, it.at.orientation, it.at.x) == wanted
            })
        };
        let to_move = |(index, it): (usize, &Ranked)| Move {
            holds: it.holds,
            tucked: it.tucked,
            seals: gauges[0].seals(view, it.at),
            misdrops: [-1, 1].map(|dx| shifted(it, dx).unwrap_or(index)),
            features: std::array::from_fn(|nth| by_feature[nth][index].score as f32 / UNIT as f32),
        };
        let scores = |judge: &mut Bot| in_order(judge, view).iter().map(|it| it.score.into()).collect();
        Some(Self {
            played: all.iter().position(|it| lock.is(it))?,
            moves: all.iter().enumerate().map(to_move).collect(),
            scores: judges.iter_mut().map(scores).collect(),
        })
    }
}
