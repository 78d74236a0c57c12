//! The only code that starts a process.

use std::ffi::OsStr;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Child, Output, Stdio};

use anyhow::{Context, Result, anyhow, bail};

/// How much of a failed tool's messages is shown.
const SHOWN_LINES: usize = 30;

/// An outside program, and the Debian package that has it.
#[derive(Debug, Clone, Copy)]
pub struct Tool {
    program: &'static str,
    title: &'static str,
    package: &'static str,
}

impl Tool {
    pub const VERILATOR: Self = Self { program: "verilator", title: "Verilator", package: "verilator" };
    pub const YOSYS: Self = Self { program: "yosys", title: "Yosys", package: "yosys" };
    pub const CLANG: Self = Self { program: "clang", title: "Clang", package: "clang" };
    pub const CXX: Self = Self { program: "c++", title: "the C++ compiler", package: "g++" };

    pub fn command(self) -> Invocation {
        Invocation { tool: self, process: process::Command::new(self.program) }
    }

    fn cannot_start(self, error: io::Error) -> anyhow::Error {
        let Self { program, title, package } = self;
        match error.kind() {
            io::ErrorKind::NotFound => anyhow!(
                "{title} is needed, but `{program}` is not on the PATH; \
                 install it (on Debian or Ubuntu: sudo apt-get install {package})"
            ),
            _ => anyhow!("cannot start {program}: {error}"),
        }
    }
}

/// One run of a tool, not yet started.
pub struct Invocation {
    tool: Tool,
    process: process::Command,
}

impl Invocation {
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.process.arg(argument);
        self
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.process.args(arguments);
        self
    }

    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.process.current_dir(folder);
        self
    }

    /// Stops it, or any process that it starts, past these limits: for a tool that is given a user's file.
    pub fn limit(mut self, cpu_seconds: u64, memory_mib: u64, file_mib: u64) -> Self {
        let limits = [
            (libc::RLIMIT_CPU, cpu_seconds),
            (libc::RLIMIT_DATA, memory_mib << 20),
            (libc::RLIMIT_FSIZE, file_mib << 20),
            (libc::RLIMIT_CORE, 0),
        ];
        let apply = move || {
            for (resource, most) in limits {
                // SAFETY: the pointer is to a live value. The call fails only where a lower limit already holds.
                unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) };
            }
            Ok(())
        };
        // SAFETY: `apply` makes only system calls, which are safe between fork and exec.
        unsafe { self.process.pre_exec(apply) };
        self
    }

    /// Runs it to its end, whether it succeeds or not.
    pub fn output(mut self) -> Result<Output> {
        self.process.output().map_err(|error| self.tool.cannot_start(error))
    }

    /// Runs it and gives its standard output. A failure carries its messages.
    pub fn run(self) -> Result<String> {
        let program = self.tool.program;
        let output = self.output()?;
        if !output.status.success() {
            let messages = if output.stderr.is_empty() { &output.stdout } else { &output.stderr };
            let messages = String::from_utf8_lossy(messages);
            let shown: Vec<_> = messages.lines().take(SHOWN_LINES).collect();
            bail!("{program} failed ({}):\n{}", output.status, shown.join("\n"));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// Starts a program that hdlgen built, with pipes to its input and output. Its messages go to `log`.
pub fn serve(program: &Path, arguments: &[&OsStr], log: std::fs::File) -> Result<Child> {
    let mut process = process::Command::new(program);
    process.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
    process.spawn().with_context(|| format!("cannot start {}", program.display()))
}
