//! A plan, played by other players than its own.

use super::Plan;
use crate::design::{Axis, Remarks};

impl Plan {
    /// Puts these players, if there are any, in place of each experiment's own. One of its own that a check
    /// or its baseline names plays too, after them, so that no check is lost.
    pub fn stand_in(&mut self, players: &[String]) {
        if players.is_empty() {
            return;
        }
        for (index, spec) in self.specs.iter_mut().enumerate() {
            let checks = self.checks.iter().filter(|check| check.experiment == index);
            let mut named: Vec<_> = checks.flat_map(|check| check.values_named()).collect();
            // A baseline that cannot be read is refused when the plan is resolved.
            if let Ok(Some((axis, value))) = spec.baseline_named() {
                named.push((axis.into(), value.into()));
            }
            named.retain(|(axis, _)| Axis::find(axis, &[Axis::Player]).is_ok());

            let own = spec.who_plays();
            spec.players = players.into();
            let mut remarks = Remarks::default();
            for (_, typed) in &named {
                if let (None, Some(kept)) = (find(typed, &spec.players), find(typed, &own)) {
                    remarks.note(format!("`{kept}` plays too, as a check or the baseline names it"));
                    spec.players.push(kept.into());
                }
            }
            self.remarks.append_about(&spec.name, remarks);
        }
    }
}

fn find<'a>(typed: &str, players: &'a [String]) -> Option<&'a str> {
    Axis::Player.find_value(typed, players.iter().map(String::as_str).collect()).ok()
}
