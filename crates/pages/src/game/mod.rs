//! The playtest: the game as one page, with a design and the core inside it.

mod help;
mod shop;

use base64::{Engine, prelude::BASE64_STANDARD};
use bottomwell_core::{KeyRepeat, Progress, Rules, SkillTree};
use bottomwell_document::{counted, grouped, listed};
use bottomwell_replay::Career;
use maud::{Markup, html};
use serde_json::json;

use self::{
    help::{keyboard_dialog, pads, settings, touch_help},
    shop::shop,
};
use crate::{
    shell::{Assets, NO_REQUESTS, bundle, data_element},
    well::{self, well},
};

/// What the crate `wasm` builds to.
const MODULE: &[u8] = include_bytes!("../../web/game/core.wasm");
const SCRIPTS: [&str; 12] = [
    include_str!("../../web/game/engine.js"),
    include_str!("../../web/game/store.js"),
    include_str!("../../web/game/keys.js"),
    include_str!("../../web/game/keyboard.js"),
    include_str!("../../web/game/intent.js"),
    include_str!("../../web/game/inputs.js"),
    include_str!("../../web/game/sound.js"),
    include_str!("../../web/game/card.js"),
    include_str!("../../web/game/run.js"),
    include_str!("../../web/game/careers.js"),
    include_str!("../../web/game/camp.js"),
    include_str!("../../web/game/main.js"),
];
/// The cells that are drawn under the title, from the top down.
const BANNER: [&str; 3] = ["....TTT...", "#%*##T#$%#", "%##.%#*##%"];

/// What a playtest is of.
#[derive(Clone, Copy, Debug)]
pub struct PlayableDesign<'a> {
    /// The rules of every run.
    pub rules: &'a Rules,
    /// What the shop sells.
    pub tree: &'a SkillTree,
    /// What each career begins with.
    pub from: &'a Progress,
    /// The seed of every career's first run. Without one, each career draws its own.
    pub seed: Option<u64>,
}

/// A page on which anyone can play careers of a design, and save them as files.
pub fn game_html(playable: PlayableDesign<'_>) -> String {
    let PlayableDesign { rules, tree, from, seed } = playable;
    let design = json!({ "rules": rules, "skills": tree.skills(), "from": from });
    let seed = seed.map(|seed| seed.to_string());
    // Browsers keep careers under this key, so the same design must always get the same one.
    let key = format!("{:08x}", crc32fast::hash(json!([design, seed]).to_string().as_bytes()));
    let KeyRepeat { delay_ms, shift_ms, soft_drop_ms } = KeyRepeat::default();
    let data = json!({
        "key": key,
        "seed": seed,
        "design": design,
        "repeat": [delay_ms, shift_ms, soft_drop_ms],
        "maxBytes": Career::MAX_BYTES,
        "module": BASE64_STANDARD.encode(MODULE),
    });
    let body = html! {
        (data_element(&data))
        noscript { p.alert { "This game needs a web browser that runs JavaScript. A preview of the file cannot play it." } }
        p.alert #problem role="alert" hidden {}
        p.alert #unstored role="alert" hidden {
            "This browser is not storing your career. Save it as a file before you close or reload this page."
        }
        (title_screen(playable))
        (run_screen())
        (camp_screen(playable))
        main.screen #elsewhere hidden {
            h2 { "This career is open in another tab" }
            p { "Only one tab plays it at a time, so that none of it is lost." }
            button.primary #take-back type="button" { "Play it here" }
        }
        (keyboard_dialog())
        (questions())
    };
    let assets = Assets {
        policy: format!("{NO_REQUESTS} 'wasm-unsafe-eval'"),
        styles: well::styles() + include_str!("../../web/game/game.css"),
        scripts: vec![bundle(well::SCRIPTS.into_iter().chain(SCRIPTS))],
    };
    assets.around("Bottomwell", &body)
}

fn title_screen(PlayableDesign { rules, tree, from, .. }: PlayableDesign<'_>) -> Markup {
    let has_walls = rules.earth.enabled && !rules.walls.is_empty();
    let has_shop = tree.skills().iter().any(|skill| skill.id != SkillTree::START);
    html! {
        main.screen #title hidden {
            p.brand { "Bottomwell playtest" }
            h1 { @if rules.earth.enabled { "How deep can you dig?" } @else { "Clear some lines" } }
            div.cells.banner aria-hidden="true" { @for symbol in BANNER.concat().chars() { div data-cell=(symbol) {} } }
            p {
                "Fill rows with falling pieces to clear them"
                @if rules.earth.enabled { ", and dig down into earth that holds ore and coins" } ". "
                @if has_walls { "Walls stop you until your clears break them. " }
                @if has_shop { "Each run pays money, and money buys skills for the runs after it." }
            }
            (head_start(rules, tree, from))
            div #careers {}
            form #newcomer {
                (name_field("name"))
                button #begin {}
            }
            div.buttons {
                button.lesser #carry type="button" { "Go on from a saved file" }
                input #carried type="file" hidden;
                (settings())
            }
            p.note {
                "Stop whenever you like: this browser keeps your career, unless the window is a private one. "
                "This page sends nothing anywhere. After any run you can save your career as a file, to send back or to go on from elsewhere."
            }
        }
    }
}

