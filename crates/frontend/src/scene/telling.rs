//! A lock's events, in a player's words.

use bottomwell_core::{Attack, AttackOutcome, Event, Game, Penalty, Tone, Wall, WallStatus};
use bottomwell_document::{counted, grouped};

use crate::{
    Told, Topic,
    scene::slab::clear_that_hurts,
    words::{joined, loot, some},
};

/// What the sentences about one lock depend on, beyond their own events.
struct Lock<'a> {
    game: &'a Game,
    lines: u8,
    has_exploded: bool,
    has_timed_out: bool,
}

/// Tells the events of the lock that a game has just settled.
pub(crate) fn tell(events: &[Event], game: &Game) -> Vec<Told> {
    let mut lock = Lock { game, lines: 0, has_exploded: false, has_timed_out: false };
    for event in events {
        match *event {
            Event::Cleared { lines, .. } => lock.lines = lines,
            Event::Exploded { .. } => lock.has_exploded = true,
            Event::WallTimedOut { .. } => lock.has_timed_out = true,
            _ => {}
        }
    }
    let walls = &game.setup().rules().walls;
    let mut told: Vec<Told> = Vec::new();
    for &event in events {
        let sentence = match event.wall() {
            Some(wall) => lock.at_wall(event, &walls[wall]),
            None => lock.in_well(event),
        };
        told.extend(sentence);
    }
    told.extend(lock.new_rows(events));
    told
}

