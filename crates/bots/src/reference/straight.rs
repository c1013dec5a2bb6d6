//! A straight drop that the core takes in one step, beside the same keys one by one.

use bottomwell_core::{Event, Game, Listener, Loadout, Noise, Rules, Setup};

use crate::{Bot, Driver, Profile};

/// Keeps the events that every listener is promised, and counts the keys.
struct Heard {
    hears_keys: bool,
    events: Vec<(u64, Event)>,
    keys: u64,
}

impl Listener for Heard {
    fn hears_keys(&self) -> bool {
        self.hears_keys
    }

    fn event(&mut self, at: u64, event: Event) {
        match event {
            Event::Pressed { .. } => self.keys += 1,
            Event::Moved { .. } | Event::Held { .. } | Event::Armed { .. } | Event::Spawned { .. } => {}
            _ => self.events.push((at, event)),
        }
    }
}

#[test]
fn a_game_is_the_same_after_every_piece_whether_or_not_its_keys_are_heard() {
    let (mut keys, mut tools) = ([0; 2], 0);
    for seed in 0..120 {
        let mut noise = Noise::new(seed, 1);
        let mut pick = |nth, values: &[u64]| values[noise.rolls(nth, [values.len() as u32; 4])[0] as usize];
        let (mut rules, mut profile) = (Rules::default(), Profile { misdrop_bp: 500, ..Profile::default() });
        (rules.timing.round_ms, rules.timing.gravity_ms) = (20_000, pick(0, &[25, 50, 100, 500]));
        (rules.timing.line_clear_ms, rules.board.open_rows) = (pick(1, &[0, 180]), pick(2, &[6, 10, 20]));
        (rules.tools.drill.price, rules.tools.bomb.charges) = (pick(3, &[0, 1]), pick(4, &[0, 3]));
        rules.board.hold = seed % 5 > 0;
        // Round times often fall on the very millisecond of a fall.
        (profile.react_ms, profile.key_ms) = (pick(5, &[0, 100, 500]), pick(6, &[0, 25, 50]));
        profile.pps = pick(7, &[1, 2, 1000]) as f64;
        rules.timing.piece_limit = 60;
        let setup = Setup::new(&rules.check().unwrap(), Loadout::default(), seed);
        let mut sides = [false, true].map(|hears_keys| {
            let game = Game::new(setup.clone());
            (
                Driver::new(&game),
                game,
                Bot::new(&profile).unwrap(),
                Heard { hears_keys, events: Vec::new(), keys: 0 },
            )
        });
        while sides[1].1.end().is_none() {
            let [fast, plain] = sides.each_mut().map(|(driver, game, bot, heard)| {
                driver.step(game, bot, heard);
                (game.snapshot(), std::mem::take(&mut heard.events))
            });
            assert_eq!(fast, plain, "seed {seed}");
        }
        keys = [0, 1].map(|side| keys[side] + sides[side].3.keys);
        tools += sides[0].1.stats().drills + sides[0].1.stats().bombs;
    }
    assert!(
        keys[0] > 1000 && keys[0] + 3000 < keys[1] && tools > 50,
        "{keys:?} keys, and {tools} uses of tools"
    );
}
