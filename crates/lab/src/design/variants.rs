//! Multiplying a spec's axes out into variants.

use std::collections::HashSet;

use bottomwell_balance::{Balance, load_progress, progress_warnings};
use bottomwell_core::Progress;
use bottomwell_document::{Assignment, Diagnostic, PathText, Result, bail, error, fold};

use bottomwell_stack::{Layer, Stack, Tier};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Axis, Experiment, Remarks, Spec, Start};
use crate::{
    limits::MAX_VARIANTS,
    play::{PlayerMix, Variant, seeds, split_names},
};

/// All variants' data together may be about this large, as JSON.
const MAX_DATA_BYTES: usize = 100 << 20;
/// R, spreadsheets and JavaScript keep every digit of a number up to this.
const LONGEST_SAFE_SEED: u64 = 999_999_999_999_999;

/// Every combination of the values of some axes. The last axis changes fastest.
#[derive(Default)]
struct Grid {
    axes: Vec<Axis>,
    values: Vec<Vec<String>>,
}

impl Grid {
    fn add(&mut self, axis: Axis, values: Vec<String>) -> Result<()> {
        let name = axis.name();
        if self.axes.iter().any(|earlier| fold(earlier.name()) == fold(name)) {
            bail!("`{name}` is an axis twice; give all its values at once");
        }
        let mut seen = HashSet::new();
        if let Some(value) = values.iter().find(|value| value.is_empty() || !seen.insert(*value)) {
            bail!("the axis `{name}` has an empty or repeated value: `{value}`");
        }
        self.axes.push(axis);
        self.values.push(values);
        Ok(())
    }

    fn count(&self) -> usize {
        self.values.iter().map(Vec::len).product()
    }

    /// How many combinations lie between two that differ by one step along an axis.
    fn stride(&self, axis: usize) -> usize {
        self.values[axis + 1..].iter().map(Vec::len).product()
    }

    fn index_on(&self, axis: usize, nth: usize) -> usize {
        nth / self.stride(axis) % self.values[axis].len()
    }

    fn values_of(&self, nth: usize) -> Vec<String> {
        self.values
            .iter()
            .enumerate()
            .map(|(axis, values)| values[self.index_on(axis, nth)].clone())
            .collect()
    }

    /// The combination that is the `nth` but for one value of one axis.
    fn moved(&self, nth: usize, axis: usize, index: usize) -> usize {
        nth - self.index_on(axis, nth) * self.stride(axis) + index * self.stride(axis)
    }

    /// Names a combination by the axes that have more than one value, or else by its player.
    fn label(&self, nth: usize) -> String {
        let mut player = String::new();
        let mut parts = Vec::new();
        for ((axis, all), value) in self.axes.iter().zip(&self.values).zip(self.values_of(nth)) {
            match axis {
                Axis::Design | Axis::Edits => parts.push(value),
                Axis::Player if all.len() == 1 => player = value,
                Axis::Player => parts.push(value),
                _ if all.len() == 1 => {}
                _ => parts.push(format!("{}={value}", axis.name())),
            }
        }
        if parts.is_empty() { player } else { parts.join(" ") }
    }

    /// The axis, and the index of the value, that variants are compared with.
    fn baseline(&self, spec: &Spec) -> Result<Option<(usize, usize)>> {
        // The players of a study that splits crowds may be the members of the crowd that a baseline names.
        let is_for_another =
            |name: &str| spec.study.terms().splits_crowds && Axis::find(name, &[Axis::Player]).is_ok();
        let Some((name, value)) = spec.baseline_named()?.filter(|(name, _)| !is_for_another(name)) else {
            return Ok(self.values.iter().rposition(|values| values.len() > 1).map(|axis| (axis, 0)));
        };
        let axis = Axis::find(name, &self.axes)?;
        let values = &self.values[axis];
        let value = self.axes[axis].find_value(value, values.iter().map(String::as_str).collect())?;
        Ok(values.iter().position(|it| it == value).map(|index| (axis, index)))
    }
}

