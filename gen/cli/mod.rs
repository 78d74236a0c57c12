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
mod files;
mod generate;
mod histogram;
mod intensity;
mod intensity_json;
mod kernels;
mod output;
mod pairs;
mod progress;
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

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::files::Files;
use crate::device::HardwareFault;

/// Generates FPGA accelerators as Verilog, proves them right and predicts their speed.
#[derive(Parser)]
#[command(name = "hdlgen", version, after_help = "Example:\n  hdlgen sw --pes 256 > sw.v")]
struct Cli {
    #[command(subcommand)]
    command: Subcommands,
}

#[derive(Subcommand)]
enum Subcommands {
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

/// A subcommand's arguments.
trait Command: Sized {
    /// Every file that the arguments name.
    fn files(&self) -> Files;

    fn run(self) -> Result<()>;

    /// Runs it, once its outputs are known to be writable and to harm no input.
    fn execute(self) -> Result<()> {
        let files = self.files();
        files.check_apart()?;
        files.check_writable()?;
        self.run()
    }
}

/// Runs the process's command line and gives its exit code.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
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
        Subcommands::Completions(args) => args.execute(),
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
