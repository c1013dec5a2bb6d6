//! What a skill is worth where a career buys it.
//!
//! At each purchase a few more games are played, with and without it, on seeds of their own. They
//! change nothing in the career.

use bottomwell_core::{Loadout, Modifiers, Progress, Setup, Skill};
use bottomwell_document::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use bottomwell_results::Metric;

use super::{ActivePlayer, Number, RandomStream, Run, Variant, in_minutes};

const NUMBERS: [Number; 10] = [
    Number::RepeatMoney,
    Number::Money,
    Number::Score,
    Number::Ore,
    Number::Coins,
    Number::Lines,
    Number::GroundLines,
    Number::Depth,
    Number::Pieces,
    Number::WallsBroken,
];

/// Sums over some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Totals {
    /// Each of [`NUMBERS`], and then the top-outs.
    numbers: [u64; NUMBERS.len() + 1],
    /// The time of the games and their pauses. It is [stored apart](Appraisal::spans), and older shards lack it.
    #[serde(skip)]
    span_ms: Option<u64>,
}

impl Totals {
    fn minutes(&self) -> f64 {
        self.span_ms.map_or(f64::NAN, |ms| in_minutes(ms.max(1) as f64))
    }

    /// Repeat money a minute.
    pub(super) fn income(&self) -> f64 {
        self.numbers[0] as f64 / self.minutes()
    }
}

/// One purchase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Appraisal {
    /// Indices into the tree: what was bought, and then the free skills that it put on sale.
    pub(crate) skills: Vec<usize>,
    pub(crate) cost: u64,
    pub(crate) capped_by: String,
    without: Totals,
    with: Totals,
    /// How much sooner the career's last wall fell, if the purchase adds to wall damage.
    pub(crate) runs_saved: i64,
    runs_left: u64,
}

impl Appraisal {
    /// The games on each side of one purchase.
    pub(crate) const GAMES: u64 = 4;
    pub(crate) const METRICS: usize = NUMBERS.len() + 2;
    /// The positions of two of its metrics.
    pub(crate) const REPEAT_MONEY: usize = 0;
    pub(crate) const INCOME: usize = Self::METRICS - 1;

    /// What a skill's gain is given in.
    pub(crate) fn metrics() -> impl Iterator<Item = Metric> {
        NUMBERS.into_iter().map(Metric::Mean).chain([Metric::TopOutRate, Metric::Income])
    }

    /// The mean of a metric with the purchase, and without it.
    pub(crate) fn means(&self, metric: usize) -> [f64; 2] {
        [self.with, self.without].map(|totals| match metric {
            Self::INCOME => totals.income(),
            _ => totals.numbers[metric] as f64 / Self::GAMES as f64,
        })
    }

    /// What it adds to a metric of money, and the same as a run's pay for each run saved, spread over those left.
    pub(crate) fn worth(&self, metric: usize) -> f64 {
        let [with, without] = self.means(metric);
        with - without + without * self.runs_saved as f64 / self.runs_left.max(1) as f64
    }

    /// The minutes that a run and its pause take without it.
    pub(crate) fn run_minutes(&self) -> f64 {
        self.without.minutes() / Self::GAMES as f64
    }

    /// The time of its games with the purchase, and without it.
    pub(crate) fn spans(&self) -> [Option<u64>; 2] {
        [self.with.span_ms, self.without.span_ms]
    }

    pub(crate) fn set_spans(&mut self, spans: [Option<u64>; 2]) {
        [self.with.span_ms, self.without.span_ms] = spans;
    }
}

/// The caps that take some or all of the effects of `skills`, in a loadout that has them.
pub(crate) fn caps_met(skills: &[&Skill], loadout: &Loadout, caps: &Modifiers) -> String {
    let sums = Modifiers::sum(loadout.effects.iter().copied());
    let touched = skills.iter().flat_map(|skill| &skill.effects).filter_map(|effect| effect.adds());
    let met = touched.filter(|&(modifier, _)| sums.get(modifier) > caps.get(modifier));
    met.map(|(modifier, _)| format!("caps.{}", modifier.key())).join(" ")
}

impl Variant {
    /// Plays a loadout on some seeds.
    pub(super) fn totals(
        &self,
        loadout: Loadout,
        seeds: &[u64],
        player: &mut ActivePlayer,
    ) -> Result<Totals> {
        let setup = Setup::new(self.balance.rules(), loadout, 0);
        let mut totals = Totals::default();
        let mut span_ms = 0;
        for &seed in seeds {
            let run = Run::play(setup.with_seed(seed), player)?;
            let numbers = NUMBERS.iter().map(|&number| run.numbers[number]);
            for (total, value) in totals.numbers.iter_mut().zip(numbers.chain([run.end.is_top_out().into()]))
            {
                *total = total.saturating_add(value);
            }
            span_ms += self.span_ms(&run);
        }
        Ok(Totals { span_ms: Some(span_ms), ..totals })
    }
}

