//! `hdlgen synth`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::command::Command;
use super::design::DesignArgs;
use super::kernels::{KernelFlags, Kernels, PpFlags, SwFlags};
use super::output;
use super::table::{row, table};
use crate::estimate::demand::amount;
use crate::estimate::synth::path::LongestPath;
use crate::estimate::synth::{Yosys, area, path};
use crate::shell;
use crate::support::files::Files;
use crate::support::json::joined;

/// Run Yosys, and print its counts beside the estimate, and the longest path
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen synth sw --pes 16 --axi-width 64")]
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
    /// Leave out the longest path, for which Yosys runs a second time
    #[arg(long)]
    area_only: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl<K: KernelFlags> Command for SynthKernel<K> {
    const EXAMPLE: &str = "hdlgen synth {kernel} {design} --axi-width 64";

    fn files(&self) -> Files {
        self.design.files().reads("--rtl", &self.rtl).prints()
    }

    fn run(self) -> Result<()> {
        let design = self.design.design()?;
        let (verilog, design) = (shell::verilog_or(self.rtl.as_deref(), design.core())?, design.core());
        let (parts, top) = (shell::area(design), design.interface().name);
        let (predicted, yosys) = (parts.total(), Yosys::new(&verilog, &top)?);
        let announce = |aim| {
            move || {
                output::note(format!("running Yosys for {aim}: half a minute for a small design, many for a large one"))
            }
        };
        let area::Synthesis { cells, resources } = area::run(&yosys, announce("the area"))?;
        let longest = match self.area_only {
            true => None,
            false => {
                path::run(&yosys, announce("the longest path")).context("no longest path; --area-only leaves it out")?
            }
        };
        if self.json {
            let parts: Vec<_> = parts.parts().collect();
            let estimate = joined([json!({ "source": "predicted" }), json!(predicted), json!({ "parts": parts })]);
            let origin = json!({
                "source": "synthesised", "tool": yosys.name(), "script": area::SYNTHESIS, "flags": design.flags(),
            });
            let details = json!({ "longest_path": longest, "cells": cells, "estimate": estimate });
            return output::json(None, &joined([origin, json!(resources), details]));
        }
        let mut rows = vec![row!["", "synthesised", "predicted", "error"]];
        for ((resource, found), (_, expected)) in resources.named().into_iter().zip(predicted.named()) {
            rows.push(row![resource, amount(found), amount(expected), error(expected, found)]);
        }
        let (command, rows) = (design.command(), table("lrrr", &rows));
        let method = format!("{}, {}. Vivado's counts will differ.", yosys.name(), area::SYNTHESIS);
        output::write(None, format!("{command}\n\n{rows}\n{method}\n{}", longest.map(describe).unwrap_or_default()))
    }
}

fn describe(LongestPath { ns, from, cells }: LongestPath) -> String {
    let run = |same: &[String]| if same.len() > 1 { format!("{} x {}", same.len(), same[0]) } else { same[0].clone() };
    let cells = cells.chunk_by(String::eq).map(run).collect::<Vec<_>>().join(", ");
    let from = from.map(|signal| format!("  from {signal}\n")).unwrap_or_default();
    format!(
        "\nLongest path: {ns:.2} ns (synthesised)\n{from}  through {cells}\n\
         That is on Artix-7 cell delays, with no wires. It ranks designs, and only Vivado gives a clock.\n"
    )
}

/// How far a prediction is from a tool's count.
pub fn error(predicted: f64, found: f64) -> String {
    match found {
        _ if found == predicted => "exact".to_owned(),
        0.0 => String::new(),
        _ => format!("{:+.1}%", 100.0 * (predicted / found - 1.0)),
    }
}
