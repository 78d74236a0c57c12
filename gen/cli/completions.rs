//! `hdlgen completions`.

use anyhow::Result;
use clap::CommandFactory;

use super::files::Files;
use super::{Cli, Command, output};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen completions bash > ~/.local/share/bash-completion/completions/hdlgen")]
pub struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl Command for Args {
    fn files(&self) -> Files {
        Files::default().prints()
    }

    fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "hdlgen", &mut script);
        output::write(None, script)
    }
}
