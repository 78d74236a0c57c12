//! A kernel's registers and memory, word by word.

use std::any::Any;
use std::ops::Range;

use anyhow::Result;

use super::layout::{MemoryMap, Region};
use crate::boards::Clock;
use crate::contract::interface::registers::{AP_START, CONTROL};
use crate::contract::job::Counters;

pub trait Bus: Any + Send {
    /// Where its figures come from, as reports spell it.
    fn source(&self) -> &'static str;

    /// The kernel's clock, where the hardware may have another than it was designed for.
    fn clock(&self) -> Option<Clock> {
        None
    }

    /// The addresses that a master port reaches. Two ports' ranges are the same or apart.
    fn memory(&self, port: usize) -> Range<u64>;

    fn read_register(&mut self, offset: u32) -> Result<u32>;

    fn write_register(&mut self, offset: u32, value: u32) -> Result<()>;

    fn read_memory(&mut self, address: u64, bytes: &mut [u8]) -> Result<()>;

    fn write_memory(&mut self, address: u64, bytes: &[u8]) -> Result<()>;

    /// Makes memory ready for a new buffer, before anything is written there. Gives the bytes that this sent.
    fn prepare(&mut self, region: &Region) -> Result<u64>;

    /// Announces the buffers that the next job may touch, to a bus that can watch.
    fn admit(&mut self, _map: &MemoryMap) -> Result<()> {
        Ok(())
    }

    fn start(&mut self) -> Result<()> {
        self.write_register(CONTROL, AP_START)
    }

    /// Returns once `ap_done` was read, telling `progress` the cycles so far. A time-out is a `HardwareFault`.
    fn wait_for_done(&mut self, most_cycles: u64, progress: &mut dyn FnMut(u64)) -> Result<()>;

    /// Compares the kernel's counters with what the bus saw for itself, if it can see.
    fn audit(&mut self, _counters: Counters) -> Result<()> {
        Ok(())
    }

    /// Ends the work, reporting what dropping the bus would keep quiet.
    fn close(&mut self) -> Result<()> {
        Ok(())
    }
}
