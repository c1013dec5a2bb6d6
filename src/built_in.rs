//! The data that is compiled in, so that the program works in any folder.

use std::{path::Path, sync::LazyLock};

use bottomwell_balance::{Balance, Layers};
use bottomwell_stack::{BuiltIn, Stack};

pub(crate) const FILES: [(&str, &str); 3] = [
    ("rules.toml", include_str!("../balance/rules.toml")),
    ("skilltree.json", include_str!("../balance/skilltree.json")),
    ("players.toml", include_str!("../balance/players.toml")),
];

const PRESETS: [(&str, &str); 5] = [
    ("arcade", include_str!("../balance/presets/arcade.toml")),
    ("balanced", include_str!("../balance/presets/balanced.toml")),
    ("classic", include_str!("../balance/presets/classic.toml")),
    ("endless", include_str!("../balance/presets/endless.toml")),
    ("frontier", include_str!("../balance/presets/frontier.toml")),
];

/// The built-in rules, skill tree and players, ready for more layers.
///
/// ```
/// let balance = bottomwell::layers().resolve()?;
/// assert_eq!(balance.player("expert").unwrap().pps, 3.0);
/// # Ok::<(), bottomwell_balance::Error>(())
/// ```
pub fn layers() -> Layers {
    let mut layers = Layers::default();
    for (name, text) in FILES {
        layers.text(&format!("built-in {name}"), text);
    }

    layers
}

/// A balance file or folder laid over the built-in data. Unlike the command, it looks for no `balance/`, and
/// prints nothing: read [`Balance::warnings`] for what looks unmeant, such as an empty file.
pub fn load(path: impl AsRef<Path>) -> Result<Balance, bottomwell_balance::Error> {
    let mut layers = layers();
    layers.path(path);
    layers.resolve()
}

/// Each built-in preset's name and TOML, for [`Layers::text`].
pub fn presets() -> impl Iterator<Item = (&'static str, &'static str)> {
    PRESETS.into_iter()
}

/// The built-in data, with no layer over it.
pub(crate) fn stack() -> Stack {
    static BUILT_IN: LazyLock<BuiltIn> =
        LazyLock::new(|| BuiltIn { layers: layers(), files: &FILES, presets: &PRESETS });
    Stack::new(&BUILT_IN)
}
