//! The data that is compiled in, so that the program works in any folder.

use bottomwell_balance::Layers;
use bottomwell_lab::BuiltIn;

pub(crate) const FILES: [(&str, &str); 3] = [
    ("rules.toml", include_str!("../../balance/rules.toml")),
    ("skilltree.json", include_str!("../../balance/skilltree.json")),
    ("players.toml", include_str!("../../balance/players.toml")),
];

const PRESETS: [(&str, &str); 3] = [
    ("arcade", include_str!("../../balance/presets/arcade.toml")),
    ("classic", include_str!("../../balance/presets/classic.toml")),
    ("endless", include_str!("../../balance/presets/endless.toml")),
];

pub(crate) const OVERVIEW: &str = include_str!("../../plans/overview.toml");

/// The built-in rules, skill tree and players, ready for more layers.
///
/// ```
/// let balance = bottomwell::layers().resolve()?;
/// assert_eq!(balance.player("expert").unwrap().pps, 3.0);
/// # Ok::<(), bottomwell_balance::Error>(())
/// ```
pub fn layers() -> Layers {
    let mut layers = Layers::default();
    FILES.iter().for_each(|(name, text)| layers.text(&format!("built-in {name}"), text));
    layers
}

pub(crate) fn built_in() -> BuiltIn {
    BuiltIn { layers: layers(), presets: &PRESETS }
}
