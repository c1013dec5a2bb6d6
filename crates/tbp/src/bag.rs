//! What is left in the bag, worked out as a person would: from the pieces that have been seen.

use bottomwell_bots::View;
use bottomwell_core::Piece;

/// The pieces of one game in the order in which they were dealt, as far as they have been seen.
#[derive(Default)]
pub(crate) struct Dealt(Vec<Option<Piece>>);

impl Dealt {
    /// Takes in a view, and gives the pieces that the bag holds after its queue. That is never none.
    pub(crate) fn bag_after_queue(&mut self, view: &View<'_>) -> Vec<Piece> {
        // A first hold takes one more piece, which is never seen in play if there is no queue.
        let current = view.stats().pieces as usize + usize::from(view.held().is_some());
        let end = current + 1 + view.queue().len();
        self.0.resize(end, None);
        if view.can_hold() || view.held().is_none() {
            self.0[current] = Some(view.piece().piece);
        }
        for (place, piece) in self.0[current + 1..].iter_mut().zip(view.queue()) {
            *place = Some(piece);
        }
        let drawn = &self.0[end - end % Piece::ALL.len()..];
        Piece::ALL.into_iter().filter(|&piece| !drawn.contains(&Some(piece))).collect()
    }
}

#[cfg(test)]
mod tests {
    use bottomwell_core::{Game, Input, Loadout, Rules, Setup};

    use super::*;

    #[test]
    fn the_bag_holds_just_the_pieces_that_come_next() {
        let game = |next_queue| {
            let mut rules = Rules::default();
            rules.board.next_queue = next_queue;
            rules.board.open_rows = 24;
            Game::new(Setup::new(&rules.check().unwrap(), Loadout::default(), 5))
        };
        // The second game is the first with a longer queue, which shows what the first has yet to.
        let mut games = [game(3), game(14)];
        let mut dealt = Dealt::default();
        for turn in 0..9 {
            let [near, far] = games.each_ref().map(|game| View::of(game).unwrap());
            let bag = dealt.bag_after_queue(&near);
            assert!(
                !bag.is_empty() && far.queue().skip(3).take(bag.len()).all(|piece| bag.contains(&piece)),
                "{turn}"
            );
            assert_eq!(bag.len(), 7 - (turn + 4 + usize::from(turn > 2)) % 7);
            for game in &mut games {
                for key in (turn % 3 == 2).then_some(Input::Hold).into_iter().chain([Input::HardDrop]) {
                    game.apply(game.now(), key).unwrap();
                }
            }
        }
    }
}