impl Spec {
    /// The variants, and what looks unmeant in their data.
    pub fn resolve(&self) -> Result<(Experiment, Remarks)> {
        self.check()?;
        let mut remarks = self.remarks();
        let balances = self.balances(&mut remarks)?;
        let saved = self.saved(&balances[0], &mut remarks)?;
        self.note_walls_that_return(&balances, &mut remarks);
        let grid = self.grid(&balances)?;
        Experiment::check_size(self.unit, &self.seeds, grid.count())?;
        let baseline = grid.baseline(self).map_err(|error| error.within("baseline"))?;

        let mut experiment = Experiment {
            name: self.name.clone(),
            study: self.study.clone(),
            unit: self.unit,
            is_length_given: self.is_length_given,
            has_precision: self.precision.is_some(),
            seeds: self.seeds.clone(),
            axes: grid.axes.clone(),
            keep_replays: self.keep_replays,
            values_skills: false,
            tries_other_players: self.robustness && self.unit.is_played() && !self.study.terms().is_aside,
            variants: Vec::new(),
        };
        let mut labels = HashSet::new();
        for nth in 0..grid.count() {
            let label = grid.label(nth);
            if !labels.insert(label.clone()) {
                bail!("two variants would both be called `{label}`; rename one");
            }
            // The axes of the data come last, so the balances go round and round.
            let balance = &balances[nth % balances.len()];
            let values = grid.values_of(nth);
            let skills =
                if self.skills.is_empty() { None } else { Axis::Skills.value_among(&grid.axes, &values) };
            let start = Start { skills, broken: self.broken.as_deref() }.added_to(&saved, balance)?;
            let choice = experiment.choice(&values, balance, self.externals.clone())?;
            let baseline =
                baseline.map(|(axis, index)| grid.moved(nth, axis, index)).filter(|&other| other != nth);
            experiment
                .variants
                .push(Variant::new(&label, balance.clone(), start, choice)?.placed(values, baseline));
        }
        Ok((experiment, remarks))
    }

    /// Refuses what can be refused without reading any data.
    pub(crate) fn check(&self) -> Result<()> {
        let count = self.variant_count();
        if count > MAX_VARIANTS {
            bail!("these axes multiply to {count} variants; the limit is {MAX_VARIANTS}");
        }
        Experiment::check_size(self.unit, &self.seeds, count)?;
        if self.study.terms().chooses_loadouts && !self.skills.is_empty() {
            bail!("valuing skills chooses its own loadouts, so `skills` cannot be given");
        }
        Ok(())
    }

    fn remarks(&self) -> Remarks {
        let mut remarks = Remarks::default();
        for note in self.vary.iter().flat_map(|vary| &vary.notes) {
            remarks.note(note.clone());
        }
        let seed = seeds::of_game(&self.seeds, self.seeds.count() - 1);
        if seed > LONGEST_SAFE_SEED && self.unit.is_played() {
            let long = Diagnostic::new(format!(
                "seeds such as {seed} are too long for R, spreadsheets and JavaScript, which round them"
            ));
            remarks.note(long.help("read the `seed` column as text, or use a --seed below 1000000"));
        }
        let has_file = |layer: &Layer| layer.tier == Tier::VariantFile;
        if self.designs.iter().flat_map(|design| &design.layers).any(has_file)
            && let Some(nearest) = self.stack.layer_at(Tier::NearestFolder)
        {
            let under = Diagnostic::new(format!(
                "{} lies under every variant, and gives each key that a variant's files leave out",
                nearest.name
            ));
            remarks.note(
                under.help(
                    "to lay each over the built-in data alone, name a fresh copy of that with --balance",
                ),
            );
        }
        if self.baseline.is_some() && !self.study.terms().has_baseline {
            remarks
                .warn(Diagnostic::new("a baseline has no effect: here each variant is compared with itself"));
        }
        remarks
    }

    fn note_walls_that_return(&self, balances: &[Balance], remarks: &mut Remarks) {
        let named = self.broken.iter().flat_map(|list| list.split(',')).map(str::trim).collect_vec();
        for wall in balances.iter().flat_map(|balance| &balance.rules().walls) {
            if wall.returns && (named == ["all"] || named.contains(&wall.id.as_str())) {
                remarks.note(format!("the wall `{}` returns in every run, so it stands", wall.id));
            }
        }
    }

    fn saved(&self, balance: &Balance, remarks: &mut Remarks) -> Result<Progress> {
        let Some(path) = &self.save else { return Ok(Progress::default()) };
        let saved = load_progress(path)?;
        if self.study.terms().chooses_loadouts
            && saved.loadout(balance.tree()) != without_skills(&saved).loadout(balance.tree())
        {
            bail!(
                "valuing skills chooses its own loadouts, so it cannot start from the skills in {}",
                path.as_text(),
                help = "to value skills behind that save's walls, name them with --broken"
            );
        }
        for warning in progress_warnings(&saved, balance) {
            remarks.warn(warning);
        }
        Ok(saved)
    }

    /// Its players. If it names none, that is the usual player of its study.
    pub fn who_plays(&self) -> Vec<String> {
        if self.players.is_empty() { vec!["crowd".into()] } else { self.players.clone() }
    }

