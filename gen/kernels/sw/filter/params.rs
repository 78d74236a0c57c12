//! The filter's parameters, from flags or from `design.toml`. Scores are none of them: each job loads its own.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::shape::SEGMENT_PES;
use crate::contract::interface::{AxiWidth, ModuleName, ShellOptions};
use crate::kernels::flags::{unless_default, within};
use crate::kernels::sw::KERNEL;

const USUAL_PES: u32 = 256;
/// The most is more than any board has room for.
pub const PES: RangeInclusive<u32> = SEGMENT_PES..=1 << 17;
/// With fewer, one pair's score could carry a sum past the bit that shows an overflow.
pub const SCORE_BITS: RangeInclusive<u32> = 6..=8;

/// A filter's parameters. One that is left out takes the default of `hdlgen sw --core filter`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct FilterOptions {
    /// Processing elements in the chain, one for each query letter: a multiple of 16.
    pub pes: Option<u32>,
    /// Bits of a score. The highest threshold is 2 to this power.
    pub score_bits: Option<u32>,
    /// The top module's name and bus.
    pub shell: ShellOptions,
}

/// A design that can be built.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FilterDesign {
    pub name: ModuleName,
    pub axi_width: AxiWidth,
    pub pes: u32,
    pub score_bits: u32,
}

impl FilterDesign {
    pub fn new(options: &FilterOptions) -> Result<Self> {
        let (name, axi_width) = options.shell.resolve(KERNEL.name)?;
        let (pes, score_bits) = (options.pes.unwrap_or(USUAL_PES), options.score_bits.unwrap_or(*SCORE_BITS.start()));
        Self { name, axi_width, pes, score_bits }.checked()
    }

    /// The design, if its fields are within their limits.
    pub fn checked(self) -> Result<Self> {
        let Self { pes, score_bits, .. } = self;
        within("--pes of --core filter", pes, PES)?;
        within("--score-bits", score_bits, SCORE_BITS)?;
        let whole = pes.next_multiple_of(SEGMENT_PES);
        ensure!(pes == whole, "--core filter has its PEs in segments of {SEGMENT_PES}; try --pes {whole}");
        Ok(self)
    }

    /// The arguments that make this design again. Defaults are left out, except for `--pes`.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = ["--core", "filter", "--pes", &self.pes.to_string()].map(str::to_owned).to_vec();
        arguments.extend(unless_default([("--score-bits", self.score_bits, *SCORE_BITS.start())]));
        arguments.extend(ShellOptions::arguments(KERNEL.name, &self.name, self.axi_width));
        arguments
    }

    /// The highest score, cost of a gap, or limit that a PE holds.
    pub fn highest_score(&self) -> i32 {
        (1 << self.score_bits) - 1
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::cli::cores;
    use crate::cli::kernels::SwFlags;

    fn parse(flags: &str) -> Result<FilterDesign> {
        FilterDesign::new(&cores::parse::<SwFlags>(flags)?.filter_options())
    }

    pub fn design(flags: &str) -> FilterDesign {
        parse(flags).unwrap()
    }

    #[test]
    fn the_arguments_make_the_design_again() {
        for flags in ["--core filter --pes 256", "--core filter --pes 48 --score-bits 8 --axi-width 64 --name a"] {
            assert_eq!(design(flags).arguments().join(" "), flags);
        }
    }

    #[test]
    fn an_impossible_design_is_refused_with_the_way_out() {
        for (flags, message) in [
            ("--pes 0", "--pes of --core filter must be 16 to 131072, not 0"),
            ("--pes 100", "--core filter has its PEs in segments of 16; try --pes 112"),
            ("--score-bits 5", "--score-bits must be 6 to 8, not 5"),
        ] {
            assert_eq!(parse(flags).unwrap_err().to_string(), message);
        }
    }
}
