//! The axes that tell an experiment's variants apart.

use bottomwell_document::{Result, error, fold, suggest, unknown};
use serde::{Deserialize, Serialize};

/// Something in which variants may differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Axis {
    /// Who plays.
    Player,
    /// The skills that they start with.
    Skills,
    /// How they shop.
    Policy,
    /// A key of the balance data.
    Key(String),
    /// The named designs of `--variant`.
    Design,
    /// The data as it is saved, and with the values that are on trial.
    Edits,
}

impl Axis {
    /// Its column in tables.
    pub fn name(&self) -> &str {
        match self {
            Self::Player => "player",
            Self::Skills => "skills",
            Self::Policy => "policy",
            Self::Key(key) => key,
            Self::Design => "design",
            Self::Edits => "edits",
        }
    }

    /// The one of a variant's `values` that lies on this axis, if that is among the `axes`.
    pub fn value_among<'a>(&self, axes: &[Self], values: &'a [String]) -> Option<&'a str> {
        values.get(axes.iter().position(|axis| axis == self)?).map(String::as_str)
    }

    /// The position of the axis that was typed, however it was spelt.
    pub fn find(typed: &str, axes: &[Self]) -> Result<usize> {
        let wanted = if fold(typed) == "variant" { Self::Design.name().into() } else { fold(typed) };
        let position = axes.iter().position(|axis| fold(axis.name()) == wanted);
        position.ok_or_else(|| unknown("axis", typed, axes.iter().map(Self::name)))
    }

    /// The one of its `values` that was typed: `3.0` is `3`, and `EveryClear` is `every_clear`.
    pub fn find_value<'a>(&self, typed: &str, mut values: Vec<&'a str>) -> Result<&'a str> {
        let is_spelt_so = |value: &&&str| match (typed.parse::<f64>(), value.parse::<f64>()) {
            (Ok(typed), Ok(value)) => typed == value,
            _ => fold(typed) == fold(value),
        };
        if let Some(value) =
            values.iter().find(|value| **value == typed).or_else(|| values.iter().find(is_spelt_so))
        {
            return Ok(value);
        }
        values.sort_unstable();
        values.dedup();
        Err(error!("no variant has `{typed}` as its `{}`", self.name(), help = suggest(typed, values)))
    }
}

impl From<String> for Axis {
    fn from(name: String) -> Self {
        let mut fixed = [Self::Player, Self::Skills, Self::Policy, Self::Design, Self::Edits].into_iter();
        fixed.find(|axis| axis.name() == name).unwrap_or(Self::Key(name))
    }
}

impl From<Axis> for String {
    fn from(axis: Axis) -> Self {
        axis.name().into()
    }
}
