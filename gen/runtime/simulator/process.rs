//! The conversation with a running simulator. `testbench/driver.cpp` lists the commands.

use std::ffi::OsStr;
use std::fmt::Arguments;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout};

use anyhow::{Context, Error, Result, anyhow};

use crate::support::errors::HardwareFault;
use crate::support::tools;

/// How much of a dead simulator's messages is shown.
const SHOWN_LINES: usize = 10;

pub struct Process {
    child: Child,
    /// Closing it ends the simulator.
    commands: Option<BufWriter<ChildStdin>>,
    answers: BufReader<ChildStdout>,
    log: File,
}

impl Process {
    pub fn start(program: &Path, arguments: &[&OsStr]) -> Result<Self> {
        let log = tempfile::tempfile().context("cannot write a temporary file")?;
        let mut child = tools::serve(program, arguments, log.try_clone()?)?;
        let (commands, answers) = child.stdin.take().zip(child.stdout.take()).context("the simulator has no pipes")?;
        Ok(Self { child, commands: Some(BufWriter::new(commands)), answers: BufReader::new(answers), log })
    }

    /// Queues a command that has no answer.
    pub fn tell(&mut self, command: Arguments) -> Result<()> {
        self.write(|pipe| writeln!(pipe, "{command}"))
    }

    pub fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.write(|pipe| pipe.write_all(bytes))
    }

    pub fn ask<const N: usize>(&mut self, command: Arguments) -> Result<[u64; N]> {
        self.write(|pipe| writeln!(pipe, "{command}").and_then(|()| pipe.flush()))?;
        let answer = self.next_line();
        let numbers = answer.strip_prefix("ok").filter(|numbers| numbers.ends_with('\n')).and_then(|numbers| {
            numbers.split_whitespace().map(|number| number.parse().ok()).collect::<Option<Vec<u64>>>()?.try_into().ok()
        });
        numbers.ok_or_else(|| self.failure(&answer))
    }

    pub fn receive(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.answers.read_exact(bytes).map_err(|_| self.failure(""))
    }

    /// Lets the simulator finish its files.
    pub fn finish(&mut self) -> Result<()> {
        self.commands = None;
        let last_words = self.next_line();
        match self.child.wait() {
            Ok(status) if status.success() => Ok(()),
            _ => Err(self.failure(&last_words)),
        }
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<ChildStdin>) -> std::io::Result<()>) -> Result<()> {
        let pipe = self.commands.as_mut().context("the simulator has ended")?;
        write(pipe).map_err(|_| {
            let last_words = self.next_line();
            self.failure(&last_words)
        })
    }

    /// Empty if the simulator has gone.
    fn next_line(&mut self) -> String {
        let mut line = String::new();
        let _ = self.answers.read_line(&mut line);
        line
    }

    /// Why the conversation broke off.
    fn failure(&mut self, last_words: &str) -> Error {
        self.commands = None;
        let status = self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        if let Some(cause) = last_words.strip_prefix("fail ") {
            return HardwareFault::new(cause.trim_end().to_owned()).into();
        }
        let mut log = Vec::new();
        let _ = self.log.rewind().and_then(|()| self.log.read_to_end(&mut log));
        let log = String::from_utf8_lossy(&log);
        let skipped = log.lines().count().saturating_sub(SHOWN_LINES);
        let messages: String = log.lines().skip(skipped).flat_map(|line| ["\n", line]).collect();
        anyhow!("the simulator stopped unexpectedly ({status}){messages}")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // After a failed check the trace is wanted most, so the simulator is asked to end, not killed.
        let _ = self.finish();
    }
}
