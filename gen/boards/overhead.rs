//! What PCIe and the memory controllers take of an FPGA.
//!
//! The figures are assumptions: round numbers for AMD's IP cores, which no tool here can synthesise.

use super::{Board, Capacity, MemoryKind};

/// XDMA with a 256-bit datapath, which serves Gen3 x8. A slower link needs at least half of it.
const PCIE: Capacity = Capacity { lut: 24_000, ff: 26_000, bram36: 60, dsp: 0 };
const PCIE_GB_PER_S: f64 = 7.88;
/// A DDR controller with ECC, and its share of the interconnect.
const DDR_CHANNEL: Capacity = Capacity { lut: 22_000, ff: 28_000, bram36: 26, dsp: 3 };
/// HBM's controllers are hard, so a channel needs only the interconnect.
const HBM_CHANNEL: Capacity = Capacity { lut: 3_500, ff: 5_000, bram36: 0, dsp: 0 };
/// A small FPGA gets leaner cores than these.
const MOST_PERCENT: f64 = 30.0;

impl Board {
    /// What a kernel may use: the Vitis platform's figures where there are some.
    pub fn left_for_kernel(&self) -> Capacity {
        if let Some(vitis) = &self.vitis {
            // A platform states no FFs. They come with the LUTs.
            let ff = u64::from(self.resources.ff) * u64::from(vitis.lut) / u64::from(self.resources.lut);
            return Capacity { lut: vitis.lut, ff: ff as u32, bram36: vitis.bram36, dsp: vitis.dsp };
        }
        let channel = if self.memory.kind == MemoryKind::Hbm2 { HBM_CHANNEL } else { DDR_CHANNEL };
        let links = (self.pcie.peak_gb_per_s() / PCIE_GB_PER_S).max(0.5);
        let left = |resource: fn(Capacity) -> u32| {
            let taken = links * f64::from(resource(PCIE)) + self.memory.channels as f64 * f64::from(resource(channel));
            let whole = resource(self.resources);
            whole - taken.round().min(f64::from(whole) * MOST_PERCENT / 100.0) as u32
        };
        Capacity { lut: left(|it| it.lut), ff: left(|it| it.ff), bram36: left(|it| it.bram36), dsp: left(|it| it.dsp) }
    }
}