    /// The values of its axis `player`. A study may take a crowd member by member: each that is a player in all of its
    /// balances, and is in the crowd in any.
    fn player_axis(&self, balances: &[Balance]) -> Vec<String> {
        if !self.study.terms().splits_crowds {
            return self.who_plays();
        }
        let members_of = |name: String| {
            let mixes = balances.iter().filter_map(|it| PlayerMix::named(&name, it, &self.externals).ok());
            let mut members =
                mixes.flat_map(|mix| mix.members).map(|member| member.name).unique().collect_vec();
            members.retain(|member| {
                balances.iter().all(|it| PlayerMix::named(member, it, &self.externals).is_ok())
            });
            // A name that stands for nobody is refused when its variant is made.
            if members.is_empty() { vec![name] } else { members }
        };
        self.who_plays().into_iter().flat_map(members_of).unique().collect()
    }

    /// The axis and the value of its baseline, as they were typed, if it has one.
    pub(crate) fn baseline_named(&self) -> Result<Option<(&str, &str)>> {
        let Some(typed) = &self.baseline else { return Ok(None) };
        let unreadable = || error!("the baseline `{typed}` must be AXIS=VALUE");
        let (axis, value) = typed.split_once('=').ok_or_else(unreadable)?;
        Ok(Some((axis.trim(), value.trim())))
    }

    fn grid(&self, balances: &[Balance]) -> Result<Grid> {
        let or = |values: &[String], default: &str| {
            if values.is_empty() { vec![default.into()] } else { values.to_vec() }
        };
        let mut grid = Grid::default();
        grid.add(Axis::Player, self.player_axis(balances))?;
        grid.add(Axis::Skills, or(&self.skills, if self.save.is_some() { "saved" } else { "none" }))?;
        if self.unit.is_career() || !self.policies.is_empty() {
            let ids: Vec<_> = balances[0].tree().skills().iter().map(|skill| skill.id.as_str()).collect();
            let policies: Vec<_> = self
                .policies
                .iter()
                .flat_map(|list| split_names(list, ',', &ids))
                .map(String::from)
                .collect();
            let has_own_policy = |balance: &Balance| {
                let mixes = self
                    .who_plays()
                    .into_iter()
                    .flat_map(|it| PlayerMix::named(&it, balance, &self.externals));
                mixes.flat_map(|mix| mix.members).any(|member| !member.profile().policy.is_empty())
            };
            let usual = if balances.iter().any(has_own_policy) { "own" } else { "cheapest" };
            grid.add(Axis::Policy, or(&policies, usual))?;
        }
        for (axis, designs) in self.data_axes() {
            grid.add(axis, designs.into_iter().map(|design| design.name).collect())?;
        }
        Ok(grid)
    }

    /// The balance of each of its stacks.
    fn balances(&self, remarks: &mut Remarks) -> Result<Vec<Balance>> {
        let count: usize = self.data_axes().iter().map(|(_, designs)| designs.len()).product();
        let resolve = |stack: Stack| {
            let balance = stack.resolve()?;
            if count > 10 && format!("{:#}", balance.data()).len() * count > MAX_DATA_BYTES {
                let limit = MAX_DATA_BYTES >> 20;
                bail!("{count} variants of data this large are past the limit of {limit} MiB");
            }
            Ok((Remarks::about(stack.laid(), &balance, &self.players)?, balance))
        };
        let mut balances: Vec<Balance> = Vec::new();
        // Going block by block reports the first mistake in order, without resolving all the rest.
        for block in &self.stacks().chunks(32) {
            for resolved in block.collect_vec().into_par_iter().map(resolve).collect::<Vec<_>>() {
                let (about_it, balance) = resolved?;
                remarks.append(about_it);
                balances.push(match balances.first() {
                    Some(first) => balance.sharing(first),
                    None => balance,
                });
            }
        }
        Ok(balances)
    }

    /// The `--set`s without which every variant would play just the same. Each costs a resolving of
    /// all the variants, so a large experiment is not searched.
    pub(crate) fn idle_sets(&self, experiment: &Experiment) -> Vec<Assignment> {
        let all = self.stack.patch_at(Tier::Set);
        let sets = &all.0;
        if sets.len() > 50 || sets.len() * experiment.variants.len() > MAX_VARIANTS {
            return Vec::new();
        }
        let whole_tree_matters = experiment.unit.is_career() || self.study.terms().chooses_loadouts;
        let is_idle = |&index: &usize| {
            let mut rest = all.clone();
            rest.0.remove(index);
            let stack =
                self.stack.without(|layer| layer.tier == Tier::Set).with([Layer::patch(Tier::Set, rest)]);
            Self { stack, ..self.clone() }.resolve().is_ok_and(|(other, _)| {
                other
                    .variants
                    .iter()
                    .zip(&experiment.variants)
                    .all(|(a, b)| a.plays_like(b, whole_tree_matters))
            })
        };
        (0..sets.len()).filter(is_idle).map(|index| sets[index].clone()).collect()
    }
}

fn without_skills(progress: &Progress) -> Progress {
    let mut bare = progress.clone();
    bare.unlocked.clear();
    bare
}
