//! The built-in player: sees, thinks, and presses keys.

use std::fmt;

use bottomwell_core::{Input, Noise, Placement, Rules, Setup, Wall};
use fearless_simd::Simd;

use crate::{
    Aim, Hands, Keys, Player, Profile, ProfileError, Vectors, View,
    columns::Columns,
    evaluate::BIAS,
    field::Field,
    luck::Luck,
    outlook::{Outlook, Position, Prices, clear_called_for},
    pace::share_of_time_lost,
    pool::{Move, SLOTS, Source},
    shapes::Spot,
    tools,
    trials::Trials,
    vectors::at_level,
    waver::Waver,
    {expand::Reach, search::Search},
};

/// A player made from a [`Profile`]. It can play any number of games, one after another.
#[derive(Clone)]
pub struct Bot {
    profile: Profile,
    aim: Option<Aim>,
    vectors: Vectors,
    cache: Option<GameCache>,
    search: Search,
    hands: Hands,
}

/// What a bot has learnt about the game in hand, which holds for the same setup on any seed.
#[derive(Clone)]
struct GameCache {
    /// While this is held, no other game's modifiers can have their address.
    setup: Setup,
    /// How many pieces had locked when it last looked.
    pieces: u64,
    prices: Prices,
    /// The depth of each wall that it has studied, and the size of clear that this calls for. The last met is last.
    studied: Vec<(u64, u8)>,
}

impl GameCache {
    fn of(view: &View<'_>, aim: Option<Aim>) -> Self {
        let prices = aim.map_or_else(|| Prices::of(view), |aim| aim.prices(view));
        Self { setup: view.setup().clone(), pieces: 0, prices, studied: Vec::new() }
    }

    #[inline(always)]
    fn outlook<'a>(&'a self, view: &'a View<'a>, profile: &'a Profile) -> Outlook<'a> {
        let called_for = self.studied.last().map_or(1, |&(_, lines)| lines);
        Outlook {
            view,
            weights: &profile.weights,
            prices: &self.prices,
            wall: view.wall().map(|(wall, _)| wall),
            called_for,
        }
    }

    #[inline]
    fn shares_its_setup_with(&self, view: &View<'_>) -> bool {
        std::ptr::eq(self.setup.modifiers(), view.setup().modifiers())
    }

    #[cold]
    fn meet(&mut self, view: &View<'_>, wall: &Wall) {
        let known = self.studied.iter().position(|&(depth, _)| depth == wall.depth);
        let entry =
            known.map_or_else(|| (wall.depth, clear_called_for(view, wall)), |nth| self.studied.remove(nth));
        self.studied.push(entry);
    }

    /// Whether a view could be of the same game, further on.
    #[inline]
    fn leads_to(&self, view: &View<'_>) -> bool {
        let (own, seen) = (&self.setup, view.setup());
        let is_alike =
            || std::ptr::eq::<Rules>(&**own.rules(), view.rules()) && own.modifiers() == seen.modifiers();
        view.stats().pieces >= self.pieces.max(1) && (self.shares_its_setup_with(view) || is_alike())
    }
}

/// A move as a bot sees it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    pub at: Placement,
    pub holds: bool,
    pub tucked: bool,
    pub score: i32,
}

impl Bot {
    /// A bot that thinks with the [best vector instructions](Vectors::detect) at hand.
    pub fn new(profile: &Profile) -> Result<Self, ProfileError> {
        if let Some(problem) = profile.problems().into_iter().next() {
            return Err(problem);
        }
        Ok(Self {
            profile: profile.clone(),
            aim: None,
            vectors: Vectors::detect(),
            cache: None,
            search: Search::default(),
            hands: Hands::of(profile),
        })
    }

    /// The same bot on other vector instructions.
    #[must_use]
    pub fn with_vectors(self, vectors: Vectors) -> Self {
        Self { vectors, ..self }
    }

    /// The same bot with the same hands, going for one thing alone.
    #[doc(hidden)]
    #[must_use]
    pub fn aiming(mut self, aim: Aim) -> Self {
        (self.aim, self.cache) = (Some(aim), None);
        self.profile.weights = aim.weights(self.profile.weights);
        self.hands.drops_softly = aim == Aim::SoftDrops;
        self
    }

    /// How many placements it has evaluated since it was made.
    pub fn evaluated(&self) -> u64 {
        self.search.evaluated()
    }

