//! The flags of the pair-distance kernel, and the validated design that they become.

use std::ops::RangeInclusive;

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::interface::{AxiWidth, ModuleName, ShellFlags};

/// More than any board has room for.
pub const LANES: RangeInclusive<u32> = 1..=16384;
/// Powers of two only. The most is the depth of one block RAM.
pub const BINS: RangeInclusive<u32> = 16..=32768;
pub const COORD_BITS: RangeInclusive<u32> = 2..=20;
pub const WEIGHT_BITS: RangeInclusive<u32> = 2..=16;
/// The most particles in one set of one pass. The totals are wide enough for two such sets.
pub const MAX_PARTICLES: u32 = 1 << 24;
/// The most in a whole job, which runs in blocks.
pub const JOB_PARTICLES: u32 = 100_000_000;
pub const MAX_BIN_SHIFT: u32 = 31;

/// The DESIGN flags as typed.
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[group(id = "pp_design")]
pub struct Flags {
    /// Pairs a cycle, 1 to 16384 [default: 16]
    #[arg(long, visible_alias = "uf", value_name = "UF")]
    pub lanes: Option<u32>,
    /// Bins that one pass fills: a power of two, 16 to 32768 [default: 4096]
    #[arg(long)]
    pub bins: Option<u32>,
    /// Bits of an unsigned coordinate, 2 to 20 [default: 16]
    #[arg(long, value_name = "BITS")]
    pub coord_bits: Option<u32>,
    /// Bits of a signed weight, 2 to 16 [default: 8]
    #[arg(long, value_name = "BITS")]
    pub weight_bits: Option<u32>,
    /// Also sum weight x squared distance in each bin, which crystals need
    #[arg(long)]
    pub moments: bool,
    #[command(flatten)]
    pub shell: ShellFlags,
}

/// The SIZE flags as typed.
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[group(id = "pp_size")]
pub struct Size {
    /// Particles in one set, each paired with every other
    #[arg(long, value_name = "N")]
    pub particles: Option<u32>,
}

impl Size {
    pub fn count(&self) -> Result<u32> {
        within("--particles", self.particles.context("give the job's size with --particles N")?, 0..=JOB_PARTICLES)
    }
}

/// A validated design. It is made by `Design::new` only.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Design {
    pub lanes: u32,
    pub bins: u32,
    pub coord_bits: u32,
    pub weight_bits: u32,
    pub moments: bool,
    pub axi_width: AxiWidth,
    pub name: ModuleName,
}

/// A design as read from a file, before its limits are checked.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    lanes: u32,
    bins: u32,
    coord_bits: u32,
    weight_bits: u32,
    moments: bool,
    axi_width: AxiWidth,
    name: ModuleName,
}

impl TryFrom<Stored> for Design {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        Self::new(&Flags {
            lanes: Some(stored.lanes),
            bins: Some(stored.bins),
            coord_bits: Some(stored.coord_bits),
            weight_bits: Some(stored.weight_bits),
            moments: stored.moments,
            shell: ShellFlags { axi_width: Some(stored.axi_width), name: Some(stored.name) },
        })
    }
}

impl Default for Design {
    fn default() -> Self {
        let (name, axi_width) = ShellFlags::default().resolve("pp");
        Self { lanes: 16, bins: 4096, coord_bits: 16, weight_bits: 8, moments: false, axi_width, name }
    }
}

impl Design {
    pub fn new(flags: &Flags) -> Result<Self> {
        let default = Self::default();
        let (name, axi_width) = flags.shell.resolve("pp");
        let bins = within("--bins", flags.bins.unwrap_or(default.bins), BINS)?;
        let above = bins.next_power_of_two();
        ensure!(bins == above, "--bins must be a power of two, not {bins}; try {} or {above}", above / 2);
        Ok(Self {
            lanes: within("--lanes", flags.lanes.unwrap_or(default.lanes), LANES)?,
            bins,
            coord_bits: within("--coord-bits", flags.coord_bits.unwrap_or(default.coord_bits), COORD_BITS)?,
            weight_bits: within("--weight-bits", flags.weight_bits.unwrap_or(default.weight_bits), WEIGHT_BITS)?,
            moments: flags.moments,
            axi_width,
            name,
        })
    }

    /// The arguments that make this design again. Defaults are left out, but for the lanes.
    pub fn arguments(&self) -> Vec<String> {
        let default = Self::default();
        let mut arguments = vec!["--lanes".to_owned(), self.lanes.to_string()];
        for (flag, value, default) in [
            ("--bins", self.bins, default.bins),
            ("--coord-bits", self.coord_bits, default.coord_bits),
            ("--weight-bits", self.weight_bits, default.weight_bits),
        ] {
            if value != default {
                arguments.extend([flag.to_owned(), value.to_string()]);
            }
        }
        arguments.extend(self.moments.then(|| "--moments".to_owned()));
        arguments.extend(ShellFlags::arguments("pp", &self.name, self.axi_width));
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

    pub fn max_coordinate(&self) -> u32 {
        (1 << self.coord_bits) - 1
    }

    pub fn weights(&self) -> RangeInclusive<i32> {
        let half = 1 << (self.weight_bits - 1);
        -half..=half - 1
    }
}

fn within(flag: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32> {
    ensure!(range.contains(&value), "{flag} must be {} to {}, not {value}", range.start(), range.end());
    Ok(value)
}

#[cfg(test)]
pub mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        flags: Flags,
    }

    fn parse(flags: &str) -> Result<Design> {
        Design::new(&Line::try_parse_from(["pp"].into_iter().chain(flags.split_whitespace()))?.flags)
    }

    pub fn design(flags: &str) -> Design {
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

    #[test]
    fn a_stored_design_is_checked_like_a_typed_one() {
        let stored = toml::to_string(&design("--lanes 7 --moments")).unwrap();
        assert_eq!(toml::from_str::<Design>(&stored).unwrap(), design("--lanes 7 --moments"));
        assert!(toml::from_str::<Design>(&stored.replace("lanes = 7", "lanes = 0")).is_err());
    }
}
