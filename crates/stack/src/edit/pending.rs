//! Edits that have been made in memory, and are yet to be written.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{Home, Layer, Patch, Stack, Tier};
use bottomwell_balance::{BY_ID, Balance, Layers};
use bottomwell_document::{
    Error, Node, Origin, Part, Result, Source, bail, check_replaceable, key_of, leaves, split_key, value_at,
    write_together,
};

use crate::edit::{
    files::{Files, edited},
    place::{Action, Edit, steps_to},
};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// One file's text, before and after.
#[derive(Clone, Debug)]
pub struct Rewrite {
    /// The file.
    pub path: PathBuf,
    /// What it holds or, if it is yet to be made, the built-in text that it starts as.
    pub old: String,
    /// What it will hold.
    pub new: String,
}

/// The files that some edits change or make.
#[derive(Clone, Debug, Default)]
pub struct Pending {
    rewrites: Vec<Rewrite>,
    /// The keys that are written into a plan, each with its path.
    in_plans: Vec<(String, PathBuf)>,
    /// For each layer that is edited, the data as it will give it, and then as it gave it.
    laid: Vec<Layers>,
}

impl Pending {
    /// Makes the files of a stack's last layer give what they would with a balance file laid over them.
    pub fn applying(file: &Path, stack: &Stack) -> Result<Self> {
        let mut pending = Self::default();
        pending.edit_files(&stack.last_home(), &Layers::likenesses(file), |data| data.path(file))?;
        Ok(pending)
    }

    /// Refuses a change in which some of the walls, skills or biomes are gone only because a list leaves them out.
    pub fn check_nothing_is_left_out(before: &Balance, laid: &Layers) -> Result<()> {
        let [before, after] = [before.data(), laid.resolve()?.data()];
        let mut lost = Vec::new();
        for list in BY_ID.into_iter().filter(|list| before[list].is_array()) {
            let [mut ids, kept] = [&before, &after].map(|data| -> Vec<_> {
                data[list].as_array().into_iter().flatten().filter_map(|entry| entry["id"].as_str()).collect()
            });
            ids.retain(|id| !kept.contains(id) && !laid.has_removed(list, id));
            lost.extend((!ids.is_empty()).then(|| format!("from `{list}`: {}", ids.join(", "))));
        }
        if lost.is_empty() {
            return Ok(());
        }
        let lost = lost.join("; and ");
        bail!(
            "nothing was written: a list is the whole set, so this would remove {lost}",
            help = "to edit one entry and keep the rest, write [walls.ID] or [skills.ID]; to remove them, add --remove"
        );
    }

    /// Writes each value of a patch wherever it must be for every one of these stacks to give it.
    pub fn saving(patch: &Patch, stacks: &[&Stack]) -> Result<Self> {
        let mut pending = Self::default();
        let mut by_home: Vec<(PathBuf, Home, Patch)> = Vec::new();
        for stack in stacks {
            let wanted = stack.with([Layer::patch(Tier::Set, patch.clone())]).resolve()?;
            for value in &patch.0 {
                let home = stack.home(&value.key);
                let path = match &home {
                    Home::Files { path, .. } => path.clone(),
                    Home::Plan(at) => {
                        pending.edit_plan(at, &value.key, &wanted)?;
                        continue;
                    }
                };
                match by_home.iter_mut().find(|(known, ..)| *known == path) {
                    Some((.., values)) if values.0.iter().any(|it| it.key == value.key) => {}
                    Some((.., values)) => values.0.push(value.clone()),
                    None => by_home.push((path, home, Patch(vec![value.clone()]))),
                }
            }
        }
        for (_, home, values) in &by_home {
            pending.edit_files(home, &[], |data| values.0.iter().for_each(|value| data.assign(value)))?;
        }
        Ok(pending)
    }

    /// `likes` has each player that the change starts afresh, with the player that it starts from.
    fn edit_files(
        &mut self,
        home: &Home,
        likes: &[(String, String)],
        change: impl FnOnce(&mut Layers),
    ) -> Result<()> {
        let Home::Files { path, starts_as, under } = home else {
            bail!("there are no files to edit");
        };
        let before = Files::open(path, starts_as)?;
        let mut laid = before.over(under);
        change(&mut laid);
        let mut after = before.clone();
        let wanted = laid.resolve()?;
        if before.over(under).resolve()? != wanted {
            after.name_likenesses(likes, &wanted, under);
        }
        after.change_to(&wanted, under)?;
        check_extras_are_kept(&before.over(under).resolve()?, &after.over(under).resolve()?)?;
        self.laid.extend([after.over(under), before.over(under)]);
        let is_made = !starts_as.is_empty() && !after.texts().eq(before.texts());
        for (path, new) in after.texts() {
            let old = before.texts().find(|(known, _)| *known == path).map_or("", |(_, text)| text);
            if old != new || is_made {
                self.rewrites.push(Rewrite { path: path.into(), old: old.into(), new: new.into() });
            }
        }
        Ok(())
    }

