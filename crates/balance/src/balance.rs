//! A checked balance, and the checks that go beyond shapes.

use std::sync::Arc;

use bottomwell_bots::Profile;
use bottomwell_core::{Invalid, Rules, Ruleset, Skill, SkillTree};
use bottomwell_document::{self as document, Extra, Node, Part, nearest, split_key};
use serde::{Deserialize, de::value::MapDeserializer};
use serde_json::Value as Json;

use crate::{Crowd, Warning, career::Career, spelling::usual_key};

/// The top-level keys of balance data that are not part of the rules.
const NOT_RULES: [&str; 5] = ["career", "skills", "players", "crowds", "version"];

/// Rules, a skill tree and players, all checked. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Balance {
    rules: Ruleset,
    pub(crate) career: Career,
    tree: Arc<SkillTree>,
    players: Arc<[(String, Profile)]>,
    crowds: Arc<[(String, Crowd)]>,
    pub(crate) warnings: Arc<[Warning]>,
    pub(crate) extras: Arc<[Extra]>,
    pub(crate) sources: Arc<[String]>,
}

/// Two balances are equal if they play alike, whatever files they came from and whatever is in their `extra`.
impl PartialEq for Balance {
    fn eq(&self, other: &Self) -> bool {
        let Self { rules, career, tree, players, crowds, warnings: _, extras: _, sources: _ } = self;
        (rules, career, tree, players, crowds)
            == (&other.rules, &other.career, &other.tree, &other.players, &other.crowds)
    }
}

impl Balance {
    /// The rules of a run.
    pub fn rules(&self) -> &Ruleset {
        &self.rules
    }

    /// The time that menus and shopping take after each run: `career.between_runs_ms`.
    pub fn between_runs_ms(&self) -> u64 {
        self.career.between_runs_ms
    }

    /// The quickest that someone can start the next run: `career.least_between_runs_ms`, or the usual pause if that is
    /// shorter.
    pub fn least_between_runs_ms(&self) -> u64 {
        self.career.least_between_runs_ms.min(self.career.between_runs_ms)
    }

    /// The skill tree.
    pub fn tree(&self) -> &SkillTree {
        &self.tree
    }

    /// The players with their names, in the order of the files.
    pub fn players(&self) -> impl Iterator<Item = (&str, &Profile)> {
        self.players.iter().map(|(name, profile)| (name.as_str(), profile))
    }

    /// The player with this name.
    pub fn player(&self, name: &str) -> Option<&Profile> {
        self.players().find(|(known, _)| *known == name).map(|(_, profile)| profile)
    }

    /// The crowds with their names. No player has the same name as a crowd.
    pub fn crowds(&self) -> impl Iterator<Item = (&str, &Crowd)> {
        self.crowds.iter().map(|(name, crowd)| (name.as_str(), crowd))
    }

    /// The crowd with this name.
    pub fn crowd(&self, name: &str) -> Option<&Crowd> {
        self.crowds().find(|(known, _)| *known == name).map(|(_, crowd)| crowd)
    }

    /// What is legal in the files that it was read from, but surely unmeant, such as a file that is empty.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The same balance with each player changed. None if one would not be allowed.
    #[doc(hidden)]
    pub fn with_players(&self, change: impl Fn(&Profile) -> Profile) -> Option<Self> {
        let changed = |(name, profile): &(String, Profile)| {
            Some((name.clone(), Some(change(profile)).filter(|it| it.problems().is_empty())?))
        };
        Some(Self { players: self.players.iter().map(changed).collect::<Option<_>>()?, ..self.clone() })
    }

    /// The name of each file and text that it was read from, in the order in which they were laid. A game can watch
    /// these files for edits.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// A game's own data: the `extra` of the table with a dotted key. The empty key gives that of the top level.
    ///
    /// ```
    /// let mut layers = bottomwell_balance::Layers::default();
    /// layers.text("art.toml", "[walls.roots.extra]\nSpriteSheet = 'roots.png'");
    /// let balance = layers.resolve()?;
    /// assert_eq!(balance.extra("walls.roots").unwrap()["SpriteSheet"], "roots.png");
    /// assert_eq!(balance.extra("walls.hardpan"), None);
    /// # Ok::<(), bottomwell_balance::Error>(())
    /// ```
    pub fn extra(&self, key: &str) -> Option<&Json> {
        let mut path = if key.is_empty() { Vec::new() } else { split_key(key) };
        if let Some(table) = path.first_mut() {
            *table = usual_key(table).into();
        }
        let is_its = |extra: &&Extra| extra.owner.iter().map(Part::name).eq(path.iter().map(String::as_str));
        self.extras.iter().find(is_its).map(|extra| &extra.table)
    }

    /// Every `extra` that it has.
    #[doc(hidden)]
    pub fn extras(&self) -> &[Extra] {
        &self.extras
    }

