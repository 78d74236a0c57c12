//! A kernel in Verilator, behind the DRAM model of `testbench/`.

mod build;
mod process;
mod setup;

use std::any::Any;
use std::ffi::OsStr;
use std::fs::File;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};

use super::bus::Bus;
use super::layout::{Access, MemoryMap, Region};
use crate::contract::interface::Flow;
use crate::contract::interface::registers::{AP_DONE, AP_START, CONTROL};
use crate::contract::job::Counters;
use crate::support::errors::require;
pub use build::{Build, Instruments};
use process::Process;
pub use setup::{DramSpeed, SimSetup, Stalls};

/// Cycles between two looks at the progress and the time-out.
const POLL_CYCLES: u64 = 5_000;
/// A job hangs once it has had this many times its `most_cycles` to itself, and `HANG_MARGIN` more.
const HANG_FACTOR: u64 = 8;
const HANG_MARGIN: u64 = 20_000;
/// The cycles that start and done may take to pass between the control port and the counter.
const COUNTER_SLACK: u64 = 8;
/// Each port's memory lies this far from the next one's.
const PORT_SPACING_BITS: usize = 48;

/// What the testbench has seen at the ports since it started.
#[derive(Debug, Clone, Copy, Default)]
pub struct Observation {
    pub cycle: u64,
    /// Cycles in which the kernel was not just waiting for memory.
    own_cycles: u64,
    pub bytes_read: u64,
    pub bytes_written: u64,
    pub read_beats: u64,
    pub write_bursts: u64,
    pub memory_busy: bool,
    pub interrupt: bool,
}

pub struct Simulator {
    process: Process,
    board_timing: DramSpeed,
    /// `None` opens all 64 address bits to every port.
    channel_bytes: Option<u64>,
    at_start: Observation,
    /// The least and the most cycles that the last job can have taken.
    duration: (u64, u64),
    /// How long the write that started that job took.
    start_write_cycles: u64,
}

impl Simulator {
    /// Starts a program from `Build`, resets the kernel, and gives it the board's memory.
    pub fn launch(program: &Path, setup: &SimSetup) -> Result<Self> {
        // Verilator would go on in silence without a file that it cannot open.
        for path in setup.waves.iter().chain(&setup.coverage) {
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let (seed, period_ps) = (setup.seed.to_string(), (1e6 / setup.target.clock.mhz).round().to_string());
        let [waves, coverage] =
            [&setup.waves, &setup.coverage].map(|path| path.as_deref().map_or(OsStr::new(""), Path::as_os_str));
        let mut simulator = Self {
            process: Process::start(program, &[seed.as_ref(), period_ps.as_ref(), waves, coverage])?,
            board_timing: DramSpeed::of(&setup.target),
            channel_bytes: Some(setup.target.board.memory.channel_bytes()),
            at_start: Observation::default(),
            duration: (0, 0),
            start_write_cycles: 0,
        };
        simulator.set_timing(None)?;
        Ok(simulator)
    }

    /// Lets buffers lie anywhere, so that every address bit gets tested.
    pub fn open_address_space(&mut self) {
        self.channel_bytes = None;
    }

    /// `None` is the board's.
    pub fn set_timing(&mut self, timing: Option<DramSpeed>) -> Result<()> {
        let DramSpeed { read_bytes_per_cycle: read, write_bytes_per_cycle: write, latency_cycles } =
            timing.unwrap_or(self.board_timing);
        self.process.tell(format_args!("timing {read} {write} {latency_cycles}"))
    }

    pub fn set_stalls(&mut self, Stalls { percent: [ar, r, aw, w, b], longest }: Stalls, seed: u64) -> Result<()> {
        self.process.tell(format_args!("stalls {seed} {ar} {r} {aw} {w} {b} {longest}"))
    }

    /// Answers one read beat or write burst with this RRESP or BRESP, after `skip` good ones.
    pub fn inject_error(&mut self, flow: Flow, response: u8, skip: u64) -> Result<()> {
        let channel = if flow == Flow::Read { 'r' } else { 'w' };
        self.process.tell(format_args!("fault {channel} {response} {skip}"))
    }

    /// Writes the bytes of `value` whose bits are set in `strobes`.
    pub fn write_register_bytes(&mut self, offset: u32, value: u32, strobes: u8) -> Result<()> {
        self.process.tell(format_args!("write {offset} {value} {strobes}"))
    }

    pub fn idle(&mut self, cycles: u64) -> Result<()> {
        self.process.tell(format_args!("idle {cycles}"))
    }

    pub fn reset(&mut self) -> Result<()> {
        self.process.tell(format_args!("reset"))
    }

    pub fn observe(&mut self) -> Result<Observation> {
        let [cycle, own_cycles, bytes_read, bytes_written, read_beats, write_bursts, busy, interrupt] =
            self.process.ask(format_args!("observe"))?;
        let (memory_busy, interrupt) = (busy != 0, interrupt != 0);
        Ok(Observation {
            cycle,
            own_cycles,
            bytes_read,
            bytes_written,
            read_beats,
            write_bursts,
            memory_busy,
            interrupt,
        })
    }
}

impl dyn Bus {
    /// Stalls and faults can be had only in simulation.
    pub fn simulator(&mut self) -> Option<&mut Simulator> {
        (self as &mut dyn Any).downcast_mut()
    }
}

impl Bus for Simulator {
    fn source(&self) -> &'static str {
        "simulated"
    }

