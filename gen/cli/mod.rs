//! The command line: one file a subcommand, and the only code that prints.

mod align;
mod board_flags;
mod boards;
mod command;
mod completions;
pub mod cores;
mod design;
mod devices;
mod engine;
mod estimate;
mod explore;
mod export;
mod generate;
mod help;
mod histogram;
mod intensity;
pub mod kernels;
mod list;
mod output;
mod pair_run;
mod particles;
mod parts;
mod progress;
mod report;
mod roofline;
mod run;
mod search;
mod sim;
mod spectrum;
mod sphere;
mod stats;
mod synth;
mod table;
mod workload;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::command::Command;
use crate::support::errors::{HardwareFault, Usage};

const AFTER_HELP: &str = "\
Each command's --help ends with an example. Those that name examples/ run in hdlgen's source folder.

Example:
  hdlgen sw --pes 256 > sw.v";

/// Generates FPGA accelerators as Verilog, checks them in simulation and predicts their speed.
#[derive(Parser)]
#[command(name = "hdlgen", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Subcommands,
}

#[derive(Subcommand)]
enum Subcommands {
    #[command(flatten)]
    Generate(generate::GenerateArgs),
    Sim(sim::SimArgs),
    Align(align::AlignArgs),
    Estimate(estimate::EstimateArgs),
    Explore(explore::ExploreArgs),
    Synth(synth::SynthArgs),
    Histogram(histogram::HistogramArgs),
    Spectrum(spectrum::SpectrumArgs),
    Sphere(sphere::SphereArgs),
    Export(export::ExportArgs),
    Report(report::ReportArgs),
    Roofline(roofline::RooflineArgs),
    Intensity(intensity::IntensityArgs),
    Boards(boards::BoardsArgs),
    Devices(devices::DevicesArgs),
    Completions(completions::CompletionsArgs),
}

/// Runs the process's command line and gives its exit code.
pub fn main() -> ExitCode {
    let line = Cli::from_arg_matches(&help::grouped_by_task(Cli::command()).get_matches());
    match run(line.unwrap_or_else(|error| error.exit())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_stdout(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(exit_code(&error))
        }
    }
}

fn run(line: Cli) -> Result<()> {
    match line.command {
        Subcommands::Generate(kernel) => kernel.execute(),
        Subcommands::Sim(args) => args.kernel.execute(),
        Subcommands::Align(args) => args.execute(),
        Subcommands::Estimate(args) => args.kernel.execute(),
        Subcommands::Explore(args) => args.kernel.execute(),
        Subcommands::Synth(args) => args.kernel.execute(),
        Subcommands::Histogram(args) => args.execute(),
        Subcommands::Spectrum(args) => args.execute(),
        Subcommands::Sphere(args) => args.execute(),
        Subcommands::Export(args) => args.kernel.execute(),
        Subcommands::Report(args) => args.execute(),
        Subcommands::Roofline(args) => args.execute(),
        Subcommands::Intensity(args) => args.execute(),
        Subcommands::Boards(args) => args.execute(),
        Subcommands::Devices(args) => args.execute(),
        Subcommands::Completions(args) => args.print(Cli::command()),
    }
}

fn exit_code(error: &anyhow::Error) -> u8 {
    match error {
        _ if error.is::<HardwareFault>() => 3,
        _ if error.is::<Usage>() => 2,
        _ => 1,
    }
}

/// Only a bare I/O error counts: a broken pipe to a tool comes with context, and is a failure.
fn is_closed_stdout(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next().and_then(|cause| cause.downcast_ref::<io::Error>());
    outermost.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Runs a command line, given without the program's name.
#[cfg(test)]
pub fn run_line(line: &str) -> Result<()> {
    run(Cli::try_parse_from(["hdlgen"].into_iter().chain(line.split_whitespace()))?)
}
