//! A caller's own player, as the lab takes it.

use std::{fmt, sync::Arc};

use bottomwell_bots::{Keys, Player, Profile, View};
use bottomwell_core::Noise;
use bottomwell_document::Result;
use bottomwell_lab::{ExternalPlayer, NamedFactory, PlayerFactory};

type Maker = Arc<dyn Fn() -> Box<dyn Player> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct OwnPlayer {
    name: String,
    make: Maker,
    records: bool,
}

impl OwnPlayer {
    pub(crate) fn new<P: Player + 'static>(name: &str, make: impl Fn() -> P + Send + Sync + 'static) -> Self {
        Self { name: name.into(), make: Arc::new(move || Box::new(make())), records: false }
    }

    pub(crate) fn factory(&self, records: bool) -> NamedFactory {
        NamedFactory { name: self.name.clone(), factory: Arc::new(Self { records, ..self.clone() }) }
    }
}

impl PlayerFactory for OwnPlayer {
    fn new_player(&self, _: &Profile) -> Result<Box<dyn ExternalPlayer>> {
        Ok(Box::new(Started((self.make)())))
    }

    fn is_recorded(&self) -> bool {
        self.records
    }
}

impl fmt::Debug for OwnPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "OwnPlayer({})", self.name)
    }
}

struct Started(Box<dyn Player>);

impl Player for Started {
    fn play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys) {
        self.0.play(view, noise, keys);
    }
}

impl ExternalPlayer for Started {}
