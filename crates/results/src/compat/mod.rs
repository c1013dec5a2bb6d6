//! The layouts that results have had, and all that is needed to read the older ones. No other code knows of them.
//!
//! | version | written by | what it changed |
//! |---|---|---|
//! | 1 | 0.1.0 | |
//! | 2 | 0.2.0, whose manifests still say 1 | Columns for tools, hazards and careers; `picks.csv`; checksums of shards. |
//! | 3 | no release | The manifest names its `folder` and its `proposals`. |
//! | 4 | 0.3.0 | Columns in minutes; `clock.csv`; audits; the pause between runs, which was 0 before; who played a pick, and which game fails a check; what a search came to. |
//! | 5 | | The manifest names its `question`, and each experiment its `unit`, its `dealing` and its `tables`. Crowds were dealt by lot before. A stored run has its pause. Whether the share that gets to a milestone changed, and the means that are compared; `fallbacks.csv`; the plan of each check; how tuning went, in figures. |
//!
//! To change a released layout, raise [`Manifest::VERSION`], and teach this module to read the old one.

mod figures;
mod manifest;
mod runs;
mod tables;

pub(crate) use self::manifest::upgrade_manifest;
use crate::Manifest;

impl Manifest {
    /// Why its careers under the policy `best_payback` may not come out the same again, if they may not.
    pub fn change_to_best_payback(&self) -> Option<&'static str> {
        (self.version < 3).then_some("release 0.2.0 bought in another order under `best_payback`")
    }

    /// Whether it has a checksum for each file of a shard's runs.
    pub fn has_checksums(&self) -> bool {
        self.version >= 2
    }
}
