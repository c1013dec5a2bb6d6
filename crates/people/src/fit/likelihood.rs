//! How likely some decisions are under some parameters: a fast form of [`Parameters::chances`].
//!
//! The chance of the move that was played is a sum of few terms. Only the wavering among the moves is slow to work out,
//! and that depends on only three of the parameters, so it is kept for each setting of those.

use std::{collections::HashMap, ops::Range};

use super::{
    Parameter, Parameters,
    parameters::{LEAST_WILD, MAX_HALVINGS, Scored},
};

/// The chance that a player means the move that was played, and that it means one which a misdrop turns into that.
#[derive(Clone, Copy, Default)]
struct Meant {
    itself: f64,
    /// A move counts for half, as a misdrop may go either way.
    by_misdrop: f64,
}

impl Meant {
    fn add(&mut self, candidate: &Candidate, chance: f64) {
        self.itself += chance * f64::from(candidate.was_played);
        self.by_misdrop += chance * f64::from(candidate.misdrops_to_played) / 2.0;
    }
}

/// What matters of one move.
struct Candidate {
    score: f64,
    /// 1 if it needs the hold key, and 2 more if it seals a hole.
    costs: u8,
    tucked: bool,
    was_played: bool,
    misdrops_to_played: u8,
}

struct Choice {
    /// Best first.
    candidates: Vec<Candidate>,
    /// By one who plays their second, third or fourth choice: with tucks in sight, and without.
    by_mistake: [Meant; 2],
}

impl Choice {
    fn of(scored: &Scored<'_>) -> Self {
        let played = scored.decision.played;
        let candidate = |index: usize| {
            let it = &scored.decision.moves[index];
            Candidate {
                score: scored.scores[index],
                costs: u8::from(it.holds) + 2 * u8::from(it.seals),
                tucked: it.tucked,
                was_played: index == played,
                misdrops_to_played: it.misdrops.iter().map(|&other| u8::from(other == played)).sum(),
            }
        };
        let candidates: Vec<_> = scored.in_sight(true).map(candidate).collect();
        let by_mistake = [true, false].map(|sees_tucks| {
            let mut meant = Meant::default();
            let in_sight = candidates.iter().filter(|it| sees_tucks || !it.tucked);
            in_sight.skip(1).take(3).for_each(|it| meant.add(it, 1.0 / 3.0));
            meant
        });
        Self { candidates, by_mistake }
    }

    /// By one who wavers: with tucks in sight, and without.
    fn by_wavering(&self, halving: f64, costs: &[f64; 4]) -> [Meant; 2] {
        let (with_tucks, weighed_a_tuck) = self.waver(halving, costs, true);
        [with_tucks, if weighed_a_tuck { self.waver(halving, costs, false).0 } else { with_tucks }]
    }

    /// Also says whether any tuck had a chance.
    fn waver(&self, halving: f64, costs: &[f64; 4], sees_tucks: bool) -> (Meant, bool) {
        let appeal = |it: &Candidate| it.score - costs[usize::from(it.costs) % 4];
        let in_sight = || self.candidates.iter().filter(|it| sees_tucks || !it.tucked);
        let mut best = f64::NEG_INFINITY;
        for it in in_sight() {
            if it.score <= best {
                break;
            }
            best = best.max(appeal(it));
        }
        let weighed = || in_sight().take_while(|it| it.score + MAX_HALVINGS * halving >= best);
        let (mut meant, mut total, mut weighed_a_tuck) = (Meant::default(), 0.0, false);
        let rate = halving.recip();
        for it in weighed() {
            let odds = ((appeal(it) - best) * rate).exp2();
            meant.add(it, odds);
            total += odds;
            weighed_a_tuck |= it.tucked;
        }
        let share = |odds: f64| if total > 0.0 { odds / total } else { 0.0 };
        (Meant { itself: share(meant.itself), by_misdrop: share(meant.by_misdrop) }, weighed_a_tuck)
    }
}

