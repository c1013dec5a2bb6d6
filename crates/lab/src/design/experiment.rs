//! A resolved experiment.

use bottomwell_balance::Balance;
use bottomwell_document::{Result, bail};
use bottomwell_results::{Kind, Length, Seeds, brief_label, file_in};

use super::Axis;
use crate::{
    limits::MAX_REPLAYS,
    measure::Keep,
    play::{NamedFactory, PlayerChoice, Policy, SampleUnit, Study, Variant},
};

/// Variants, and what to do with them.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// Its folder within the result; empty if it is the only one.
    pub name: String,
    pub(crate) kind: Kind,
    pub(crate) seeds: Seeds,
    pub(crate) axes: Vec<Axis>,
    pub(crate) keep_replays: Option<Keep>,
    pub(crate) values_skills: bool,
    /// Its variants.
    pub variants: Vec<Variant>,
}

impl Experiment {
    pub(super) fn check_size(kind: &Kind, seeds: &Seeds, variants: usize) -> Result<()> {
        let unit = SampleUnit::of(kind);
        unit.check_size(seeds.count(), variants)?;
        if let Kind::Skills { runs: Some(runs), .. } = *kind {
            SampleUnit::Career(Length::Runs(runs)).check_size(1, 1)?;
        }
        if let Kind::Skills { dead_below, runaway_below, .. } = kind
            && ![dead_below, runaway_below].iter().all(|it| (0.0..=1e9).contains(*it))
        {
            bail!("`dead_below` and `runaway_below` must be from 0 to 1000000000");
        }
        if unit != SampleUnit::Game && matches!(seeds, Seeds::Listed { .. }) {
            bail!("`seeds` names single games; for {} use `seed`", unit.plural());
        }
        Ok(())
    }

    /// Has its careers, if it plays any, value each skill that they buy.
    pub(crate) fn value_skills(&mut self) {
        self.values_skills = self.unit().is_career() && !self.kind.is_quick_audit();
        for variant in &mut self.variants {
            variant.values_skills = self.values_skills;
        }
    }

    /// Refuses what its variants cannot do.
    pub(crate) fn check(&self) -> Result<()> {
        if let Some(keep) = self.keep_replays {
            keep.check_count(&self.study())?;
            if !matches!(self.kind, Kind::Sweep | Kind::Campaign { .. }) {
                bail!("only sweeps and campaigns keep replays");
            }
        }
        let recorded = self.variants.iter().filter(|variant| !variant.mix.recorded().is_empty()).count();
        let games = recorded as u64 * self.seeds.count() * self.unit().size();
        if self.records_externals() && games > MAX_REPLAYS {
            bail!(
                "each game of an outside player is kept, and these are {games}; the limit is {MAX_REPLAYS}"
            );
        }
        if !self.unit().is_played() {
            self.variants.iter().try_for_each(Variant::check_has_earth)?;
        }
        Ok(())
    }

    /// Whether its result has the replay of each game that some player plays.
    pub(crate) fn records_externals(&self) -> bool {
        matches!(self.kind, Kind::Sweep | Kind::Campaign { .. })
            && self.variants.iter().any(|variant| !variant.mix.recorded().is_empty())
    }

    pub(crate) fn has_replays(&self) -> bool {
        self.keep_replays.is_some() || self.records_externals()
    }

    pub(crate) fn unit(&self) -> SampleUnit {
        SampleUnit::of(&self.kind)
    }

    /// Its own variants, on its own seeds.
    pub(crate) fn study(&self) -> Study<'_> {
        Study { name: &self.name, variants: &self.variants, unit: self.unit(), seeds: &self.seeds }
    }

    /// Its size in words: `2 variants x 1000 games`.
    pub fn size(&self) -> String {
        let variants = if self.variants.len() == 1 { "variant" } else { "variants" };
        let size =
            format!("{} {variants} x {} {}", self.variants.len(), self.seeds.count(), self.unit().plural());
        match self.unit() {
            SampleUnit::Career(length) => format!("{size} of {length}"),
            SampleUnit::Game | SampleUnit::Row { .. } => size,
        }
    }

    /// The path of one of its files within the result.
    pub(crate) fn file(&self, name: &str) -> String {
        file_in(&self.name, name)
    }

    pub(crate) fn axis_names(&self) -> Vec<String> {
        self.axes.iter().map(|axis| axis.name().into()).collect()
    }

    /// A variant's label, as messages print it.
    pub(crate) fn brief_label(&self, variant: &Variant) -> String {
        let loadouts: Vec<_> =
            self.variants.iter().filter_map(|it| self.value_on(&Axis::Skills, &it.values)).collect();
        brief_label(
            &variant.label,
            self.value_on(&Axis::Skills, &variant.values).unwrap_or_default(),
            &loadouts,
        )
    }

    /// The one of a variant's `values` that lies on an axis.
    pub(super) fn value_on<'a>(&self, axis: &Axis, values: &'a [String]) -> Option<&'a str> {
        values.get(self.axes.iter().position(|it| it == axis)?).map(String::as_str)
    }

    /// Reads the player and the policy that a variant's `values` name.
    pub(super) fn choice(
        &self,
        values: &[String],
        balance: &Balance,
        externals: Vec<NamedFactory>,
    ) -> Result<PlayerChoice> {
        let policy = self.value_on(&Axis::Policy, values).map(|text| Policy::parse(text, balance.tree()));
        Ok(PlayerChoice {
            player: self.value_on(&Axis::Player, values).unwrap_or_default().into(),
            policy: policy.transpose()?.unwrap_or_default(),
            externals,
            stored_order: Vec::new(),
        })
    }
}
