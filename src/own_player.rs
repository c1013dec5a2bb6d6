//! A caller's own player, as the lab takes it.

use std::{fmt, sync::Arc};

use bottomwell_bots::{Keys, Player, Profile, View};
use bottomwell_core::Noise;
use bottomwell_document::Result;
use bottomwell_lab::{Guest, Host, Invitation};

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

    pub(crate) fn invitation(&self, records: bool) -> Invitation {
        Invitation { name: self.name.clone(), host: Arc::new(Self { records, ..self.clone() }) }
    }
}

impl Host for OwnPlayer {
    fn seat(&self, _: &Profile) -> Result<Box<dyn Guest>> {
        Ok(Box::new(Seated((self.make)())))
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

struct Seated(Box<dyn Player>);

impl Player for Seated {
    fn play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys) {
        self.0.play(view, noise, keys);
    }
}

impl Guest for Seated {}