/// Some decisions, under one set of weights.
pub(super) struct Likelihood {
    choices: Vec<Choice>,
    /// For each choice, by the bits of the wavering and of the two costs.
    by_wavering: HashMap<[u64; 3], Vec<[Meant; 2]>>,
    /// These choices do not count for now.
    pub(super) held_out: Range<usize>,
}

impl Likelihood {
    pub(super) fn of(all: &[Scored<'_>]) -> Self {
        Self { choices: all.iter().map(Choice::of).collect(), by_wavering: HashMap::new(), held_out: 0..0 }
    }

    /// The log of the chance of all the moves that were played.
    pub(super) fn log(&mut self, settings: &Parameters) -> f64 {
        let (halving, hold, seal) =
            (settings.halving(), settings[Parameter::HoldCost], settings[Parameter::SealCost]);
        let costs = [0.0, hold, seal, hold + seal];
        let work_out = || self.choices.iter().map(|choice| choice.by_wavering(halving, &costs)).collect();
        let by_wavering =
            self.by_wavering.entry([halving, hold, seal].map(f64::to_bits)).or_insert_with(work_out);

        let wild = settings[Parameter::Wild].max(LEAST_WILD);
        let [overlook, mistake, misdrop] =
            [Parameter::Overlook, Parameter::Mistake, Parameter::Misdrop].map(|it| settings[it]);
        let made = |[seeing, overlooking]: &[Meant; 2]| {
            let made = |meant: &Meant| (1.0 - misdrop) * meant.itself + misdrop * meant.by_misdrop;
            (1.0 - overlook) * made(seeing) + overlook * made(overlooking)
        };
        let chance = |(choice, by_wavering): (&Choice, _)| {
            let meant = (1.0 - mistake) * made(by_wavering) + mistake * made(&choice.by_mistake);
            wild / choice.candidates.len() as f64 + (1.0 - wild) * meant
        };
        // No chance is under a millionth, so a product of sixteen is far from the least that a float can hold.
        let counted = [0..self.held_out.start, self.held_out.end..self.choices.len()];
        counted
            .into_iter()
            .flat_map(|part| self.choices[part.clone()].chunks(16).zip(by_wavering[part].chunks(16)))
            .map(|(choices, by_wavering)| choices.iter().zip(by_wavering).map(chance).product::<f64>().ln())
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use bottomwell_bots::Profile;
    use bottomwell_core::Noise;

    use super::{
        super::decisions::{Decision, Move},
        *,
    };

    #[test]
    fn it_is_the_sum_of_the_logs_of_the_plain_chances() {
        let (mut noise, mut index) = (Noise::new(1, 0), 0);
        let mut below = |bound: usize| {
            index += 1;
            noise.rolls(index, [bound as u32; 4])[0] as usize
        };
        let mut decisions = Vec::new();
        for _ in 0..100 {
            let count = 1 + below(40);
            let any_move = |_| Move {
                holds: below(2) == 0,
                tucked: below(4) == 0,
                seals: below(3) == 0,
                misdrops: [below(count), below(count)],
                features: Default::default(),
            };
            let moves = (0..count).map(any_move).collect();
            let scores = vec![(0..count).map(|_| below(60) as f64 * -700.0).collect()];
            decisions.push(Decision { moves, played: below(count), scores });
        }
        let scored: Vec<_> = decisions.iter().map(|it| Scored::new(it, it.scores[0].clone())).collect();
        let (mut likelihood, mut settings) = (Likelihood::of(&scored), Parameters::of(&Profile::default()));
        for _ in 0..300 {
            let parameter = Parameter::ALL[below(Parameter::ALL.len())];
            settings[parameter] = parameter.notches()[below(parameter.notches().len())];
            likelihood.held_out = below(50)..50 + below(50);
            let counted = scored.iter().enumerate().filter(|(nth, _)| !likelihood.held_out.contains(nth));
            let plain: f64 = counted.map(|(_, it)| settings.chances(it)[it.decision.played].ln()).sum();
            assert!((likelihood.log(&settings) - plain).abs() < 1e-9, "{settings:?}");
        }
    }
}
