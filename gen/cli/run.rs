//! The RUN flags: what runs the kernel, and the report of what it did.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use super::board::{BoardFlags, Target};
use super::files::Files;
use super::{Usage, output, progress};
use crate::cost::Cost;
use crate::device::simulator::{Build, Instruments, Setup, Simulator};
use crate::device::{Card, Device, Session, Totals};
use crate::kernel::Kernel;
use crate::shell;
use crate::text;

/// Netlists of large designs run to hundreds of megabytes.
const RTL_LIMIT_MIB: u64 = 1024;
const FIRST_CARD: &str = "/dev/xdma0";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Engine {
    /// The generated Verilog, in Verilator
    Sim,
    /// Software that gives the same bits, much faster than simulation
    Model,
    /// A card that holds the design, through the XDMA driver
    Card,
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// What runs the kernel
    #[arg(long, value_enum, default_value = "sim")]
    pub engine: Engine,
    #[command(flatten)]
    pub board: BoardFlags,
    /// Simulate this Verilog, or a netlist of it, in place of the generated one
    #[arg(long, value_name = "FILE")]
    rtl: Option<PathBuf>,
    /// Write a trace of the simulation, for GTKWave or Surfer
    #[arg(long, value_name = "FILE.fst")]
    waves: Option<PathBuf>,
    /// What the names of the card's device files start with [default: /dev/xdma0]
    #[arg(long, value_name = "PATH")]
    device: Option<PathBuf>,
    /// How long one job may take on the card [default: 10 s more than 50 times its ideal time]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Write cycles, bytes and speed as JSON
    #[arg(long, value_name = "FILE.json")]
    stats: Option<PathBuf>,
    #[arg(skip = Instant::now())]
    began: Instant,
}

impl RunArgs {
    pub fn is_model(&self) -> bool {
        self.engine == Engine::Model
    }

    /// Says so before a simulation of about this many cycles, if it will take long.
    pub fn warn_if_long(&self, design: &impl Cost, cycles: impl FnOnce() -> Result<f64>) -> Result<()> {
        if self.engine == Engine::Sim {
            progress::warn_of_long_simulation(design, cycles()?, "--engine model gives the same bits far sooner");
        }
        Ok(())
    }

    /// A device that is known to hold the design, or `None` for `--engine model`.
    pub fn open<K: Kernel>(&self, design: &K, target: &Target) -> Result<Option<Session>> {
        let mut session = self.open_unchecked(design, target, 1, None)?;
        session.as_mut().map(Session::check_identity).transpose()?;
        Ok(session)
    }

    /// As `open`, for hardware that is under test. `seed` picks a simulation's power-up values.
    pub fn open_unchecked<K: Kernel>(
        &self,
        design: &K,
        target: &Target,
        seed: u64,
        coverage: Option<&Path>,
    ) -> Result<Option<Session>> {
        let (sim, card) = ((Engine::Sim, "sim"), (Engine::Card, "card"));
        for (flag, given, (engine, name)) in [
            ("rtl", self.rtl.is_some(), sim),
            ("waves", self.waves.is_some(), sim),
            ("coverage", coverage.is_some(), sim),
            ("device", self.device.is_some(), card),
            ("timeout", self.timeout.is_some(), card),
        ] {
            ensure!(!given || self.engine == engine, Usage(format!("--{flag} goes only with --engine {name}")));
        }
        let (board, clock) = (&target.board, target.clock);
        let device: Box<dyn Device> = match self.engine {
            Engine::Model => return Ok(None),
            Engine::Sim => {
                Box::new(self.simulator(design, &Setup { board, clock, seed, waves: self.waves.as_deref(), coverage })?)
            }
            Engine::Card => {
                let device = self.device.as_deref().unwrap_or(Path::new(FIRST_CARD));
                Box::new(Card::open(device, board, design.interface().ports, clock, self.timeout)?)
            }
        };
        Ok(Some(Session::new(device, design.interface())))
    }

    fn simulator<K: Kernel>(&self, design: &K, setup: &Setup) -> Result<Simulator> {
        let (verilog, file_name) = match &self.rtl {
            Some(path) => (text::read(path, RTL_LIMIT_MIB)?, path.display().to_string()),
            None => (shell::verilog(design)?, format!("{}.v", K::NAME)),
        };
        let (ports, channels) = (design.interface().ports, setup.board.memory.channels);
        if ports > channels {
            let board = &setup.board.name;
            output::note(format_args!(
                "note: {ports} ports are simulated with a DRAM channel each, but {board} has only {channels}"
            ));
        }
        let instruments = Instruments { waves: setup.waves.is_some(), coverage: setup.coverage.is_some() };
        let build = Build { verilog: &verilog, file_name: &file_name, top: &design.interface().name, instruments };
        let program = build.program(|| output::note("building the simulator with Verilator; later runs reuse it"))?;
        Simulator::launch(&program, setup)
    }

    pub fn files(&self) -> Files {
        self.board.files().reads("--rtl", &self.rtl).writes("--stats", &self.stats).writes("--waves", &self.waves)
    }

    /// Closes the session and writes `--stats`. Gives the same report, for `--json`.
    ///
    /// `updates` are the useful cells or pairs of the whole run; `extra` holds the command's own keys.
    pub fn finish(
        &self,
        session: Option<Session>,
        target: &Target,
        updates: u64,
        extra: Map<String, Value>,
    ) -> Result<Map<String, Value>> {
        let mut fields = vec![("source", json!("model")), ("updates", json!(updates))];
        if let Some(mut session) = session {
            session.device().close()?;
            let (Totals { passes, counters, .. }, clock) = (session.totals(), target.clock);
            let seconds = clock.seconds(counters.cycles);
            fields.extend([
                ("source", json!(session.device().source())),
                ("board", json!(target.board.name)),
                ("clock_mhz", json!(clock.mhz)),
                ("passes", json!(passes)),
                ("cycles", json!(counters.cycles)),
                ("bytes_read", json!(counters.bytes_read)),
                ("bytes_written", json!(counters.bytes_written)),
                ("seconds", json!(seconds)),
                ("updates_per_second", json!(if seconds > 0.0 { updates as f64 / seconds } else { 0.0 })),
            ]);
        }
        fields.push(("wall_seconds", json!(self.began.elapsed().as_secs_f64())));
        let report: Map<_, _> = fields.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(extra).collect();
        if let Some(path) = &self.stats {
            output::json(Some(path), &report)?;
        }
        Ok(report)
    }
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "a time-out is a number of seconds above 0".to_owned())
}
