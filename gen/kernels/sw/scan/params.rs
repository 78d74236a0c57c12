//! The array's parameters, from flags or from `design.toml`.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::contract::interface::{AxiWidth, ModuleName, ShellOptions};
use crate::kernels::flags::{unless_default, within};
use crate::kernels::sw::KERNEL;
use crate::kernels::sw::scoring::{Mode, Scoring, ScoringOptions};

pub const DEFAULT_PES: u32 = 256;
/// These three are more than any board has room for. The PEs are those of all the arrays together.
pub const MAX_PES: u32 = 1 << 17;
pub const MAX_ARRAYS: u32 = 1 << 14;
pub const MAX_PORTS: u32 = 32;
/// At 127 a letter, the score of this many still fits in 30 bits.
pub const MAX_QUERY: u32 = 1 << 23;
/// The directions that one port takes in a step: 32 beats of the widest bus, so more PEs would only wait for it.
const MAX_WORD_BITS: u32 = 1 << 14;

/// A Smith-Waterman array's parameters. One that is left out takes the default of `hdlgen sw`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ScanOptions {
    /// Processing elements in an array, one for each query letter.
    pub pes: Option<u32>,
    /// The longest query. Above `pes` it runs in stripes.
    pub max_query: Option<u32>,
    /// Scores and end cells only, and so no alignments.
    pub score_only: bool,
    /// What an alignment earns and pays.
    pub scoring: ScoringOptions,
    /// Which parts of query and target are aligned.
    pub mode: Option<Mode>,
    /// Arrays, each with its own query, on one stream of targets.
    pub arrays: Option<u32>,
    /// AXI masters over which the directions are spread.
    pub ports: Option<u32>,
    /// The top module's name and bus.
    pub shell: ShellOptions,
}

/// A design that can be built.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScanDesign {
    pub name: ModuleName,
    pub axi_width: AxiWidth,
    pub pes: u32,
    pub max_query: u32,
    pub arrays: u32,
    pub ports: u32,
    pub score_only: bool,
    pub mode: Mode,
    pub scoring: Scoring,
}

impl ScanDesign {
    pub fn new(options: &ScanOptions) -> Result<Self> {
        let (name, axi_width) = options.shell.resolve(KERNEL.name)?;
        let pes = options.pes.unwrap_or(DEFAULT_PES);
        Self {
            name,
            axi_width,
            pes,
            max_query: options.max_query.unwrap_or(pes),
            arrays: options.arrays.unwrap_or(1),
            ports: options.ports.unwrap_or(1),
            score_only: options.score_only,
            mode: options.mode.unwrap_or_default(),
            scoring: Scoring::new(&options.scoring)?,
        }
        .checked()
    }

    /// The design, if its fields go together.
    pub fn checked(self) -> Result<Self> {
        within("--pes", self.pes, 1..=MAX_PES)?;
        within("--max-query", self.max_query, 1..=MAX_QUERY)?;
        within("--arrays", self.arrays, 1..=MAX_ARRAYS)?;
        within("--ports", self.ports, 1..=MAX_PORTS)?;
        let total = self.total_pes();
        ensure!(total <= MAX_PES, "--arrays x --pes is {total} PEs; the limit is {MAX_PES}");
        ensure!(
            self.ports == 1 || !self.score_only,
            "--ports spreads the directions, and --score-only has none; leave one of them out"
        );
        ensure!(self.ports <= total, "--ports {} is more than the {total} PEs whose directions they share", self.ports);
        let word = self.pes_per_port() * self.direction_bits();
        ensure!(
            self.score_only || word <= MAX_WORD_BITS,
            "{total} PEs would give each port {word} bits of directions a cycle, and the limit is {MAX_WORD_BITS}; \
             pass --score-only, or more --ports"
        );
        Ok(self)
    }

    /// The arguments that make this design again. Defaults are left out, except for `--pes`.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = vec!["--pes".to_owned(), self.pes.to_string()];
        arguments.extend(unless_default([
            ("--max-query", self.max_query, self.pes),
            ("--arrays", self.arrays, 1),
            ("--ports", self.ports, 1),
        ]));
        if self.score_only {
            arguments.push("--score-only".to_owned());
        }
        if self.mode != Mode::default() {
            arguments.extend(["--mode".to_owned(), self.mode.to_string()]);
        }
        arguments.extend(self.scoring.flags());
        arguments.extend(ShellOptions::arguments(KERNEL.name, &self.name, self.axi_width));
        arguments
    }

    pub fn total_pes(&self) -> u32 {
        self.arrays * self.pes
    }

    pub fn pes_per_port(&self) -> u32 {
        self.total_pes().div_ceil(self.ports)
    }

    pub fn direction_bits(&self) -> u32 {
        if self.scoring.is_affine() { 4 } else { 2 }
    }

    pub fn is_striped(&self) -> bool {
        self.max_query > self.pes
    }

    /// The passes over the targets that a query of this length takes. An empty one takes one.
    pub fn stripes(&self, query_length: u64) -> u64 {
        query_length.div_ceil(self.pes.into()).max(1)
    }

    /// The most that a job's targets may take, at a byte for each letter and one for each end.
    /// A global score falls with the target's length, so there it is what keeps the score within 32 bits.
    pub fn max_target_bytes(&self) -> u64 {
        let bits = match self.mode {
            Mode::Global => 30 - self.scoring.gap_extend.unsigned_abs().next_power_of_two().ilog2(),
            Mode::Local | Mode::SemiGlobal => 31,
        };
        (1 << bits) - 1
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::cli::cores;
    use crate::cli::kernels::SwFlags;

    fn parse(flags: &str) -> Result<ScanDesign> {
        ScanDesign::new(&cores::parse::<SwFlags>(flags)?.scan_options())
    }

    /// The design that these flags give.
    pub fn design(flags: &str) -> ScanDesign {
        parse(flags).unwrap()
    }

    #[test]
    fn arguments_and_the_stored_form_give_the_design_back() {
        for flags in [
            "",
            "--pes 7 --max-query 90 --arrays 3 --ports 2 --mode semi-global --gap-open 4 --axi-width 64 --name a",
            "--score-only --matrix pam250 --gap 3",
        ] {
            let original = design(flags);
            assert_eq!(design(&original.arguments().join(" ")), original);
            assert_eq!(toml::from_str::<ScanDesign>(&toml::to_string(&original).unwrap()).unwrap(), original);
        }
    }

    #[test]
    fn impossible_designs_are_refused() {
        for (flags, cause) in [
            ("--pes 0", "--pes must be 1 to 131072"),
            ("--pes 131073", "--pes must be 1 to 131072"),
            ("--max-query 8388609", "--max-query must be"),
            ("--pes 4096 --arrays 33 --score-only", "135168 PEs"),
            ("--ports 2 --score-only", "leave one of them out"),
            ("--pes 2 --ports 3", "more than the 2 PEs"),
            ("--pes 4096 --arrays 3", "24576 bits"),
        ] {
            assert!(parse(flags).unwrap_err().to_string().contains(cause), "{flags}");
        }
    }
}
