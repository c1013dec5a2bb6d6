//! Hearing a run, lock by lock.

use std::cmp::Ordering;

use bottomwell_core::{Biome, Board, Cell, Event, Game, Listener, Tone};

use super::{Credit, cells};
use crate::{
    Story, Told, Topic,
    scene::backdrop::{biome_index, biomes},
    scene::story::Instant,
    scene::telling::tell,
    words::joined,
};

/// A listener that makes a [`Story`] of each lock.
#[derive(Clone, Debug, Default)]
pub struct Narrator {
    /// The board as the last lock left it. None until the game has been seen.
    board: Option<Board>,
    /// What has happened since then, apart from moves.
    events: Vec<Event>,
    deepest_biome: usize,
    hazards_seen: Vec<Cell>,
    stories: Vec<Story>,
    pub(crate) credits: Vec<Credit>,
}

impl Narrator {
    /// One that also tells what some modifiers do.
    pub(crate) fn giving(credits: Vec<Credit>) -> Self {
        Self { credits, ..Self::default() }
    }

    /// The stories of the locks since this was last called.
    pub fn take_stories(&mut self) -> Vec<Story> {
        std::mem::take(&mut self.stories)
    }

    fn new_biome(&mut self, game: &Game) -> Option<Told> {
        let rules = game.setup().rules();
        let index = biome_index(&game.hud(), rules);
        if index <= self.deepest_biome {
            return None;
        }
        let before = std::mem::replace(&mut self.deepest_biome, index);
        let all = biomes(rules);
        let name = all.get(index).map(|it| &it.name).filter(|name| !name.is_empty())?;
        // The list of all has the surface too, if no biome begins there.
        let biome = |index: usize| rules.biomes.get((index + rules.biomes.len()).checked_sub(all.len())?);
        let worths =
            biome(index).and_then(worths).map(|worths| format!(", where {worths}")).unwrap_or_default();
        let change = biome(before).zip(biome(index)).and_then(change_of_worth).unwrap_or_default();
        Some(Told::new(Topic::Biome, Tone::Plain, format!("Entered {name}{worths}.{change}")).calling(name))
    }

    /// Explains each hazard the first time that it is on the board.
    fn new_hazards(&mut self, game: &Game) -> Vec<Told> {
        let mut told = Vec::new();
        for hazard in cells::HAZARDS {
            if !self.hazards_seen.contains(&hazard) && game.board().rows_with(hazard) != 0 {
                self.hazards_seen.push(hazard);
                let meaning = cells::meaning(hazard, game.setup().rules());
                told.push(Told::new(Topic::Hazard, Tone::Warning, format!("New in the ground: {meaning}")));
            }
        }
        told
    }
}

fn change_of_worth((above, below): (&Biome, &Biome)) -> Option<String> {
    let way = match [below.ore_worth.cmp(&above.ore_worth), below.coin_worth.cmp(&above.coin_worth)] {
        [Ordering::Greater, Ordering::Greater] => "more",
        [Ordering::Less, Ordering::Less] => "less",
        _ => return None,
    };
    Some(format!(" Loot is worth {way} here than in {}.", above.label()))
}

/// `ore is worth 50% of the usual`, and the like of coins, unless both are worth what they usually are.
pub(super) fn worths(biome: &Biome) -> Option<String> {
    let worths = if biome.ore_worth == biome.coin_worth {
        vec![("ore and coins are", biome.ore_worth)]
    } else {
        vec![("ore is", biome.ore_worth), ("coins are", biome.coin_worth)]
    };
    joined(worths.into_iter().filter_map(|(what, worth)| match worth {
        100 => None,
        0 => Some(format!("{what} worth nothing")),
        _ => Some(format!("{what} worth {worth}% of the usual")),
    }))
}

impl Listener for Narrator {
    fn before(&mut self, game: &Game) {
        if self.board.is_none() {
            self.board = Some(game.board().clone());
            self.events.clear();
            self.deepest_biome = biome_index(&game.hud(), game.setup().rules());
        }
    }

    fn event(&mut self, _: u64, event: Event) {
        if !matches!(event, Event::Pressed { .. } | Event::Moved { .. } | Event::Armed { .. }) {
            self.events.push(event);
        }
    }

    fn settled(&mut self, game: &Game) {
        let events = std::mem::take(&mut self.events);
        let before = self.board.replace(game.board().clone());
        let mut told = tell(&events, game);
        told.extend(self.new_biome(game));
        told.extend(self.new_hazards(game));
        let mut marks = Vec::new();
        told.extend(self.credits.iter_mut().filter_map(|credit| credit.hear(&events, game, &mut marks)));
        let instant = before.and_then(|before| Instant::of(&before, &events, game.setup()));
        self.stories.push(Story { lock: game.stats().pieces, instant, told, marks });
    }
}
