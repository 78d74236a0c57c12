//! The command line: one file a subcommand, and the only code that prints.

mod board;
mod boards;
mod completions;
mod output;
mod roofline;
mod table;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Generates FPGA accelerators as Verilog, proves them right and predicts their speed.
#[derive(Parser)]
#[command(name = "hdlgen", version, after_help = "Example:\n  hdlgen sw --pes 256 > sw.v")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Roofline(roofline::Args),
    Boards(boards::Args),
    Completions(completions::Args),
}

/// Runs the process's command line and gives its exit code.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Roofline(args) => args.run(),
        Command::Boards(args) => args.run(),
        Command::Completions(args) => args.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_stdout(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(1)
        }
    }
}

/// Only a bare I/O error counts: a broken pipe to a tool comes with context, and is a failure.
fn is_closed_stdout(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next().and_then(|cause| cause.downcast_ref::<io::Error>());
    outermost.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
