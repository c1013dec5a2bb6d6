//! The axes that tell an experiment's variants apart.

use bottomwell_document::{Diagnostic, Result, fold, suggest};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Player,
    Skills,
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
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Player => "player",
            Self::Skills => "skills",
            Self::Policy => "policy",
            Self::Key(key) => key,
            Self::Design => "design",
            Self::Edits => "edits",
        }
    }

    pub(super) fn named(name: &str) -> Self {
        let mut fixed = [Self::Player, Self::Skills, Self::Policy, Self::Design].into_iter();
        fixed.find(|axis| axis.name() == name).unwrap_or_else(|| Self::Key(name.into()))
    }

    /// The position of the axis that was typed, however it was spelt.
    pub(super) fn find(typed: &str, axes: &[Self]) -> Result<usize> {
        let wanted = if fold(typed) == "variant" { Self::Design.name().into() } else { fold(typed) };
        let unknown = || {
            Diagnostic::new(format!("unknown axis `{typed}`"))
                .help(suggest(typed, axes.iter().map(Self::name)))
        };
        Ok(axes.iter().position(|axis| fold(axis.name()) == wanted).ok_or_else(unknown)?)
    }

    /// The one of its `values` that was typed: `3.0` is `3`, and `EveryClear` is `every_clear`.
    pub(super) fn find_value<'a>(&self, typed: &str, mut values: Vec<&'a str>) -> Result<&'a str> {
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
        let unknown = Diagnostic::new(format!("no variant has `{typed}` as its `{}`", self.name()));
        Err(unknown.help(suggest(typed, values)).into())
    }
}
