//! Multiplying a spec's axes out into variants.

use std::collections::HashSet;

use bottomwell_balance::{Balance, load_progress, progress_warnings};
use bottomwell_document::{Assignment, Diagnostic, Error, Result};
use bottomwell_results::Kind;
use rayon::prelude::*;

use super::{BuiltIn, Spec};
use crate::{
    Experiment, MAX_VARIANTS, Variant,
    axis::{find_axis, find_value},
    experiment::unit_of,
    policy::Policy,
};

/// All variants' data together may be about this large, as JSON.
const MOST_DATA_BYTES: usize = 100 << 20;

struct Axis {
    name: String,
    values: Vec<String>,
}

/// The index along each axis of the `nth` combination; the last axis changes fastest.
fn coordinates(sizes: &[usize], mut nth: usize) -> Vec<usize> {
    let mut indices = vec![0; sizes.len()];
    for (index, size) in indices.iter_mut().zip(sizes).rev() {
        (*index, nth) = (nth % size, nth / size);
    }
    indices
}

impl Spec {
    fn axes(&self) -> Result<Vec<Axis>> {
        let axis = |name: &str, values: &[String], default: &str| Axis {
            name: name.into(),
            values: if values.is_empty() { vec![default.into()] } else { values.into() },
        };
        let mut axes = vec![
            axis("player", &self.players, "average"),
            axis("skills", &self.skills, if self.save.is_some() { "saved" } else { "none" }),
        ];
        axes.extend(unit_of(&self.kind).is_career().then(|| axis("policy", &self.policies, "cheapest")));
        axes.extend(self.vary.iter().map(|vary| Axis {
            name: vary.key.clone(),
            values: vary.values.iter().map(|it| it.0.clone()).collect(),
        }));
        axes.extend((!self.designs.is_empty()).then(|| Axis {
            name: "design".into(),
            values: self.designs.iter().map(|it| it.name.clone()).collect(),
        }));

        let mut names = HashSet::new();
        for axis in &axes {
            let mut seen = HashSet::new();
            if !names.insert(bottomwell_document::fold(&axis.name)) {
                return Err(Error::new(format!(
                    "`{}` is an axis twice; give all its values at once",
                    axis.name
                )));
            }
            if let Some(value) = axis.values.iter().find(|value| value.is_empty() || !seen.insert(*value)) {
                return Err(Error::new(format!(
                    "the axis `{}` has an empty or repeated value: `{value}`",
                    axis.name
                )));
            }
        }
        match axes.iter().fold(1usize, |count, axis| count.saturating_mul(axis.values.len())) {
            ..=MAX_VARIANTS => Ok(axes),
            count => Err(Error::new(format!(
                "these axes multiply to {count} variants; the limit is {MAX_VARIANTS}"
            ))),
        }
    }

    /// One balance for each combination of varied keys and designs, with the doubts about it.
    fn balances(&self, built_in: &BuiltIn) -> Result<Vec<(Balance, Vec<Diagnostic>)>> {
        let mut base = built_in.layers.clone();
        self.lay_files(&mut base, &self.files(), built_in)?;
        let designs: Vec<_> =
            if self.designs.is_empty() { vec![None] } else { self.designs.iter().map(Some).collect() };
        let sizes: Vec<_> = self.vary.iter().map(|vary| vary.values.len()).chain([designs.len()]).collect();
        let resolve = |nth: usize| {
            let (at, mut layers) = (coordinates(&sizes, nth), base.clone());
            let design = designs[at[self.vary.len()]];
            design.and_then(|design| design.path.as_ref()).into_iter().for_each(|path| layers.path(path));
            let varied = self.vary.iter().zip(&at).map(|(vary, &index)| &vary.values[index].1);
            let own = design.into_iter().flat_map(|design| &design.sets);
            self.plan_sets
                .iter()
                .chain(own)
                .chain(&self.sets)
                .chain(varied)
                .for_each(|set| layers.assign(set));
            let balance = layers.resolve()?;
            let doubts =
                layers.warnings(&balance).into_iter().take(20).map(Diagnostic::from).collect::<Vec<_>>();
            Ok((balance, doubts))
        };
        let (first, count): (Result<_>, usize) = (resolve(0), sizes.iter().product());
        let first = first?;
        let shared = |nth| {
            let (balance, doubts) = resolve(nth)?;
            if count > 10 && balance.to_json().len() * count > MOST_DATA_BYTES {
                return Err(Error::new(format!(
                    "{count} variants of data this large are past the limit of {} MiB",
                    MOST_DATA_BYTES >> 20
                )));
            }
            Ok((balance.sharing(&first.0), doubts))
        };
        // Going block by block reports the first mistake in order, without resolving all the rest.
        let mut all = vec![first.clone()];
        for start in (1..count).step_by(32) {
            let block: Vec<Result<_>> = (start..count.min(start + 32)).into_par_iter().map(shared).collect();
            all.extend(block.into_iter().collect::<Result<Vec<_>>>()?);
        }
        Ok(all)
    }

