//! The designs that some keys span, and the levers that lead from one to another.

use bottomwell_balance::{Balance, effect_sums};
use bottomwell_core::{Effect, Modifier};
use bottomwell_document::{dotted, fold, split_key, value_of};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value as Json;

use super::keys::Key;
use crate::search::proposal::Edit;

/// A design: for each key, an index into its choices.
pub(super) type Point = Vec<usize>;

/// A change of up to this many keys is one of a few.
pub(super) const FEW_KEYS: usize = 5;
/// What a key adds to the size of a change if it only moves along with the rest of its family.
const SIZE_OF_A_FOLLOWER: f64 = 0.1;
/// A lever of several keys moves in steps of this size, and at most this many of them.
const FAMILY_STEP: f64 = 0.05;
const FAMILY_STEPS: i32 = 80;

/// How much of a loss a unit of a change's size must take away. A small loss is mostly noise, and is not worth a key.
pub(super) fn worth_of_a_key(loss: f64) -> f64 {
    0.08 + 0.03 * loss
}

/// Some keys that move together, each by its own share of an amount.
pub(super) struct Lever {
    pub(super) keys: Vec<(usize, f64)>,
    /// Such as `skills.*.cost`, if it moves all the open keys of that pattern alike.
    pub(super) pattern: Option<String>,
    /// Whether it moves one stretch of a family, and tapers off on either side.
    pub(super) is_bend: bool,
    /// The lever of the whole family, if this one moves only a part of it.
    pub(super) family: Option<usize>,
}

impl Lever {
    fn of(keys: &[usize], pattern: Option<String>) -> Self {
        Self { keys: keys.iter().map(|&key| (key, 1.0)).collect(), pattern, is_bend: false, family: None }
    }

    /// Whether it changes more than a few keys, as repricing the tree does.
    pub(super) fn is_wide(&self) -> bool {
        self.is_bend || self.keys.len() > FEW_KEYS
    }
}

/// A lever, pulled by an amount on the scale of its keys' places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pull {
    pub(super) lever: usize,
    pub(super) amount: f64,
}

impl Pull {
    /// Its lever, and whether it pulls that upwards.
    pub(super) fn way(self) -> (usize, bool) {
        (self.lever, self.amount > 0.0)
    }
}

pub(super) struct Space {
    pub(super) keys: Vec<Key>,
    pub(super) levers: Vec<Lever>,
    /// Each key is in one family, which may have no other.
    families: Vec<Vec<usize>>,
    caps: Vec<Cap>,
}

/// A cap that rises with the skills' effects under it, since more of those would otherwise do nothing.
struct Cap {
    key: usize,
    /// How much of it the skills use today.
    used: f64,
    /// The key of each effect, with the ranks of its skill.
    effects: Vec<(usize, f64)>,
}

/// What the keys of one family have in common.
#[derive(PartialEq, Eq)]
enum Kinship {
    /// They differ only in an id or an index.
    Pattern(String),
    /// They are skills' effects that add to one modifier.
    Effect(Modifier),
}

impl Kinship {
    fn of(key: &Key, data: &Json) -> Self {
        let mut parts = split_key(&key.name);
        let effect =
            value_of(data, &dotted(&parts[..parts.len() - 1])).and_then(|it| Effect::deserialize(it).ok());
        if let Some((modifier, _)) = effect.and_then(Effect::adds).filter(|_| fold(&parts[0]) == "skills") {
            return Self::Effect(modifier);
        }
        let is_listed = |depth: &usize| value_of(data, &dotted(&parts[..*depth])).is_some_and(Json::is_array);
        if let Some(depth) = (1..parts.len()).find(is_listed).filter(|_| key.is_number) {
            parts[depth] = "*".into();
            return Self::Pattern(parts.join("."));
        }
        Self::Pattern(key.name.clone())
    }
}

impl Cap {
    /// That of a modifier, if it is among the `keys`. `effects` are those of them that add to it.
    fn over(modifier: Modifier, effects: &[usize], keys: &[Key], today: &Balance) -> Option<Self> {
        let key = keys
            .iter()
            .position(|key| key.is_number && fold(&key.name) == fold(&format!("caps.{}", modifier.key())))?;
        let ranks = |effect: usize| {
            let skill = today.tree().position(&split_key(&keys[effect].name)[1]);
            (effect, skill.map_or(1, |skill| today.tree().skills()[skill].ranks) as f64)
        };
        let used = effect_sums(today)[0].get(modifier).min(today.rules().caps.get(modifier));
        Some(Self { key, used: used as f64, effects: effects.iter().copied().map(ranks).collect() })
    }
}