    /// The same balance with one of its parts taken from plain data: the one that holds the
    /// top-level key `table`. None if the data is not allowed.
    #[doc(hidden)]
    pub fn with_part_of(&self, data: &Json, table: &str) -> Option<Self> {
        let mut changed = self.clone();
        match table {
            "career" => {
                changed.career =
                    Career::deserialize(&data["career"]).ok().filter(|it| it.problems().next().is_none())?
            }
            "skills" => changed.tree = SkillTree::new(Vec::deserialize(&data["skills"]).ok()?).ok()?.into(),
            "players" => {
                let profile = |(name, profile): (&String, &Json)| {
                    let profile = Profile::deserialize(profile).ok()?;
                    profile.problems().is_empty().then(|| (name.clone(), profile))
                };
                changed.players = data["players"].as_object()?.iter().map(profile).collect::<Option<_>>()?;
            }
            "crowds" => {
                let crowd = |(name, crowd): (&String, &Json)| {
                    Some((name.clone(), Crowd::from_data(crowd).filter(Crowd::is_weighed)?))
                };
                changed.crowds = data["crowds"].as_object()?.iter().map(crowd).collect::<Option<_>>()?;
            }
            _ => {
                let rules = data.as_object()?.iter().filter(|(key, _)| !NOT_RULES.contains(&key.as_str()));
                let rules =
                    MapDeserializer::<_, serde_json::Error>::new(rules.map(|(key, it)| (key.as_str(), it)));
                changed.rules = Rules::deserialize(rules).ok()?.check().ok()?;
            }
        }
        Some(changed)
    }

    /// The same balance, sharing its memory with `other` wherever the two are equal.
    #[doc(hidden)]
    #[must_use]
    pub fn sharing(mut self, other: &Self) -> Self {
        if self.tree == other.tree {
            self.tree = other.tree.clone();
        }
        if self.players == other.players {
            self.players = other.players.clone();
        }
        self
    }
}

/// Checks every part that can still be read, even after mistakes of shape, to report all at once.
pub(crate) fn check(data: &Node, mut errors: document::Error) -> document::Result<Balance> {
    let mut json = data.to_json();
    let take = |key: &str| json.as_object_mut().and_then(|map| map.shift_remove(key)).unwrap_or_default();
    let [career, skills, players, crowds, _] = NOT_RULES.map(take);
    let walls = std::mem::replace(&mut json["walls"], serde_json::json!([]));

    let rules = Rules::deserialize(&json).ok().and_then(|mut rules| {
        rules.walls = Vec::deserialize(&walls).unwrap_or_default();
        rules.check().map_err(|invalid| report(&invalid, data, &mut errors)).ok()
    });
    let career = Career::deserialize(&career).unwrap_or_default();
    for (key, problem) in career.problems() {
        errors.push(data.blame(&["career".into(), key.into()], &problem));
    }
    let skills = Vec::<Skill>::deserialize(&skills).ok();
    let tree = skills.and_then(|skills| {
        SkillTree::new(skills).map_err(|invalid| report(&invalid, data, &mut errors)).ok()
    });
    if let Some((rules, tree)) = rules.as_ref().zip(tree.as_ref()) {
        check_required_walls(rules, tree, data, &mut errors);
    }
    let mut profiles = Vec::new();
    for (name, profile) in players.as_object().into_iter().flatten() {
        let Ok(profile) = Profile::deserialize(profile) else { continue };
        for problem in profile.problems() {
            let path: Vec<_> =
                ["players", name].into_iter().chain(problem.key.split('.')).map(String::from).collect();
            errors.push(data.blame(&path, &problem.message));
        }
        profiles.push((name.clone(), profile));
    }
    let names = || players.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    for (name, profile) in &profiles {
        let model = &profile.learns.towards;
        if !model.is_empty() && names().all(|known| known != model) {
            let path = ["players", name, "learns", "towards"].map(String::from);
            let mistake = data.blame(&path, &format!("no player has the name {model:?}"));
            errors.push(mistake.help(document::suggest(model, names())));
        }
    }
    let mut mixes = Vec::new();
    for (name, crowd) in crowds.as_object().into_iter().flatten() {
        let Some(crowd) = Crowd::from_data(crowd) else { continue };
        for mistake in crowd.mistakes(name, &profiles, data) {
            errors.push(mistake);
        }
        mixes.push((name.clone(), crowd));
    }
    errors.or(())?;
    let (rules, tree) = rules.zip(tree).ok_or_else(|| data.at.says("this is not balance data"))?;
    Ok(Balance {
        rules,
        career,
        tree: tree.into(),
        players: profiles.into(),
        crowds: mixes.into(),
        warnings: Arc::default(),
        extras: Arc::default(),
        sources: Arc::default(),
    })
}

fn check_required_walls(rules: &Rules, tree: &SkillTree, data: &Node, errors: &mut document::Error) {
    let ids = || rules.walls.iter().map(|wall| wall.id.as_str());
    for (i, skill) in tree.skills().iter().enumerate() {
        // With no walls at all the data is a plain variant of the game, and such skills are simply never sold.
        let unknown = |(_, id): &(usize, &String)| !rules.walls.is_empty() && ids().all(|known| known != *id);
        for (j, id) in skill.requires_walls.iter().enumerate().filter(unknown) {
            let path = ["skills".into(), i.to_string(), "requires_walls".into(), j.to_string()];
            errors.push(
                data.blame(&path, &format!("no wall has the id {id:?}")).help(document::suggest(id, ids())),
            );
        }
    }
}

fn report(invalid: &Invalid, data: &Node, errors: &mut document::Error) {
    for problem in invalid.problems() {
        let mut path = problem.path.clone();
        if path[0] == "nodes" {
            path[0] = "skills".into();
        }
        let mistake = data.blame(&path, &problem.message);
        let typed = data
            .locate(&path)
            .0
            .text()
            .filter(|_| path.len() == 4 && path[2] == "requires" && !errors.is_full());
        let ids =
            data.get("skills").into_iter().flat_map(Node::items).filter_map(|skill| skill.get("id")?.text());
        errors.push(match typed.and_then(|typed| nearest(typed, ids)) {
            Some(meant) => mistake.help(format!("did you mean `{meant}`?")),
            None => mistake,
        });
    }
}
