//! Taking back whatever a design can do without, and finding what the rest is for.

use bottomwell_document::Result;
use bottomwell_results::{Purpose, Reason};
use itertools::Itertools;

use super::{
    search::Search,
    space::{FEW_KEYS, Point, worth_of_a_key},
};
use crate::design::Scrutiny;

impl Search<'_> {
    /// The changes where it stands. The keys of a family are one change if more than a few have changed.
    fn changes(&self) -> Vec<Vec<usize>> {
        let apart = |keys: Vec<usize>| {
            if keys.len() > FEW_KEYS { vec![keys] } else { keys.into_iter().map(|key| vec![key]).collect() }
        };
        self.space().changed_families(&self.base).flat_map(apart).collect()
    }

    /// Puts back each change that no check needs, from the smallest. If only a few are left, each is made as small as it
    /// can be.
    pub(super) fn trim(&mut self) -> Result<()> {
        let reserve = std::mem::take(&mut self.trials.reserve);
        let size_without = |keys: &[usize]| self.space().size(&self.space().put_back(&self.base, keys));
        let mut changes = self
            .changes()
            .into_iter()
            .sorted_by(|a, b| size_without(b).total_cmp(&size_without(a)))
            .collect_vec();
        // A cap can come down only after the effects under it have.
        changes.sort_by_key(|keys| self.space().is_cap(keys[0]));
        for keys in changes {
            let slack = worth_of_a_key(self.loss(&self.base));
            self.move_if_as_good(self.space().put_back(&self.base, &keys), slack, self.purposes[keys[0]])?;
        }
        let mut keys = self.changes().concat();
        keys.sort_by_key(|&key| self.space().is_cap(key));
        if keys.len() <= FEW_KEYS && self.passes_all(&self.base) {
            keys.into_iter().try_for_each(|key| self.shrink(key))?;
        }
        self.trials.reserve = reserve;
        Ok(())
    }

    /// Finds what each change where it stands is for: the check that loses most if that change alone is put back, or else
    /// the exploit that then opens.
    pub(super) fn find_reasons(&mut self) -> Result<Vec<Reason>> {
        let levels = self.levels();
        let mut purposes = Vec::new();
        for keys in self.changes() {
            let mut point = self.base.clone();
            keys.iter().for_each(|&key| point[key] = self.space().keys[key].today);
            let sittings = self.groups().map(|group| self.sitting(group, Scrutiny::Look)).collect();
            self.try_out(vec![(point.clone(), None, sittings)])?;
            // Where no check would lose anything, it is the one that would lose most room.
            let lost = |check: usize| {
                let shift = self.shift(&point, check, Scrutiny::Whole).or(self.shift(
                    &point,
                    check,
                    Scrutiny::Look,
                ))?;
                let (goal, before, after) = (&self.goals[check], levels[check], levels[check] + shift);
                let lost = [
                    (goal.loss_at(after) - goal.loss_at(before)).max(0.0),
                    goal.room(before) - goal.room(after),
                ];
                (lost[1] > 0.0).then_some((check, lost))
            };
            let most_first = |(_, a): &(usize, [f64; 2]), (_, b): &(usize, [f64; 2])| {
                b[0].total_cmp(&a[0]).then(b[1].total_cmp(&a[1]))
            };
            let (check, [loss, _]) = self
                .checks()
                .filter_map(lost)
                .min_by(most_first)
                .unwrap_or((self.purposes[keys[0]], [0.0; 2]));
            let exploit = if loss > 0.0 { None } else { self.exploit_opened_by(&point)? };
            purposes.extend(keys.into_iter().map(|key| (exploit, check, key)));
        }
        purposes.sort_unstable();
        let by_purpose = purposes.into_iter().chunk_by(|&(exploit, check, _)| {
            exploit.map_or_else(|| Purpose::Check(self.trials.names[check].clone()), Purpose::Exploit)
        });
        let name = |(.., key): (_, _, usize)| self.space().keys[key].name.clone();
        Ok(by_purpose
            .into_iter()
            .map(|(purpose, keys)| Reason { keys: keys.map(name).collect(), purpose })
            .collect())
    }

    /// Brings a number as near to today's as it can be, by halving.
    fn shrink(&mut self, key: usize) -> Result<()> {
        let mut too_near = self.space().keys[key].today;
        while self.space().keys[key].is_number && too_near.abs_diff(self.base[key]) > 1 {
            let mut point = self.base.clone();
            point[key] = too_near.midpoint(point[key]);
            let tried = point[key];
            self.move_if_as_good(self.space().with_room_under_caps(point), 0.0, self.purposes[key])?;
            if self.base[key] != tried {
                too_near = tried;
            }
        }
        Ok(())
    }

    /// Moves to a design if it passes what passes now, and adds at most `slack` to the loss. The check that is
    /// `likeliest` to lose by it is read first.
    fn move_if_as_good(&mut self, point: Point, slack: f64, likeliest: usize) -> Result<()> {
        if point == self.base || !self.trials.may_be_valid(&point) {
            return Ok(());
        }
        let first = self.trials.group_of(likeliest);
        let mut lost = 0.0;
        for group in self.groups().sorted_by_key(|&group| group != first) {
            self.trials.play([(point.clone(), vec![self.sitting(group, Scrutiny::Whole)])])?;
            let mut is_broken = false;
            for &check in &self.trials.groups[group] {
                let loss = |point: &Point| {
                    Some(self.goals[check].loss_once_followed(self.reading(point, check, Scrutiny::Whole)?))
                };
                let Some((before, after)) = loss(&self.base).zip(loss(&point)) else { return Ok(()) };
                lost += after - before;
                is_broken |= self.passes(&self.base, check) && !self.passes(&point, check);
            }
            if is_broken || lost > slack {
                return Ok(());
            }
        }
        if self.allows(&point, &[])? {
            self.move_to(point, &[]);
        }
        Ok(())
    }
}
