//! Seeds in, runs out.

mod appraisal;
mod career;
mod cast;
mod earth;
mod luck;
mod names;
mod notes;
mod numbers;
mod policy;
mod run;
pub(crate) mod seeds;
mod shopping_list;
mod source;
mod study;
mod unit;
mod variant;

pub(crate) use appraisal::{Appraisal, caps_met};
pub(crate) use career::Career;
pub(crate) use cast::{Cast, Member};
pub(crate) use earth::{BiomeFact, RowFact, RowFacts, RowTotals, Shaft};
pub(crate) use luck::Luck;
pub(crate) use names::split_names;
pub(crate) use notes::Meeting;
pub(crate) use numbers::{Number, Numbers};
pub(crate) use policy::Policy;
pub(crate) use run::Run;
pub use seeds::parse_seeds;
pub use source::{Live, Source};
pub(crate) use study::{Batch, Cell, Study};
pub(crate) use unit::Unit;
pub(crate) use variant::Choice;
pub use variant::{Deal, Variant};
