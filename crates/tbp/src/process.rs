//! One running bot. Nothing that it does can block us for long, fill our memory, or outlive us.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError},
    },
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::{Value as Json, json};

use crate::messages::Said;

/// How long a bot that has been told to quit may take to save its state.
const TO_QUIT: Duration = Duration::from_secs(5);
/// How long one that has failed is waited for, to learn how it ended.
const TO_END: Duration = Duration::from_millis(200);
const LONGEST_LINE: u64 = 1 << 20;
/// A bot floods if it says this much that we ignore, before one answer.
const MAX_IGNORED: usize = 10_000;
/// So much of the end of its stderr is kept, for an error.
const LAST_WORDS: usize = 600;

/// The ids of the bots that are running.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Kills every bot, and lets no other start: for a process that is about to exit.
pub fn end_all() {
    let running = RUNNING.lock();
    running.iter().copied().for_each(kill_group);
    std::mem::forget(running);
}

#[cfg(unix)]
fn kill_group(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // It may have gone already.
    let _ = Pid::from_raw(id as i32).map(|pid| kill_process_group(pid, Signal::KILL));
}

#[cfg(windows)]
fn kill_group(id: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("sh");
    command.args(["-c", line]).process_group(0);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    // cmd.exe knows no escapes. With /S it takes off the outer quotes, and runs the rest as it stands.
    command.raw_arg(format!("/D /S /C \"{line}\""));
    command
}

/// Each failure is the rest of a sentence about the bot.
pub(crate) struct Process {
    child: Child,
    to_it: SyncSender<Json>,
    from_it: Receiver<Vec<u8>>,
    stderr: Arc<Mutex<Vec<u8>>>,
    /// How long it may take over one answer.
    patience: Duration,
    has_failed: bool,
}

impl Process {
    /// Starts a command line, and greets it.
    pub(crate) fn start(line: &str, patience: Duration) -> Result<Self, String> {
        let mut running = RUNNING.lock();
        let mut command = shell(line);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|cause| format!("could not be started: {cause}"))?;
        running.push(child.id());
        drop(running);

        let (to_it, outgoing) = mpsc::sync_channel(64);
        let (incoming, from_it) = mpsc::sync_channel(16);
        let stderr = Arc::default();
        if let (Some(mut input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        {
            thread::spawn(move || {
                outgoing.iter().try_for_each(|it: Json| input.write_all(format!("{it}\n").as_bytes()))
            });
            thread::spawn(move || pass_lines(output, &incoming));
            let kept = Arc::clone(&stderr);
            thread::spawn(move || keep_end(errors, &kept));
        }

        let mut process = Self { child, to_it, from_it, stderr, patience, has_failed: false };
        process.expect("info", 2 * patience, |said| matches!(said, Said::Info {}).then_some(()))?;
        process.send(json!({ "type": "rules", "randomizer": "seven_bag" }))?;
        process.expect("ready", 2 * patience, |said| matches!(said, Said::Ready {}).then_some(()))?;
        Ok(process)
    }

    pub(crate) fn send(&mut self, message: Json) -> Result<(), String> {
        match self.to_it.try_send(message) {
            Err(TrySendError::Full(_)) => {
                self.has_failed = true;
                Err("does not read what it is sent".into())
            }
            // A bot that has died is found out by its silence, with its last words.
            Ok(()) | Err(TrySendError::Disconnected(_)) => Ok(()),
        }
    }

    pub(crate) fn answer<T>(&mut self, wanted: &str, take: impl Fn(Said) -> Option<T>) -> Result<T, String> {
        self.expect(wanted, self.patience, take)
    }

    fn expect<T>(
        &mut self,
        wanted: &str,
        time: Duration,
        take: impl Fn(Said) -> Option<T>,
    ) -> Result<T, String> {
        self.listen(wanted, time, take).map_err(|what| {
            self.has_failed = true;
            let words =
                String::from_utf8_lossy(&self.stderr.lock()).split_whitespace().collect::<Vec<_>>().join(" ");
            if words.is_empty() { what } else { format!("{what}; its stderr ends: {words}") }
        })
    }

    fn listen<T>(
        &mut self,
        wanted: &str,
        time: Duration,
        take: impl Fn(Said) -> Option<T>,
    ) -> Result<T, String> {
        let deadline = Instant::now() + time;
        for _ in 0..MAX_IGNORED {
            let line = match self.from_it.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => {
                    return Err(format!(
                        "did not send `{wanted}` within {} s (does it flush its output? --outside-timeout-ms gives it longer)",
                        time.as_secs_f64()
                    ));
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.ending(wanted)),
            };
            if line.len() as u64 > LONGEST_LINE {
                return Err("sent a line of over 1 MiB".into());
            }
            let quoted = || String::from_utf8_lossy(line.trim_ascii()).chars().take(100).collect::<String>();
            match serde_json::from_slice(&line) {
                _ if line.trim_ascii().is_empty() => {}
                Ok(Said::Unknown) => {}
                Ok(Said::Error { reason }) => return Err(format!("cannot play: {reason}")),
                Ok(said) => {
                    return take(said).ok_or_else(|| format!("sent `{}` when `{wanted}` was due", quoted()));
                }
                Err(cause) => {
                    return Err(format!(
                        "sent `{}`, which is not a message of the protocol: {cause}",
                        quoted()
                    ));
                }
            }
        }
        Err(format!("sent {MAX_IGNORED} other messages when `{wanted}` was due"))
    }

    fn wait_for_its_end(&mut self, time: Duration) -> Option<std::process::ExitStatus> {
        let deadline = Instant::now() + time;
        loop {
            thread::sleep(Duration::from_millis(5));
            let status = self.child.try_wait().ok().flatten();
            if status.is_some() || Instant::now() > deadline {
                return status;
            }
        }
    }

    fn ending(&mut self, wanted: &str) -> String {
        let how = self
            .wait_for_its_end(TO_END)
            .map_or("closed its output".into(), |status| format!("ended ({status})"));
        format!("{how} when `{wanted}` was due")
    }

    /// Tells it to quit, and closes its input.
    pub(crate) fn dismiss(&mut self) {
        let _ = self.send(json!({ "type": "quit" }));
        self.to_it = mpsc::sync_channel(0).0;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.dismiss();
        self.wait_for_its_end(if self.has_failed { TO_END } else { TO_QUIT });
        kill_group(self.child.id());
        let _ = self.child.wait();
        RUNNING.lock().retain(|&id| id != self.child.id());
    }
}

fn pass_lines(output: impl Read, lines: &SyncSender<Vec<u8>>) {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let read = output.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut line);
        if !matches!(read, Ok(1..)) || lines.send(line).is_err() {
            return;
        }
    }
}

fn keep_end(mut errors: impl Read, kept: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 8192];
    while let Ok(count @ 1..) = errors.read(&mut chunk) {
        let mut kept = kept.lock();
        kept.extend(&chunk[..count]);
        let excess = kept.len().saturating_sub(LAST_WORDS);
        kept.drain(..excess);
    }
}
