//! What is kept of a variant's runs, in memory that does not grow with their number.

mod biomes;
mod careers;
mod clock;
mod depth;
mod figures;
mod members;
mod quits;
mod skills;
mod spread;
mod summary;
mod walls;
mod worth;

use bottomwell_document::Result;
use bottomwell_results::{Sample, rows::Pick};
pub(crate) use figures::{figures_of, figures_of_careers};
pub(crate) use skills::SkillTally;

use self::{
    biomes::BiomeTally,
    careers::CareerTally,
    clock::ClockTally,
    depth::DepthTally,
    members::{MemberTally, SummaryTallies},
    quits::QuitTally,
    spread::Spread,
    summary::MetricTally,
    walls::WallTally,
};
use super::{VariantRuns, picks::GamePicker};
use crate::play::{Batch, Lineup, Number, RowTotals};

/// One game or career of a variant, with the same one of its baseline.
#[derive(Clone, Copy)]
struct Unit<'a> {
    own: VariantRuns<'a>,
    baseline: Option<VariantRuns<'a>>,
    /// Its number, if it is a career.
    campaign: Option<u64>,
}

pub(crate) struct Tally {
    /// Its variant's position in the lineup.
    index: usize,
    whole: SummaryTallies,
    /// One for each member, if a crowd plays.
    members: Vec<MemberTally>,
    clock: ClockTally,
    quits: QuitTally,
    depth: DepthTally,
    biomes: BiomeTally,

    picker: GamePicker,
    /// Equal for two variants whose every game came out alike.
    pub(crate) fingerprint: u64,
}

impl Tally {
    pub(crate) fn new(lineup: &Lineup<'_>, index: usize) -> Self {
        let members = if lineup.unit.is_played() { lineup.variants[index].mix.crowd() } else { &[] };
        Self {
            index,
            whole: SummaryTallies::new(lineup, index),
            members: members.iter().map(|_| MemberTally::new(lineup, index)).collect(),
            clock: ClockTally::new(lineup),
            quits: QuitTally::default(),
            depth: DepthTally::default(),
            biomes: BiomeTally::new(&lineup.variants[index]),

            picker: GamePicker::new(index),
            fingerprint: 0,
        }
    }

    /// Each part takes the units in order, on a thread of its own.
    pub(crate) fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch) {
        let Self { index, whole, members, clock, quits, depth, biomes, picker, fingerprint } = self;
        let unit = |(number, cells)| Unit {
            own: VariantRuns::of(lineup, cells, *index),
            baseline: lineup.variants[*index].baseline.map(|index| VariantRuns::of(lineup, cells, index)),
            campaign: lineup.unit.is_career().then_some(number),
        };
        let units = &batch.units().map(unit).collect::<Vec<_>>();
        let each = || units.iter().map(|unit| unit.own);
        rayon::scope(|threads| {
            threads.spawn(|_| whole.add(|| units.iter().copied()));
            threads.spawn(|_| *fingerprint = each().fold(*fingerprint, fingerprint_with));
            if !lineup.unit.is_played() {
                return;
            }
            threads.spawn(|_| each().for_each(|own| clock.add(own)));
            if lineup.unit.is_career() {
                threads.spawn(|_| each().for_each(|own| quits.add(own)));
            }
            threads.spawn(|_| each().for_each(|own| biomes.add(own)));
            threads.spawn(|_| {
                (batch.first_unit..).zip(each()).for_each(|(unit, own)| picker.add(lineup, unit, own))
            });
            threads.spawn(|_| each().flat_map(|own| own.runs).for_each(|run| depth.add(run)));
            for (index, member) in members.iter_mut().enumerate() {
                threads.spawn(move |_| member.add(index, units));
            }
        });
    }

    pub(crate) fn samples(&self, lineup: &Lineup<'_>) -> Result<Vec<Sample>> {
        self.picker.samples(lineup, self.median_money())
    }

    pub(crate) fn picks(&self, lineup: &Lineup<'_>) -> Vec<Pick> {
        self.picker.picks(lineup, self.median_money())
    }

    fn median_money(&self) -> Option<u64> {
        self.whole.spread.of(Number::Money).percentiles([50])[0]
    }
}

fn fingerprint_with(fingerprint: u64, played: VariantRuns<'_>) -> u64 {
    let mix = |hash: u64, value: u64| (hash.rotate_left(7) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut hash =
        played.row.map_or(fingerprint, |row| RowTotals::of(&[row]).0.into_iter().fold(fingerprint, mix));
    for run in played.runs {
        let numbers = run.numbers.iter().map(|(_, value)| value);
        let walls =
            run.encounters.iter().flat_map(|met| [met.hp_left, met.healed, met.timeouts, met.blocked_hits]);
        hash = numbers.chain(run.row_totals.0).chain(walls).chain([run.career.wallet]).fold(hash, mix);
    }
    hash
}
