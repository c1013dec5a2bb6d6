//! Claims that may hold of several variants, and of the old design of a comparison too.

use itertools::Itertools;
use serde_json::json;

use super::{Claim, Scope, Statement, Weight};
use crate::{
    view::{ExperimentView, Game, VariantView},
    words::listed,
};

const MAX_OTHERS: usize = 3;

/// Figures that every variant has, and that are worth telling only of some.
pub(crate) trait Condition: Statement {
    /// Whether it holds beyond doubt, so that it is told.
    fn is_sure(&self) -> bool;

    /// Whether it holds if its figures are taken as they are. That is enough for it not to be new.
    fn is_likely(&self) -> bool;

    /// The worse it is, the greater.
    fn severity(&self) -> f64;

    /// Its chief figure, such as `60%`. It may be empty.
    fn gist(&self) -> String;
}

/// A condition as one variant has it.
pub(crate) struct Instance<C> {
    pub(crate) scope: Scope,
    pub(crate) condition: C,
    pub(crate) game: Option<Game>,
}

fn gist_in_brackets(condition: &impl Condition) -> String {
    match condition.gist().as_str() {
        "" => String::new(),
        gist => format!(" ({gist})"),
    }
}

impl Claim {
    /// In a comparison, also says whether it is new. `old` is the old design, measured in the same way.
    pub(crate) fn beside_the_old(
        mut self,
        experiment: &ExperimentView<'_>,
        old: Option<&impl Condition>,
    ) -> Self {
        if experiment.naming.side.is_none() {
            return self;
        }
        let [side, _] = experiment.sides();
        let is_new = !old.is_some_and(Condition::is_likely);
        let gist = old.map(gist_in_brackets).unwrap_or_default();
        self.text += &match old {
            _ if is_new => format!(" This is new: it was not found in the {side} design{gist}."),
            Some(old) if old.is_sure() => format!(" The {side} design has this too{gist}."),
            _ => format!(" The {side} design may have this too{gist}."),
        };
        self.beside.extend([("new".into(), json!(is_new)), ("old".into(), json!(old))]);
        Self { weight: if is_new { self.weight } else { Weight::Old }, ..self }
    }
}

/// The claim of the variant in which a condition is most severe, with the names of the others in which it holds. Of a
/// comparison it looks at the new design, and first for what is new.
pub(crate) fn worst_case<'a, C: Condition>(
    experiment: &'a ExperimentView<'a>,
    weight: Weight,
    measure: impl Fn(&'a VariantView<'a>) -> Option<Instance<C>>,
) -> Option<Claim> {
    let with_the_old = |variant| {
        let own = measure(variant).filter(|it| it.condition.is_sure())?;
        Some((variant, own, experiment.old_side_of(variant).and_then(&measure).map(|it| it.condition)))
    };
    let is_old = |old: &Option<C>| old.as_ref().is_some_and(C::is_likely);
    let mut found = experiment.judged().filter_map(with_the_old).sorted_by(|(_, a, old_a), (_, b, old_b)| {
        is_old(old_a).cmp(&is_old(old_b)).then(b.condition.severity().total_cmp(&a.condition.severity()))
    });
    let (variant, worst, old) = found.next()?;
    let claim = Claim::new(weight, worst.scope, &worst.condition).shown_by(worst.game);
    let mut claim = claim.beside_the_old(experiment, old.as_ref());

    let others = found.collect_vec();
    if !others.is_empty() {
        let names = others.iter().map(|(other, it, _)| {
            let name = experiment.naming.name_beside(other.stored, variant.stored);
            format!("“{name}”{}", gist_in_brackets(&it.condition))
        });
        claim.text += &format!(" It also holds for {}.", listed(names, MAX_OTHERS));
        let also =
            others.iter().map(|(_, it, _)| json!({ "variant": it.scope.variant, "figures": it.condition }));
        claim.beside.insert("also".into(), also.collect());
    }
    Some(claim)
}
