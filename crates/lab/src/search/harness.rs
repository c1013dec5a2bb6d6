//! How every search is driven, from the command line and from the workbench.

use bottomwell_document::Result;

use crate::play::Source;

/// A search that has been checked, and is ready to run.
pub trait Search {
    /// What it finds.
    type Found;
    /// What its steps are called, for a progress bar.
    const STEPS: &'static str;

    /// The most steps that it takes.
    fn steps(&self) -> u64;

    /// Whatever decides its games besides its plan. A search is resumed only if these are unchanged.
    fn settings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Searches.
    fn run(self, harness: &mut Harness<'_>) -> Result<Self::Found>;
}

/// Where a search gets its runs, and where it reports its progress.
pub struct Harness<'a> {
    /// An error from it ends the search, which is how a search is cancelled.
    pub source: &'a mut dyn Source,
    /// It is told how many steps are done.
    pub progress: &'a dyn Fn(u64),
}