impl Lock<'_> {
    fn in_well(&self, event: Event) -> Option<Told> {
        let hazard =
            |tone, text: String, callout: &str| Told::new(Topic::Hazard, tone, text).calling(callout);
        Some(match event {
            Event::Held { piece, .. } => {
                Told::new(Topic::Routine, Tone::Plain, format!("Held the {piece} piece."))
            }
            Event::ToolUsed { tool, paid: 0, .. } => {
                Told::new(Topic::Tool, Tone::Plain, format!("Used a {tool}."))
            }
            Event::ToolUsed { tool, paid, .. } => {
                Told::new(Topic::Tool, Tone::Plain, format!("Bought a {tool} for {}.", grouped(paid)))
            }
            Event::Blasted { cells, defused, ore, coins, score, .. } => {
                let deeds = [
                    some(cells, "block").map(|blocks| format!("removed {blocks}")),
                    some(defused, "hazard").map(|hazards| format!("defused {hazards}")),
                    loot(ore, coins).map(|loot| format!("mined {loot}")),
                ];
                let deeds = joined(deeds.into_iter().flatten()).unwrap_or("hit nothing".into());
                let callout = if score > 0 { format!("Blast +{}", grouped(score)) } else { "Blast".into() };
                Told::new(Topic::Tool, Tone::Good, format!("The blast {deeds}{}.", for_score(score)))
                    .calling(callout)
            }
            Event::Cleared { lines, ore, coins, score, .. } => {
                let with = loot(ore, coins).map(|loot| format!(" with {loot}")).unwrap_or_default();
                let text = format!("Cleared {}{with}{}.", counted(lines, "line"), for_score(score));
                match loot(ore, coins) {
                    Some(loot) => Told::new(Topic::Clear, Tone::Good, text).calling(format!("+{loot}")),
                    None => Told::new(Topic::Clear, Tone::Plain, text).calling(counted(lines, "line")),
                }
            }
            Event::Cracked { .. } => hazard(
                Tone::Warning,
                "Rock held a full row back, and cracked. Fill it again.".into(),
                "Rock cracks",
            ),
            Event::Burnt { ore, coins, .. } => {
                hazard(Tone::Bad, format!("Lava burnt {}.", loot(ore, coins)?), "Burnt")
            }
            Event::Exploded { .. } => {
                let cure = match self.game.setup().rules().hazards.gas_safe_lines {
                    lines @ ..=4 => format!(" A clear of {lines} lines would have vented it."),
                    _ => String::new(),
                };
                hazard(Tone::Bad, format!("Gas exploded.{cure}"), "Gas explodes")
            }
            Event::Vented { .. } => hazard(Tone::Good, "Gas was vented safely.".into(), "Gas vented"),
            _ => return None,
        })
    }

    fn at_wall(&self, event: Event, wall: &Wall) -> Option<Told> {
        let name = &wall.name;
        let told = |tone, text: String| Told::new(Topic::Wall, tone, text);
        Some(match event {
            Event::WallActivated { .. } => {
                told(Tone::Warning, format!("Reached {name}. The clear that reaches a wall does not hit it."))
                    .calling(format!("Wall: {name}"))
            }
            Event::WallAttacked { attack, .. } => self.attack(attack, wall),
            Event::WallHealed { hp, .. } => told(Tone::Bad, format!("{name} healed {} HP.", grouped(hp)))
                .calling(format!("It heals {}", grouped(hp))),
            Event::CarryLost { carry, .. } => {
                told(Tone::Bad, format!("The saved attack of {} ran out.", grouped(carry)))
                    .calling("Saved attack lost")
            }
            Event::WallTimedOut { penalty, .. } => {
                let callout = match penalty {
                    Penalty::RolledBack { rows, .. } => format!("Too late: back {}", counted(rows, "row")),
                    Penalty::Restored { hp: hp @ 1.., .. } => format!("Too late: it heals {}", grouped(hp)),
                    Penalty::Sealed { locks: 1.., .. } => "Too late: sealed".into(),
                    _ => "Too late".into(),
                };
                told(Tone::Bad, format!("The timer of {name} ran out, and {penalty}.")).calling(callout)
            }
            Event::WallBroken { .. } => {
                Told::new(Topic::Broken, Tone::Good, format!("Broke {name}, which gives {}.", wall.reward))
                    .calling(format!("{name} breaks"))
            }
            _ => return None,
        })
    }

    fn attack(&self, Attack { strength, outcome, .. }: Attack, wall: &Wall) -> Told {
        let name = &wall.name;
        let lines = counted(self.lines, "line");
        let told = |tone, text: String| Told::new(Topic::Wall, tone, text);
        match outcome {
            AttackOutcome::Applied { damage: 0, .. } => {
                told(Tone::Bad, format!("No damage: a clear of {lines} has no attack.")).calling("No damage")
            }
            AttackOutcome::Applied { damage, .. } => {
                let helped = if damage > strength { ", with the saved attack" } else { "" };
                let text = format!("{lines} hit {name} for {} HP{helped}.", grouped(damage));
                // A hit that a timeout follows at once is nothing to cheer.
                if self.has_timed_out {
                    told(Tone::Plain, text)
                } else {
                    told(Tone::Good, text).calling(format!("−{} HP", grouped(damage)))
                }
            }
            AttackOutcome::BlockedByComboGate { attack, required, .. } => {
                let helped = if attack > strength { " with what was saved" } else { "" };
                let [attack, required] = [attack, required].map(grouped);
                let text = format!(
                    "No damage: {lines} made an attack of {attack}{helped}, and {name} needs {required}."
                );
                told(Tone::Bad, text + &self.way_through_gate())
                    .calling(format!("Too weak: {attack} of {required}"))
            }
            _ => told(Tone::Bad, format!("No damage: {name} was sealed.")).calling("Sealed"),
        }
    }

    fn way_through_gate(&self) -> String {
        let Some((wall, state)) = self.game.active_wall() else { return String::new() };
        let is_saved = matches!(state.status(wall), WallStatus::Combo { carry: 1.., .. });
        match (is_saved, clear_that_hurts(wall, state, self.game.setup())) {
            (true, Some(clear)) => format!(" That is saved, so now {clear}."),
            (true, None) => " That is saved for the next clear.".into(),
            (false, Some(clear)) => format!(" To pass, {clear}."),
            (false, None) => String::new(),
        }
    }

    /// The rows that came in from below, and what skills did to their holes.
    fn new_rows(&self, events: &[Event]) -> Option<Told> {
        let [mut earth, mut rubble, mut patched, mut aligned] = [0u64; 4];
        for event in events {
            if let Event::RowInserted { row, index, .. } = event {
                *(if index.is_some() { &mut earth } else { &mut rubble }) += 1;
                patched += u64::from(row.patched());
                aligned += u64::from(row.aligned());
            }
        }
        let of = |count: u64, kind: &str| some(count, "row").map(|rows| format!("{rows} of {kind}"));
        let rows = joined(of(earth, "earth").into_iter().chain(of(rubble, "rubble")))?;
        let holes = |count: u64, deed: &str| some(count, "hole").map(|holes| format!("{holes} {deed}"));
        let holes = joined(holes(patched, "patched").into_iter().chain(holes(aligned, "lined up")));
        let text =
            format!("{rows} came up{}.", holes.map(|holes| format!(", with {holes}")).unwrap_or_default());
        Some(if self.has_exploded {
            Told::new(Topic::Hazard, Tone::Bad, text)
        } else {
            Told::new(Topic::Routine, Tone::Plain, text)
        })
    }
}

fn for_score(score: u64) -> String {
    if score == 0 { String::new() } else { format!(": +{} score", grouped(score)) }
}
