//! Taking the terminal over for a game, and giving it back however the process ends.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering},
};

use crossterm::{
    cursor::{Hide, Show},
    event::{
        DisableFocusChange, EnableFocusChange, KeyboardEnhancementFlags, PopKeyboardEnhancementFlags,
        PushKeyboardEnhancementFlags,
    },
    execute,
    terminal::{self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen},
};

static TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) fn take_terminal() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, Hide, EnableFocusChange)?;
    // This asks to be told when keys are released. A terminal that cannot do that ignores it, and Windows, which always
    // does, refuses it.
    let releases =
        KeyboardEnhancementFlags::DISAMBIGUATE_ESCAPE_CODES | KeyboardEnhancementFlags::REPORT_EVENT_TYPES;
    let _ = execute!(io::stdout(), PushKeyboardEnhancementFlags(releases));
    Ok(())
}

/// Gives the terminal back, if it was taken.
pub(super) fn restore_terminal() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // If the terminal has gone, there is nothing to restore.
        let _ = execute!(io::stdout(), PopKeyboardEnhancementFlags);
        let _ = execute!(io::stdout(), DisableFocusChange, Show, EnableLineWrap, LeaveAlternateScreen)
            .and(terminal::disable_raw_mode());
    }
}
