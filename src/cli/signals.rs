//! Signals. One ends the process with 128 plus its number, but never in the middle of a write.

use std::{
    sync::atomic::{AtomicBool, AtomicU8, Ordering},
    time::Duration,
};

use bottomwell_document::finish_writing;
use bottomwell_results::abandon_drafts;

use super::{console, exit::Exit, terminal::restore_terminal};

/// The number of SIGINT.
pub(super) const INTERRUPT: u8 = 2;
/// How long a command that ends itself is given to do so.
const GRACE: Duration = Duration::from_secs(10);

static DEFERRED: AtomicBool = AtomicBool::new(false);
static CAUGHT: AtomicU8 = AtomicU8::new(0);

/// From now on the command watches [`caught`], saves its work and ends itself.
pub(super) fn defer() {
    DEFERRED.store(true, Ordering::SeqCst);
}

/// The signal that has asked the process to end, if one has.
pub(super) fn caught() -> Option<u8> {
    Some(CAUGHT.load(Ordering::SeqCst)).filter(|&signal| signal > 0)
}

fn end(signal: u8) -> ! {
    CAUGHT.store(signal, Ordering::SeqCst);
    if DEFERRED.load(Ordering::SeqCst) {
        std::thread::sleep(GRACE);
    }
    finish_writing();
    restore_terminal();
    for out in abandon_drafts() {
        console::tell_interrupted(&out);
    }
    bottomwell_tbp::end_all();
    std::process::exit(Exit::Interrupted(signal).code().into())
}

/// If this fails, a signal still leaves no false result: only a hidden draft.
#[cfg(unix)]
pub(super) fn listen() {
    use signal_hook::{
        consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ},
        iterator::Signals,
    };
    // With SIGXFSZ caught, a write past `ulimit -f` fails as one to a full disk does.
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal));
    if let Ok(mut signals) = Signals::new(wanted) {
        std::thread::spawn(move || {
            if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
                end(signal as u8)
            }
        });
    }
}

#[cfg(not(unix))]
pub(super) fn listen() {
    let _ = ctrlc::set_handler(|| end(INTERRUPT));
}

/// Whether the process was started with a signal ignored, as by `nohup`.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe crate reads a signal's action")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Stops the process until its shell continues it, as Ctrl-Z does.
pub(super) fn suspend() {
    #[cfg(unix)]
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTSTP);
}
