//! `hdlgen synth`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::command::Command;
use super::design::DesignArgs;
use super::kernels::{KernelFlags, Kernels, PpFlags, SwFlags};
use super::output;
use super::table::{row, table};
use crate::estimate::fit::amount;
use crate::estimate::synth;
use crate::shell;
use crate::support::files::Files;

/// Run Yosys, and print its counts beside the estimate
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen synth sw --pes 64")]
pub struct SynthArgs {
    #[command(subcommand)]
    pub kernel: Kernels<SynthKernel<SwFlags>, SynthKernel<PpFlags>>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct SynthKernel<K: KernelFlags> {
    #[command(flatten)]
    design: DesignArgs<K>,
    /// Count this Verilog in place of the generated one, beside the design's estimate; --name gives its top
    #[arg(long, value_name = "FILE")]
    rtl: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl<K: KernelFlags> Command for SynthKernel<K> {
    const EXAMPLE: &str = "hdlgen synth {kernel} {design}";

    fn files(&self) -> Files {
        self.design.files().reads("--rtl", &self.rtl).prints()
    }

    fn run(self) -> Result<()> {
        let design = self.design.design()?;
        let (verilog, design) = (shell::verilog_or(self.rtl.as_deref(), design.core())?, design.core());
        let area = shell::area(design);
        let predicted = area.total();
        let announce = || output::note("running Yosys: half a minute for a small design, many for a large one");
        let synth::Synthesis { tool, cells, resources } = synth::run(&verilog, &design.interface().name, announce)?;
        if self.json {
            let estimate = json!({
                "source": "predicted",
                "lut": predicted.lut, "ff": predicted.ff, "bram36": predicted.bram36, "dsp": predicted.dsp,
                "carry4": (predicted.carry4 > 0).then_some(predicted.carry4),
                "parts": area.parts().collect::<Vec<_>>(),
            });
            let report = json!({
                "source": "synthesised", "tool": tool, "script": synth::SYNTHESIS, "flags": design.flags(),
                "lut": resources.lut, "ff": resources.ff, "bram36": resources.bram36, "dsp": resources.dsp,
                "cells": cells, "estimate": estimate,
            });
            return output::json(None, &report);
        }
        let mut rows = vec![row!["", "synthesised", "predicted", "error"]];
        let chains = [resources, predicted].map(|it| ("CARRY4", it.carry4 as f64));
        let carry = (predicted.carry4 > 0).then_some(chains.into());
        for ((resource, found), (_, expected)) in resources.named().into_iter().zip(predicted.named()).chain(carry) {
            rows.push(row![resource, amount(found), amount(expected), error(expected, found)]);
        }
        let (command, rows) = (design.command(), table("lrrr", &rows));
        let method = format!("{tool}, {}. It gives no clock, and Vivado's counts will differ.", synth::SYNTHESIS);
        output::write(None, format!("{command}\n\n{rows}\n{method}\n"))
    }
}

/// How far a prediction is from a tool's count.
pub fn error(predicted: f64, found: f64) -> String {
    match found {
        _ if found == predicted => "exact".to_owned(),
        0.0 => String::new(),
        _ => format!("{:+.1}%", 100.0 * (predicted / found - 1.0)),
    }
}
