//! The core's parameters, from flags or from `design.toml`.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::contract::interface::{AxiWidth, ModuleName, ShellOptions};
use crate::kernels::flags::{unless_default, within};
use crate::kernels::sw::KERNEL;
use crate::kernels::sw::scoring::{Mode, Scoring, ScoringOptions};

/// Enough for reads of 150 letters.
pub const USUAL_PES: u32 = 160;
/// The longest target whose directions fit rings of 1,024 words, the depth of a block RAM.
const USUAL_MAX_TARGET: u32 = 1000;
/// Beyond it, one walker is too far from its rings.
pub const MOST_PES: u32 = 1024;
/// A run's length has 14 bits.
pub const MOST_TARGET: u32 = 16_000;
/// One DRAM channel could not feed even these.
pub const MOST_ARRAYS: u32 = 256;

/// The `max_target` of the smallest usual rings that take a target of this length.
pub fn max_target_for(length: u32) -> u32 {
    USUAL_MAX_TARGET.saturating_mul(length.div_ceil(USUAL_MAX_TARGET).next_power_of_two())
}

/// The parameters of a core for lists of pairs. One that is left out takes the default of `hdlgen sw --core pairs`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct PairsOptions {
    /// Processing elements in an array, and so the letters of the longest query.
    pub pes: Option<u32>,
    /// The letters of the longest target.
    pub max_target: Option<u32>,
    /// Arrays, each with its own list of pairs.
    pub arrays: Option<u32>,
    /// What an alignment earns and pays.
    pub scoring: ScoringOptions,
    /// Which parts of query and target are aligned.
    pub mode: Option<Mode>,
    /// The top module's name and bus.
    pub shell: ShellOptions,
}

/// A design that can be built.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PairsDesign {
    pub name: ModuleName,
    pub axi_width: AxiWidth,
    pub pes: u32,
    pub max_target: u32,
    pub arrays: u32,
    pub mode: Mode,
    pub scoring: Scoring,
}

impl PairsDesign {
    pub fn new(options: &PairsOptions) -> Result<Self> {
        let (name, axi_width) = options.shell.resolve(KERNEL.name)?;
        Self {
            name,
            axi_width,
            pes: options.pes.unwrap_or(USUAL_PES),
            max_target: options.max_target.unwrap_or(USUAL_MAX_TARGET),
            arrays: options.arrays.unwrap_or(1),
            mode: options.mode.unwrap_or_default(),
            scoring: Scoring::new(&options.scoring)?,
        }
        .checked()
    }

    /// The design, if its fields are within their limits.
    pub fn checked(self) -> Result<Self> {
        within("--pes of --core pairs", self.pes, 1..=MOST_PES)?;
        within("--max-target of --core pairs", self.max_target, 1..=MOST_TARGET)?;
        within("--arrays of --core pairs", self.arrays, 1..=MOST_ARRAYS)?;
        Ok(self)
    }

    /// The arguments that make this design again. Defaults are left out, except for `--pes`.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = ["--core", "pairs", "--pes", &self.pes.to_string()].map(str::to_owned).to_vec();
        arguments.extend(unless_default([
            ("--max-target", self.max_target, USUAL_MAX_TARGET),
            ("--arrays", self.arrays, 1),
        ]));
        if self.mode != Mode::default() {
            arguments.extend(["--mode".to_owned(), self.mode.to_string()]);
        }
        arguments.extend(self.scoring.flags());
        arguments.extend(ShellOptions::arguments(KERNEL.name, &self.name, self.axi_width));
        arguments
    }

    /// Whether sequences of these lengths go through an array whole.
    pub fn takes(&self, query: usize, target: usize) -> bool {
        (1..=self.pes as usize).contains(&query) && (1..=self.max_target as usize).contains(&target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::cores;
    use crate::cli::kernels::SwFlags;

    fn design(flags: &str) -> PairsDesign {
        PairsDesign::new(&cores::parse::<SwFlags>(flags).unwrap().pairs_options()).unwrap()
    }

    #[test]
    fn arguments_and_the_stored_form_give_the_design_back() {
        for flags in ["", "--pes 7 --max-target 90 --arrays 3 --mode global --preset protein --axi-width 64 --name a"] {
            let original = design(flags);
            assert_eq!(design(&original.arguments().join(" ")), original);
            assert_eq!(toml::from_str::<PairsDesign>(&toml::to_string(&original).unwrap()).unwrap(), original);
        }
    }
}
