//! A plan's checks, matched to experiments and variants.

use bottomwell_document::{Assignment, Node, Result, bail, error, fold, suggest, unknown};
use bottomwell_results::{Bounds, Check, MetricParts, MetricTable, Relation, rows::Context};

use super::{MAX_CHECKS, bounds, file::CheckEntry, keyed};
use crate::design::{Axis, Experiment, Spec};

/// A check as a plan has it, which may stand for several variants.
#[derive(Clone, Debug)]
pub(super) struct PlannedCheck {
    entry: CheckEntry,
    bounds: Bounds,
    /// Where it was written.
    pub(super) node: Node,
    pub(super) experiment: usize,
    /// The name of its plan's file, without the extension.
    plan: String,
}

impl PlannedCheck {
    /// Checks what can be checked without the variants.
    pub(super) fn new(entry: CheckEntry, node: &Node, specs: &[Spec], plan: &str) -> Result<Self> {
        let bounds = bounds::of_check(node)?;
        if entry.relative_to.is_some() && entry.minus.is_some() {
            bail!(at = node.at, "a check has `relative_to` or `minus`, not both");
        }
        let name = entry.experiment.as_deref();
        let Some(experiment) =
            specs.iter().position(|spec| name.map_or(specs.len() == 1, |name| spec.name == name))
        else {
            let names = specs.iter().map(|spec| spec.name.as_str());
            return Err(match name {
                Some(name) => {
                    unknown("experiment", name, names).at(&node.get("experiment").unwrap_or(node).at)
                }
                None => error!(at = node.at, "say which `experiment` this checks", help = suggest("", names)),
            });
        };
        Ok(Self { entry, bounds, node: node.clone(), experiment, plan: plan.into() })
    }

    /// One check for each variant that its `where` matches, and each metric that its own stands for.
    /// The design `former` may lack what it measures.
    pub(super) fn resolve(&self, experiment: &Experiment, former: Option<&str>) -> Result<Vec<Check>> {
        let Self { entry, node, .. } = self;
        let (key, relation) = match entry.minus {
            Some(_) => ("minus", Relation::Difference),
            None => ("relative_to", Relation::Ratio),
        };
        let wanted = self.values_in("where", experiment)?;
        let of_other = self.values_in(key, experiment)?;

        let context = self.context(experiment)?;
        let mut checks = Vec::new();
        for (index, variant) in experiment.variants.iter().enumerate() {
            if wanted.iter().any(|&(axis, value)| variant.values[axis] != value) {
                continue;
            }
            let mut values = variant.values.clone();
            for &(axis, value) in &of_other {
                values[axis] = value.into();
            }
            let other =
                node.get(key).and_then(|_| experiment.variants.iter().position(|it| it.values == values));
            if other == Some(index) {
                continue;
            }
            let check = |metric: String| {
                let check = Check {
                    name: entry.name.clone().unwrap_or_else(|| metric.clone()),
                    plan: self.plan.clone(),
                    experiment: self.experiment,
                    variant: index,
                    metric: metric.try_into()?,
                    against: other.map(|other| (other, relation)),
                    bounds: self.bounds,
                    every: entry.every == Some(true),
                    context,
                };
                experiment.check_possible(&check).map(|()| check)
            };
            let metrics = variant.expand(&entry.metric, experiment.unit);
            match metrics.and_then(|metrics| metrics.into_iter().map(check).collect::<Result<Vec<_>>>()) {
                Ok(own) => {
                    if let Some(check) = own.first() {
                        bounds::check_reachable(node, &check.metric.metric, other.map(|_| relation))?;
                    }
                    checks.extend(own);
                }
                Err(_)
                    if former.is_some()
                        && Axis::Design.value_among(&experiment.axes, &variant.values) == former => {}
                Err(error) => return Err(error.at(&node.get("metric").unwrap_or(node).at)),
            }
            if checks.len() > MAX_CHECKS {
                break;
            }
        }
        if checks.is_empty() {
            bail!(at = node.at, "this check matches no variant but the one that it is set against");
        }
        Ok(checks)
    }

    /// Each axis that it names, with its value, as they were typed.
    pub(super) fn values_named(&self) -> impl Iterator<Item = (String, String)> {
        let tables = ["where", "relative_to", "minus"].into_iter();
        let entries = tables.flat_map(|table| keyed(&self.node, table).unwrap_or_default());
        entries.map(|entry| (entry.key.clone(), entry.value.label()))
    }

    fn names_context(&self, table: &str, entry: &Assignment) -> bool {
        let is_of_skills =
            MetricParts::of(&self.entry.metric).is_some_and(|parts| parts.table == MetricTable::Skills);
        table == "where" && fold(&entry.key) == "context" && is_of_skills
    }

    /// The context that its `where` names, for a check on a skill.
    fn context(&self, experiment: &Experiment) -> Result<Option<Context>> {
        let Some(wanted) = keyed(&self.node, "where")?.into_iter().find(|it| self.names_context("where", it))
        else {
            return Ok(None);
        };
        let known = experiment.study.terms().contexts;
        let names = known.iter().map(|context| context.name());
        let typed = wanted.value.label();
        match known.iter().find(|context| context.name() == fold(&typed)) {
            None => bail!(
                at = wanted.value.at,
                "this experiment has no context `{typed}`",
                help = suggest(&typed, names)
            ),
            found => Ok(found.copied()),
        }
    }

    /// The axes that one of its tables names, each with its value as the variants spell it.
    fn values_in<'a>(&self, table: &str, experiment: &'a Experiment) -> Result<Vec<(usize, &'a str)>> {
        let mut found = Vec::new();
        for wanted in keyed(&self.node, table)?.into_iter().filter(|it| !self.names_context(table, it)) {
            let here = |error: bottomwell_document::Error| error.at(&wanted.value.at);
            let axis = Axis::find(&wanted.key, &experiment.axes).map_err(here)?;
            let values = experiment.variants.iter().map(|variant| variant.values[axis].as_str()).collect();
            found
                .push((axis, experiment.axes[axis].find_value(&wanted.value.label(), values).map_err(here)?));
        }
        Ok(found)
    }
}
