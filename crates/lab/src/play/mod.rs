//! Seeds in, runs out.

mod appraisal;
mod cache;
mod career;
mod earth;
mod external;
mod listener;
mod mix;
mod names;
mod policy;
mod random;
mod run;
pub(crate) mod seeds;
mod shopping_list;
mod source;
mod study;
mod unit;
mod variant;

pub(crate) use appraisal::{Appraisal, caps_met};
pub(crate) use bottomwell_results::{Number, Numbers};
pub use cache::{CachedSource, RunCache};
pub(crate) use career::CareerState;
pub(crate) use earth::{BiomeFact, EarthRows, RowFact, RowFacts, RowTotals};
use external::ActivePlayer;
pub use external::{ExternalPlayer, NamedFactory, PlayerFactory};
pub(crate) use listener::WallEncounter;
pub(crate) use mix::{Member, PlayerMix};
pub(crate) use names::split_names;
pub(crate) use policy::Policy;
pub(crate) use random::RandomStream;
pub(crate) use run::Run;
pub use seeds::parse_seeds;
pub use source::{LiveSource, Source};
pub(crate) use study::{Batch, Study, UnitRuns};
pub(crate) use unit::SampleUnit;
pub(crate) use variant::PlayerChoice;
pub use variant::{GameSpec, Variant};
