//! The options of the tiled core, and the validated design that they become.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::contract::interface::{AxiWidth, ModuleName, ShellOptions};
use crate::kernels::flags::{power_of_two, unless_default, within};
use crate::kernels::pp::limits;

/// In a longer array, a counter could fill before the sequencer has heard that it is half full.
pub const LANES: RangeInclusive<u32> = 2..=384;
pub const ARRAYS: RangeInclusive<u32> = 1..=64;
pub const PORTS: RangeInclusive<u32> = 1..=8;
pub const BINS: RangeInclusive<u32> = 64..=*limits::BINS.end();
pub const WINDOW: RangeInclusive<u32> = 32..=4096;
/// So many counters fill half a 36 Kb block RAM.
const USUAL_WINDOW: u32 = 2048;

/// A tiled design's parameters. One that is left out takes the default of `hdlgen pp --core tiled`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TiledOptions {
    /// Pairs a cycle in each array: an even number.
    pub lanes: Option<u32>,
    /// Arrays, each with its own share of the pairs.
    pub arrays: Option<u32>,
    /// AXI masters over which the arrays are spread.
    pub ports: Option<u32>,
    /// The most bins that a histogram may have: a power of two.
    pub bins: Option<u32>,
    /// Counters in each lane: a power of two.
    pub window: Option<u32>,
    /// Bits of an unsigned coordinate, and of a distance.
    pub coord_bits: Option<u32>,
    /// The top module's name and bus.
    pub shell: ShellOptions,
}

/// A validated design.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TiledDesign {
    pub lanes: u32,
    pub arrays: u32,
    pub ports: u32,
    pub bins: u32,
    pub window: u32,
    pub coord_bits: u32,
    pub axi_width: AxiWidth,
    pub name: ModuleName,
}

impl TiledDesign {
    pub const USUAL_BINS: u32 = 4096;
    pub const USUAL_COORD_BITS: u32 = 16;

    pub fn new(options: &TiledOptions) -> Result<Self> {
        let (name, axi_width) = options.shell.resolve("pp")?;
        let coord_bits = options.coord_bits.unwrap_or(Self::USUAL_COORD_BITS);
        let bins = options.bins.unwrap_or(Self::usual_bins(coord_bits));
        Self {
            lanes: options.lanes.unwrap_or(16),
            arrays: options.arrays.or(options.ports.filter(|ports| PORTS.contains(ports))).unwrap_or(1),
            ports: options.ports.unwrap_or(1),
            bins,
            window: options.window.unwrap_or(bins.min(USUAL_WINDOW)),
            coord_bits,
            axi_width,
            name,
        }
        .checked()
    }

    fn usual_bins(coord_bits: u32) -> u32 {
        1 << coord_bits.clamp(BINS.start().ilog2(), Self::USUAL_BINS.ilog2())
    }

    /// The design, if its fields are within their limits.
    pub fn checked(self) -> Result<Self> {
        let Self { lanes, arrays, ports, bins, window, coord_bits, .. } = self;
        let many = if lanes > *LANES.end() { "; for more, add --arrays" } else { "" };
        within("--lanes of --core tiled", lanes, LANES).map_err(|error| anyhow::anyhow!("{error}{many}"))?;
        ensure!(lanes.is_multiple_of(2), "--core tiled has its lanes in twos; try --lanes {}", lanes + 1);
        within("--arrays", arrays, ARRAYS)?;
        within("--ports", ports, PORTS)?;
        ensure!(ports <= arrays, "--ports {ports} needs as many --arrays, and there are {arrays}");
        within("--coord-bits of --core tiled", coord_bits, BINS.start().ilog2()..=*limits::COORD_BITS.end())?;
        power_of_two("--bins of --core tiled", bins, BINS)?;
        ensure!(bins.ilog2() <= coord_bits, "--bins {bins} needs --coord-bits {} or more", bins.ilog2());
        power_of_two("--window", window, WINDOW)?;
        ensure!(window <= bins, "--window {window} is more than the design's {bins} bins");
        Ok(self)
    }

    /// The arguments that make this design again. Defaults are left out, but for the lanes.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = ["--core", "tiled", "--lanes", &self.lanes.to_string()].map(str::to_owned).to_vec();
        arguments.extend(unless_default([
            ("--arrays", self.arrays, 1),
            ("--ports", self.ports, 1),
            ("--bins", self.bins, Self::usual_bins(self.coord_bits)),
            ("--window", self.window, self.bins.min(USUAL_WINDOW)),
            ("--coord-bits", self.coord_bits, Self::USUAL_COORD_BITS),
        ]));
        arguments.extend(ShellOptions::arguments("pp", &self.name, self.axi_width));
        arguments
    }

    /// A bin is 2 to this power steps wide.
    pub fn bin_shift(&self) -> u32 {
        self.coord_bits - self.bins.ilog2()
    }

    /// The radius, in bins, of a leaf that leaves a quarter of the window to the boxes that pass it.
    pub fn widest_leaf(&self) -> u32 {
        self.window * 3 / 8
    }

    pub fn port_of(&self, array: u32) -> u32 {
        array % self.ports
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::cli::cores;
    use crate::cli::kernels::PpFlags;

    fn parse(flags: &str) -> Result<TiledDesign> {
        TiledDesign::new(&cores::parse::<PpFlags>(flags)?.tiled_options())
    }

    pub fn design(flags: &str) -> TiledDesign {
        parse(flags).unwrap()
    }

    #[test]
    fn the_arguments_make_the_design_again() {
        let all = "--core tiled --lanes 6 --arrays 3 --ports 2 --bins 128 --window 64 --coord-bits 9 --axi-width 64";
        for flags in [all, "--core tiled --lanes 16", "--core tiled --lanes 16 --coord-bits 10"] {
            assert_eq!(design(flags).arguments().join(" "), flags);
        }
    }

    #[test]
    fn an_impossible_design_is_refused_with_the_way_out() {
        for (flags, message) in [
            ("--lanes 386", "--lanes of --core tiled must be 2 to 384, not 386; for more, add --arrays"),
            ("--lanes 7", "--core tiled has its lanes in twos; try --lanes 8"),
            ("--arrays 1 --ports 2", "--ports 2 needs as many --arrays, and there are 1"),
            ("--bins 8192 --coord-bits 12", "--bins 8192 needs --coord-bits 13 or more"),
            ("--bins 512 --window 1024", "--window 1024 is more than the design's 512 bins"),
            ("--window 100", "--window must be a power of two, not 100; try 64 or 128"),
            ("--coord-bits 99", "--coord-bits of --core tiled must be 6 to 20, not 99"),
        ] {
            assert_eq!(parse(flags).unwrap_err().to_string(), message);
        }
    }
}