    /// The axis and the index of the value that variants are compared with.
    fn baseline(&self, axes: &[Axis]) -> Result<Option<(usize, usize)>> {
        let Some(text) = &self.baseline else {
            return Ok(axes.iter().rposition(|axis| axis.values.len() > 1).map(|axis| (axis, 0)));
        };
        let (name, value) = text
            .split_once('=')
            .ok_or_else(|| Error::new(format!("the baseline `{text}` must be AXIS=VALUE")))?;
        let axis = find_axis(name.trim(), &axes.iter().map(|axis| axis.name.clone()).collect::<Vec<_>>())?;
        let value = find_value(value.trim(), name, axes[axis].values.iter().map(String::as_str))?;
        Ok(axes[axis].values.iter().position(|it| it == value).map(|index| (axis, index)))
    }

    /// The variants, and what looks unmeant in their data.
    pub fn resolve(&self, built_in: &BuiltIn) -> Result<(Experiment, Vec<Diagnostic>)> {
        let axes = self.axes()?;
        crate::experiment::check_size(
            &self.kind,
            &self.seeds,
            axes.iter().map(|axis| axis.values.len()).product(),
        )?;
        let (baseline, balances) =
            (self.baseline(&axes).map_err(|error| error.within("baseline"))?, self.balances(built_in)?);
        let saved = self.save.as_ref().map(load_progress).transpose()?.unwrap_or_default();
        let sizes: Vec<_> = axes.iter().map(|axis| axis.values.len()).collect();
        let variant = |nth: usize| {
            let (at, balance) = (coordinates(&sizes, nth), &balances[nth % balances.len()].0);
            let values: Vec<_> =
                axes.iter().zip(&at).map(|(axis, &index)| axis.values[index].clone()).collect();
            let start = self.start(&saved, self.skills.get(at[1]).map(String::as_str), balance)?;
            let policy = if unit_of(&self.kind).is_career() {
                Policy::parse(&values[2], balance.tree())?
            } else {
                Policy::Cheapest
            };
            let stride = |axis: usize| sizes[axis + 1..].iter().product::<usize>();
            let baseline = baseline
                .map(|(axis, index)| nth - at[axis] * stride(axis) + index * stride(axis))
                .filter(|&it| it != nth);
            let mut variant = Variant::new(label(&axes, &values), values, balance.clone(), start, policy)?;
            variant.baseline = baseline;
            Ok(variant)
        };
        let variants: Vec<_> = (0..sizes.iter().product()).map(variant).collect::<Result<_>>()?;
        let mut labels = HashSet::new();
        if let Some(twin) = variants.iter().find(|variant| !labels.insert(&variant.label)) {
            return Err(Error::new(format!(
                "two variants would both be called `{}`; rename one",
                twin.label
            )));
        }
        let mut doubts: Vec<_> =
            progress_warnings(&saved, &balances[0].0).into_iter().map(Diagnostic::from).collect();
        doubts.extend(balances.into_iter().flat_map(|(_, doubts)| doubts));
        let axes = axes.into_iter().map(|axis| axis.name).collect();
        let (name, kind, seeds, keep_replays) =
            (self.name.clone(), self.kind.clone(), self.seeds.clone(), self.keep_replays.clone());
        Ok((Experiment { name, kind, seeds, axes, keep_replays, variants }, doubts))
    }

    /// The `--set`s without which every variant would play just the same.
    pub(crate) fn idle_sets(&self, built_in: &BuiltIn, experiment: &Experiment) -> Vec<&Assignment> {
        let careers = experiment.unit().is_career() || matches!(self.kind, Kind::Skills { .. });
        let idle = |&i: &usize| {
            let mut without = self.clone();
            without.sets.remove(i);
            let alike = |(a, b): (&Variant, &Variant)| a.plays_like(b, careers);
            without
                .resolve(built_in)
                .is_ok_and(|(other, _)| other.variants.iter().zip(&experiment.variants).all(alike))
        };
        let affordable = self.sets.len() * experiment.variants.len() <= MAX_VARIANTS && self.sets.len() <= 50;
        (0..self.sets.len()).filter(|_| affordable).filter(idle).map(|i| &self.sets[i]).collect()
    }
}

/// Names a variant by the axes that have more than one value.
fn label(axes: &[Axis], values: &[String]) -> String {
    let part = |(axis, value): (&Axis, &String)| match axis.name.as_str() {
        "design" => Some(value.clone()),
        _ if axis.values.len() == 1 => None,
        "player" => Some(value.clone()),
        name => Some(format!("{name}={value}")),
    };
    let parts: Vec<_> = axes.iter().zip(values).filter_map(part).collect();
    if parts.is_empty() { values[0].clone() } else { parts.join(" ") }
}
