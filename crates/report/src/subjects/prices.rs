//! Whether careers buy when `price` meant them to.

use bottomwell_balance::Balance;
use bottomwell_results::{
    Length, Metric, Outcome, Question, milestone_deed,
    rows::{Price, SkillVerdict, Verdict},
    skill_name,
};
use itertools::Itertools;
use serde::Serialize;

use super::skills::payback_in_words;
use crate::{
    blocks::{Cell, Chapter, Chart, Section, Table, keep_first},
    chart::{Dot, Ruler, dots, series_class},
    claims::{Claim, ClaimKind, Conclusion, Named, Scope, Statement, Weight},
    view::{ExperimentView, Member, ResultView},
    words::{Measured, counted, known, listed, one_or_many, percent, plain},
};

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

pub(super) fn conclusion(result: &ResultView<'_>) -> Option<Conclusion> {
    let (rhythm, campaign) = (Rhythm::of(result)?, result.experiments.first()?);
    let (variant, kept) = (&campaign.variants[0], rhythm.keeping());
    let behind = variant.members.iter().filter_map(|member| rhythm.falls_behind(campaign, member));
    Some(Conclusion {
        sentences: vec![Claim::new(kept.verdict, Scope::of(campaign, variant), &kept)],
        details: behind.chain(rhythm.remarks(campaign)).collect(),
    })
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

    fn purchase(&self, price: &Price) -> Purchase {
        let skill = Named { id: price.skill.clone(), name: self.name(price) };
        Purchase { skill, rank: price.rank, wanted: self.wanted(price), bought: self.bought(price) }
    }

    fn keeping(&self) -> Keeping {
        let allowed = MAX_ASTRAY * self.every.max(1.0);
        let (made, unmade): (Vec<_>, Vec<_>) =
            self.prices.iter().partition(|price| self.bought(price).is_some());
        let furthest =
            made.into_iter().map(|price| self.purchase(price)).max_by(|a, b| a.off().total_cmp(&b.off()));
        let is_overdue = |first: &&Price| {
            let due = if matches!(self.length, Length::Runs(_)) { first.run } else { first.minute };
            // This is how late it is by the careers' end, in the rhythm's own unit.
            self.wanted(first) * (self.length.count() as f64 / due - 1.0) > allowed
        };
        let off = furthest.as_ref().map_or(0.0, Purchase::off);
        let verdict = match unmade.first() {
            first if off > allowed || first.is_some_and(is_overdue) => Verdict::Fail,
            None if furthest.is_some() => Verdict::Pass,
            _ => Verdict::Unclear,
        };
        let first_unmade = unmade.first().map(|price| self.purchase(price));
        let (unit, purchases, unmade) = (self.unit(), self.prices.len(), unmade.len());
        Keeping { verdict, unit, allowed, purchases, furthest, off, unmade, first_unmade }
    }

    /// If most of a member's careers do not get to the end of the purchases.
    fn falls_behind(&self, campaign: &ExperimentView<'_>, member: &Member) -> Option<Claim> {
        let milestone = if self.unpriced.is_empty() { "all_skills" } else { &self.prices.last()?.skill };
        let (share, _) = member.figures.compared(&Metric::reached_rate(milestone))?;
        let behind = FallsBehind {
            milestone,
            deed: milestone_deed(self.design, milestone),
            reached_rate: share.value,
        };
        let scope = Scope::of_member(campaign, &campaign.variants[0], member);
        (share.value < 0.5).then(|| Claim::new(Weight::Note, scope, &behind))
    }

    /// A claim for each kind of skill that these prices do not suit.
    fn remarks(&self, campaign: &ExperimentView<'_>) -> Vec<Claim> {
        let variant = &campaign.variants[0];
        let scope = || Scope::of(campaign, variant).unspoken();
        let with = |verdict| {
            let own = self.prices.iter().filter(|price| price.verdict == verdict);
            let purchases = own.map(|price| self.purchase(price)).collect_vec();
            (!purchases.is_empty())
                .then(|| Claim::new(Weight::Note, scope(), &PriceVerdict { verdict, purchases }))
        };
        let mut claims = [SkillVerdict::Trap, SkillVerdict::Dead, SkillVerdict::Runaway]
            .into_iter()
            .filter_map(with)
            .collect_vec();
        if !self.unpriced.is_empty() {
            let skills = self.unpriced.iter().map(|id| variant.skill(id)).collect();
            claims.push(Claim::new(Weight::Note, scope(), &Unpriced { skills }));
        }
        claims
    }
}

