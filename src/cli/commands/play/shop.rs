//! Between runs: the skills for sale.

use bottomwell_document::{Result, printable};
use bottomwell_frontend::Session;
use crossterm::event::KeyCode;

use super::{
    save::Save,
    screen::{Key, Screen, failed},
};

/// Sells skills, saving after each, until the player leaves. Gives the key that they left with.
pub(super) fn visit(
    screen: &mut Screen,
    summary: &[String],
    session: &mut Session,
    save: &mut Save,
) -> Result<Key> {
    let mut chosen = 0;
    let mut message = String::new();
    loop {
        let state = session.state();
        let for_sale = state.progress().for_sale(state.tree());
        chosen = chosen.min(for_sale.len().saturating_sub(1));
        let mut lines = summary.to_vec();
        lines
            .extend([String::new(), format!("SKILLS FOR SALE   You have {} money.", state.progress().money)]);
        let room = screen.rows().saturating_sub(lines.len() + 3).max(1);
        for (i, skill) in for_sale.iter().enumerate().skip((chosen + 1).saturating_sub(room)).take(room) {
            let effects: Vec<_> = skill.effects.iter().map(ToString::to_string).collect();
            lines.push(format!(
                "{} {:<22}{:>5}  {}",
                if i == chosen { '>' } else { ' ' },
                match skill.ranks {
                    1 => skill.name.clone(),
                    ranks => format!("{} {}/{ranks}", skill.name, state.progress().rank(skill) + 1),
                },
                state.progress().price(skill),
                effects.join(", ")
            ));
        }
        lines.extend(for_sale.is_empty().then(|| "  Nothing is for sale.".into()));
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
                let Some(skill) = for_sale.get(chosen).copied().cloned() else { continue };
                message = match session.buy(&skill.id) {
                    Ok(()) => format!("Bought {}.", skill.name),
                    Err(why) => format!("Not bought: {why}."),
                };
                save.write(session)?;
            }
            Some(key @ (Key::Quit | Key::Interrupt(_) | Key::Other(KeyCode::Char('n')))) => return Ok(key),
            _ => {}
        }
    }
}
