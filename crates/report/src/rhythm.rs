//! Whether careers buy when `price` meant them to.

use bottomwell_results::{
    Length, Outcome, Search, entry_name,
    rows::{Price, SkillVerdict, Verdict},
};
use itertools::Itertools;
use serde_json::Value as Json;

use crate::{
    review::{Table, changed_keys, payback_in_words},
    words::{counted, known, listed, plain},
};

/// A skill is named if it pays back this many times later than the median skill.
const SLOW: f64 = 3.0;
/// The rhythm is missed if the median career is this many purchases off it.
const MOST_ASTRAY: f64 = 2.0;
const MOST_NAMES: usize = 8;
const MOST_ROWS: usize = 200;

/// The prices of a result of `price`, and of any other result the values that changed.
pub(crate) fn prices_or_changed_keys(outcome: &Outcome) -> Option<Table> {
    Rhythm::of(outcome).map(|it| it.table()).or_else(|| changed_keys(outcome))
}

/// The purchases that `price` planned, as the confirming campaign made them.
pub(crate) struct Rhythm<'a> {
    pub(crate) prices: &'a [Price],
    every: f64,
    in_minutes: bool,
    unpriced: &'a [String],
    names: &'a Json,
    /// That of the confirming careers.
    length: Length,
}

impl<'a> Rhythm<'a> {
    /// None unless it is a result of `price`.
    pub(crate) fn of(outcome: &'a Outcome) -> Option<Self> {
        let Search::Price { every, in_minutes, unpriced, .. } = outcome.manifest.search.as_ref()? else {
            return None;
        };
        let experiment = outcome.manifest.experiments.first()?;
        let length = experiment.kind.career_length()?;
        Some(Self {
            prices: &outcome.prices,
            every: *every,
            in_minutes: *in_minutes,
            unpriced,
            names: &experiment.data,
            length,
        })
    }

    /// `minute` or `run`.
    pub(crate) fn unit(&self) -> &'static str {
        if self.in_minutes { "minute" } else { "run" }
    }

    /// When a purchase should be made. Nothing can be bought in the middle of a run.
    pub(crate) fn wanted(&self, price: &Price) -> f64 {
        if self.in_minutes { price.minute } else { price.run.ceil() }
    }

    /// When the median career makes it, if it does.
    pub(crate) fn bought(&self, price: &Price) -> Option<f64> {
        known(if self.in_minutes { price.minutes_p50 } else { price.run_p50 })
    }

    pub(crate) fn name(&self, price: &Price) -> String {
        let rank = if price.rank > 1 { format!(" (rank {})", price.rank) } else { String::new() };
        entry_name(self.names, "skills", &price.skill) + &rank
    }

    fn payback(price: &Price) -> String {
        payback_in_words(price.bought != Some(false), price.verdict, price.payback_min, "min")
    }

    /// A row for each purchase.
    pub(crate) fn table(&self) -> Table {
        let row = |price: &Price| {
            let costs = [price.old_cost, price.cost].map(|cost| cost.to_string());
            let times = [plain(self.wanted(price)), self.bought(price).map_or("later".into(), plain)];
            [self.name(price)].into_iter().chain(costs).chain(times).chain([Self::payback(price)]).collect()
        };
        Table {
            title: format!(
                "Prices, with the {} at which the median career should buy each, and does",
                self.unit()
            ),
            header: ["skill", "was", "cost", "wanted at", "bought at", "payback"].map(String::from).into(),
            rows: self.prices.iter().take(MOST_ROWS).map(row).collect(),
            note: match self.prices.len() {
                count if count > MOST_ROWS => {
                    format!("These are the first {MOST_ROWS} of {count}; prices.csv has all.")
                }
                _ => String::new(),
            },
        }
    }

    /// Whether it is kept, and a sentence that says so.
    pub(crate) fn verdict(&self) -> (Verdict, String) {
        let unit = self.unit();
        let allowed = MOST_ASTRAY * self.every.max(1.0);
        let off = |price: &Price| self.bought(price).map(|at| (at - self.wanted(price)).abs());
        let furthest = self
            .prices
            .iter()
            .filter_map(|price| Some((price, off(price)?)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let unbought = self.prices.iter().filter(|price| self.bought(price).is_none()).collect_vec();
        match (furthest, unbought.first()) {
            (Some((price, off)), _) if off > allowed => (
                Verdict::Fail,
                format!(
                    "The rhythm is not kept: {} was wanted at {unit} {}, and the median career buys it at {unit} {}.",
                    self.name(price),
                    plain(self.wanted(price)),
                    plain(self.bought(price).unwrap_or_default())
                ),
            ),
            (_, Some(first)) => {
                let end = match self.length {
                    Length::Runs(runs) => (first.run, runs),
                    Length::Minutes(minutes) => (first.minute, minutes),
                };
                let missed = format!(
                    "within {}, the median career leaves {} of {} unmade, from {} on",
                    self.length,
                    unbought.len(),
                    counted(self.prices.len(), "purchase"),
                    self.name(first)
                );
                // How late that is by the careers' end, in the rhythm's own unit.
                if self.wanted(first) * (end.1 as f64 / end.0 - 1.0) > allowed {
                    (Verdict::Fail, format!("The rhythm is not kept: {missed}."))
                } else {
                    (
                        Verdict::Unclear,
                        format!("These careers are too short to show the whole rhythm: {missed}."),
                    )
                }
            }
            (Some((_, off)), None) if off > 0.0 => {
                let gap = format!("{} {unit}{}", plain(off), if off == 1.0 { "" } else { "s" });
                (
                    Verdict::Pass,
                    format!(
                        "The rhythm is kept: the median career makes every purchase within {gap} of when it is wanted."
                    ),
                )
            }
            (Some(_), None) => (
                Verdict::Pass,
                "The rhythm is kept: the median career makes every purchase just when it is wanted.".into(),
            ),
            (None, None) => {
                (Verdict::Unclear, "This policy buys nothing that has a cost, so nothing was priced.".into())
            }
        }
    }

    /// A sentence for each kind of skill that these prices do not suit.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let pays = |price: &&Price| !matches!(price.verdict, SkillVerdict::Dead | SkillVerdict::Trap);
        let paybacks = self
            .prices
            .iter()
            .filter(pays)
            .filter_map(|it| known(it.payback_min))
            .sorted_by(f64::total_cmp)
            .collect_vec();
        let median = paybacks.get(paybacks.len() / 2).copied().unwrap_or(f64::INFINITY);
        let those = |is_it: &dyn Fn(&Price) -> bool| {
            self.prices.iter().filter(|it| is_it(it)).map(|it| self.name(it)).collect_vec()
        };
        let with = |verdict| those(&|it| it.verdict == verdict);
        let kinds = [
            ("Traps, which lower income at any price".into(), with(SkillVerdict::Trap)),
            ("Dead, so no price makes them worth buying".into(), with(SkillVerdict::Dead)),
            ("Runaway at these prices".into(), with(SkillVerdict::Runaway)),
            (
                format!("Slow, at over {SLOW} times the median payback of {} minutes", plain(median)),
                those(&|it| it.verdict == SkillVerdict::Sound && it.payback_min > SLOW * median),
            ),
            (
                "Never bought by this policy, and so not priced".into(),
                self.unpriced.iter().map(|id| entry_name(self.names, "skills", id)).collect(),
            ),
        ];
        let told = kinds.into_iter().filter(|(_, names)| !names.is_empty());
        told.map(|(kind, names)| format!("{kind}: {}.", listed(names, MOST_NAMES))).collect()
    }
}
