//! What a simulation can be given: its files, its memory's speed, and stalls.

use std::path::PathBuf;

use crate::boards::Target;

/// The surroundings of one simulation.
#[derive(Clone)]
pub struct SimSetup {
    pub target: Target,
    /// Verilog to simulate in place of the generated one.
    pub rtl: Option<PathBuf>,
    pub waves: Option<PathBuf>,
    pub coverage: Option<PathBuf>,
    /// For the registers' values at power-up.
    pub seed: u64,
}

impl SimSetup {
    pub fn new(target: Target) -> Self {
        Self { target, rtl: None, waves: None, coverage: None, seed: 1 }
    }
}

/// One memory channel's speed, at the kernel's clock.
#[derive(Debug, Clone, Copy)]
pub struct DramSpeed {
    pub read_bytes_per_cycle: f64,
    pub write_bytes_per_cycle: f64,
    pub latency_cycles: u64,
}

impl DramSpeed {
    /// A beat each way in every cycle, at once.
    pub const PERFECT: Self = Self { read_bytes_per_cycle: 128.0, write_bytes_per_cycle: 128.0, latency_cycles: 1 };

    pub fn of(Target { board, clock }: &Target) -> Self {
        Self {
            read_bytes_per_cycle: clock.bytes_per_cycle(board.memory.read_gb_per_s),
            write_bytes_per_cycle: clock.bytes_per_cycle(board.memory.write_gb_per_s),
            latency_cycles: clock.cycles(board.memory.latency_ns),
        }
    }
}

/// Back-pressure on every port.
#[derive(Debug, Clone, Copy)]
pub struct Stalls {
    /// How much of the time AR, R, AW, W and B are held up.
    pub percent: [u8; 5],
    /// The longest spell, in cycles.
    pub longest: u32,
}

impl Stalls {
    pub const NONE: Self = Self { percent: [0; 5], longest: 1 };
    pub const FROZEN: Self = Self { percent: [100; 5], longest: 1 };
}
