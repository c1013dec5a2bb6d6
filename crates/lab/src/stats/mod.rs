//! Estimates with 95% intervals. `docs/statistics.md` gives each method and its limits.

mod arrivals;
mod counts;
mod incidence;
mod interval;
mod mean;
mod paired;
mod pooled;
mod regression;
mod strata;
mod sums;

pub use arrivals::Arrivals;
pub use bottomwell_results::{Estimate, runs::Fate};
pub use counts::{Counts, NEVER};
pub use incidence::{Incidence, Step};
pub(crate) use interval::times_wider;
pub use interval::{Z, against, difference_from_ratio, holm, student, t_95, wilson};
pub(crate) use mean::Mean;
pub use paired::PairedPercentile;
pub(crate) use pooled::Pooled;
pub(crate) use regression::{Features, LogLinear, Observed};
pub use strata::Stratum;
pub use sums::Sums;