fn name_field(id: &str) -> Markup {
    html! {
        label for=(id) { "Your name" }
        input id=(id) required pattern=r".*\S.*" maxlength="40" autocomplete="off";
    }
}

fn questions() -> Markup {
    html! {
        dialog.card #question {
            p {}
            div.buttons { button #yes type="button" {} button.primary #no type="button" autofocus { "Cancel" } }
        }
        dialog.card #renaming { form {
            (name_field("new-name"))
            div.buttons { button type="button" { "Cancel" } button.primary { "Rename" } }
        } }
    }
}

fn head_start(rules: &Rules, tree: &SkillTree, from: &Progress) -> Markup {
    let skills = from.loadout(tree).skills.iter().filter(|id| *id != SkillTree::START).count() as u64;
    let walls = rules.walls.iter().filter(|wall| from.broken_walls.contains(&wall.id));
    let parts = [
        (skills > 0).then(|| counted(skills, "skill")),
        (from.money > 0).then(|| format!("{} money", grouped(from.money))),
    ];
    let parts: Vec<_> =
        parts.into_iter().flatten().chain(walls.map(|wall| format!("{} broken", wall.name))).collect();
    html! { @if !parts.is_empty() { p { "You begin with " (listed(&parts, 8)) "." } } }
}

fn run_screen() -> Markup {
    let latest_news = html! { p.forecast {} ul.sentences.latest aria-live="polite" {} };
    let skills = html! { section.skills { h3 { "Your skills" } ul {} } };
    html! {
        main.screen #run tabindex="-1" hidden {
            aside.help {
                h3.run-number {}
                button #pause type="button" { "Pause" }
                dl.keys {}
                ul.meanings {}
            }
            (well(&html! { div.telling { (latest_news) } }))
            p #count aria-hidden="true" {}
            aside.news { (latest_news) ul.sentences #news aria-live="polite" {} (skills) }
            (pads())
            div #paused role="dialog" aria-label="Paused" { div.card {
                h2 { span.run-number {} span #why-paused {} }
                ul.meanings {}
                div.buttons {
                    button.primary #resume type="button" {}
                    button #to-shop type="button" { "Back to the shop" }
                    button.lesser #stop type="button" { "End this run…" }
                }
                dl.keys.for-keys {}
                (touch_help())
                (skills)
                (ways_out())
                div #paused-file {}
            } }
        }
    }
}

fn ways_out() -> Markup {
    html! { div.buttons { (settings()) button.lesser.to-title type="button" { "All careers" } } }
}

fn camp_screen(playable: PlayableDesign<'_>) -> Markup {
    html! {
        main.screen #camp hidden {
            div.bar {
                p { "You have " strong #wallet {} " money" }
                button #to-file type="button" { "Send back…" }
                button.primary #next type="button" { "Start run " span #next-number {} span.cap {} }
            }
            section.card.pay {
                h3 {}
                h2 #ending tabindex="-1" {}
                table #payslip { tbody {} tfoot { tr { td { "It paid" } td #paid {} } } }
                div #notes {}
                div #at-work {}
                div #ahead {}
                details #runs {
                    summary {}
                    div { table {
                        thead { tr { @for name in ["Run", "Depth", "Lines", "Pay", "Then bought"] { th { (name) } } } }
                        tbody {}
                    } }
                }
            }
            (shop(playable.tree))
            div.card.file { div #camp-file { (file_form()) } (ways_out()) }
            p.card #bought role="status" hidden { span {} button #undo type="button" { "Undo" } }
        }
    }
}

fn file_form() -> Markup {
    html! {
        section #file {
            label for="remark" { "Anything to say? " small { "What was unclear, dull or fun?" } }
            textarea #remark rows="2" maxlength="4000" {}
            button #save type="button" { "Save my career as a file" }
            p #saved role="status" {}
            p.note {
                "The file holds your name, your remark, the design, a random id and seed, and your " span #file-runs {}
                ": each move with its time, what you bought, and how long you paused before the next run. "
                "It holds no date, and nothing about your device."
            }
        }
    }
}