impl Space {
    pub(super) fn new(keys: Vec<Key>, today: &Balance) -> Self {
        let data = today.data();
        let kinships = keys.iter().map(|key| Kinship::of(key, &data)).collect_vec();
        let (mut levers, mut families, mut caps) = (Vec::new(), Vec::new(), Vec::new());
        for (first, kinship) in kinships.iter().enumerate() {
            if kinships[..first].contains(kinship) {
                continue;
            }
            let family = kinships.iter().positions(|other| other == kinship).collect_vec();
            let pattern = match kinship {
                Kinship::Pattern(pattern) => Some(pattern.clone()),
                Kinship::Effect(modifier) => {
                    caps.extend(Cap::over(*modifier, &family, &keys, today));
                    None
                }
            };
            let whole = (family.len() > 1).then_some(levers.len());
            levers.extend(whole.map(|_| Lever::of(&family, pattern)));
            let parts =
                bends(&family, &keys).into_iter().chain(family.iter().map(|&key| Lever::of(&[key], None)));
            levers.extend(parts.map(|part| Lever { family: whole, ..part }));
            families.push(family);
        }
        Self { keys, levers, families, caps }
    }

    pub(super) fn today(&self) -> Point {
        self.keys.iter().map(|key| key.today).collect()
    }

    pub(super) fn label(&self, point: &Point, key: usize) -> &str {
        &self.keys[key].choices[point[key]].label
    }

    fn place(&self, point: &Point, key: usize) -> f64 {
        self.keys[key].choices[point[key]].place
    }

    /// The keys in which a point differs from today's, family by family.
    pub(super) fn changed_families(&self, point: &Point) -> impl Iterator<Item = Vec<usize>> {
        let changed = |family: &Vec<usize>| {
            family.iter().copied().filter(|&key| point[key] != self.keys[key].today).collect_vec()
        };
        self.families.iter().map(changed).filter(|keys| !keys.is_empty())
    }

    /// How big a change from today a point is. A family counts as its most changed key, and a little for each other key,
    /// with more for those that stray from how the family moves as a whole.
    pub(super) fn size(&self, point: &Point) -> f64 {
        let steps = |key: usize| self.place(point, key) - self.keys[key].choices[self.keys[key].today].place;
        let size = |family: &Vec<usize>| {
            let changed = || family.iter().copied().filter(|&key| point[key] != self.keys[key].today);
            let Some(leader) = changed().max_by(|&a, &b| steps(a).abs().total_cmp(&steps(b).abs())) else {
                return 0.0;
            };
            let mean = changed().map(steps).sum::<f64>() / family.len() as f64;
            let of_follower = |key: usize| SIZE_OF_A_FOLLOWER + (steps(key) - mean).powi(2) / 2.0;
            self.keys[leader].size_of(point[leader])
                + changed().filter(|&key| key != leader).map(of_follower).sum::<f64>()
        };
        self.families.iter().map(size).sum()
    }

    pub(super) fn edits(&self, point: &Point) -> Vec<Edit> {
        let edit = |(key, &choice): (&Key, &usize)| {
            Some(Edit {
                assignment: key.choices[choice].change.clone()?,
                old: key.choices[key.today].label.clone(),
            })
        };
        self.keys.iter().zip(point).filter_map(edit).collect()
    }

    /// A point with some keys as they are today.
    pub(super) fn put_back(&self, point: &Point, keys: &[usize]) -> Point {
        let mut point = point.clone();
        keys.iter().for_each(|&key| point[key] = self.keys[key].today);
        self.with_room_under_caps(point)
    }

    /// A point with each cap raised as far as the effects under it have grown.
    pub(super) fn with_room_under_caps(&self, mut point: Point) -> Point {
        for cap in &self.caps {
            let grown = |&(key, ranks): &(usize, f64)| {
                ranks * (self.keys[key].number(point[key]) - self.keys[key].number(self.keys[key].today))
            };
            let (growth, key) = (cap.effects.iter().map(grown).sum::<f64>(), &self.keys[cap.key]);
            while growth > 0.0
                && key.number(point[cap.key]) < cap.used + growth
                && point[cap.key] + 1 < key.choices.len()
            {
                point[cap.key] += 1;
            }
        }
        point
    }

