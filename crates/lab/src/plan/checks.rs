//! A plan's checks, matched to experiments and variants.

use bottomwell_document::{Assignment, Node, Result, suggest};
use bottomwell_results::{Bounds, Check, Relation};

use super::{file::CheckEntry, keyed, locate};
use crate::{
    Experiment, Spec,
    axis::{find_axis, find_value, label},
};

impl CheckEntry {
    /// Checks what can be checked without the variants, and gives the index of its experiment.
    pub(super) fn experiment(&self, node: &Node, specs: &[Spec]) -> Result<usize> {
        let fault = match (self.min, self.max) {
            (None, None) => Some("a check needs `min`, `max` or both"),
            (Some(min), Some(max)) if min > max => Some("this check's `min` is above its `max`"),
            _ if self.relative_to.is_some() && self.minus.is_some() => {
                Some("a check has `relative_to` or `minus`, not both")
            }
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(node.at.says(fault).into());
        }
        let (name, at) = (self.experiment.as_deref(), &node.get("experiment").unwrap_or(node).at);
        let index = specs
            .iter()
            .position(|spec| name.map_or(specs.len() == 1, |name| spec.name == name))
            .ok_or_else(|| {
                let message = name.map_or("say which `experiment` this checks".into(), |name| {
                    format!("unknown experiment `{name}`")
                });
                at.says(message)
                    .help(suggest(name.unwrap_or_default(), specs.iter().map(|spec| spec.name.as_str())))
            })?;
        Ok(index)
    }

    pub(super) fn resolve(&self, node: &Node, index: usize, experiment: &Experiment) -> Result<Vec<Check>> {
        let variants = &experiment.variants;
        let choice = |key: &str| {
            let find = |wanted: &Assignment| {
                let axis = find_axis(&wanted.key, &experiment.axes)?;
                Ok((
                    axis,
                    find_value(
                        &label(&wanted.value),
                        &wanted.key,
                        variants.iter().map(|variant| variant.values[axis].as_str()),
                    )?,
                ))
            };
            keyed(node, key)?
                .iter()
                .map(|wanted| find(wanted).map_err(|error| locate(error, &wanted.value.at)))
                .collect::<Result<Vec<_>>>()
        };
        let (key, relation) = if self.minus.is_some() {
            ("minus", Relation::Difference)
        } else {
            ("relative_to", Relation::Ratio)
        };
        let (wanted, other) = (choice("where")?, choice(key)?);
        let mut checks = Vec::new();
        for (i, variant) in variants
            .iter()
            .enumerate()
            .filter(|(_, it)| wanted.iter().all(|&(axis, value)| it.values[axis] == value))
        {
            let mut values = variant.values.clone();
            other.iter().for_each(|&(axis, value)| values[axis] = value.into());
            let against = node
                .get(key)
                .and_then(|_| variants.iter().position(|it| it.values == values))
                .map(|it| (it, relation));
            if against.is_none_or(|(other, _)| other != i) {
                let (name, bounds) = (
                    self.name.clone().unwrap_or_else(|| self.metric.clone()),
                    Bounds { min: self.min, max: self.max },
                );
                let check = Check {
                    name,
                    experiment: index,
                    variant: i,
                    metric: self.metric.clone(),
                    against,
                    bounds,
                    every: self.every == Some(true),
                };
                crate::check::watch(&check, experiment, |it| it)
                    .map_err(|error| locate(error, &node.get("metric").unwrap_or(node).at))?;
                checks.push(check);
            }
        }
        if checks.is_empty() {
            return Err(node
                .at
                .says("this check matches no variant but the one that it is set against")
                .into());
        }
        Ok(checks)
    }
}
