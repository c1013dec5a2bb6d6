//! When a tool is worth more now than later, and when it is worth buying.

use bottomwell_core::{Board, Orientation, Piece, Resolved, Tool};
use fearless_simd::Simd;

use crate::{
    Profile, View,
    evaluate::Evaluator,
    luck::Luck,
    outlook::{Outlook, Position},
    shapes::{LANES, Spot, distinct},
};

/// A way to use a tool with the piece in play.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub(crate) tool: Tool,
    pub(crate) spot: Spot,
    /// How much better it scores than the best plain move.
    gain: i64,
    resolved: Resolved,
}

/// The use of a tool that a player makes now, if any. `plain` is the score of its best plain move.
#[inline(never)]
pub(crate) fn worthwhile<S: Simd>(
    simd: S,
    outlook: &Outlook<'_>,
    profile: &Profile,
    plain: u32,
    luck: &Luck,
) -> Option<Use> {
    // One who wavers thinks of its tools with only every other piece, and misjudges them as much.
    if profile.waver > 0 && luck.which < 3 {
        return None;
    }
    let misjudged = profile.waver as i64 * (i64::from(luck.jitter) - 500) / 250;
    let view = outlook.view;
    let mut best: Option<(i64, Use)> = None;
    for &tool in Tool::ALL.iter().filter(|&&tool| view.is_available(tool)) {
        let found = simd.vectorize(
            #[inline(always)]
            || best_use(simd, outlook, tool, plain),
        );
        let Some(found) = found else { continue };
        let surplus = found.gain + misjudged - least_gain(outlook, profile, tool);
        let is_affordable = view.charges(tool) > 0 || pays(outlook, &found);
        if is_affordable && surplus > best.map_or(0, |(surplus, _)| surplus) {
            best = Some((surplus, found));
        }
    }
    best.map(|(_, found)| found)
}

/// What a use must gain. The best of n chances grows as the log of n, so a charge is held to that,
/// for the pieces that there are to come for each.
fn least_gain(outlook: &Outlook<'_>, profile: &Profile, tool: Tool) -> i64 {
    /// Few runs last longer than this without topping out.
    const MOST_FORESEEN: u64 = 64;
    let view = outlook.view;
    let by_time = view.time_left_ms().map(|ms| ms.saturating_mul((profile.pps * 1000.0) as u64) / 1_000_000);
    let by_limit = view.rules().timing.piece_limit.checked_sub(view.stats().pieces + 1);
    let to_come = by_time.into_iter().chain(by_limit).fold(MOST_FORESEEN, u64::min);
    let chances = to_come.checked_div(view.charges(tool)).unwrap_or(4);
    // A bomb's gains vary less from piece to piece, so there is less to wait for. Both were found by trial.
    let eighths = if tool == Tool::Bomb { 5 } else { 8 };
    outlook.hole_cost() * i64::from((chances + 1).ilog2()) * eighths / 8
}

/// Whether a use brings more money than its price. Half of what a blast mines would have been reached
/// anyway. A gain of four holes is taken to save the digging of a row, which is worth what rows have
/// paid so far; at a wall no new earth comes, so only the blast counts.
fn pays(outlook: &Outlook<'_>, found: &Use) -> bool {
    let (view, stats) = (outlook.view, outlook.view.stats());
    let (money, bonus) = (&view.rules().money, view.modifiers());
    // All in hundredths of money.
    let blasted = found.resolved.blasted;
    let from_blast = u128::from(blasted.ore_worth) * u128::from(money.ore + bonus.ore_money)
        + u128::from(blasted.coin_worth) * u128::from(money.coin + bonus.coin_money);
    let mined_so_far = u128::from(view.purse()) + u128::from(stats.spent);
    let per_row = 100 * mined_so_far / u128::from(stats.ground_lines.max(1))
        + 100 * u128::from(money.per_line + money.per_depth);
    let holes_saved = if view.wall().is_some() { 0 } else { (found.gain / outlook.hole_cost()).clamp(0, 8) };
    from_blast / 2 + per_row * holes_saved as u128 / 4
        > 100 * u128::from(view.rules().tools.price(found.tool))
}

/// The columns whose tops have a hole within the drill's reach.
fn drillable(view: &View<'_>) -> u16 {
    // So short a drill passes through nothing, but it settles a piece into any gap.
    if view.drill_reach() < 2 {
        return !0;
    }
    let is_drillable = |column: u32| {
        let height = 32 - column.leading_zeros();
        let reach = view.drill_reach().min(height.into()) as u32;
        column.unbounded_shr(height - reach).count_ones() < reach
    };
    view.board()
        .columns()
        .into_iter()
        .rev()
        .fold(0, |mask, column| mask << 1 | u16::from(is_drillable(column)))
}

/// The straight drops that are worth trying with a tool. A blast is much the same however its piece is turned.
fn drops(view: &View<'_>, piece: Piece, tool: Tool) -> impl Iterator<Item = Spot> {
    let (turns, columns) = if tool == Tool::Drill { (distinct(piece), drillable(view)) } else { (1, !0) };
    let board = view.board();
    let spots = Orientation::ALL.into_iter().take(turns);
    let spots = spots.flat_map(move |orientation| {
        (0..Board::WIDTH as u8).map(move |x| Spot { piece, orientation, x, y: 0 })
    });
    spots.filter_map(move |spot| {
        let shape = spot.shape();
        let is_inside = usize::from(spot.x + shape.width) <= Board::WIDTH;
        let at = Spot { y: board.height(), ..spot }.placement();
        (is_inside && columns >> spot.x & ((1 << shape.width) - 1) != 0).then(|| Spot::of(board.dropped(at)))
    })
}

#[inline(always)]
fn best_use<S: Simd>(simd: S, outlook: &Outlook<'_>, tool: Tool, plain: u32) -> Option<Use> {
    let root = Position::of(simd, outlook.view);
    let evaluator = Evaluator::new(simd, outlook, &root);
    let mut drops = drops(outlook.view, outlook.view.piece().piece, tool);
    let mut best: Option<(u32, Spot)> = None;
    let (mut positions, mut spots) = ([root; LANES], [None; LANES]);
    loop {
        let mut count = 0;
        while count < LANES
            && let Some(spot) = drops.next()
        {
            if let Some(position) = outlook.resolved(simd, &root, spot, Some(tool)) {
                (positions[count], spots[count]) = (position, Some(spot));
                count += 1;
            }
        }
        for (score, spot) in evaluator.score_positions(&positions[..count]).into_iter().zip(&spots[..count]) {
            if best.is_none_or(|(best, _)| score > best) {
                best = spot.map(|spot| (score, spot));
            }
        }
        if count < LANES {
            let (score, spot) = best?;
            let (_, resolved) = outlook.view.after(spot.placement(), Some(tool))?;
            return Some(Use { tool, spot, gain: i64::from(score) - i64::from(plain), resolved });
        }
    }
}
