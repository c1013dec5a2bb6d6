//! Seeds in, runs out.

mod appraisal;
mod cache;
mod career;
mod clock;
mod external;
mod harness;
mod learning;
mod lineup;
mod listener;
mod mix;
mod model;
mod names;
mod patience;
mod player;
mod policy;
mod random;
pub(crate) mod seeds;
mod shaft;
mod shopping_list;
mod variant;

pub(crate) use appraisal::caps_met;
pub(crate) use bottomwell_results::{
    Number, SampleUnit, in_minutes,
    runs::{Appraisal, BiomeFact, Played, RowFact, RowFacts, RowTotals, Run, WallEncounter},
};
pub use cache::RunCache;
pub(crate) use career::Career;
pub(crate) use clock::{Moment, RunningTotal};
pub use external::{ExternalPlayer, NamedFactory, PlayerFactory};
pub use harness::{Harness, Source, Steps};
pub(crate) use lineup::{Batch, Lineup};
pub(crate) use mix::{Member, PlayerMix};
pub(crate) use model::Model;
pub(crate) use names::split_names;
pub(crate) use patience::Awaited;
pub(crate) use player::{ActivePlayer, Bench, run_of_replay};
pub(crate) use policy::{Due, Policy};
pub(crate) use random::RandomStream;
pub use seeds::parse_seeds;
pub(crate) use shaft::EarthRows;
pub(crate) use variant::PlayerChoice;
pub(crate) use variant::balance_with_design;
pub use variant::{GameSpec, Variant};
