//! The two kinds of error that have an exit code of their own.

use thiserror::Error;

/// Flags that do not go together.
#[derive(Debug, Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// The hardware failed a check, as opposed to bad input or a broken tool.
#[derive(Debug, Error)]
#[error("{message}")]
pub struct HardwareFault {
    message: String,
    is_breakdown: bool,
}

impl HardwareFault {
    /// The hardware did something wrong.
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_breakdown: false }
    }

    /// The hardware gave no answer, or said itself that it failed, so another device may do the work.
    pub(crate) fn breakdown(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_breakdown: true }
    }

    pub(crate) fn is_breakdown(&self) -> bool {
        self.is_breakdown
    }
}

/// Like `anyhow::ensure!`, for what the hardware must do.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        anyhow::ensure!($condition, $crate::support::errors::HardwareFault::new(format!($($message)+)))
    };
}
pub(crate) use require;

/// Like `require!`, where a failure is a breakdown.
macro_rules! require_working {
    ($condition:expr, $($message:tt)+) => {
        anyhow::ensure!($condition, $crate::support::errors::HardwareFault::breakdown(format!($($message)+)))
    };
}
pub(crate) use require_working;
