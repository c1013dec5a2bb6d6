//! The terminal in raw mode: whole frames out, keys in.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

use bottomwell_document::Error;
use crossterm::{
    cursor::MoveTo,
    event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers},
    queue,
    style::Print,
    terminal::{self, Clear, ClearType},
};

use crate::cli::{
    signals,
    terminal::{restore_terminal, take_terminal},
};

const FRAME: Duration = Duration::from_millis(16);

pub(super) fn failed(cause: io::Error) -> Error {
    Error::io("use", Path::new("the terminal"), cause)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Quit,
    /// Ctrl-C, or the signal with this number.
    Interrupt(u8),
    /// The process is back from Ctrl-Z, or the window has lost its focus.
    Away,
    /// A press, or the terminal's own repeat of one. Letters are in lower case.
    Other(KeyCode),
    Released(KeyCode),
}

pub(super) struct Screen {
    shown: Vec<String>,
    events: Receiver<io::Result<Event>>,
    /// Whether the terminal has told of a key's release. Most never do.
    tells_releases: bool,
    pub(super) color: bool,
}

impl Screen {
    pub(super) fn open() -> io::Result<Self> {
        let (sender, events) = mpsc::channel();
        let color = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let screen = Self { shown: Vec::new(), events, tells_releases: false, color };
        take_terminal()?;
        // A read never returns once the window has closed, and the run must still be saved.
        std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
        Ok(screen)
    }

    pub(super) fn rows(&self) -> usize {
        terminal::size().ok().map(|(_, rows)| rows.into()).filter(|&rows| rows > 0).unwrap_or(40)
    }

    pub(super) fn show(&mut self, lines: Vec<String>) -> io::Result<()> {
        if lines != self.shown {
            // A console without escape codes is driven by calls, and crossterm flushes what it has written before each.
            let mut frame = BufWriter::with_capacity(1 << 16, io::stdout());
            for (row, line) in (0..).zip(lines.iter().take(self.rows())) {
                queue!(frame, MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))?;
            }
            queue!(frame, Clear(ClearType::FromCursorDown))?;
            frame.flush()?;
            self.shown = lines;
        }
        Ok(())
    }

    /// Whether this key can be taken as held until its release is told. A letter's release may be spelt otherwise than
    /// its press, and only arrows repeat, so only those are.
    pub(super) fn tells_release_of(&self, key: KeyCode) -> bool {
        self.tells_releases && matches!(key, KeyCode::Left | KeyCode::Right | KeyCode::Down)
    }

    /// The next key, if one comes within a frame.
    pub(super) fn key(&mut self) -> io::Result<Option<Key>> {
        if let Some(signal) = signals::caught() {
            return Ok(Some(Key::Interrupt(signal)));
        }
        match self.events.recv_timeout(FRAME) {
            Ok(Ok(Event::Key(key))) if key.kind == KeyEventKind::Release => {
                self.tells_releases = true;
                Ok(Some(Key::Released(key.code)))
            }
            Ok(Ok(Event::FocusLost)) => Ok(Some(Key::Away)),
            Ok(Ok(Event::Key(key))) => self.read(key),
            Ok(Ok(_)) => {
                self.shown.clear();
                Ok(None)
            }
            Ok(Err(cause)) => Err(cause),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(gone) => Err(io::Error::other(gone)),
        }
    }

    fn read(&mut self, key: KeyEvent) -> io::Result<Option<Key>> {
        let with_control = key.modifiers.contains(KeyModifiers::CONTROL);
        Ok(match key.code {
            KeyCode::Char('c') if with_control => Some(Key::Interrupt(signals::INTERRUPT)),
            KeyCode::Char('z') if with_control => {
                restore_terminal();
                signals::suspend();
                take_terminal()?;
                self.shown.clear();
                Some(Key::Away)
            }
            KeyCode::Char(_) if with_control || key.modifiers.contains(KeyModifiers::ALT) => None,
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => Some(Key::Quit),
            KeyCode::Char(letter) => Some(Key::Other(KeyCode::Char(letter.to_ascii_lowercase()))),
            code => Some(Key::Other(code)),
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore_terminal();
    }
}
