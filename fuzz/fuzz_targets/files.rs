//! Every parser. The first byte picks one, so a seed file is a digit and then a sample.

#![no_main]

use std::{path::Path, sync::LazyLock};

use bottomwell_balance::Layers;
use bottomwell_core::{Board, Game, Input, Progress};
use bottomwell_document::{Assignment, Node, Origin, Shape, Source};
use bottomwell_lab::{Plan, Precision, Vary, parse_seeds, parse_shard};
use bottomwell_replay::{Career, Replay};
use bottomwell_stack::{BuiltIn, Stack};

static BUILT_IN: LazyLock<BuiltIn> =
    LazyLock::new(|| BuiltIn { layers: Layers::default(), files: &[], presets: &[] });

/// What loads must be written so that it reads back equal, in each format.
fn balance(lay: impl FnOnce(&mut Layers)) -> Result<(), String> {
    let mut layers = Layers::default();
    lay(&mut layers);
    let balance = layers.resolve().map_err(|error| error.to_string())?;
    layers.warnings(&balance).iter().for_each(|warning| drop(warning.to_string()));
    for (name, text) in
        [("a.toml", balance.to_toml()), ("a.json", balance.to_json()), ("a.csv", balance.to_csv())]
    {
        let mut again = Layers::default();
        again.text(name, &text);
        assert_eq!(again.resolve().unwrap(), balance, "{name}");
    }
    Ok(())
}

fn replay(text: &str) -> Result<(), String> {
    let replay = Replay::from_json(text).map_err(|error| error.to_string())?;
    assert_eq!(Replay::from_json(&replay.to_json()).unwrap(), replay);
    drop((replay.verify().map_err(|error| error.to_string()), replay.timeline().to_string()));
    let replay = replay.refreshed(true);
    replay.verify().unwrap();
    if let Ok(cut) = replay.cut(replay.first_lock().saturating_add(1)..) {
        cut.verify().unwrap();
    }
    Ok(())
}

fn career(text: &str) -> Result<(), String> {
    let career = Career::from_json(text).map_err(|error| error.to_string())?;
    assert_eq!(Career::from_json(&career.to_json().unwrap()).unwrap(), career);
    career.verify().map(drop).map_err(|error| error.to_string())
}

fn snapshot(text: &str) -> Option<()> {
    let mut game = Game::restore(serde_json::from_str(text).ok()?).ok()?;
    for &key in Input::ALL.iter().cycle().take(40) {
        game.apply(game.now().saturating_add(200), key).unwrap();
        drop((game.hud().lines(), game.payout(), game.ghost()));
    }
    Some(())
}

fn flags(text: &str) -> Result<(), String> {
    drop((parse_seeds(text, &Origin::flag("--seeds", text)), parse_shard(text), text.parse::<Precision>()));
    drop((Board::from_text(20, text), Assignment::from_flag("--vary", text).and_then(|all| Vary::new(&all))));
    balance(|layers| layers.set(text))
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((kind, bytes)) = data.split_first() else { return };
    let name = ["a.toml", "a.json", "a.csv", "replay", "plan", "save", "snapshot", "flags", "career"]
        [usize::from(kind.wrapping_sub(b'0') % 9)];
    let Ok(source) = Source::decode(name, bytes) else { return };
    let (text, said) = (source.text(), |error: bottomwell_document::Error| error.to_string());
    let _ = match name {
        "replay" => replay(text),
        "career" => career(text),
        "plan" => Plan::parse(&source, Path::new(""), &Stack::new(&BUILT_IN)).map(drop).map_err(said),
        "save" => Node::parse_json(&source)
            .and_then(|file| Shape::of::<Progress>().read::<Progress>(&file))
            .map(drop)
            .map_err(said),
        "snapshot" => snapshot(text).ok_or_else(String::new),
        "flags" => flags(text),
        _ => balance(|layers| layers.text(name, text)),
    };
});
