//! The exit status.

/// How a command came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Success,
    /// A check did not pass, a replay diverged, or two replays differ.
    Failed,
    BadInput,
    /// By the signal with this number.
    Interrupted(u8),
}

impl Exit {
    pub(super) fn passed(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Failed }
    }

    pub(super) fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failed => 1,
            Self::BadInput => 2,
            Self::Interrupted(signal) => 128 + signal,
        }
    }
}
