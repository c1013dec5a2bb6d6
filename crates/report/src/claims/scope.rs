//! Of whom, and of what play, a claim is true.

use bottomwell_results::{Axis, Length, SampleUnit};
use serde::Serialize;

use crate::view::{ExperimentView, Member, VariantView};

/// By default it is the whole result.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Scope {
    experiment: Option<String>,
    pub(super) variant: Option<String>,
    member: Option<String>,
    /// How long each career is. A single game is one run.
    runs: Option<u64>,
    minutes: Option<u64>,
    #[serde(skip)]
    opening: String,
}

impl Scope {
    /// `In the crowd’s single runs with no skills`.
    pub(crate) fn of<'a>(experiment: &ExperimentView<'a>, variant: &VariantView<'a>) -> Self {
        Self::played(experiment, variant, Some(&variant.who()), |_| true)
    }

    /// `In the casual player’s careers of 30 runs`.
    pub(crate) fn of_member<'a>(
        experiment: &ExperimentView<'a>,
        variant: &VariantView<'a>,
        member: &Member,
    ) -> Self {
        let who = format!("the {} player", member.name);
        Self { member: Some(member.name.clone()), ..Self::played(experiment, variant, Some(&who), |_| true) }
    }

    /// That of a variant, in the words that fit its baseline too.
    pub(crate) fn of_pair(experiment: &ExperimentView<'_>, [old, new]: [&VariantView<'_>; 2]) -> Self {
        let is_shared = |axis: &Axis| old.value_on(axis) == new.value_on(axis);
        let who = is_shared(&Axis::Player).then(|| new.who());
        Self::played(experiment, new, who.as_deref(), is_shared)
    }

    /// That of all its variants.
    pub(crate) fn of_experiment(experiment: &ExperimentView<'_>) -> Self {
        let (first, is_shared) =
            (&experiment.variants[0], |axis: &Axis| !experiment.naming.axes.contains(&axis));
        let who = is_shared(&Axis::Player).then(|| first.who());
        Self { variant: None, ..Self::played(experiment, first, who.as_deref(), is_shared) }
    }

    /// `For the regular player`: that of a search, which plays games of its own.
    pub(crate) fn of_search<'a>(experiment: &ExperimentView<'a>, variant: &VariantView<'a>) -> Self {
        let setting = experiment.naming.setting(variant.stored, false, |_| true);
        Self::within(experiment, variant, format!("For {}{setting}", variant.who()))
    }

    /// That of the searches of all its variants.
    pub(crate) fn of_searches(experiment: &ExperimentView<'_>) -> Self {
        Self {
            variant: None,
            ..Self::within(experiment, &experiment.variants[0], format!("For {}", experiment.players()))
        }
    }

    /// That of the recorded careers of one design, which has a number if the playtest has several.
    pub(crate) fn of_played_design(number: Option<u64>) -> Self {
        let opening = number.map_or("In this playtest".into(), |number| format!("In design {number}"));
        Self { opening, ..Self::default() }
    }

    /// `is_told` says which of the variant's axes it names.
    fn played(
        experiment: &ExperimentView<'_>,
        variant: &VariantView<'_>,
        who: Option<&str>,
        is_told: impl Fn(&Axis) -> bool,
    ) -> Self {
        let unit = experiment.stored.kind.side_careers().map_or(experiment.stored.unit, SampleUnit::Career);
        let (play, runs, minutes) = match unit {
            SampleUnit::Game => ("single runs".into(), Some(1), None),
            SampleUnit::Career(length @ Length::Runs(runs)) => {
                (format!("careers of {length}"), Some(runs), None)
            }
            SampleUnit::Career(length @ Length::Minutes(minutes)) => {
                (format!("careers of {length}"), None, Some(minutes))
            }
            SampleUnit::Row { .. } => ("earth".into(), None, None),
        };
        let whose = who.map(|who| format!("{who}’s ")).unwrap_or_default();
        let setting = experiment.naming.setting(variant.stored, unit == SampleUnit::Game, is_told);
        Self { runs, minutes, ..Self::within(experiment, variant, format!("In {whose}{play}{setting}")) }
    }

    fn within<'a>(experiment: &ExperimentView<'a>, variant: &VariantView<'a>, mut opening: String) -> Self {
        let name = &experiment.stored.name;
        if experiment.has_a_twin() {
            opening += &format!(" in “{name}”");
        }
        Self {
            experiment: (!name.is_empty()).then(|| name.clone()),
            variant: Some(variant.label.clone()),
            opening,
            ..Self::default()
        }
    }

    /// The same, for a claim that follows another of this scope.
    pub(crate) fn unspoken(self) -> Self {
        Self { opening: String::new(), ..self }
    }

    pub(super) fn opening(&self) -> &str {
        &self.opening
    }
}
