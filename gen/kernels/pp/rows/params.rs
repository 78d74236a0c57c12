//! The options of the rows core, and the validated design that they become.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::contract::interface::{AxiWidth, ModuleName, ShellOptions};
use crate::kernels::flags::{power_of_two, unless_default, within};
use crate::kernels::pp::limits::{BINS, COORD_BITS, Limits, MAX_PARTICLES, WEIGHT_BITS};

/// More than any board has room for.
pub const LANES: RangeInclusive<u32> = 1..=16384;

/// A pair-distance design's parameters. One that is left out takes the default of `hdlgen pp`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct RowsOptions {
    /// Pairs a cycle.
    pub lanes: Option<u32>,
    /// Bins that one pass fills: a power of two.
    pub bins: Option<u32>,
    /// Bits of an unsigned coordinate.
    pub coord_bits: Option<u32>,
    /// Bits of a signed weight.
    pub weight_bits: Option<u32>,
    /// Also sum weight x squared distance in each bin, which crystals need.
    pub moments: bool,
    /// The top module's name and bus.
    pub shell: ShellOptions,
}

/// A validated design.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RowsDesign {
    pub lanes: u32,
    pub bins: u32,
    pub coord_bits: u32,
    pub weight_bits: u32,
    pub moments: bool,
    pub axi_width: AxiWidth,
    pub name: ModuleName,
}

impl Default for RowsDesign {
    fn default() -> Self {
        let (name, axi_width) = (ModuleName::default_for("pp"), AxiWidth::default());
        Self { lanes: 16, bins: 4096, coord_bits: 16, weight_bits: 8, moments: false, axi_width, name }
    }
}

impl RowsDesign {
    pub fn new(options: &RowsOptions) -> Result<Self> {
        let (default, (name, axi_width)) = (Self::default(), options.shell.resolve("pp")?);
        Self {
            lanes: options.lanes.unwrap_or(default.lanes),
            bins: options.bins.unwrap_or(default.bins),
            coord_bits: options.coord_bits.unwrap_or(default.coord_bits),
            weight_bits: options.weight_bits.unwrap_or(default.weight_bits),
            moments: options.moments,
            axi_width,
            name,
        }
        .checked()
    }

    /// The design, if its fields are within their limits.
    pub fn checked(self) -> Result<Self> {
        power_of_two("--bins", self.bins, BINS)?;
        within("--lanes", self.lanes, LANES)?;
        within("--coord-bits", self.coord_bits, COORD_BITS)?;
        within("--weight-bits", self.weight_bits, WEIGHT_BITS)?;
        Ok(self)
    }

    /// The arguments that make this design again. Defaults are left out, but for the lanes.
    pub fn arguments(&self) -> Vec<String> {
        let default = Self::default();
        let mut arguments = vec!["--lanes".to_owned(), self.lanes.to_string()];
        arguments.extend(unless_default([
            ("--bins", self.bins, default.bins),
            ("--coord-bits", self.coord_bits, default.coord_bits),
            ("--weight-bits", self.weight_bits, default.weight_bits),
        ]));
        arguments.extend(self.moments.then(|| "--moments".to_owned()));
        arguments.extend(ShellOptions::arguments("pp", &self.name, self.axi_width));
        arguments
    }

    /// The most particles in one set of one pass, on a card with this much memory for a job.
    pub fn block(&self, memory_bytes: u64) -> Result<usize> {
        // The most that a particle takes in any design, and a bin with its moment.
        const PARTICLE_BYTES: u64 = 16;
        const BIN_BYTES: u64 = 64;
        let block = memory_bytes.saturating_sub(u64::from(self.bins) * BIN_BYTES) / (2 * PARTICLE_BYTES);
        ensure!(block > 0, "the card's {memory_bytes} bytes of memory do not hold {} bins", self.bins);
        Ok(block.min(MAX_PARTICLES.into()) as usize)
    }

    pub fn limits(&self) -> Limits {
        let Self { bins, coord_bits, weight_bits, moments, .. } = *self;
        Limits { bins, coord_bits, weight_bits, moments }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::cli::cores;
    use crate::cli::kernels::PpFlags;

    fn parse(flags: &str) -> Result<RowsDesign> {
        RowsDesign::new(&cores::parse::<PpFlags>(flags)?.rows_options())
    }

    pub fn design(flags: &str) -> RowsDesign {
        parse(flags).unwrap()
    }

    #[test]
    fn the_arguments_make_the_design_again() {
        let flags = "--lanes 3 --bins 64 --coord-bits 9 --weight-bits 4 --moments --axi-width 64 --name tiny";
        assert_eq!(design(flags).arguments().join(" "), flags);
        assert_eq!(design("--uf 16").arguments(), ["--lanes", "16"]);
    }

    #[test]
    fn a_value_out_of_range_is_refused_with_the_range() {
        for (flags, message) in [
            ("--lanes 0", "--lanes must be 1 to 16384, not 0"),
            ("--lanes 16385", "--lanes must be 1 to 16384, not 16385"),
            ("--bins 1000", "--bins must be a power of two, not 1000; try 512 or 1024"),
            ("--bins 4294967295", "--bins must be 16 to 32768, not 4294967295"),
            ("--coord-bits 21", "--coord-bits must be 2 to 20, not 21"),
            ("--weight-bits 1", "--weight-bits must be 2 to 16, not 1"),
        ] {
            assert_eq!(parse(flags).unwrap_err().to_string(), message);
        }
    }
}