/// One rank of a skill, with when it is wanted and when the median career buys it.
#[derive(Serialize)]
struct Purchase {
    skill: Named,
    rank: u64,
    wanted: f64,
    bought: Option<f64>,
}

impl Purchase {
    fn off(&self) -> f64 {
        self.bought.map_or(0.0, |at| (at - self.wanted).abs())
    }
}

#[derive(Serialize)]
struct Keeping {
    verdict: Verdict,
    /// `run` or `minute`, and how many of those a purchase may be off.
    unit: &'static str,
    allowed: f64,
    purchases: usize,
    /// Of those that are made, the one that is furthest from its time, and how far.
    furthest: Option<Purchase>,
    off: f64,
    unmade: usize,
    first_unmade: Option<Purchase>,
}

impl Statement for Keeping {
    const KIND: ClaimKind = ClaimKind::Rhythm;

    fn words(&self) -> String {
        let Self { unit, off, unmade, .. } = *self;
        match (&self.furthest, &self.first_unmade) {
            (Some(Purchase { skill, wanted, bought: Some(bought), .. }), _) if off > self.allowed => format!(
                "the median career does not keep the rhythm: it buys {skill} at {unit} {}, which was wanted at {unit} {}.",
                plain(*bought),
                plain(*wanted)
            ),
            (_, Some(first)) => {
                let miss = format!(
                    "leaves {unmade} of {} unmade, from {} on",
                    counted(self.purchases, "purchase"),
                    first.skill
                );
                if self.verdict == Verdict::Fail {
                    format!("the median career does not keep the rhythm: it {miss}.")
                } else {
                    format!("the median career {miss}, so they are too short to show the whole rhythm.")
                }
            }
            (None, None) => "nothing that has a cost is bought, so nothing was priced.".into(),
            (Some(_), None) => {
                let when = match off {
                    0.0 => "just".into(),
                    1.0 => format!("within 1 {unit} of"),
                    _ => format!("within {} {unit}s of", plain(off)),
                };
                format!(
                    "the median career keeps the rhythm: it makes every purchase {when} when it is wanted."
                )
            }
        }
    }
}

#[derive(Serialize)]
struct FallsBehind<'a> {
    milestone: &'a str,
    deed: String,
    reached_rate: f64,
}

impl Statement for FallsBehind<'_> {
    const KIND: ClaimKind = ClaimKind::FallsBehind;

    fn words(&self) -> String {
        format!("the rhythm is not kept to its end: {} of them {}.", percent(self.reached_rate), self.deed)
    }
}

#[derive(Serialize)]
struct PriceVerdict {
    verdict: SkillVerdict,
    purchases: Vec<Purchase>,
}

impl Statement for PriceVerdict {
    const KIND: ClaimKind = ClaimKind::PriceVerdict;

    fn words(&self) -> String {
        let [one, many] = match self.verdict {
            SkillVerdict::Trap => {
                ["lowers income, whatever its price", "lower income, whatever their prices"]
            }
            SkillVerdict::Dead => {
                ["adds next to nothing, whatever its price", "add next to nothing, whatever their prices"]
            }
            _ => ["is a runaway at its new price", "are runaways at their new prices"],
        };
        let names = listed(self.purchases.iter().map(|it| &it.skill), MAX_NAMES);
        format!("In these careers, {names} {}.", one_or_many(self.purchases.len(), one, many))
    }
}

#[derive(Serialize)]
pub(super) struct Unpriced {
    pub(super) skills: Vec<Named>,
}

impl Statement for Unpriced {
    const KIND: ClaimKind = ClaimKind::Unpriced;

    fn words(&self) -> String {
        let keep = one_or_many(self.skills.len(), "it keeps its cost", "they keep their costs");
        format!("The rhythm has no place for {}, so {keep}.", listed(&self.skills, MAX_NAMES))
    }
}
