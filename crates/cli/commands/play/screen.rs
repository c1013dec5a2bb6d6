//! The terminal in raw mode: whole frames out, keys in.

use std::{
    io::{self, Write},
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use bottomwell_document::Error;
use crossterm::{
    cursor::{Hide, MoveTo, Show},
    event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
    execute, queue,
    style::Print,
    terminal::{
        self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
    },
};

static TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) fn failed(cause: io::Error) -> Error {
    Error::io("use", Path::new("the terminal"), cause)
}

/// Gives the terminal back, if a [`Screen`] has it.
pub(crate) fn restore_terminal() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // If the terminal has gone, there is nothing to restore.
        let _ = execute!(io::stdout(), Show, EnableLineWrap, LeaveAlternateScreen)
            .and(terminal::disable_raw_mode());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Quit,
    Interrupt,
    /// Letters are in lower case.
    Other(KeyCode),
}

pub(super) struct Screen {
    shown: Vec<String>,
    pub(super) color: bool,
}

impl Screen {
    pub(super) fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        let screen = Self {
            shown: Vec::new(),
            color: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        };
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, Hide).map(|()| screen)
    }

    pub(super) fn rows(&self) -> usize {
        terminal::size().ok().map(|(_, rows)| rows.into()).filter(|&rows| rows > 0).unwrap_or(40)
    }

    pub(super) fn show(&mut self, lines: Vec<String>) -> io::Result<()> {
        if lines != self.shown {
            let mut frame = Vec::new();
            for (row, line) in (0..).zip(lines.iter().take(self.rows())) {
                queue!(frame, MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))?;
            }
            queue!(frame, Clear(ClearType::FromCursorDown))?;
            io::stdout().write_all(&frame).and_then(|()| io::stdout().flush())?;
            self.shown = lines;
        }
        Ok(())
    }

    /// The next key, if one comes within a frame.
    pub(super) fn key(&mut self) -> io::Result<Option<Key>> {
        if !event::poll(Duration::from_millis(16))? {
            return Ok(None);
        }
        let Event::Key(key) = event::read()? else {
            self.shown.clear();
            return Ok(None);
        };
        Ok((key.kind != KeyEventKind::Release).then(|| match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => Key::Interrupt,
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => Key::Quit,
            KeyCode::Char(letter) => Key::Other(KeyCode::Char(letter.to_ascii_lowercase())),
            code => Key::Other(code),
        }))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore_terminal();
    }
}
