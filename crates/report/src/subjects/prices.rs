//! Whether careers buy when `price` meant them to.

use bottomwell_balance::Balance;
use bottomwell_results::{
    Length, Outcome, Question,
    rows::{Price, SkillVerdict},
    skill_name,
};
use itertools::Itertools;

use super::skills::payback_in_words;
use crate::{
    blocks::{Cell, Chapter, Chart, Claim, Section, Table, Weight, keep_first},
    chart::{Dot, Ruler, dots, series_class},
    view::ResultView,
    words::{Measured, counted, known, listed, plain},
};

/// A skill is named if it pays back this many times later than the median skill.
const SLOW: f64 = 3.0;
/// The rhythm is missed if the median career is this many purchases off it.
const MAX_ASTRAY: f64 = 2.0;
const MAX_NAMES: usize = 8;
const MAX_DOTS: usize = 60;

pub(super) fn chapter(result: &ResultView<'_>) -> Chapter {
    let section = Rhythm::of(result).map(|it| Section {
        lead: vec![it.chart()],
        tables: vec![it.table()],
        ..Section::default()
    });
    Chapter::of("prices", "Prices", section.unwrap_or_default())
}

pub(super) fn conclusion(result: &ResultView<'_>) -> Option<Claim> {
    Rhythm::of(result).map(|rhythm| rhythm.verdict().with_details(rhythm.remarks()))
}

/// The purchases that `price` planned, as the confirming campaign made them.
struct Rhythm<'a> {
    prices: &'a [Price],
    every: f64,
    in_minutes: bool,
    unpriced: &'a [String],
    design: &'a Balance,
    /// That of the confirming careers.
    length: Length,
}

impl<'a> Rhythm<'a> {
    /// None unless it is a result of `price`.
    fn of(result: &ResultView<'a>) -> Option<Self> {
        let Question::Price { every, in_minutes, ref unpriced } = result.manifest.question else {
            return None;
        };
        let campaign = result.experiments.first()?;
        let (design, length) = (campaign.design(), campaign.stored.unit.length());
        Some(Self { prices: &result.outcome.prices, every, in_minutes, unpriced, design, length })
    }