/// Goes through the purchases of a career that has been played.
pub(super) struct Appraiser<'a> {
    variant: &'a Variant,
    player: ActivePlayer,
    seeds: Vec<u64>,
    /// The skills that have been valued so far, and the walls broken.
    progress: Progress,
    /// The free skills among those that the career has yet to take.
    counted_early: Vec<usize>,
    /// One purchase's "with" is mostly the next one's "without".
    last_played: Option<(Loadout, Totals)>,
}

impl<'a> Appraiser<'a> {
    pub(super) fn new(variant: &'a Variant, player: ActivePlayer, first_seed: u64) -> Self {
        let progress = variant.progress_after(&[]);
        let seeds = RandomStream::Appraising.seeds(first_seed, Appraisal::GAMES);
        Self { variant, player, seeds, progress, counted_early: Vec::new(), last_played: None }
    }

    pub(super) fn appraise(mut self, career: &mut [Run]) -> Result<()> {
        for index in 0..career.len() {
            self.progress.broken_walls.extend(self.variant.walls_saved(&career[index]));
            for skill in career[index].career.bought.clone() {
                if let Some(position) = self.counted_early.iter().position(|&it| it == skill) {
                    self.counted_early.swap_remove(position);
                    continue;
                }
                let appraisal = self.purchase(skill, career, index)?;
                career[index].career.appraisals.push(appraisal);
            }
        }
        Ok(())
    }

    /// Values a skill that was bought after the run with this index.
    fn purchase(&mut self, skill: usize, career: &[Run], index: usize) -> Result<Appraisal> {
        let balance = &self.variant.balance;
        let cost = self.progress.price(&balance.tree().skills()[skill]);
        let without = self.play()?;
        let skills = self.take_with_free_ones(skill);
        let taken: Vec<_> = skills.iter().map(|&it| &balance.tree().skills()[it]).collect();
        let hurts_walls = Modifiers::sum(taken.iter().flat_map(|it| it.all_effects())).wall_damage > 0;
        Ok(Appraisal {
            cost,
            capped_by: caps_met(&taken, &self.progress.loadout(balance.tree()), &balance.rules().caps),
            without,
            with: self.play()?,
            runs_saved: if hurts_walls { self.runs_saved(&skills, career, index)? } else { 0 },
            runs_left: (career.len() - index - 1) as u64,
            skills,
        })
    }

    fn take_with_free_ones(&mut self, skill: usize) -> Vec<usize> {
        let tree = self.variant.balance.tree();
        let on_sale_before = self.progress.for_sale(tree);
        let mut taken = vec![skill];
        self.progress.unlocked.push(tree.skills()[skill].id.clone());
        let is_led_to = |it: &&Skill| it.cost == 0 && !on_sale_before.contains(it);
        while let Some(free) = self.progress.for_sale(tree).into_iter().find(is_led_to) {
            taken.extend(tree.skills().iter().position(|it| it.id == free.id));
            self.progress.unlocked.push(free.id.clone());
        }
        self.counted_early.extend(&taken[1..]);
        taken
    }

    fn play(&mut self) -> Result<Totals> {
        let loadout = self.progress.loadout(self.variant.balance.tree());
        if let Some((_, totals)) = self.last_played.as_ref().filter(|(last, _)| *last == loadout) {
            return Ok(*totals);
        }
        let totals = self.variant.totals(loadout.clone(), &self.seeds, &mut self.player)?;
        self.last_played = Some((loadout, totals));
        Ok(totals)
    }

    /// Plays the rest of the career again without some skills, but with every other purchase as it
    /// was. A wall that then never falls counts as falling in the run after the last.
    fn runs_saved(&mut self, left_out: &[usize], career: &[Run], index: usize) -> Result<i64> {
        let balance = &self.variant.balance;
        let id_of = |&skill: &usize| balance.tree().skills()[skill].id.clone();
        let mut progress = self.variant.progress_after(&career[..=index]);

        let rest = &career[index + 1..];
        let mut falls_without = Vec::new();
        for (nth, real) in rest.iter().enumerate() {
            if balance
                .rules()
                .walls
                .iter()
                .all(|wall| wall.returns || progress.broken_walls.contains(&wall.id))
            {
                break;
            }
            let mut lacking = progress.clone();
            for id in left_out.iter().map(id_of) {
                lacking
                    .unlocked
                    .iter()
                    .position(|it| *it == id)
                    .map(|position| lacking.unlocked.remove(position));
            }
            let setup = Setup::new(balance.rules(), lacking.loadout(balance.tree()), real.seed);
            let run = Run::play(setup, &mut self.player)?;
            falls_without.extend(self.variant.walls_saved(&run).map(|_| nth));
            run.settle(&mut progress, balance.rules());
            progress.unlocked.extend(real.career.bought.iter().map(id_of));
        }
        let real_falls =
            rest.iter().enumerate().flat_map(|(nth, run)| self.variant.walls_saved(run).map(move |_| nth));
        let falls_with: Vec<_> = real_falls.collect();
        let furthest = falls_with.len().max(falls_without.len()).saturating_sub(1);
        let when = |falls: &[usize]| falls.get(furthest).copied().unwrap_or(rest.len()) as i64;
        Ok(when(&falls_without) - when(&falls_with))
    }
}
