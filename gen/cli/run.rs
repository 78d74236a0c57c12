//! The RUN flags: what runs the kernel, and the report of what it did.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use super::board::BoardFlags;
use super::output;
use crate::boards::Target;
use crate::engines::{CardSetup, Engine, EngineChoice};
use crate::runtime::Totals;
use crate::runtime::simulator::SimSetup;
use crate::support::errors::Usage;
use crate::support::files::Files;

const FIRST_CARD: &str = "/dev/xdma0";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum EngineFlag {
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
    engine: EngineFlag,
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
    pub fn engine(&self, target: &Target) -> Result<Engine> {
        self.choice(target, 1, None).map(Engine::new)
    }

    /// `seed` picks a simulation's power-up values.
    pub fn choice(&self, target: &Target, seed: u64, coverage: Option<&Path>) -> Result<EngineChoice> {
        let (sim, card) = ((EngineFlag::Sim, "sim"), (EngineFlag::Card, "card"));
        for (flag, given, (engine, name)) in [
            ("rtl", self.rtl.is_some(), sim),
            ("waves", self.waves.is_some(), sim),
            ("coverage", coverage.is_some(), sim),
            ("device", self.device.is_some(), card),
            ("timeout", self.timeout.is_some(), card),
        ] {
            ensure!(!given || self.engine == engine, Usage(format!("--{flag} goes only with --engine {name}")));
        }
        let (target, rtl, waves, coverage) =
            (target.clone(), self.rtl.clone(), self.waves.clone(), coverage.map(PathBuf::from));
        let device = self.device.clone().unwrap_or_else(|| FIRST_CARD.into());
        Ok(match self.engine {
            EngineFlag::Model => EngineChoice::Model,
            EngineFlag::Sim => EngineChoice::Sim(SimSetup { target, rtl, waves, coverage, seed }),
            EngineFlag::Card => EngineChoice::Card(CardSetup { target, device, timeout: self.timeout }),
        })
    }

    pub fn files(&self) -> Files {
        self.board.files().reads("--rtl", &self.rtl).writes("--stats", &self.stats).writes("--waves", &self.waves)
    }

    /// Writes `--stats`, and gives the same report, for `--json`.
    ///
    /// `updates` are the useful cells or pairs of the whole run; `extra` holds the command's own keys.
    pub fn report(
        &self,
        totals: Option<Totals>,
        target: &Target,
        updates: u64,
        extra: Map<String, Value>,
    ) -> Result<Map<String, Value>> {
        let mut fields = vec![("source", json!("model")), ("updates", json!(updates))];
        if let Some(Totals { source, passes, counters, bytes_uploaded, bytes_downloaded, .. }) = totals {
            let seconds = target.clock.seconds(counters.cycles);
            fields.extend([
                ("source", json!(source)),
                ("board", json!(target.board.name)),
                ("clock_mhz", json!(target.clock.mhz)),
                ("passes", json!(passes)),
                ("cycles", json!(counters.cycles)),
                ("bytes_read", json!(counters.bytes_read)),
                ("bytes_written", json!(counters.bytes_written)),
                ("pcie_bytes_to_card", json!(bytes_uploaded)),
                ("pcie_bytes_from_card", json!(bytes_downloaded)),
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