    fn unit(&self) -> &'static str {
        if self.in_minutes { "minute" } else { "run" }
    }

    /// When a purchase should be made. Nothing can be bought in the middle of a run.
    fn wanted(&self, price: &Price) -> f64 {
        if self.in_minutes { price.minute } else { price.run.ceil() }
    }

    /// When the median career makes it, if it does.
    fn bought(&self, price: &Price) -> Option<f64> {
        known(if self.in_minutes { price.minutes_p50 } else { price.run_p50 })
    }

    fn name(&self, price: &Price) -> String {
        let rank = if price.rank > 1 { format!(" (rank {})", price.rank) } else { String::new() };
        skill_name(self.design, &price.skill) + &rank
    }

    fn table(&self) -> Table {
        let row = |price: &Price| {
            let payback =
                payback_in_words(price.bought != Some(false), price.verdict, (price.payback_min, "min"));
            let [was, cost] = [price.old_cost, price.cost].map(|cost| cost.to_string());
            let bought = self.bought(price).map_or("later".into(), plain);
            [self.name(price), was, cost, plain(self.wanted(price)), bought, payback].map(Cell::Text).into()
        };
        let title = format!(
            "Each price, with the {} at which the median career should buy it, and does",
            self.unit()
        );
        let header = ["skill", "was", "cost", "wanted at", "bought at", "payback"];
        Table::new(&title, &header, self.prices.iter().map(row).collect()).first(200, Outcome::PRICES)
    }

    fn chart(&self) -> Chart {
        let dot = |price: &Price| {
            let dot = Dot::new(
                &self.name(price),
                "",
                &series_class(0),
                Measured { value: self.bought(price)?, interval: None },
            );
            Some(Dot { before: Some(self.wanted(price)), ..dot })
        };
        let mut all = self.prices.iter().filter_map(dot).collect_vec();
        let more = keep_first(&mut all, MAX_DOTS, Outcome::PRICES);
        let note = format!(
            "A ring is when it is wanted, and a dot is when the median career buys it, if it does. {more}"
        );
        Chart::new(
            "Wanted and bought",
            &note,
            format!("{}::", Outcome::PRICES),
            dots(Ruler::new(self.unit()), &all),
        )
    }

    /// Whether it is kept.
    fn verdict(&self) -> Claim {
        let (unit, allowed) = (self.unit(), MAX_ASTRAY * self.every.max(1.0));
        let off = |price: &Price| self.bought(price).map(|at| (at - self.wanted(price)).abs());
        let furthest = self
            .prices
            .iter()
            .filter_map(|price| Some((price, off(price)?)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((price, _)) = furthest.filter(|(_, off)| *off > allowed) {
            let [wanted, bought] = [self.wanted(price), self.bought(price).unwrap_or_default()].map(plain);
            let miss = format!(
                "{} was wanted at {unit} {wanted}, and the median career buys it at {unit} {bought}",
                self.name(price)
            );
            return Claim::new(Weight::Fail, format!("The rhythm is not kept: {miss}."));
        }
        let unbought = self.prices.iter().filter(|price| self.bought(price).is_none()).collect_vec();
        if let Some(first) = unbought.first() {
            let which = format!("{} of {}", unbought.len(), counted(self.prices.len(), "purchase"));
            let miss = format!(
                "within {}, the median career leaves {which} unmade, from {} on",
                self.length,
                self.name(first)
            );
            let due = if matches!(self.length, Length::Runs(_)) { first.run } else { first.minute };
            // How late it is by the careers' end, in the rhythm's own unit.
            let lateness = self.wanted(first) * (self.length.count() as f64 / due - 1.0);
            return if lateness > allowed {
                Claim::new(Weight::Fail, format!("The rhythm is not kept: {miss}."))
            } else {
                Claim::new(
                    Weight::Unclear,
                    format!("These careers are too short to show the whole rhythm: {miss}."),
                )
            };
        }
        let when = match furthest {
            None => {
                return Claim::new(
                    Weight::Unclear,
                    "This policy buys nothing that has a cost, so nothing was priced.",
                );
            }
            Some((_, 0.0)) => "just".into(),
            Some((_, off)) => format!("within {} {unit}{} of", plain(off), if off == 1.0 { "" } else { "s" }),
        };
        Claim::new(
            Weight::Pass,
            format!("The rhythm is kept: the median career makes every purchase {when} when it is wanted."),
        )
    }

    /// A sentence for each kind of skill that these prices do not suit.
    fn remarks(&self) -> Vec<Claim> {
        let pays = |price: &&Price| !matches!(price.verdict, SkillVerdict::Dead | SkillVerdict::Trap);
        let paybacks = self.prices.iter().filter(pays).filter_map(|it| known(it.payback_min));
        let paybacks = paybacks.sorted_by(f64::total_cmp).collect_vec();
        let median = paybacks.get(paybacks.len() / 2).copied().unwrap_or(f64::INFINITY);
        let those = |is_it: &dyn Fn(&Price) -> bool| {
            self.prices.iter().filter(|it| is_it(it)).map(|it| self.name(it)).collect_vec()
        };
        let with = |verdict| those(&|price| price.verdict == verdict);
        let slow = format!("Slow, at over {SLOW} times the median payback of {} minutes", plain(median));
        let kinds = [
            ("Traps, which lower income at any price", with(SkillVerdict::Trap)),
            ("Dead, so no price makes them worth buying", with(SkillVerdict::Dead)),
            ("Runaway at these prices", with(SkillVerdict::Runaway)),
            (
                &slow,
                those(&|price| price.verdict == SkillVerdict::Sound && price.payback_min > SLOW * median),
            ),
            (
                "Never bought by this policy, and so not priced",
                self.unpriced.iter().map(|id| skill_name(self.design, id)).collect(),
            ),
        ];
        let told = kinds.into_iter().filter(|(_, names)| !names.is_empty());
        told.map(|(kind, names)| Claim::note(format!("{kind}: {}.", listed(names, MAX_NAMES)))).collect()
    }
}
