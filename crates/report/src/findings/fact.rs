//! What a finding is made of.

use bottomwell_results::{
    Length,
    rows::{Context, Economy, SkillLimits, SkillVerdict, WallSummary},
};

use super::audit::AuditFact;
use crate::{
    checks::CheckGroup,
    data::{ExperimentView, Member, VariantView},
    example::Example,
    shift::Shift,
};

/// How much a finding asks of a designer, from the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    /// An exploit or a dead end.
    Flaw,
    Failure,
    Change,
    Concern,
    Note,
}

/// Something that a result shows.
pub(crate) struct Finding<'a> {
    pub(crate) fact: Fact<'a>,
    /// The experiment in whose part of the page it is shown, if it is not shown for the whole result.
    pub(crate) experiment: Option<&'a ExperimentView<'a>>,
    /// The variant whose figures it gives.
    pub(crate) variant: Option<&'a VariantView<'a>>,
    /// The same finding in other variants, where it is less marked.
    pub(crate) others: Vec<Self>,
    pub(crate) in_old_design: InOldDesign<'a>,
    /// A game that shows it.
    pub(crate) example: Option<Example<'a>>,
    /// Whether it is no news, whatever its fact weighs.
    pub(crate) is_expected: bool,
}

/// Whether the old design of a comparison has a finding of the new one too.
pub(crate) enum InOldDesign<'a> {
    NotAsked,
    Absent,
    Present(Box<Fact<'a>>),
}

impl<'a> Finding<'a> {
    /// One that is about no single variant.
    pub(super) fn general(fact: Fact<'a>) -> Self {
        Self {
            fact,
            experiment: None,
            variant: None,
            others: Vec::new(),
            in_old_design: InOldDesign::NotAsked,
            example: None,
            is_expected: false,
        }
    }

    pub(super) fn about(variant: &'a VariantView<'a>, fact: Fact<'a>, example: Option<Example<'a>>) -> Self {
        Self { variant: Some(variant), example, ..Self::general(fact) }
    }

    pub(crate) fn is_of_an_audit(&self) -> bool {
        matches!(self.fact, Fact::Audit(_))
    }

    pub(crate) fn weight(&self) -> Weight {
        if self.is_expected { Weight::Note } else { self.fact.place().0 }
    }

    /// The id of the part of the page that shows it.
    pub(crate) fn anchor(&self) -> String {
        let (_, part) = self.fact.place();
        self.experiment.map_or(part.into(), |data| data.anchor(part))
    }
}

/// Where a share crosses a half, along a key.
pub(crate) enum Crossing {
    /// Between these values that were played, at each of which it is surely on another side of a half.
    Between(f64, f64),
    /// Near this value, but no value played is surely on one of the sides.
    Near(f64),
    /// Nowhere, and this is the share that is nearest.
    Never(f64),
}

/// What there were too many of to tell one by one.
pub(crate) enum Untold {
    Caps,
    Nudged,
    Disagreements,
    Skills,
}

/// What was found, with its figures.
pub(crate) enum Fact<'a> {
    Audit(AuditFact<'a>),
    OpenChecks(CheckGroup<'a>),
    /// The changes, in words, of a result that is too old to say which search made them.
    NewValues(String),
    /// The text of a warning.
    LostToCap(String),
    More(usize, Untold),
    /// For each group of variants, where half of its runs break a wall.
    Halfway {
        wall: String,
        key: &'a str,
        crossings: Vec<(String, Crossing)>,
    },
    Changed {
        baseline: &'a VariantView<'a>,
        shifts: Vec<Shift>,
    },
    /// Nothing was seen to change, but this may have, and by much.
    TooFewToTell {
        baseline: &'a VariantView<'a>,
        shift: Shift,
    },
    HowManyChanged {
        changed: usize,
        unsettled: usize,
        compared: usize,
    },
    StrongestKeys {
        metric: &'a str,
        keys: Vec<&'a str>,
        is_unsettled: bool,
    },
    /// The share of careers that get to a goal.
    Unfinished {
        goal: &'a str,
        rate: f64,
        length: Length,
    },
    /// A run pays far less at `trough` than at `peak`, and nearly as much again from the run `back` on.
    PayFalls {
        peak: &'a Economy,
        trough: &'a Economy,
        back: Option<u64>,
        is_from_walls: bool,
    },
    FlatIncome {
        runs: &'a [Economy],
        pay: [f64; 2],
    },
    NothingToBuy(&'a [Economy]),
    BuyingStops {
        runs: &'a [Economy],
        ranks: u64,
        some_are_done: bool,
        needs_walls: bool,
        follows_list: bool,
    },
    /// The median minutes, or in an older result the median run, of each of the [goals](crate::headlines::GOALS).
    MedianCareer([Option<f64>; 3]),
    TopOuts(f64),
    Stall {
        wall: &'a str,
        rate: f64,
        is_of_careers: bool,
    },
    /// Ore and coins are for a minute.
    MeanRun {
        money: f64,
        depth: f64,
        ore: f64,
        coins: f64,
    },
    /// A metric that rises for some members and falls for others.
    Disagreement {
        baseline: &'a VariantView<'a>,
        shifts: Vec<(&'a Member, Shift)>,
    },
    NeverPast {
        wall: &'a str,
        members: Vec<(&'a Member, &'a WallSummary)>,
    },
    /// The members that earn the least and the most, with their mean money.
    MemberSpan([(&'a Member, f64); 2]),
    OutOfLine {
        skills: Vec<&'a str>,
        verdict: SkillVerdict,
        context: Context,
        limits: SkillLimits,
    },
    Unbought(Vec<&'a str>),
    EatenByCap {
        skills: Vec<&'a str>,
        cap: &'a str,
    },
}

impl Fact<'_> {
    /// How much it matters, and the part of the page that shows it.
    fn place(&self) -> (Weight, &'static str) {
        use Weight::{Change, Concern, Failure, Note};
        match self {
            Self::Audit(fact) => fact.place(),
            Self::OpenChecks(_) => (Failure, "checks"),
            Self::NewValues(_) => (Change, "changes"),
            Self::Halfway { .. } => (Change, "halfway"),
            Self::Changed { .. } | Self::TooFewToTell { .. } | Self::HowManyChanged { .. } => {
                (Change, "summary")
            }
            Self::StrongestKeys { .. } | Self::More(_, Untold::Nudged) => (Change, "sensitivity"),
            Self::LostToCap(_) | Self::More(_, Untold::Caps) => (Concern, "method"),
            Self::Stall { is_of_careers: false, .. } => (Concern, "walls"),
            Self::Stall { .. } | Self::Unfinished { .. } | Self::FlatIncome { .. } => (Concern, "careers"),
            Self::PayFalls { .. } | Self::NothingToBuy(_) | Self::BuyingStops { .. } => (Concern, "careers"),
            Self::TopOuts(_) => (Concern, "runs"),
            Self::Disagreement { .. } | Self::NeverPast { .. } | Self::More(_, Untold::Disagreements) => {
                (Concern, "members")
            }
            Self::OutOfLine { .. }
            | Self::Unbought(_)
            | Self::EatenByCap { .. }
            | Self::More(_, Untold::Skills) => (Concern, "skills"),
            Self::MedianCareer(_) => (Note, "careers"),
            Self::MeanRun { .. } => (Note, "runs"),
            Self::MemberSpan(_) => (Note, "members"),
        }
    }
}
