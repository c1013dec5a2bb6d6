//! Between runs: the skills for sale.

use std::path::Path;

use bottomwell_balance::save_progress;
use bottomwell_core::{Progress, SkillTree};
use bottomwell_document::{Result, printable};
use crossterm::event::KeyCode;

use super::screen::{Key, Screen, failed};

/// Sells skills, saving after each, until the player leaves. Gives the key that they left with.
pub(super) fn visit(
    screen: &mut Screen,
    summary: &[String],
    tree: &SkillTree,
    progress: &mut Progress,
    save: &Path,
) -> Result<Key> {
    let (mut chosen, mut message) = (0, String::new());
    loop {
        let for_sale = progress.for_sale(tree);
        chosen = chosen.min(for_sale.len().saturating_sub(1));
        let mut lines = summary.to_vec();
        lines.extend([String::new(), format!("SKILLS FOR SALE   You have {} money.", progress.money)]);
        let room = screen.rows().saturating_sub(lines.len() + 3).max(1);
        for (i, skill) in for_sale.iter().enumerate().skip((chosen + 1).saturating_sub(room)).take(room) {
            let effects: Vec<_> = skill.effects.iter().map(ToString::to_string).collect();
            lines.push(format!(
                "{} {:<22}{:>5}  {}",
                if i == chosen { '>' } else { ' ' },
                skill.name,
                skill.cost,
                effects.join(", ")
            ));
        }
        lines.extend(for_sale.is_empty().then(|| "  There is nothing left to buy.".into()));
        lines.extend([
            String::new(),
            "Up, Down: choose   Enter: buy   N: next run   Q: quit".into(),
            message.clone(),
        ]);
        screen.show(lines.iter().map(|line| printable(line).into()).collect()).map_err(failed)?;

        match screen.key().map_err(failed)? {
            Some(Key::Other(KeyCode::Up)) => chosen = chosen.saturating_sub(1),
            Some(Key::Other(KeyCode::Down)) => chosen += 1,
            Some(Key::Other(KeyCode::Enter)) => {
                let Some(skill) = for_sale.get(chosen) else { continue };
                message = match progress.buy(tree, &skill.id) {
                    Ok(()) => save_progress(save, progress).map(|()| format!("Bought {}.", skill.name))?,
                    Err(why) => format!("Not bought: {why}."),
                };
            }
            Some(key @ (Key::Quit | Key::Interrupt | Key::Other(KeyCode::Char('n')))) => return Ok(key),
            _ => {}
        }
    }
}
