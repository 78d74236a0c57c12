//! The RUN flags: what runs the kernel, and the report of what it did.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use serde_json::{Map, Value, json};

use super::board_flags::BoardFlags;
use super::engine::{self, DeviceFlag, EngineFlag};
use super::{output, stats};
use crate::boards::Target;
use crate::engines::{CardSetup, DeviceWork, Driver, Engine, EngineChoice};
use crate::runtime::simulator::SimSetup;
use crate::support::errors::Usage;
use crate::support::files::Files;
use crate::support::json::keys_of;

#[derive(clap::Args)]
pub struct RunArgs {
    /// What runs the kernel [default: sim]
    #[arg(long, value_enum)]
    engine: Option<EngineFlag>,
    #[command(flatten)]
    pub board: BoardFlags,
    /// Simulate this Verilog, or a netlist of it, in place of the generated one
    #[arg(long, value_name = "FILE")]
    rtl: Option<PathBuf>,
    /// Write a trace of the simulation, for GTKWave or Surfer
    #[arg(long, value_name = "FILE.fst")]
    waves: Option<PathBuf>,
    /// A card such as /dev/xdma0 or xrt:0, an OpenCL device such as opencl:0, or sim. Repeat it to share the work
    #[arg(long, value_parser = PathBufValueParser::new().try_map(DeviceFlag::parse))]
    device: Vec<DeviceFlag>,
    /// What `make xclbin` linked, for an Alveo
    #[arg(long, value_name = "FILE")]
    xclbin: Option<PathBuf>,
    /// How long one job may take on the card [default: 10 s more than 50 times its longest time behind a perfect memory]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Threads for the work that the CPU does [default, and at most: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    /// Write cycles, bytes and speed as JSON
    #[arg(long, value_name = "FILE.json")]
    stats: Option<PathBuf>,
    #[arg(skip = Instant::now())]
    began: Instant,
}

impl RunArgs {
    /// Applies `--threads`. It must be called before any work is shared among threads.
    pub fn limit_threads(&self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(threads.into());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build_global().with_context(|| format!("cannot start {threads} threads"))
    }

    pub fn engine(&self, target: &Target) -> Result<Engine> {
        self.choices(target, 1, None).map(Engine::new)
    }

    /// One for each device. `seed` picks a simulation's power-up values.
    pub fn choices(&self, target: &Target, seed: u64, coverage: Option<&Path>) -> Result<Vec<EngineChoice>> {
        let devices = engine::devices(self.engine, &self.device, self.xclbin.is_some())?;
        let count = |engine| devices.iter().filter(|device| device.engine() == engine).count();
        for (flag, given, engine) in [
            ("rtl", self.rtl.is_some(), EngineFlag::Sim),
            ("waves", self.waves.is_some(), EngineFlag::Sim),
            ("coverage", coverage.is_some(), EngineFlag::Sim),
            ("timeout", self.timeout.is_some(), EngineFlag::Card),
        ] {
            ensure!(!given || count(engine) > 0, Usage(format!("--{flag} goes only with --engine {engine}")));
        }
        let has_alveo = devices.iter().any(|device| matches!(device, DeviceFlag::Xrt(_)));
        ensure!(has_alveo || self.xclbin.is_none(), Usage("--xclbin goes only with --device xrt:N".to_owned()));
        let one_trace = || Usage("--waves traces one simulator, but --device names several".to_owned());
        ensure!(self.waves.is_none() || count(EngineFlag::Sim) == 1, one_trace());
        let choice = |device| {
            let (target, rtl, waves) = (target.clone(), self.rtl.clone(), self.waves.clone());
            let card = |driver| EngineChoice::Card(CardSetup { target: target.clone(), driver, timeout: self.timeout });
            Ok(match device {
                DeviceFlag::Model => EngineChoice::Model,
                DeviceFlag::Gpu(number) => EngineChoice::Gpu(number),
                DeviceFlag::Card(device) => card(Driver::Xdma(device)),
                DeviceFlag::Xrt(index) => {
                    let missing = || Usage(format!("--device xrt:{index} needs --xclbin, which `make xclbin` links"));
                    card(Driver::Xrt { index, xclbin: self.xclbin.clone().ok_or_else(missing)? })
                }
                DeviceFlag::Sim => {
                    EngineChoice::Sim(SimSetup { target, rtl, waves, coverage: coverage.map(PathBuf::from), seed })
                }
            })
        };
        devices.into_iter().map(choice).collect()
    }

    pub fn files(&self) -> Files {
        self.board
            .files()
            .reads("--rtl", &self.rtl)
            .reads("--xclbin", &self.xclbin)
            .writes("--stats", &self.stats)
            .writes("--waves", &self.waves)
    }

    /// Writes `--stats`, and gives the same report, for `--json`.
    ///
    /// `updates` are the useful cells or pairs of the whole run; `extra` holds the command's own keys.
    pub fn report(
        &self,
        work: Vec<DeviceWork>,
        target: &Target,
        updates: u64,
        extra: Value,
    ) -> Result<Map<String, Value>> {
        let mut report = stats::fields(&work, target, updates);
        report.insert("wall_seconds".to_owned(), json!(self.began.elapsed().as_secs_f64()));
        report.insert("cpu_seconds".to_owned(), json!(cpu_seconds()));
        report.extend(keys_of(extra));
        if let Some(path) = &self.stats {
            output::json(Some(path), &report)?;
        }
        Ok(report)
    }
}

/// Of all this program's threads. A simulator is another program.
fn cpu_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes `time`, and every process has this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &raw mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "a time-out is a number of seconds above 0".to_owned())
}
