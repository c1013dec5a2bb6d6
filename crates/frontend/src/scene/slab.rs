//! What lies under the well: a wall, with what each clear would do to it, or the way to the next one.

use bottomwell_core::{Archetype, AttackOutcome, FailMode, Game, Reveal, Setup, Wall, WallState, WallStatus};
use bottomwell_document::{counted, grouped};
use serde::Serialize;

/// The strip that is drawn under the well.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Slab {
    /// A wall's archetype, `sealed`, or `open` where no wall is active.
    pub look: &'static str,
    /// The wall's name, or how far off the next one is.
    pub title: String,
    /// A wall's HP, and its full HP.
    pub hp: Option<[u64; 2]>,
    /// What a player must know to get deeper, as it stands now.
    pub advice: String,
    /// What a clear of one to four lines would do to the wall now.
    pub blows: Vec<Forecast>,
}

/// What one size of clear would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Forecast {
    /// Its damage, or why it has none.
    pub text: String,
    /// Whether it would take any HP.
    pub hurts: bool,
}

impl Slab {
    pub(crate) fn under(game: &Game) -> Self {
        if let Some((wall, state)) = game.active_wall() {
            return Self::of_wall(wall, state, game.setup());
        }
        let earth = &game.setup().rules().earth;
        let title = match game.next_wall() {
            Some(wall) => {
                let rows = counted(wall.depth.saturating_sub(game.stats().depth), "row");
                format!("{} is {rows} down", wall.name)
            }
            None if earth.enabled => "No wall is left below".into(),
            None => String::new(),
        };
        let advice = match earth.reveal {
            _ if !earth.enabled => "Fill a row to clear it.",
            Reveal::EveryClear => "Each line that you clear digs one row deeper.",
            _ if game.board().ground_rows() > game.setup().floor() => {
                "Clear the extra rubble before you can dig deeper."
            }
            _ => "Only rows of ground dig deeper, so fill their holes.",
        };
        Self { look: "open", title, hp: None, advice: advice.into(), blows: Vec::new() }
    }

    /// That of a wall in some state.
    pub fn of_wall(wall: &Wall, state: WallState, setup: &Setup) -> Self {
        let is_sealed = matches!(state.status(wall), WallStatus::Timed { penalty: 1.., .. });
        Self {
            look: if is_sealed { "sealed" } else { wall.archetype.name() },
            title: wall.name.clone(),
            hp: Some([state.hp(), wall.hp]),
            advice: advice(wall, state, setup),
            blows: (1..=4).map(|lines| forecast(wall, state, setup, lines)).collect(),
        }
    }
}

fn forecast(wall: &Wall, mut state: WallState, setup: &Setup, lines: u8) -> Forecast {
    let turn = state.take_turn(wall, lines, setup.attack(lines));
    let (text, hurts) = match turn.attack.map(|attack| attack.outcome) {
        _ if turn.broke => ("breaks it".into(), true),
        Some(AttackOutcome::Applied { damage: damage @ 1.., .. }) => {
            (format!("{} HP", grouped(damage)), true)
        }
        Some(AttackOutcome::BlockedByComboGate { attack, required, .. }) => {
            (format!("{} of {}", grouped(attack), grouped(required)), false)
        }
        _ => ("nothing".into(), false),
    };
    Forecast { text, hurts }
}

/// The smallest clear that would hurt a wall now, as an instruction.
pub(crate) fn clear_that_hurts(wall: &Wall, state: WallState, setup: &Setup) -> Option<String> {
    match (1..=4).find(|&lines| forecast(wall, state, setup, lines).hurts)? {
        1 => Some("clear 1 line".into()),
        lines => Some(format!("clear {lines} lines at once")),
    }
}

fn advice(wall: &Wall, state: WallState, setup: &Setup) -> String {
    match state.status(wall) {
        WallStatus::Regen { heals: 1.., grace: grace @ 1.., .. } => {
            format!("Your hit stops it from healing for {}.", counted(grace, "piece"))
        }
        WallStatus::Regen { heals: heals @ 1.., ticks_left, clock, .. } => {
            format!("It heals: up to {} HP comes back in {}.", grouped(heals), clock.counted(ticks_left))
        }
        WallStatus::Timed { penalty: penalty @ 1.., .. } => {
            format!("It is sealed: nothing hurts it for {}.", counted(penalty, "piece"))
        }
        WallStatus::Timed { timer, clock, .. } => {
            format!("Break it within {}, or {}.", clock.counted(timer), threat(wall))
        }
        WallStatus::Combo { gate, carry, carry_left, .. } => {
            let saves = matches!(wall.archetype, Archetype::Combo { carry_events: 1.., .. });
            let clear = clear_that_hurts(wall, state, setup).map(|clear| format!(": {clear}"));
            let rest = match (carry, &clear) {
                (1.., _) => format!(" {} is saved for {}.", grouped(carry), counted(carry_left, "piece")),
                _ if saves => " Weaker ones add up.".into(),
                (_, None) => " Yours are all too weak.".into(),
                _ => String::new(),
            };
            format!("It needs an attack of {}{}.{rest}", grouped(gate), clear.unwrap_or_default())
        }
        _ => "Cleared lines hit the wall instead of digging.".into(),
    }
}

/// What a timed wall does when its timer runs out.
pub(super) fn threat(wall: &Wall) -> String {
    let Archetype::Timed { fail_mode, .. } = wall.archetype else { return String::new() };
    match fail_mode {
        FailMode::PartialReset { percent } => format!("it heals {percent}% of its HP"),
        FailMode::DepthRollback { rows } => {
            format!("you lose {} of depth", counted(rows.min(wall.depth), "row"))
        }
        FailMode::ExtendLock { events } => format!("it is sealed for {}", counted(events, "piece")),
        _ => "it heals fully".into(),
    }
}
