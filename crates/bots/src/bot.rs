//! The built-in player: sees, thinks, and presses keys.

use std::fmt;

use bottomwell_core::{Input, Noise, Placement};
use fearless_simd::Simd;

use crate::{
    Keys, Player, Profile, ProfileError, Vectors, View,
    outlook::{Outlook, Prices, clear_called_for},
    pace::{self, Pace},
    pool::Move,
    route,
    search::{Reach, Search},
    shapes::Spot,
    vectors::at_level,
};

const CERTAIN: u32 = 10_000;

/// A player made from a [`Profile`]. It can play any number of games, one after another.
#[derive(Clone)]
pub struct Bot {
    profile: Profile,
    vectors: Vectors,
    prices: Option<Prices>,
    /// The depth of the last wall studied, and the size of clear that it calls for.
    studied: Option<(u64, u8)>,
    search: Search,
    hands: Hands,
}

/// Turns moves into timed keys.
#[derive(Clone)]
struct Hands {
    pace: Pace,
    inputs: Vec<Input>,
    tucks: bool,
}

impl Bot {
    /// A bot that thinks with the [best vector instructions](Vectors::detect) at hand.
    pub fn new(profile: &Profile) -> Result<Self, ProfileError> {
        if let Some(problem) = profile.problems().into_iter().next() {
            return Err(problem);
        }
        Ok(Self {
            profile: profile.clone(),
            vectors: Vectors::detect(),
            prices: None,
            studied: None,
            search: Search::default(),
            hands: Hands { pace: Pace::of(profile), inputs: Vec::new(), tucks: profile.tucks },
        })
    }

    /// The same bot on other vector instructions.
    #[must_use]
    pub fn with_vectors(self, vectors: Vectors) -> Self {
        Self { vectors, ..self }
    }

    /// How many placements it has evaluated since it was made.
    pub fn evaluated(&self) -> u64 {
        self.search.evaluated()
    }

    /// Learns the prices of a new game, and what a new wall calls for.
    #[inline]
    fn take_stock(&mut self, view: &View<'_>) {
        if view.stats().pieces == 0 || self.prices.is_none() {
            (self.prices, self.studied, self.hands.pace) =
                (Some(Prices::of(view)), None, Pace::of(&self.profile));
        }
        if let Some((wall, _)) = view.wall()
            && self.studied.is_none_or(|(depth, _)| depth != wall.depth)
        {
            self.studied = Some((wall.depth, clear_called_for(view, wall)));
        }
    }

    #[inline(always)]
    fn decide<S: Simd>(
        &mut self,
        simd: S,
        view: &View<'_>,
        [mistake, misdrop, which, jitter]: [u32; 4],
        keys: &mut Keys,
    ) {
        let (weights, prices) = (&self.profile.weights, &self.prices.unwrap_or_default());
        let called_for = self.studied.map_or(1, |(_, lines)| lines);
        let outlook = Outlook { view, weights, prices, wall: view.wall().map(|(wall, _)| wall), called_for };
        self.search.run(simd, &outlook, Reach::of(&self.profile));

        let lock_at = self.hands.pace.next_lock(view.now(), jitter);
        let slip = if u64::from(mistake) < self.profile.mistake_bp { 1 + which as usize / 2 } else { 0 };
        let mut rank = if self.search.choice(simd, slip).is_some() { slip } else { 0 };
        loop {
            match self.search.choice(simd, rank) {
                Some(choice) if self.hands.carry_out(view, choice, lock_at, keys) => break,
                Some(_) => rank += 1,
                None => return self.hands.pace.schedule(view, &[Input::HardDrop], lock_at, false, keys),
            }
        }
        if u64::from(misdrop) < self.profile.misdrop_bp {
            let last = keys.0.len() - 1;
            keys.0.insert(last, (keys.0[last].0, if which % 2 == 0 { Input::Left } else { Input::Right }));
        }
    }
}

impl Hands {
    /// Plans the keys for a move, unless the stack or gravity would spoil them.
    #[inline]
    fn carry_out(&mut self, view: &View<'_>, choice: Move, lock_at: u64, keys: &mut Keys) -> bool {
        let spawned = Placement::spawn(choice.spot.piece, view.board().height());
        let from = if choice.holds() { spawned } else { view.piece() };
        self.inputs.clear();
        self.inputs.extend(choice.holds().then_some(Input::Hold));
        if !choice.tucked {
            route::straight(from, choice.spot.placement(), &mut self.inputs);
            self.pace.schedule(view, &self.inputs, lock_at, false, keys);
            if pace::in_open_air(view, keys) || self.works(view, choice.spot, lock_at, keys) {
                return true;
            }
            self.inputs.truncate(choice.holds().into());
        }
        self.tucks
            && view.board().fits(from)
            && route::searched(view.board(), from, choice.spot, &mut self.inputs)
            && self.works(view, choice.spot, lock_at, keys)
    }

    fn works(&self, view: &View<'_>, goal: Spot, lock_at: u64, keys: &mut Keys) -> bool {
        [false, true].into_iter().any(|hurry| {
            self.pace.schedule(view, &self.inputs, lock_at, hurry, keys);
            pace::rehearse(view, keys, Placement::spawn(goal.piece, view.board().height())).map(Spot::of)
                == Some(goal)
        })
    }
}

impl Player for Bot {
    fn play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys) {
        self.take_stock(view);
        let rolls = noise.rolls(view.stats().pieces, [CERTAIN, CERTAIN, 6, 1000]);
        at_level!(self.vectors, simd => self.decide(simd, view, rolls, keys));
    }
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bot")
            .field("profile", &self.profile)
            .field("vectors", &self.vectors.name())
            .finish_non_exhaustive()
    }
}
