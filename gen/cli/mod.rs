//! The command line: one file a subcommand, and the only code that prints.

mod align;
mod board;
mod boards;
mod completions;
mod design;
mod destination;
mod estimate;
mod explore;
mod export;
mod generate;
mod histogram;
mod intensity;
mod intensity_json;
mod kernels;
mod output;
mod pairs;
mod paths;
mod report;
mod roofline;
mod run;
mod sim;
mod spectrum;
mod sphere;
mod synth;
mod table;
mod workload;

use std::process::ExitCode;
use std::{fmt, io};

use clap::{Parser, Subcommand};

use crate::device::HardwareFault;

/// Generates FPGA accelerators as Verilog, proves them right and predicts their speed.
#[derive(Parser)]
#[command(name = "hdlgen", version, after_help = "Example:\n  hdlgen sw --pes 256 > sw.v")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Generate(generate::Kernels),
    Sim(sim::Args),
    Align(align::Args),
    Estimate(estimate::Args),
    Explore(explore::Args),
    Synth(synth::Args),
    Histogram(histogram::Args),
    Spectrum(spectrum::Args),
    Sphere(sphere::Args),
    Export(export::Args),
    Report(report::Args),
    Roofline(roofline::Args),
    Intensity(intensity::Args),
    Boards(boards::Args),
    Completions(completions::Args),
}

/// Runs the process's command line and gives its exit code.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Generate(kernel) => kernel.run(),
        Command::Sim(args) => args.run(),
        Command::Align(args) => args.run(),
        Command::Estimate(args) => args.run(),
        Command::Explore(args) => args.run(),
        Command::Synth(args) => args.run(),
        Command::Histogram(args) => args.run(),
        Command::Spectrum(args) => args.run(),
        Command::Sphere(args) => args.run(),
        Command::Export(args) => args.run(),
        Command::Report(args) => args.run(),
        Command::Roofline(args) => args.run(),
        Command::Intensity(args) => args.run(),
        Command::Boards(args) => args.run(),
        Command::Completions(args) => args.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_stdout(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(exit_code(&error))
        }
    }
}

/// Flags that do not go together, where clap cannot tell.
#[derive(Debug)]
pub struct Usage(pub String);

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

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
