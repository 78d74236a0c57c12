//! `hdlgen completions`.

use anyhow::Result;

use super::output;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen completions bash > hdlgen.bash && source hdlgen.bash")]
pub struct CompletionsArgs {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl CompletionsArgs {
    pub fn print(self, mut commands: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut commands, "hdlgen", &mut script);
        output::write(None, script)
    }
}
