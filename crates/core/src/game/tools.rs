//! Charges, the purse, and arming the piece in play.

use super::{Game, Phase};
use crate::{Event, Listener, Payout, Tool};

impl Game {
    /// The tool that the piece in play is armed with.
    #[inline]
    pub fn armed(&self) -> Option<Tool> {
        if let Phase::Falling(piece) = self.phase { piece.armed } else { None }
    }

    /// How many charges of a tool are left.
    #[inline]
    pub fn charges(&self, tool: Tool) -> u64 {
        self.setup.charges(tool).saturating_sub(self.stats.uses(tool))
    }

    /// The money from ore and coins that has not been spent.
    pub fn purse(&self) -> u64 {
        Payout::purse(&self.stats, &self.setup)
    }

    /// Whether a tool has a charge, or is for sale and the purse can pay for it.
    #[inline]
    pub fn is_available(&self, tool: Tool) -> bool {
        let price = self.setup.rules().tools.price(tool);
        self.charges(tool) > 0 || price > 0 && price <= self.purse()
    }

    /// Disarms a piece that is armed with the tool, or else arms it if the tool is available.
    #[cold]
    pub(super) fn arm(&mut self, tool: Tool, listener: &mut impl Listener) -> bool {
        let armed = Some(tool).filter(|_| self.armed() != Some(tool));
        let can = armed.is_none() || self.is_available(tool);
        let (true, Phase::Falling(piece)) = (can, &mut self.phase) else { return false };
        piece.armed = armed;
        listener.event(self.now, Event::Armed { tool: armed });
        true
    }

    /// Uses up a charge, or else pays.
    #[cold]
    pub(super) fn pay_for(&mut self, tool: Tool, listener: &mut impl Listener) {
        let paid = if self.charges(tool) > 0 { 0 } else { self.setup.rules().tools.price(tool) };
        let uses = match tool {
            Tool::Drill => &mut self.stats.drills,
            Tool::Bomb => &mut self.stats.bombs,
        };
        *uses = uses.saturating_add(1);
        self.stats.spent = self.stats.spent.saturating_add(paid);
        listener.event(self.now, Event::ToolUsed { tool, paid });
    }
}
