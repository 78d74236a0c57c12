//! A kernel on a card. What is the same behind every driver is here: filling memory, and waiting for a job.

mod device_file;
mod xclbin;
mod xdma;
mod xrt;
mod xrt_library;

use std::collections::HashSet;
use std::ops::Range;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
pub use xclbin::Xclbin;
pub use xdma::{Xdma, xdma_cards};
pub use xrt::{Xrt, xrt_cards};

use super::bus::Bus;
use super::layout::{Access, Region};
use crate::boards::Clock;
use crate::contract::interface::registers::{AP_DONE, CONTROL, MAGIC};
use crate::support::errors::require_working;
use crate::support::units::scaled;

/// Memory is filled in blocks of this size, with a byte that is unlikely to be a right answer.
const FILL_BYTES: u64 = 256 << 10;
const FILLER: u8 = 0xa5;

/// By default a job may take this many times its longest time behind a perfect memory, and `PATIENCE_MARGIN` more.
const PATIENCE_FACTOR: f64 = 50.0;
const PATIENCE_MARGIN: Duration = Duration::from_secs(10);
/// A pause between polls is this fraction of the time so far, so that it adds little to a job of any length.
const PAUSE_DIVISOR: u32 = 32;
/// Any sleep takes about this long, so a shorter pause is skipped.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// What a driver does. No transfer is empty.
pub trait Link: Send + 'static {
    /// What a user does about a card that hangs.
    fn remedy(&self) -> &'static str;

    fn memory(&self, port: usize) -> Range<u64>;

    fn read_register(&mut self, offset: u32) -> Result<u32>;

    fn write_register(&mut self, offset: u32, value: u32) -> Result<()>;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<()>;

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<()>;
}

pub struct Card {
    link: Box<dyn Link>,
    clock: Clock,
    timeout: Option<Duration>,
    /// The blocks that have been filled.
    filled: HashSet<u64>,
}

impl Card {
    /// `timeout` is for each job.
    pub fn new(link: impl Link, clock: Clock, timeout: Option<Duration>) -> Self {
        Self { link: Box::new(link), clock, timeout, filled: HashSet::new() }
    }
}

impl Bus for Card {
    fn source(&self) -> &'static str {
        "card"
    }

    fn clock(&self) -> Option<Clock> {
        Some(self.clock)
    }

    /// Whole blocks, so that filling one stays within what the driver gave.
    fn memory(&self, port: usize) -> Range<u64> {
        let Range { start, end } = self.link.memory(port);
        start.next_multiple_of(FILL_BYTES)..end - end % FILL_BYTES
    }

    fn read_register(&mut self, offset: u32) -> Result<u32> {
        let value = self.link.read_register(offset)?;
        // PCIe gives all ones for a read that nothing answered, which would pass for ap_done.
        require_working!(
            value != u32::MAX || ![CONTROL, MAGIC].contains(&offset),
            "the card does not answer: its registers read as all ones; {}, or restart the host",
            self.link.remedy()
        );
        Ok(value)
    }

    fn write_register(&mut self, offset: u32, value: u32) -> Result<()> {
        self.link.write_register(offset, value)
    }

    fn read_memory(&mut self, address: u64, bytes: &mut [u8]) -> Result<()> {
        if bytes.is_empty() { Ok(()) } else { self.link.read(address, bytes) }
    }

    fn write_memory(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() { Ok(()) } else { self.link.write(address, bytes) }
    }

    /// Fills memory the first time that it is used. With ECC, memory that was never written cannot be read or partly
    /// written; and what an earlier program left there must not pass for an answer.
    fn prepare(&mut self, region: &Region) -> Result<u64> {
        let (within, mut sent) = (region.address..=region.address + region.bytes, 0);
        for block in region.address / FILL_BYTES..within.end().div_ceil(FILL_BYTES) {
            // A block that an input shares is filled now, because later that would overwrite the input.
            let is_all_input = region.access == Access::Read
                && [block, block + 1].iter().all(|at| within.contains(&(at * FILL_BYTES)));
            if self.filled.insert(block) && !is_all_input {
                self.link.write(block * FILL_BYTES, &vec![FILLER; FILL_BYTES as usize])?;
                sent += FILL_BYTES;
            }
        }
        Ok(sent)
    }

    fn wait_for_done(&mut self, most_cycles: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let (began, most_seconds) = (Instant::now(), self.clock.seconds(most_cycles));
        let limit = self.timeout.unwrap_or(PATIENCE_MARGIN + Duration::from_secs_f64(PATIENCE_FACTOR * most_seconds));
        loop {
            // Taken before the read, so that a host that was suspended does not blame the kernel.
            let waited = began.elapsed();
            if self.read_register(CONTROL)? & AP_DONE != 0 {
                return Ok(());
            }
            require_working!(
                waited <= limit,
                "the kernel is not done after {}, with a job of at most about {}; raise --timeout, or {}",
                scaled(limit.as_secs_f64(), "s"),
                scaled(most_seconds, "s"),
                self.link.remedy()
            );
            if waited / PAUSE_DIVISOR >= SHORTEST_PAUSE {
                progress(self.clock.cycles(waited.as_nanos() as f64));
                thread::sleep(LONGEST_PAUSE.min(waited / PAUSE_DIVISOR));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filling_an_output_spares_an_input_in_the_same_block() {
        let folder = tempfile::tempdir().unwrap();
        let mut card = Card::new(xdma::tests::card(folder.path()).0, Clock { mhz: 250.0 }, None);
        let region = |address, bytes, access| Region {
            name: String::new(),
            port: 0,
            address,
            bytes,
            access,
            key: None,
            is_resident: false,
        };
        assert_eq!(card.prepare(&region(0, FILL_BYTES + 64, Access::Read)).unwrap(), FILL_BYTES);
        card.write_memory(FILL_BYTES, &[7; 64]).unwrap();
        assert_eq!(card.prepare(&region(FILL_BYTES + 4096, 64, Access::Both)).unwrap(), 0);
        let mut found = [0; 4097];
        card.read_memory(FILL_BYTES, &mut found).unwrap();
        assert_eq!([found[0], found[4096]], [7, FILLER]);
    }
}
