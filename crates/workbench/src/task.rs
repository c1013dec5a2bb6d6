//! Work on a thread of its own, whose latest result can be waited for.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use bottomwell_document::Result;
use bottomwell_lab::{Harness, RunCache, Steps};
use parking_lot::{Condvar, Mutex};

/// A request waits this long for news, which is also how soon a changed file is noticed.
const LONGEST_WAIT: Duration = Duration::from_millis(300);
/// Work that nobody has asked about for this long is given up.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Task<T> {
    stop: Arc<AtomicBool>,
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    /// Counts the results so far.
    version: u64,
    latest: Option<Result<Arc<T>>>,
    asked: Instant,
}

/// A task that stops when this is dropped.
pub(crate) struct Running<T>(pub(crate) Arc<Task<T>>);

impl<T: Send + Sync + 'static> Running<T> {
    /// `work` publishes its results as they come. An error ends it, and is its last result.
    pub(crate) fn start(work: impl FnOnce(&Task<T>) -> Result<()> + Send + 'static) -> Self {
        let state = Mutex::new(State { version: 0, latest: None, asked: Instant::now() });
        let task = Arc::new(Task { stop: Arc::default(), state, changed: Condvar::new() });
        let own = task.clone();
        std::thread::spawn(move || {
            if let Err(error) = work(&own)
                && !own.is_stopped()
            {
                own.set(Err(error));
            }
        });
        Self(task)
    }
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.0.stop.store(true, Ordering::Relaxed);
        self.0.changed.notify_all();
    }
}

impl<T> Task<T> {
    /// Does some work in a harness that plays until the task is stopped, or until its tab seems to have been closed.
    pub(crate) fn in_harness<R>(
        &self,
        cache: &RunCache,
        listener: impl Fn(Steps) + Sync,
        work: impl FnOnce(&Harness<'_>) -> R,
    ) -> R
    where
        T: Send + Sync,
    {
        let listen = |steps| {
            if self.state.lock().asked.elapsed() > PATIENCE {
                self.stop.store(true, Ordering::Relaxed);
            }
            listener(steps);
        };
        work(&Harness::new(cache.clone(), &listen).stopped_by(self.stop.clone()))
    }

    pub(crate) fn publish(&self, result: T) {
        self.set(Ok(Arc::new(result)));
    }

    fn set(&self, result: Result<Arc<T>>) {
        let mut state = self.state.lock();
        state.version += 1;
        state.latest = Some(result);
        self.changed.notify_all();
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Its latest result with that one's version, after a short wait for one newer than `seen`.
    pub(crate) fn latest(&self, seen: Option<u64>) -> (u64, Option<Result<Arc<T>>>) {
        let is_old = |state: &mut State<T>| Some(state.version) == seen && !self.is_stopped();
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, is_old, LONGEST_WAIT);
        state.asked = Instant::now();
        (state.version, state.latest.clone())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use bottomwell_document::error;

    use super::*;

    #[test]
    fn results_come_in_turn_and_dropping_a_task_stops_its_work() {
        let (ended, has_ended) = mpsc::channel();
        let running = Running::start(move |task: &Task<u8>| {
            task.publish(7);
            while !task.is_stopped() {
                std::thread::yield_now();
            }
            ended.send(()).unwrap();
            Err(error!("stopped"))
        });
        let task = running.0.clone();
        while task.latest(Some(0)).0 == 0 {}
        drop(running);
        has_ended.recv().unwrap();
        // The error of work that was stopped is nobody's news.
        let (version, latest) = task.latest(None);
        assert_eq!((version, *latest.unwrap().unwrap()), (1, 7));
    }
}
