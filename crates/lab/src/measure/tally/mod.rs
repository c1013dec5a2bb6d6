//! What is kept of a variant's runs, in memory that does not grow with their number.

mod biomes;
mod careers;
mod clock;
mod depth;
mod figures;
mod members;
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
    spread::Spread,
    summary::MetricTally,
    walls::WallTally,
};
use super::{Keep, Kept, RunIndex, VariantRuns, picks::GamePicker, replay_selector::ReplaySelector};
use crate::play::{Batch, Number, Run, Study};

pub(crate) struct Tally {
    /// Its variant's position in the study.
    index: usize,
    whole: SummaryTallies,
    /// One for each member, if a crowd plays.
    members: Vec<MemberTally>,
    clock: ClockTally,
    depth: DepthTally,
    biomes: BiomeTally,
    replay_selector: ReplaySelector,
    picker: GamePicker,
    /// Equal for two variants whose every game came out alike.
    pub(crate) fingerprint: u64,
}

impl Tally {
    pub(crate) fn new(study: &Study<'_>, index: usize, keep: Option<Keep>) -> Self {
        let members = if study.unit.is_played() { study.variants[index].mix.crowd() } else { &[] };
        Self {
            index,
            whole: SummaryTallies::new(study, index),
            members: members.iter().map(|_| MemberTally::new(study, index)).collect(),
            clock: ClockTally::new(study),
            depth: DepthTally::default(),
            biomes: BiomeTally::new(&study.variants[index]),
            replay_selector: ReplaySelector::new(keep, study),
            picker: GamePicker::new(index),
            fingerprint: 0,
        }
    }

    pub(crate) fn add(&mut self, study: &Study<'_>, batch: &Batch) {
        for (unit, cells) in batch.units() {
            let own = VariantRuns::of(study, cells, self.index);
            let baseline = own.variant.baseline.map(|index| VariantRuns::of(study, cells, index));
            let campaign = study.unit.is_career().then_some(unit);
            self.whole.add(own, baseline, campaign);
            self.clock.add(own);
            self.biomes.add(own.runs);
            if let Some(member) = self.members.get_mut(own.variant.mix.draw(own.runs[0].seed)) {
                member.add(own, baseline, campaign);
            }
            if study.unit.is_played() {
                self.picker.add(unit, own);
            }
            for (nth, run) in own.runs.iter().enumerate() {
                self.depth.add(run);
                self.replay_selector.add(RunIndex { unit, run: nth }, run);
                self.fingerprint = fingerprint_with(self.fingerprint, run);
            }
        }
    }

    pub(crate) fn kept(&self) -> Kept {
        self.replay_selector.kept()
    }

    pub(crate) fn samples(&self, study: &Study<'_>) -> Result<Vec<Sample>> {
        self.picker.samples(study, self.median_money())
    }

    pub(crate) fn picks(&self, study: &Study<'_>) -> Vec<Pick> {
        self.picker.picks(study, self.median_money())
    }

    fn median_money(&self) -> Option<u64> {
        self.whole.spread.of(Number::Money).percentiles([50])[0]
    }
}

fn fingerprint_with(fingerprint: u64, run: &Run) -> u64 {
    let numbers = run.numbers.iter().map(|(_, value)| value);
    let walls =
        run.encounters.iter().flat_map(|met| [met.hp_left, met.healed, met.timeouts, met.blocked_hits]);
    let all = numbers.chain(run.row_totals.0).chain(walls).chain([run.career.wallet]);
    all.fold(fingerprint, |hash, value| (hash.rotate_left(7) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