    /// Whether each list of plain numbers that never falls today, such as the scores for lines, still does not. Only values
    /// of the search's own choosing are held to that.
    pub(super) fn keeps_lists_rising(&self, point: &Point) -> bool {
        let is_list = |lever: &&Lever| lever.pattern.as_ref().is_some_and(|pattern| pattern.ends_with('*'));
        self.levers.iter().filter(is_list).all(|list| {
            let keys = || list.keys.iter().map(|&(key, _)| (&self.keys[key], point[key]));
            keys().any(|(key, _)| !key.is_auto)
                || !keys().map(|(key, _)| key.number(key.today)).is_sorted()
                || keys().map(|(key, choice)| key.number(choice)).is_sorted()
        })
    }

    /// Whether a key is a cap that rises with some effects.
    pub(super) fn is_cap(&self, key: usize) -> bool {
        self.caps.iter().any(|cap| cap.key == key)
    }

    /// The point that is nearest to where some pulls lead from another.
    pub(super) fn pulled(&self, from: &Point, pulls: &[Pull]) -> Point {
        let moves = pulls.iter().flat_map(|pull| {
            self.levers[pull.lever].keys.iter().map(|(key, share)| (*key, share * pull.amount))
        });
        let mut point = from.clone();
        for (key, by) in moves.into_grouping_map().sum() {
            point[key] = self.keys[key].nearest(self.place(from, key) + by);
        }
        self.with_room_under_caps(point)
    }

    /// The amounts by which a lever can be pulled from a point, rising.
    pub(super) fn amounts(&self, lever: usize, from: &Point) -> Vec<f64> {
        let keys = &self.levers[lever].keys;
        let offsets = |key: usize| {
            self.keys[key].choices.iter().map(move |choice| choice.place - self.place(from, key))
        };
        let mut amounts = match keys[..] {
            [(key, _)] => offsets(key).collect_vec(),
            _ => {
                let all = || keys.iter().flat_map(|&(key, _)| offsets(key));
                let reach = all().fold(0.0, f64::min) - FAMILY_STEP..all().fold(0.0, f64::max) + FAMILY_STEP;
                let steps = (-FAMILY_STEPS..=FAMILY_STEPS).map(|step| f64::from(step) * FAMILY_STEP);
                steps.filter(|amount| reach.contains(amount)).collect()
            }
        };
        amounts.retain(|amount| *amount != 0.0);
        amounts
    }

    /// The pulls that show what a lever does: about a `stride` each way for a number, and each other setting of a switch.
    pub(super) fn probes(&self, lever: usize, from: &Point, stride: f64) -> Vec<Pull> {
        let mut amounts = self.amounts(lever, from);
        if self.keys[self.levers[lever].keys[0].0].is_number {
            let nearest = |wanted: f64| {
                let that_way = amounts.iter().copied().filter(|amount| amount * wanted > 0.0);
                that_way.min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()))
            };
            amounts = [-stride, stride].into_iter().filter_map(nearest).collect();
        }
        amounts.into_iter().map(|amount| Pull { lever, amount }).collect()
    }

    /// Whether a lever moves a whole family.
    pub(super) fn is_family(&self, lever: usize) -> bool {
        self.levers[lever].family.is_none() && self.levers[lever].keys.len() > 1
    }

    /// What a lever is called.
    pub(super) fn name(&self, lever: usize) -> String {
        let Lever { keys, pattern, .. } = &self.levers[lever];
        pattern.clone().unwrap_or_else(|| keys.iter().map(|&(key, _)| &self.keys[key].name).join(", "))
    }
}

/// For a large family, in order of today's values: levers that move its halves apart, and others for each quarter.
fn bends(family: &[usize], keys: &[Key]) -> Vec<Lever> {
    if family.len() <= FEW_KEYS {
        return Vec::new();
    }
    let today = |key: &usize| keys[*key].number(keys[*key].today);
    let rising = family.iter().copied().sorted_by(|a, b| today(a).total_cmp(&today(b))).collect_vec();
    let bend = |count: usize, nth: usize| {
        let share =
            |rank: usize| 1.0 - ((rank * (count - 1)) as f64 / (rising.len() - 1) as f64 - nth as f64).abs();
        let keys = rising
            .iter()
            .enumerate()
            .map(|(rank, &key)| (key, share(rank)))
            .filter(|(_, share)| *share > 0.0);
        Lever { keys: keys.collect(), pattern: None, is_bend: true, family: None }
    };
    [2, 5]
        .into_iter()
        .flat_map(|count| (0..count).map(move |nth| (count, nth)))
        .map(|(count, nth)| bend(count, nth))
        .collect()
}
