//! Registers and memory behind one trait, and the host code that runs a job on any such device.

mod card;
pub mod host;
mod layout;
mod session;
pub mod simulator;

use std::fmt;
use std::ops::Range;

use anyhow::Result;

use crate::interface::registers::{AP_START, CONTROL};
use crate::job::Counters;
pub use card::Card;
pub use layout::{Access, Layout, Placement, Region, job_bytes};
pub use session::{Session, Totals};
use simulator::Simulator;

/// A kernel with its memory: simulated, or on a card.
pub trait Device {
    /// Where its figures come from, as reports spell it.
    fn source(&self) -> &'static str;

    /// The addresses that a master port reaches. Two ports' ranges are the same or apart.
    fn memory(&self, port: usize) -> Range<u64>;

    fn read_register(&mut self, offset: u32) -> Result<u32>;
    fn write_register(&mut self, offset: u32, value: u32) -> Result<()>;
    fn read_memory(&mut self, address: u64, bytes: &mut [u8]) -> Result<()>;
    fn write_memory(&mut self, address: u64, bytes: &[u8]) -> Result<()>;

    /// Announces the next job's buffers, before the inputs are written.
    fn prepare(&mut self, _layout: &Layout) -> Result<()> {
        Ok(())
    }

    fn start(&mut self) -> Result<()> {
        self.write_register(CONTROL, AP_START)
    }

    /// Returns once `ap_done` was read, telling `progress` the cycles so far. A time-out is a `HardwareFault`.
    fn wait_for_done(&mut self, ideal_cycles: u64, progress: &mut dyn FnMut(u64)) -> Result<()>;

    /// Compares the kernel's counters with what the device saw for itself, if it can see.
    fn audit(&mut self, _counters: Counters) -> Result<()> {
        Ok(())
    }

    /// Ends the work, reporting what dropping the device would keep quiet.
    fn close(&mut self) -> Result<()> {
        Ok(())
    }

    /// Stalls and faults can be had only in simulation.
    fn simulator(&mut self) -> Option<&mut Simulator> {
        None
    }
}

/// The hardware failed a check, as opposed to bad input or a broken tool.
#[derive(Debug)]
pub struct HardwareFault(pub String);

impl fmt::Display for HardwareFault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for HardwareFault {}

/// Like `anyhow::ensure!`, for what the hardware must do.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        anyhow::ensure!($condition, $crate::device::HardwareFault(format!($($message)+)))
    };
}
pub(crate) use require;
