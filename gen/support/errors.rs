//! The two kinds of error that have an exit code of their own.

use thiserror::Error;

/// Flags that do not go together.
#[derive(Debug, Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// The hardware failed a check, as opposed to bad input or a broken tool.
#[derive(Debug, Error)]
#[error("{0}")]
pub struct HardwareFault(pub(crate) String);

/// Like `anyhow::ensure!`, for what the hardware must do.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        anyhow::ensure!($condition, $crate::support::errors::HardwareFault(format!($($message)+)))
    };
}
pub(crate) use require;
