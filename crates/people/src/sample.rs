//! Plain statistics of some values. Each is NaN if there are too few.

use statrs::statistics::Statistics;

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.mean()
}

/// The standard deviation over the mean.
pub(crate) fn spread(values: &[f64]) -> f64 {
    values.std_dev() / values.mean()
}

/// The least value with at least this share at or below it.
pub(crate) fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((values.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

/// How far a statistic's 95% interval reaches to either side, from how it varies over eight parts of
/// the values.
pub(crate) fn margin(values: &[f64], statistic: impl Fn(&[f64]) -> f64) -> f64 {
    const PARTS: usize = 8;
    const STUDENTS_T: f64 = 2.365;
    let part = |nth: usize| &values[values.len() * nth / PARTS..values.len() * (nth + 1) / PARTS];
    let of_parts: Vec<_> = (0..PARTS).map(|nth| statistic(part(nth))).collect();
    STUDENTS_T * of_parts.std_dev() / (PARTS as f64).sqrt()
}
