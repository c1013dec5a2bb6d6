//! The best and the worst order of purchases.

use bottomwell_document::shell_line;
use bottomwell_results::{milestone_name, rows::Order, skill_name};
use itertools::Itertools;

use super::{MAX_NAMES, options};
use crate::{
    blocks::{Block, Cell, Chart, Claim, Section, Table, at_most},
    chart::{Ruler, dots},
    view::{ExperimentView, VariantView},
    words::{Measured, known, listed, percent, plain},
};

const MAX_VARIANTS: usize = 4;

pub(in crate::subjects) fn orders<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let goal = options(experiment).and_then(|options| options.goal.as_deref());
    let ordered = experiment.judged().filter_map(|variant| Orders::of(variant, goal));
    let findings = ordered.map(|it| Claim::note(format!("{} {}", it.spread(), it.needed()))).collect();
    Section {
        findings: at_most(findings, MAX_VARIANTS, "variants", "orders.csv"),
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

    /// How far the best and the worst order are from buying cheapest first.
    fn spread(&self) -> String {
        let (whom, minutes, value) =
            (self.variant.whom(), plain(self.best.minutes), plain(self.best.value.value));
        let times = [self.best, self.worst].map(|order| known(order.advantage.value).map(plain));
        let sentence = match (times, self.goal) {
            ([Some(most), Some(least)], None) => format!(
                "In {minutes} minutes, the best order of purchases earns {whom} {most} times what buying cheapest first does, and the worst {least} times."
            ),
            ([Some(most), Some(least)], Some(goal)) => format!(
                "The best order of purchases gets {whom} to {} in {value} minutes, {most} times as fast as buying cheapest first, and the worst is {least} times as fast.{}",
                milestone_name(self.variant.design, goal),
                self.cut_off(&minutes)
            ),
            _ => format!(
                "In {minutes} minutes, buying cheapest first earns {whom} nothing, and the best order {value}."
            ),
        };
        format!("{sentence} The best is {}.", self.in_words(self.best, 4))
    }

    /// What is said if some careers had not got to the goal when they ended.
    fn cut_off(&self, minutes: &str) -> String {
        let missed = |order: &Order| {
            let share = known(1.0 - order.reached_rate).filter(|share| *share > 0.0)?;
            Some(format!("{} of the {} order’s careers", percent(share), order.kind))
        };
        match listed([self.best, self.worst].into_iter().filter_map(missed), 2).as_str() {
            "" => String::new(),
            careers => format!(" {careers} count as {minutes} minutes, as they had not got there by then."),
        }
    }

    fn needed(&self) -> String {
        let needed = &self.variant.figures.needed;
        let each = match needed.len() {
            0 => return "No one purchase was found that every good order needs.".into(),
            1 => "it",
            _ => "any one of them",
        };
        let skills = listed(needed.iter().map(|row| skill_name(self.variant.design, &row.skill)), MAX_NAMES);
        format!(
            "Every good order needs {skills}: the best order does over 10% better than the best found without {each}."
        )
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
