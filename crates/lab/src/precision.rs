//! How many games are enough.

use bottomwell_document::{Diagnostic, Error, Result};

use crate::{
    Experiment, MAX_CAMPAIGNS, MAX_GAMES, check::round_up, metric::Metric, seeds, study::Study, watch::Watch,
};

const PILOT: u64 = 200;
/// The pilot is a sample of its own, so that the games which are reported were never peeked at.
const PILOT_SAMPLE: u64 = 1 << 32;
/// A variance from 200 normal values is below the truth by more than this one time in ten.
const SAFETY: f64 = 1.15;

/// How narrow the interval of one metric should be, in every variant.
#[derive(Clone, Debug)]
pub struct Precision {
    metric: String,
    half_width: f64,
    relative: bool,
    most: u64,
}

impl Precision {
    /// The most games that are played for it, unless another number is given.
    pub const MOST: u64 = 100_000;

    /// Reads `METRIC=1%`, or `METRIC=0.5` for a width in the metric's own unit.
    pub fn parse(text: &str, most: Option<u64>) -> Result<Self> {
        let parsed = text.rsplit_once('=').and_then(|(metric, width)| {
            let half_width: f64 = width
                .trim()
                .trim_end_matches('%')
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite() && *it > 0.0)?;
            Some(Self {
                metric: metric.trim().into(),
                half_width,
                relative: width.ends_with('%'),
                most: most.unwrap_or(Self::MOST),
            })
        });
        let help = "write METRIC=WIDTH with a width above 0, such as `money=1%` or `top_out_rate=0.02`";
        let parsed =
            parsed.ok_or_else(|| Diagnostic::new(format!("`{text}` is not a precision")).help(help))?;
        if (2..=MAX_GAMES).contains(&parsed.most) {
            Ok(parsed)
        } else {
            Err(Error::new(format!("the most games must be from 2 to {MAX_GAMES}")))
        }
    }

    /// Plays a pilot and sets the experiment's number of games. Gives a doubt if that is not enough.
    pub(crate) fn apply(&self, experiment: &mut Experiment) -> Result<Option<Diagnostic>> {
        let (unit, variants) = (experiment.unit(), &experiment.variants);
        let watch =
            |(index, variant)| Ok(Watch::of(Metric::parse_ratio(&self.metric, variant, unit)?, index));
        let mut watches: Vec<_> = variants.iter().enumerate().map(watch).collect::<Result<_>>()?;
        Study { variants, unit, seeds: &seeds::another(&experiment.seeds, PILOT_SAMPLE, PILOT) }
            .measure(&mut watches, &|_| ())?;

        let needs = |watch: &Watch| {
            let it = watch.estimate();
            let target =
                if self.relative { self.half_width / 100.0 * it.value.abs() } else { self.half_width };
            // A pilot of all zeros says nothing about how rare the other values are.
            let blind = it.value.is_nan() || it.value == 0.0;
            if blind {
                f64::INFINITY
            } else {
                SAFETY * PILOT as f64 * ((it.high - it.low) / 2.0 / target).powi(2)
            }
        };
        let needed = watches
            .iter()
            .map(needs)
            .map(|it| if it.is_nan() { f64::INFINITY } else { it })
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let (index, needed) = needed.unwrap_or((0, 0.0));
        let most = self.most.min(if unit.is_career() { MAX_CAMPAIGNS } else { MAX_GAMES });
        let (label, units, metric) = (variants[index].label.clone(), unit.plural(), &self.metric);
        experiment.seeds =
            seeds::another(&experiment.seeds, 0, round_up(needed.min(most as f64)).max(PILOT).min(most));
        let why = match needed {
            _ if needed <= most as f64 => return Ok(None),
            f64::INFINITY => format!("the pilot saw no `{metric}` above zero in `{label}`"),
            _ => format!(
                "that precision on `{metric}` needs about {} {units} for `{label}`",
                round_up(needed.min(1e15))
            ),
        };
        Ok(Some(
            Diagnostic::new(format!("{why}, so the maximum of {most} {units} is played"))
                .help("--max-games raises it"),
        ))
    }
}
