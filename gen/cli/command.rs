//! What every subcommand does.

use anyhow::Result;

use crate::support::files::Files;

/// A subcommand's arguments.
pub trait Command: Sized {
    /// For a command that each kernel has. `{kernel}`, `{design}` and `{size}` become its name and some sample flags.
    const EXAMPLE: &str = "";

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
