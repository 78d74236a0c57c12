//! Area as a sum of parts. DSPs and block RAM are counted exactly, and carry chains from the adders' widths. LUTs and
//! FFs are counted from the structure, and each part's count is then scaled by a coefficient that `make refit` fits to Yosys.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::ram;

/// What a design takes of an FPGA. A RAMB18 is half a BRAM36.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Resources {
    pub lut: u64,
    pub ff: u64,
    pub bram36: f64,
    pub dsp: u64,
    /// A slice of four LUTs has one.
    pub carry4: u64,
    /// The LUTs, and the places of those that only pass a signal on to a carry chain.
    pub lut_sites: u64,
}

impl Resources {
    /// The first `PLAIN` are those that a board lists. The rest can run out in a design of adders while LUTs are still left.
    pub fn named(self) -> [(&'static str, f64); 6] {
        [
            ("LUT", self.lut as f64),
            ("FF", self.ff as f64),
            ("BRAM36", self.bram36),
            ("DSP", self.dsp as f64),
            ("CARRY4", self.carry4 as f64),
            ("LUT site", self.lut_sites as f64),
        ]
    }

    pub const PLAIN: usize = 4;
}

/// All the logic of one kind, such as every lane's square root.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Part {
    pub name: &'static str,
    pub lut: f64,
    pub ff: f64,
}

#[derive(Clone, Default)]
pub struct Area {
    coefficients: Vec<&'static Coefficients>,
    counted: Vec<Part>,
    bram18: u64,
    dsp: u64,
    carry4: u64,
    feeding_sites: u64,
}

/// The factors of one core's parts, or of the shell's.
pub struct Coefficients {
    toml: &'static str,
    factors: OnceLock<BTreeMap<String, Factors>>,
}

#[derive(Clone, Copy, Deserialize)]
struct Factors {
    lut: f64,
    ff: f64,
}

impl Coefficients {
    /// From the text of a coefficients.toml.
    pub const fn new(toml: &'static str) -> Self {
        Self { toml, factors: OnceLock::new() }
    }

    fn of(&self, part: &str) -> Option<Factors> {
        let parse = || toml::from_str(self.toml).expect("`make refit` writes valid TOML");
        self.factors.get_or_init(parse).get(part).copied()
    }
}

/// The LUTs of a one-bit multiplexer. Each takes four inputs, and a slice joins four of them for nothing.
pub fn multiplexer(inputs: u32) -> u32 {
    match inputs {
        ..=1 => 0,
        2..=16 => inputs.div_ceil(4),
        _ => inputs.div_ceil(4) + multiplexer(inputs.div_ceil(16)),
    }
}

/// How many slices of a word hold a bit that is read.
fn slices_read(width: u32, slice_bits: u32, is_read: impl Fn(u32) -> bool) -> u32 {
    let is_kept = |&low: &u32| (low..width.min(low + slice_bits)).any(&is_read);
    (0..width).step_by(slice_bits as usize).filter(is_kept).count() as u32
}

impl Area {
    /// Scales the parts that these coefficients name.
    pub fn scaled_by(mut self, coefficients: &'static Coefficients) -> Self {
        self.coefficients.push(coefficients);
        self
    }

    /// Adds copies of a part. Its name, such as `lane root`, is shown to users and is its coefficients' key.
    pub fn logic(&mut self, name: &'static str, copies: u32, lut: impl Into<f64>, ff: impl Into<f64>) {
        let (lut, ff) = (f64::from(copies) * lut.into(), f64::from(copies) * ff.into());
        match self.counted.iter_mut().find(|part| part.name == name) {
            Some(part) => (part.lut, part.ff) = (part.lut + lut, part.ff + ff),
            None if lut + ff > 0.0 => self.counted.push(Part { name, lut, ff }),
            None => {}
        }
    }

    pub fn dsps(&mut self, count: u32) {
        self.dsp += u64::from(count);
    }

    /// Copies of a carry chain. `bare` of its bits need no logic before it, but take a LUT's site all the same.
    pub fn adders(&mut self, copies: u32, bits: u32, bare: u32) {
        self.carry4 += u64::from(copies) * u64::from(bits.div_ceil(4));
        self.feeding_sites += u64::from(copies) * u64::from(bare);
    }

    /// Copies of a chain that adds 1, for which only the lowest bit needs logic.
    pub fn counters(&mut self, copies: u32, bits: u32) {
        self.adders(copies, bits, bits.saturating_sub(1));
    }

    /// The chains of a FIFO's head, tail and level.
    pub fn fifo_pointers(&mut self, copies: u32, words: u32) {
        self.counters(2 * copies, words.ilog2());
        self.adders(copies, words.ilog2() + 1, 0);
    }

    /// Copies of a block RAM with one write port and one read port.
    pub fn block_ram(&mut self, copies: u32, width: u32, depth: u32) {
        let mapping = ram::block(width, depth);
        self.bram18 += u64::from(copies) * u64::from(mapping.blocks * mapping.bram18);
        self.banks(copies, width, mapping.banks);
    }

    /// A block RAM of which only some bits are read. Synthesis drops the blocks that hold none of them.
    pub fn partly_read_block_ram(&mut self, width: u32, depth: u32, is_read: impl Fn(u32) -> bool) {
        let ram::BlockMapping { bram18, word_bits, banks: 1, .. } = ram::block(width, depth) else {
            return self.block_ram(1, width, depth);
        };
        self.bram18 += u64::from(slices_read(width, word_bits, is_read) * bram18);
    }

    /// The same for a distributed RAM.
    pub fn partly_read_lut_ram(&mut self, width: u32, depth: u32, is_read: impl Fn(u32) -> bool) {
        let word_bits = ram::distributed_word_bits(depth);
        self.lut_ram(1, slices_read(width, word_bits, is_read) * word_bits, depth);
    }

    /// Copies of a distributed RAM with one write port and one read port, without a register behind it.
    pub fn lut_ram(&mut self, copies: u32, width: u32, depth: u32) {
        let (luts, banks) = ram::distributed(width, depth);
        self.logic("distributed RAM", copies, luts, 0);
        self.banks(copies, width, banks);
    }

    /// A RAM deeper than its primitives needs a write enable for each bank, and a multiplexer behind them.
    fn banks(&mut self, copies: u32, width: u32, banks: u32) {
        if banks > 1 {
            self.logic("RAM banks", copies, width * multiplexer(banks) + banks, banks.next_power_of_two().ilog2());
        }
    }

    /// The parts, scaled by their coefficients. A part that was never fitted stands as it was counted.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        self.counted.iter().map(|part| {
            let scale =
                self.coefficients.iter().find_map(|table| table.of(part.name)).unwrap_or(Factors { lut: 1.0, ff: 1.0 });
            Part { name: part.name, lut: part.lut * scale.lut, ff: part.ff * scale.ff }
        })
    }

    pub fn total(&self) -> Resources {
        let (lut, ff) = self.parts().fold((0.0, 0.0), |(lut, ff), part| (lut + part.lut, ff + part.ff));
        Resources {
            lut: lut.round() as u64,
            ff: ff.round() as u64,
            bram36: self.bram18 as f64 / 2.0,
            dsp: self.dsp,
            carry4: self.carry4,
            lut_sites: lut.round() as u64 + self.feeding_sites,
        }
    }
}