    /// Replaces the value at a place in a plan with the one that a key has in the `wanted` balance.
    fn edit_plan(&mut self, at: &Origin, key: &str, wanted: &Balance) -> Result<()> {
        let plan = at.source();
        let path = Path::new(plan.name());
        let index = self.rewrites.iter().position(|it| it.path == path).unwrap_or_else(|| {
            self.rewrites.push(Rewrite {
                path: path.into(),
                old: plan.text().into(),
                new: plan.text().into(),
            });
            self.rewrites.len() - 1
        });
        let steps = steps_to(&Node::parse(plan)?, at);
        let value = leaves(&wanted.data()).iter().find(|leaf| leaf.key == key).map(|leaf| leaf.value.clone());
        let so_far = Source::new(plan.name(), &self.rewrites[index].new);
        let text = steps
            .zip(value)
            .and_then(|(steps, value)| edited(&so_far, &[Edit { steps, action: Action::Replace(value) }]));
        let by_hand =
            || at.says(format!("`{key}` cannot be saved, as the plan gives it")).help("edit it there");
        self.rewrites[index].new = text.ok_or_else(by_hand)?;
        self.in_plans.push((key.into(), path.into()));
        Ok(())
    }

    /// A sentence for each preset of a stack that can be played now, and could not be once the files are written.
    pub fn presets_broken(&self, stack: &Stack) -> Vec<String> {
        let base = stack.base();
        let Home::Files { path, starts_as, under } = base.last_home() else { return Vec::new() };
        let Ok(mut files) = Files::open(&path, &starts_as) else { return Vec::new() };
        files.take_rewrites(&self.rewrites);
        let already: Vec<_> = base.presets_broken_over(base.laid()).into_iter().map(|it| it.name).collect();
        let broken = base.presets_broken_over(&files.over(&under)).into_iter();
        broken
            .filter(|preset| !already.contains(&preset.name))
            .map(|it| {
                format!("the preset `{}` no longer fits your folder after this: {}", it.name, it.mistake)
            })
            .collect()
    }

    /// Each file that would be written.
    pub fn rewrites(&self) -> &[Rewrite] {
        &self.rewrites
    }

    /// The files that the change to a dotted key is written to.
    pub fn files_of(&self, key: &str) -> Vec<&Path> {
        let changed = || self.rewrites.iter().filter(|it| it.old != it.new).map(|it| it.path.as_path());
        let plans = self.in_plans.iter().filter(|(known, _)| known == key).map(|(_, path)| path.as_path());
        let giver = |laid: &Layers| {
            let name = laid.origin_at(&split_key(key))?.source_name();
            changed().find(|path| *path == Path::new(name))
        };
        let mut files: Vec<_> =
            plans.chain(self.laid.chunks(2).filter_map(|pair| pair.iter().find_map(giver))).collect();
        files.dedup();
        // What a layer removes from those under it has no line of its own.
        if files.is_empty() { changed().collect() } else { files }
    }

    /// Refuses whatever [`Pending::write`] would, as far as that can be known without writing.
    pub fn check(&self) -> Result<()> {
        self.contents().map(drop)
    }

    /// Writes them: all, or none.
    pub fn write(&self) -> Result<()> {
        write_together(&self.contents()?)
    }

    fn contents(&self) -> Result<Vec<(&Path, Vec<u8>)>> {
        let mut contents = Vec::new();
        for Rewrite { path, new, .. } in &self.rewrites {
            check_replaceable(path)?;
            let old = fs::read(path).unwrap_or_default();
            if str::from_utf8(&old).is_err() || old.contains(&0) {
                return Err(Error::io("edit", path, "it is not UTF-8; save it as that first"));
            }
            let mark = if old.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
            contents.push((path.as_path(), format!("{mark}{new}").into_bytes()));
        }
        Ok(contents)
    }
}

/// An entry that moves within its list is written afresh, and a game's own data in it would be lost.
fn check_extras_are_kept(before: &Balance, after: &Balance) -> Result<()> {
    let data = after.data();
    for extra in before.extras() {
        let key = key_of(&extra.owner);
        // An entry with no id may have a new position, and then it is not known which one it has become.
        let is_known_by_name = !extra.owner.iter().any(|part| matches!(part, Part::Item { id: None, .. }));
        if is_known_by_name
            && value_at(&data, &extra.owner).is_some()
            && after.extra(&key) != Some(&extra.table)
        {
            bail!(
                "nothing was written: the `extra` of `{key}` would be lost",
                help = "make the change to that entry by hand"
            );
        }
    }
    Ok(())
}
