//! When a tool is worth more now than later, and when it is worth buying.

use bottomwell_core::{Resolved, Tool};
use fearless_simd::Simd;

use crate::{
    Profile, View, luck::Luck, outlook::Outlook, shapes::Spot, tool_drops::best_drop, trials::Trials,
};

/// No use is taken to save more digging than this.
const MAX_HOLES_SAVED: i64 = 8;

/// A way to use a tool with the piece in play.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub(crate) tool: Tool,
    pub(crate) spot: Spot,
    /// How much better it scores than the best plain move.
    gain: i64,
}

/// The use of a tool that a player makes now, if any. `plain` is the score of its best plain move.
#[inline(always)]
pub(crate) fn worthwhile<S: Simd>(
    root: &mut Trials<'_, S>,
    profile: &Profile,
    plain: u32,
    luck: &Luck,
    saves_charges: bool,
) -> Option<Use> {
    // One who wavers thinks of its tools with only every other piece, and misjudges them as much.
    if profile.waver > 0 && luck.which < 3 {
        return None;
    }
    let misjudged = profile.waver as i64 * (i64::from(luck.jitter) - 500) / 250;
    let (outlook, view) = (root.outlook, root.outlook.view);
    let is_at_hand = |tool: Tool| view.charges(tool) > 0 || view.is_available(tool) && might_pay(view, tool);
    // Trying a tool costs more than choosing a plain move, so with both at hand they may take turns.
    let in_turn = if view.stats().pieces.is_multiple_of(2) {
        [Tool::Drill, Tool::Bomb]
    } else {
        [Tool::Bomb, Tool::Drill]
    };
    let tried = if u64::from(luck.overlook) < profile.weigh_tools_bp { 2 } else { 1 };
    let with_surplus = |tool: Tool| {
        let (score, spot) = best_drop(root, tool)?;
        let found = Use { tool, spot, gain: i64::from(score) - i64::from(plain) };
        let is_choosy = saves_charges || view.charges(tool) == 0;
        let surplus = found.gain + misjudged - if is_choosy { least_gain(outlook, profile, tool) } else { 0 };
        let is_worth_buying = || {
            let holes_saved = (found.gain / outlook.hole_cost()).clamp(0, MAX_HOLES_SAVED);
            view.after(found.spot.placement(), Some(tool)).is_some_and(|(_, Resolved { blasted, .. })| {
                let doubt = if tool == Tool::Bomb { profile.bomb_doubt } else { 0 };
                pays(view, tool, doubt, holes_saved, [blasted.ore_worth, blasted.coin_worth])
            })
        };
        (surplus > 0 && (view.charges(tool) > 0 || is_worth_buying())).then_some((surplus, found))
    };
    let uses = in_turn.into_iter().filter(|&tool| is_at_hand(tool)).take(tried).filter_map(with_surplus);
    uses.max_by_key(|(surplus, _)| *surplus).map(|(_, found)| found)
}

/// Whether the best use that could be hoped for would pay. Only a blast can, at any price.
fn might_pay(view: &View<'_>, tool: Tool) -> bool {
    tool == Tool::Bomb || pays(view, tool, 0, MAX_HOLES_SAVED, [0, 0])
}

/// What a use must gain. The best of n chances grows as the log of n, so a charge is held to that,
/// for the pieces that there are to come for each.
fn least_gain(outlook: &Outlook<'_>, profile: &Profile, tool: Tool) -> i64 {
    /// Few runs last longer than this without topping out.
    const MAX_FORESEEN: u64 = 64;
    let view = outlook.view;
    let by_time = view.time_left_ms().map(|ms| ms.saturating_mul((profile.pps * 1000.0) as u64) / 1_000_000);
    let by_limit = view.rules().timing.piece_limit.checked_sub(view.stats().pieces + 1);
    let to_come = by_time.into_iter().chain(by_limit).fold(MAX_FORESEEN, u64::min);
    let chances = to_come.checked_div(view.charges(tool)).unwrap_or(4);
    // A bomb's gains vary less from piece to piece, so there is less to wait for. Both were found by trial.
    let eighths = if tool == Tool::Bomb { 5 } else { 8 };
    outlook.hole_cost() * i64::from((chances + 1).ilog2()) * eighths / 8
}

/// Whether a use brings `doubt` percent more money than its price. Half of what a blast mines would have been reached
/// anyway. A gain of four holes is taken to save the digging of a row, which is worth what rows have
/// paid so far; at a wall no new earth comes, so only the blast counts.
fn pays(
    view: &View<'_>,
    tool: Tool,
    doubt: u64,
    holes_saved: i64,
    [ore_worth, coin_worth]: [u64; 2],
) -> bool {
    let (stats, money, bonus) = (view.stats(), &view.rules().money, view.modifiers());
    // All in hundredths of money.
    let from_blast = u128::from(ore_worth) * u128::from(money.ore + bonus.ore_money)
        + u128::from(coin_worth) * u128::from(money.coin + bonus.coin_money);
    let mined_so_far = view.purse().saturating_add(stats.spent).saturating_mul(100);
    let per_row = u128::from(mined_so_far / stats.ground_lines.max(1))
        + 100 * u128::from(money.per_line + money.per_depth);
    let from_rows = if view.wall().is_some() { 0 } else { per_row * holes_saved as u128 / 4 };
    from_blast / 2 + from_rows > u128::from(100 + doubt) * u128::from(view.rules().tools.price(tool))
}