    fn memory(&self, port: usize) -> Range<u64> {
        // Not from 0, so that a pointer that was never set points at nothing.
        let base = (port as u64 + 1) << PORT_SPACING_BITS;
        self.channel_bytes.map_or(1 << 16..u64::MAX, |bytes| base..base + bytes)
    }

    fn read_register(&mut self, offset: u32) -> Result<u32> {
        let [value] = self.process.ask(format_args!("read {offset}"))?;
        Ok(value as u32)
    }

    fn write_register(&mut self, offset: u32, value: u32) -> Result<()> {
        self.write_register_bytes(offset, value, 0b1111)
    }

    fn read_memory(&mut self, address: u64, bytes: &mut [u8]) -> Result<()> {
        let [] = self.process.ask(format_args!("load {address} {}", bytes.len()))?;
        self.process.receive(bytes)
    }

    fn write_memory(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        self.process.tell(format_args!("store {address} {}", bytes.len()))?;
        self.process.send(bytes)
    }

    fn prepare(&mut self, Region { address, bytes, .. }: &Region) -> Result<u64> {
        self.process.tell(format_args!("forget {address} {bytes}")).map(|()| 0)
    }

    fn admit(&mut self, map: &MemoryMap) -> Result<()> {
        self.process.tell(format_args!("forbid"))?;
        for Region { name, port, address, bytes, access, .. } in &map.regions {
            let access = match access {
                Access::Read => "r",
                Access::Both => "rw",
            };
            self.process.tell(format_args!("allow {address} {bytes} {port} {access} {name}"))?;
        }
        Ok(())
    }

    fn start(&mut self) -> Result<()> {
        self.at_start = self.observe()?;
        self.write_register(CONTROL, AP_START)?;
        self.start_write_cycles = self.observe()?.cycle - self.at_start.cycle;
        Ok(())
    }

    fn wait_for_done(&mut self, most_cycles: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let limit = most_cycles.saturating_mul(HANG_FACTOR).saturating_add(HANG_MARGIN);
        // The last cycle at which the kernel is known not to have been done.
        let mut running_at = 0;
        loop {
            let [control, missed_at] = self.process.ask(format_args!("poll {CONTROL} {AP_DONE} {POLL_CYCLES}"))?;
            running_at = missed_at.max(running_at);
            let now = self.observe()?;
            let cycles = now.cycle - self.at_start.cycle;
            if control as u32 & AP_DONE != 0 {
                require!(!now.memory_busy, "the kernel says done while a memory transaction is still open");
                let surely_counting_at = self.at_start.cycle + self.start_write_cycles + COUNTER_SLACK;
                self.duration = (running_at.saturating_sub(surely_counting_at), cycles);
                return Ok(());
            }
            require!(
                now.own_cycles - self.at_start.own_cycles < limit,
                "the kernel hangs: no done after {cycles} cycles, for a job of at most about {most_cycles}"
            );
            progress(cycles);
        }
    }

    fn audit(&mut self, counters: Counters) -> Result<()> {
        let now = self.observe()?;
        for (name, counted, seen) in [
            ("bytes_read", counters.bytes_read, now.bytes_read - self.at_start.bytes_read),
            ("bytes_written", counters.bytes_written, now.bytes_written - self.at_start.bytes_written),
        ] {
            require!(counted == seen, "the {name} register says {counted}, but the bus carried {seen}");
        }
        let (least, most) = self.duration;
        require!(
            (least..=most).contains(&counters.cycles),
            "the cycles register says {}, but the job took {least} to {most}",
            counters.cycles
        );
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.process.finish()
    }
}