    /// Every move that it can see, best first.
    #[doc(hidden)]
    pub fn rank(&mut self, view: &View<'_>) -> Vec<Ranked> {
        self.take_stock(view);
        at_level!(self.vectors, simd => self.rank_with(simd, view))
    }

    #[inline(always)]
    fn rank_with<S: Simd>(&mut self, simd: S, view: &View<'_>) -> Vec<Ranked> {
        let mut moves = Vec::with_capacity(SLOTS);
        let Some(cache) = &self.cache else { return moves };
        let (outlook, position) = (cache.outlook(view, &self.profile), Position::of(simd, view));
        self.search.run(&mut Trials::new(simd, &outlook, &position), Reach::of(&self.profile));
        while let Some(next) = self.search.choice(simd, moves.len()) {
            moves.push(Ranked {
                at: next.spot.placement(),
                holds: next.holds(),
                tucked: next.tucked,
                score: next.score.wrapping_sub(BIAS) as i32,
            });
        }
        moves
    }

    /// Whether a placement would leave more empty cells with no way to the sky than there are now.
    #[doc(hidden)]
    pub fn seals(&self, view: &View<'_>, at: Placement) -> bool {
        at_level!(self.vectors, simd => Field::of(simd, view.board()).vector(simd).is_sealed_by(Spot::of(at)))
    }

    /// Learns the prices of a new game, and what a new wall calls for. True if the game is new.
    #[inline]
    fn take_stock(&mut self, view: &View<'_>) -> bool {
        let is_new = !self.cache.as_ref().is_some_and(|cache| cache.leads_to(view));
        if is_new {
            self.cache.take_if(|cache| !cache.shares_its_setup_with(view));
        }
        let cache = self.cache.get_or_insert_with(|| GameCache::of(view, self.aim));
        cache.pieces = view.stats().pieces;
        if let Some((wall, _)) = view.wall()
            && cache.studied.last().is_none_or(|&(depth, _)| depth != wall.depth)
        {
            cache.meet(view, wall);
        }
        is_new
    }

    #[inline(always)]
    fn decide<S: Simd>(&mut self, simd: S, view: &View<'_>, luck: Luck, keys: &mut Keys) {
        let Self { profile, aim, cache: Some(cache), search, hands, .. } = self else { return };
        let (outlook, position) = (cache.outlook(view, profile), Position::of(simd, view));
        let mut root = Trials::new(simd, &outlook, &position);
        let tucks = profile.tucks && u64::from(luck.overlook) >= profile.overlook_bp;
        search.run(&mut root, Reach { tucks, ..Reach::of(profile) });
        let lock_at = hands.pace.next_lock(view.now(), &luck);
        let slips = u64::from(luck.mistake) < profile.mistake_bp;
        let waver = Waver::of(profile, share_of_time_lost(profile.fluster, view, lock_at));

        if !view.is_first_version()
            && !slips
            && let Some(plain) = search.best_score()
            && let Some(found) =
                tools::worthwhile(&mut root, profile, plain, &luck, *aim != Some(Aim::Charges))
        {
            let source = Source { parent: 0, dealt: Some(found.spot.piece) };
            let choice = Move { source, spot: found.spot, tucked: false, score: 0 };
            if hands.carry_out(view, choice, Some(found.tool), lock_at, keys) {
                return luck.misdrop(profile, keys);
            }
        }
        let mut meant = match waver {
            Some(waver) if !slips => waver.choose(search, &root, luck.whim),
            _ => {
                let slip = 1 + luck.which as usize / 2;
                let rank = if slips && search.choice(simd, slip).is_some() { slip } else { 0 };
                search.choice(simd, rank).map(|choice| (rank, choice))
            }
        };
        while let Some((rank, choice)) = meant {
            if hands.carry_out(view, choice, None, lock_at, keys) {
                return luck.misdrop(profile, keys);
            }
            meant = search.choice(simd, rank + 1).map(|choice| (rank + 1, choice));
        }
        hands.pace.schedule(view, &[Input::HardDrop], lock_at, false, keys);
    }
}

impl Player for Bot {
    fn play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys) {
        if self.take_stock(view) {
            self.hands.begin_game(noise);
        }
        at_level!(self.vectors, simd => self.decide(simd, view, Luck::of_piece(noise, view.stats().pieces), keys));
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
