//! What a designer assumes of players, and where those who run out of patience leave.

use bottomwell_document::printable;
use bottomwell_results::{Axis, Metric, rows::Quit};
use itertools::Itertools;
use serde::Serialize;

use crate::{
    blocks::{Cell, Table},
    claims::{Claim, ClaimKind, Condition, Instance, Named, Scope, Statement, Weight, worst_case},
    view::{ExperimentView, VariantView},
    words::{Measured, grouped, listed, percent, plain},
};

const MAX_PLAYERS: usize = 6;
const MAX_ROWS: usize = 12;

/// What is assumed of one player. Each part is there only if it takes effect.
#[derive(Serialize, PartialEq)]
struct Assumed {
    player: String,
    learns_towards: Option<String>,
    halfway_min: Option<f64>,
    patience_min: Option<f64>,
    policy: Option<String>,
}

impl Assumed {
    fn of_each(variant: &VariantView<'_>) -> Vec<Self> {
        let alone = [variant.player()].into_iter().filter(|_| variant.stored.members.is_empty());
        let names = variant.stored.members.iter().map(|(name, _)| name.clone()).chain(alone);
        let text = |text: &String| (!text.is_empty()).then(|| printable(text).into_owned());
        let assumed = |name: String| {
            let profile = variant.design.player(&name)?;
            let learns_towards =
                text(&profile.learns.towards).filter(|_| !variant.stored.outside.contains(&name));
            Some(Self {
                player: printable(&name).into(),
                halfway_min: learns_towards.as_ref().map(|_| profile.learns.halfway_min),
                learns_towards,
                patience_min: Some(profile.patience_min).filter(|minutes| *minutes > 0.0),
                policy: text(&profile.policy).filter(|_| variant.value_on(&Axis::Policy) == "own"),
            })
        };
        names.filter_map(assumed).filter(|it| !it.ways().is_empty()).collect()
    }

    fn ways(&self) -> Vec<String> {
        let learns = self.learns_towards.as_ref().zip(self.halfway_min);
        let ways = [
            learns.map(|(model, minutes)| format!("gets half way to {model} in {} min", plain(minutes))),
            self.patience_min.map(|minutes| format!("quits after {} min without progress", plain(minutes))),
            self.policy.as_ref().map(|policy| format!("shops by `{policy}`")),
        ];
        ways.into_iter().flatten().collect()
    }
}

#[derive(Serialize)]
struct Assumptions {
    players: Vec<Assumed>,
}

impl Statement for Assumptions {
    const KIND: ClaimKind = ClaimKind::Assumptions;

    fn words(&self) -> String {
        let told = self.players.iter().take(MAX_PLAYERS);
        let mut each = told.map(|it| format!("{} {}", it.player, listed(it.ways(), 3))).join("; ");
        if self.players.len() > MAX_PLAYERS {
            each += &format!("; and so on for {} more", self.players.len() - MAX_PLAYERS);
        }
        format!("these are the designer’s assumptions, and not measurements: {each}.")
    }
}

/// One for each set of assumptions.
pub(super) fn assumptions<'a>(experiment: &'a ExperimentView<'a>) -> Vec<Claim> {
    let mut found: Vec<(&VariantView<'_>, Assumptions)> = Vec::new();
    for variant in experiment.judged() {
        let players = Assumed::of_each(variant);
        if !players.is_empty() && found.iter().all(|(_, known)| known.players != players) {
            found.push((variant, Assumptions { players }));
        }
    }
    found.iter().map(|(variant, it)| Claim::new(Weight::Note, Scope::of(experiment, variant), it)).collect()
}

/// What some quitters waited for.
#[derive(Serialize)]
struct Wait {
    skill: Option<Named>,
    price: Option<u64>,
    wall: Option<Named>,
}

impl Wait {
    fn of(variant: &VariantView<'_>, row: &Quit) -> Self {
        Self {
            skill: (!row.skill.is_empty()).then(|| variant.skill(&row.skill)),
            price: row.price,
            wall: (!row.wall.is_empty()).then(|| variant.wall(&row.wall)),
        }
    }

    fn words(&self) -> String {
        let saving = self
            .skill
            .as_ref()
            .zip(self.price)
            .map(|(skill, price)| format!("saving {} for {skill}", grouped(price)));
        let saving = saving.unwrap_or("wanting no skill that is on sale".into());
        self.wall.as_ref().map_or(saving.clone(), |wall| format!("{saving}, with {wall} unbroken"))
    }
}

#[derive(Serialize)]
struct Quits {
    share: Measured,
    /// The largest group of them, which is of one player.
    careers: u64,
    player: String,
    #[serde(flatten)]
    wait: Wait,
    minutes_p50: f64,
}

impl Statement for Quits {
    const KIND: ClaimKind = ClaimKind::Quits;

    fn words(&self) -> String {
        format!(
            "{} quit. The commonest way, in {} of them: {} leaves after about {} min, {}. Income, and the figures by the minute \
             and by the run, count those who left as earning nothing.",
            percent(self.share.value),
            grouped(self.careers),
            self.player,
            plain(self.minutes_p50),
            self.wait.words(),
        )
    }
}

impl Condition for Quits {
    fn is_sure(&self) -> bool {
        true
    }

    fn is_likely(&self) -> bool {
        true
    }

    fn severity(&self) -> f64 {
        self.share.value
    }

    fn gist(&self) -> String {
        percent(self.share.value)
    }
}

/// That of the variant in which most quit, if anyone does.
pub(super) fn finding<'a>(experiment: &'a ExperimentView<'a>) -> Option<Claim> {
    worst_case(experiment, Weight::Concern, |variant| {
        let row = variant.figures.quits.iter().rev().max_by_key(|row| row.careers)?;
        let condition = Quits {
            share: variant.figure(&Metric::QuitRate)?,
            careers: row.careers,
            player: row.member.clone(),
            wait: Wait::of(variant, row),
            minutes_p50: row.minutes_p50,
        };
        Some(Instance { scope: Scope::of(experiment, variant), condition, game: None })
    })
}

/// What those who left a variant were waiting for, from the largest group.
pub(super) fn table(variant: &VariantView<'_>) -> Table {
    let cells = |row: &Quit| {
        vec![
            Cell::text(&row.member),
            Cell::Text(Wait::of(variant, row).words()),
            Cell::text(row.careers),
            Measured::of(row.share).map_or(Cell::Missing, Cell::Share),
            Cell::Text(plain(row.minutes_p50)),
            Cell::Text(grouped(row.wallet_p50)),
        ]
    };
    let rows = variant.figures.quits.iter().sorted_by_key(|row| u64::MAX - row.careers).map(cells);
    let header = ["player", "left while", "careers", "of its own", "median minute", "median money"];
    Table::new(&format!("{}: who quits", variant.name), &header, rows.collect()).first(MAX_ROWS, "quits.csv")
}
