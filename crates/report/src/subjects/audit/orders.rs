//! The best and the worst order of purchases.

use bottomwell_document::shell_line;
use bottomwell_results::{
    milestone_name,
    rows::{self, Order},
    skill_name,
};
use itertools::Itertools;
use serde::Serialize;

use super::{MAX_NAMES, options};
use crate::{
    blocks::{Block, Cell, Chart, Section, Table},
    chart::{Ruler, dots},
    claims::{Claim, ClaimKind, Named, Scope, Statement, Weight, at_most},
    subjects::skills::tolls,
    view::{ExperimentView, VariantView},
    words::{Measured, known, listed, one_or_many, percent, plain, times},
};

const MAX_FINDINGS: usize = 8;

pub(in crate::subjects) fn orders<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let goal = options(experiment).and_then(|options| options.goal.as_deref());
    let ordered = experiment.judged().filter_map(|variant| Orders::of(variant, goal));
    let findings = ordered.flat_map(|it| it.claims(experiment)).collect();
    Section {
        findings: at_most(findings, MAX_FINDINGS, "findings", "orders.csv and needed.csv"),
        tables: experiment
            .listed()
            .iter()
            .filter_map(|variant| Some(Orders::of(variant, goal)?.table()))
            .collect(),
        details: experiment.each_alone(|variant| {
            Orders::of(variant, goal).map(|it| it.details(experiment)).unwrap_or_default()
        }),
        ..Section::new("orders", "Orders of purchases")
    }
}

#[derive(Serialize)]
struct OrderFigures {
    value: f64,
    /// Over buying the cheapest skill first.
    advantage: f64,
    /// The share of its careers that had not got to the goal when they ended.
    unfinished: f64,
}

#[derive(Serialize)]
struct Spread {
    goal: Option<Named>,
    /// How long the careers were followed.
    minutes: f64,
    best: OrderFigures,
    worst: OrderFigures,
    best_order: String,
}

impl Spread {
    /// What is said if some careers had not got to the goal when they ended.
    fn cut_off(&self) -> String {
        let orders =
            [("best", &self.best), ("worst", &self.worst)].into_iter().filter(|(_, it)| it.unfinished > 0.0);
        match listed(
            orders.map(|(kind, it)| format!("{} of the {kind} order’s careers", percent(it.unfinished))),
            2,
        )
        .as_str()
        {
            "" => String::new(),
            careers => format!(
                " {careers} count as {} minutes, as they had not got there by then.",
                plain(self.minutes)
            ),
        }
    }
}

impl Statement for Spread {
    const KIND: ClaimKind = ClaimKind::Orders;

    fn words(&self) -> String {
        let (minutes, value) = (plain(self.minutes), plain(self.best.value));
        let sentence = match ([&self.best, &self.worst].map(|it| known(it.advantage).map(times)), &self.goal)
        {
            ([Some(most), Some(least)], None) => format!(
                "the best order of purchases earns {most} as much in {minutes} minutes as buying cheapest first, and the worst {least} as much."
            ),
            ([Some(most), Some(least)], Some(goal)) => format!(
                "the best order of purchases gets to {goal} in {value} minutes, {most} as fast as buying cheapest first, and the worst is {least} as fast.{}",
                self.cut_off()
            ),
            (_, Some(goal)) => format!("the best order of purchases gets to {goal} in {value} minutes."),
            (_, None) => format!(
                "buying cheapest first earns nothing in {minutes} minutes, and the best order {value}."
            ),
        };
        format!("{sentence} The best is {}.", self.best_order)
    }
}

#[derive(Serialize)]
struct Needed {
    skills: Vec<Named>,
    /// The best order does better by more than this share than the best that lacks one of them.
    margin: f64,
}

impl Statement for Needed {
    const KIND: ClaimKind = ClaimKind::Needed;

    fn words(&self) -> String {
        format!(
            "every good order of purchases needs {}: the best does over {} better than the best found without {}.",
            listed(&self.skills, MAX_NAMES),
            percent(self.margin),
            one_or_many(self.skills.len(), "it", "any one of them")
        )
    }
}

