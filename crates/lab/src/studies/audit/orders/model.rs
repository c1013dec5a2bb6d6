//! What a run brings in any state, learnt from games in some states.

use std::collections::BTreeMap;

use bottomwell_results::Number;

use super::shop::{Shop, State};
use crate::{
    play::Run,
    stats::{Features, LogLinear, Observed},
};

/// The means of a run in some state.
#[derive(Clone, Copy)]
pub(super) struct ExpectedRun {
    pub(super) money: f64,
    pub(super) span_ms: f64,
    /// How many more walls fall.
    pub(super) falls: f64,
}

/// The same figures in that order, each of which is fitted in the same way.
type Outlook = [f64; 3];
const WALLS: usize = 2;

/// Each figure is fitted with this added, so that it is never 0.
const OFFSETS: Outlook = [0.1, 1.0, 0.05];
/// The walls are told apart in at most this many groups.
const WALL_GROUPS: usize = 8;
/// How far, on the scale of logarithms, a modifier or a wall is expected to move a figure; how far two are expected
/// to do more together than apart; and how far a state is expected to lie from all that.
const LIKELY_EFFECT: f64 = 0.5;
const LIKELY_SYNERGY: f64 = 0.15;
const LIKELY_MISFIT: f64 = 0.03;

/// The games that have been played in one state.
#[derive(Default)]
struct Games {
    each: Vec<Outlook>,
    features: Features,
}

impl Games {
    fn mean(&self, figure: usize) -> f64 {
        self.each.iter().map(|game| game[figure]).sum::<f64>() / self.each.len() as f64
    }
}

pub(super) struct Model<'a> {
    shop: &'a Shop<'a>,
    level_ranges: [Vec<u64>; 2],
    games: BTreeMap<State, Games>,
    /// For each wall: the money that came with its first fall, and how often that was seen.
    rewards: Vec<(f64, f64)>,
    /// For each figure: its fit, and the count of games in a state that weigh as much as the fit does.
    fits: Vec<(LogLinear, f64)>,
}

impl<'a> Model<'a> {
    pub(super) fn new(shop: &'a Shop<'a>) -> Self {
        let rewards = vec![(0.0, 0.0); shop.walls.len()];
        Self { shop, level_ranges: shop.level_ranges(), games: BTreeMap::new(), rewards, fits: Vec::new() }
    }

    pub(super) fn add(&mut self, state: State, runs: &[Run]) {
        let features = self.features(&state).0;
        let fallen = state.walls;
        let games = self.games.entry(state).or_insert(Games { each: Vec::new(), features });
        for run in runs {
            let is_broken = |wall: &&usize| run.breaks(**wall);
            let falls = self.shop.walls[fallen..].iter().filter(is_broken).count();
            let [money, repeat_money] = [Number::Money, Number::RepeatMoney].map(|it| run.numbers[it] as f64);
            for (reward, seen) in &mut self.rewards[fallen..fallen + falls] {
                *reward += (money - repeat_money) / falls as f64;
                *seen += 1.0;
            }
            games.each.push([repeat_money, run.span_ms() as f64, falls as f64]);
        }
    }

    /// A state's features, and how far each feature is expected to move a figure.
    fn features(&self, state: &State) -> (Features, Vec<f64>) {
        let [least, most] = &self.level_ranges;
        let share = |i: usize| (state.levels[i] - least[i]) as f64 / (most[i] - least[i]) as f64;
        let walls = self.shop.walls.len();
        let groups = walls.min(WALL_GROUPS);
        let mut shares: Vec<_> = (0..state.levels.len()).map(share).collect();

        let mut all = vec![(1.0, f64::INFINITY)];
        all.extend(
            (1..=groups).map(|group| (f64::from(state.walls * groups >= group * walls), LIKELY_EFFECT)),
        );
        all.extend(shares.iter().flat_map(|share| [(*share, LIKELY_EFFECT), (share.sqrt(), LIKELY_EFFECT)]));
        shares.push(state.walls as f64 / walls.max(1) as f64);
        for (i, share) in shares.iter().enumerate() {
            all.extend(shares[..i].iter().map(|other| (share * other, LIKELY_SYNERGY)));
        }
        let (values, likely): (Vec<_>, _) = all.into_iter().unzip();
        (values.into_iter().enumerate().filter(|(_, value)| *value != 0.0).collect(), likely)
    }

    /// Fits each figure to the games so far.
    pub(super) fn fit(&mut self) {
        let (_, likely) = self.features(&self.shop.state(&[], 0));
        let fit = |figure: usize| {
            let can_tell =
                |(state, _): &(&State, &Games)| figure != WALLS || state.walls < self.shop.walls.len();
            let mut observed = Vec::new();
            let (mut squares, mut degrees) = (0.0, 0.0);
            for (_, games) in self.games.iter().filter(can_tell) {
                let (mean, count) = (games.mean(figure), games.each.len() as f64);
                let size = mean + OFFSETS[figure];
                squares += games.each.iter().map(|game| ((game[figure] - mean) / size).powi(2)).sum::<f64>();
                degrees += count - 1.0;
                observed.push(Observed { features: &games.features, mean: size, count });
            }
            // The square of the spread within a state, as a share of its mean.
            let noise = squares / degrees.max(1.0) + 1e-6;
            let penalties: Vec<_> = likely.iter().map(|likely| noise / (likely * likely)).collect();
            (LogLinear::fit(&observed, &penalties), noise / (LIKELY_MISFIT * LIKELY_MISFIT))
        };
        self.fits = (0..OFFSETS.len()).map(fit).collect();
    }

    /// The fit, drawn towards a state's own games as far as they can be trusted.
    pub(super) fn expected_run(&self, state: &State) -> ExpectedRun {
        let features = self.features(state).0;
        let games = self.games.get(state);
        let [money, span_ms, falls] = std::array::from_fn(|figure| {
            let (fit, weight) = &self.fits[figure];
            let fitted = (fit.predict(&features) - OFFSETS[figure]).max(0.0);
            games.map_or(fitted, |games| {
                let count = games.each.len() as f64;
                (games.mean(figure) * count + fitted * weight) / (count + weight)
            })
        });
        ExpectedRun { money, span_ms, falls }
    }

    /// What the first fall of the `nth` wall pays.
    pub(super) fn reward(&self, nth: usize) -> f64 {
        let (reward, seen) = self.rewards[nth];
        reward / seen.max(1.0)
    }

    /// The repeat money of each game, over the mean of its state's.
    pub(super) fn luck(&self) -> Vec<f64> {
        let of_state = |games: &Games| {
            let mean = games.mean(0);
            games.each.iter().map(|game| if mean > 0.0 { game[0] / mean } else { 1.0 }).collect::<Vec<_>>()
        };
        self.games.values().flat_map(of_state).collect()
    }
}
