//! A game's own data beside ours, under `extra`.

use serde_json::json;

use crate::harness::*;

const ART: &str = r#"
extra.title = "Deep Down"

[walls.roots]
hp = 15 # was 14
extra = { SpriteSheet = "roots.png", sprite_sheet = "other.png", frames = [1, 2.5], tint = { r = 1 } }
archetype.extra.sound = "creak"

[skills.oreMagnet1]
EXTRA = { "with.dot" = true }

[players.extra]
pps = 2.5
extra.portrait = "e.png"

[crowds.few.members]
extra = 3
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("balance/art.toml", ART);
    desk
}

#[test]
fn its_keys_are_kept_exactly_and_an_id_stays_an_id() {
    let desk = desk();
    desk.write(
        "balance/more.csv",
        "walls.roots.extra.tint.g,2\nwalls.roots.extra.Name,root\nwalls.roots.extra.name,Root",
    );
    desk.ok("balance validate --strict");
    let balance = bottomwell::load(desk.path("balance")).unwrap();
    let roots = json!({
        "SpriteSheet": "roots.png", "sprite_sheet": "other.png", "frames": [1, 2.5], "tint": { "r": 1, "g": 2 },
        "Name": "root", "name": "Root",
    });
    assert_eq!(balance.extra("walls.roots"), Some(&roots));
    assert_eq!(balance.extra(""), Some(&json!({ "title": "Deep Down" })));
    assert_eq!(balance.extra("walls.roots.archetype"), Some(&json!({ "sound": "creak" })));
    assert_eq!(balance.extra("skills.oreMagnet1"), Some(&json!({ "with.dot": true })));
    assert_eq!(balance.extra("players.extra"), Some(&json!({ "portrait": "e.png" })));
    assert_eq!([balance.extra("players"), balance.extra("crowds.few.members")], [None, None]);
    assert_eq!(balance.player("extra").unwrap().pps, 2.5);
    assert_eq!(balance.crowd("few").unwrap().members().collect::<Vec<_>>(), [("extra", 3)]);
    let own_files: Vec<_> =
        balance.sources().iter().filter_map(|name| name.rsplit_once("/balance/")).collect();
    assert_eq!(own_files.iter().map(|(_, name)| *name).collect::<Vec<_>>(), ["art.toml", "more.csv"]);

    for format in ["toml", "json", "csv"] {
        let name = format!("{format}/all.{format}");
        desk.write(&name, desk.ok(&format!("balance show --format {format}")).out);
        assert_eq!(
            bottomwell::load(desk.path(&name)).unwrap().extra("walls.roots"),
            Some(&roots),
            "{format}"
        );
        desk.ok(&format!("balance diff balance {format}"));
    }
    desk.write("art2.toml", "walls.roots.extra.tint.r = 0");
    desk.write("same.toml", "# Nothing.");
    assert_says(
        &desk.exits(1, "balance diff same.toml art2.toml").out,
        &["walls.roots.extra.tint.r: 1 -> 0"],
    );
    desk.refuses(
        "balance validate --set walls.roots.extra=3",
        &["`walls.roots.extra` is 3; it must be a table"],
    );
    desk.refuses("balance validate --set walls.extra.hp=3", &["unknown id `extra`"]);
}

#[test]
fn nothing_that_is_played_or_drawn_has_it() {
    let desk = desk();
    desk.ok("replay record --out made/game.json");
    desk.ok("replay record --runs 2 --out made/career.json");
    desk.ok("replay view made/game.json --out made/view.html");
    desk.ok("playtest --out made/play.html");
    desk.ok("sensitivity --games 4 --keys 'walls.roots.*' --out made/keys");
    let made = files(&desk.path("made"));
    assert!(made.len() > 6);
    for (name, bytes) in made {
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            ["roots.png", "creak", "Deep Down", "tint"]
                .iter()
                .all(|word| !text.contains(&format!("\"{word}"))),
            "{name}"
        );
    }
    desk.ok("replay verify made/game.json made/career.json --current --set walls.roots.extra.tint.r=9");
}

#[test]
fn apply_leaves_it_alone_and_never_loses_it() {
    let desk = desk();
    desk.write("tuned.toml", "walls.roots.hp = 20\nwalls.roots.extra.frames = [3]");
    assert_says(&desk.ok("balance apply tuned.toml").err, &["copy this by hand: `walls.roots.extra`"]);
    assert_eq!(desk.read("balance/art.toml"), ART.replace("hp = 15", "hp = 20"));

    let wall = |id: &str, depth: u32, more: &str| {
        format!("[[walls]]\nid = '{id}'\ndepth = {depth}\nhp = 5\narchetype = 'standard'\n{more}\n")
    };
    let own = wall("a", 1, "extra.sprite = 'a.png'") + &wall("b", 2, "extra.sprite = 'b.png'");
    desk.write("listed/rules.toml", &own);
    desk.write("swapped.toml", wall("b", 1, "") + &wall("a", 2, ""));
    desk.refuses("balance apply swapped.toml --to listed", &["would be lost"]);
    assert_eq!(desk.read("listed/rules.toml"), own);
}