struct Orders<'a> {
    variant: &'a VariantView<'a>,
    /// The milestone that an order should get to soonest. With none, it should earn most.
    goal: Option<&'a str>,
    best: &'a Order,
    worst: &'a Order,
}

impl<'a> Orders<'a> {
    /// None if there were no orders to compare.
    fn of(variant: &'a VariantView<'a>, goal: Option<&'a str>) -> Option<Self> {
        let (best, worst) = variant.figures.order(Order::BEST).zip(variant.figures.order(Order::WORST))?;
        variant.figures.has_orders().then_some(Self { variant, goal, best, worst })
    }

    /// The first `max` purchases of an order by their names, or else the name of its policy.
    fn in_words(&self, order: &Order, max: usize) -> String {
        let is_a_policy = |other: &Order| {
            other.kind == order.policy && ![Order::BEST, Order::WORST].contains(&&*other.kind)
        };
        if self.variant.figures.orders.iter().any(is_a_policy) {
            return format!("that of `{}`", order.policy);
        }
        listed(order.policy.split('+').map(|id| skill_name(self.variant.design, id)), max)
    }

    fn claims(&self, experiment: &ExperimentView<'a>) -> Vec<Claim> {
        let variant = self.variant;
        let figures = |order: &Order| OrderFigures {
            value: order.value.value,
            advantage: order.advantage.value,
            unfinished: 1.0 - order.reached_rate,
        };
        let spread = Spread {
            goal: self.goal.map(|id| Named { id: id.into(), name: milestone_name(variant.design, id) }),
            minutes: self.best.minutes,
            best: figures(self.best),
            worst: figures(self.worst),
            best_order: self.in_words(self.best, 4),
        };
        let scope = || Scope::of_search(experiment, variant);
        let mut claims = vec![Claim::new(Weight::Note, scope(), &spread)];
        // One that is needed only on the way to another has been told as a toll.
        let tolls = tolls(variant);
        let needed = variant.figures.needed.iter().filter(|row| !tolls.contains_key(row.skill.as_str()));
        let skills = needed.map(|row| variant.skill(&row.skill)).collect_vec();
        if !skills.is_empty() {
            claims.push(Claim::new(
                Weight::Note,
                scope(),
                &Needed { skills, margin: rows::Needed::LIMIT - 1.0 },
            ));
        }
        claims
    }

    /// What an order's value is.
    fn measure(&self) -> String {
        let minutes = plain(self.best.minutes);
        self.goal.map_or(format!("earned in {minutes} min"), |goal| {
            format!("minutes to {goal}, at most {minutes}")
        })
    }

    fn table(&self) -> Table {
        let row = |order: &Order| {
            vec![Cell::text(&order.kind), Cell::amount(order.value), Cell::amount(order.advantage)]
        };
        let title = format!("{}: orders of purchases", self.variant.name);
        Table::new(
            &title,
            &["order", &self.measure(), "advantage"],
            self.variant.figures.orders.iter().map(row).collect(),
        )
    }

    fn details(&self, experiment: &ExperimentView<'_>) -> Vec<Block> {
        let variant = self.variant;
        let all = variant
            .figures
            .orders
            .iter()
            .filter_map(|it| Some(variant.dot(&it.kind, Measured::of(it.value)?)));
        let drawing = dots(Ruler::new(&self.measure()), &all.collect_vec());
        let chart = Chart::new(
            &format!("Orders of purchases: {}", variant.name),
            "",
            experiment.source("orders", "value", ""),
            drawing,
        );
        let mut words = Vec::new();
        for order in [self.best, self.worst] {
            words.push(Block::Note(format!("The {} order is {}.", order.kind, self.in_words(order, 12))));
            let flag = format!("--policy={}", shell_line(std::slice::from_ref(&order.policy)));
            words.push(Block::Fold("As a policy".into(), vec![Block::Command(flag)]));
        }
        for row in &variant.figures.needed {
            let (name, times) = (skill_name(variant.design, &row.skill), plain(row.advantage.value));
            words.push(Block::Note(format!(
                "The best order does {times} times as well as the best found without {name}."
            )));
        }
        vec![Block::Cards(vec![vec![Block::Charts(vec![chart])], words])]
    }
}
