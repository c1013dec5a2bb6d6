//! Designs that leave nothing to luck, so that their figures can be worked out by hand.

use crate::harness::Desk;

/// A run takes 5 s and pays 30, so that with its pause there are four a minute. Nobody can cut that pause short.
pub(crate) const STEADY: &str = "walls = []
timing.round_ms = 5000
career.least_between_runs_ms = 1000000000
money = { score_divisor = 1000000000, per_line = 0, per_depth = 0, per_run = 30 }
";

/// A desk whose balance is [`STEADY`] with these skills.
pub(crate) fn steady_desk(skills: &[String]) -> Desk {
    let desk = Desk::new();
    desk.write("balance/steady.toml", format!("{STEADY}skills = [{}]", skills.join(", ")));
    desk
}

/// A run pays 30 whatever happens in it, so a career can be worked out by hand.
pub(crate) const FLAT: &str = "walls = []
timing.piece_limit = 1
money = { score_divisor = 1000000000, per_line = 0, per_depth = 0, per_run = 30 }
";

pub(crate) fn flat_desk(skills: &[String]) -> Desk {
    let desk = Desk::new();
    desk.write("flat.toml", format!("{FLAT}skills = [{}]", skills.join(", ")));
    desk
}

pub(crate) fn bonus(id: &str, cost: u32, requires: &str, percent: u32) -> String {
    format!(
        "{{ id = '{id}', cost = {cost}, requires = [{requires}], \
         effects = [{{ type = 'add_money_bonus', percent = {percent} }}] }}"
    )
}
