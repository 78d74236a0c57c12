//! `hdlgen sim`: the hardware against the golden model.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::command::Command;
use super::design::DesignArgs;
use super::kernels::{KernelFlags, Kernels, PpFlags, SwFlags};
use super::output;
use super::progress::{self, Terminal};
use super::run::RunArgs;
use crate::boards::Target;
use crate::check;
use crate::check::verdict::Examination;
use crate::engines::{DeviceTotals, DeviceWork, EngineChoice, Observer};
use crate::estimate::Prediction;
use crate::support::errors::Usage;
use crate::support::files::Files;
use crate::support::text::pasteable;

const DEFAULT_SEED: u64 = 1;

/// Check a kernel's Verilog against the golden model, in Verilator
///
/// With a size, seeded work of that size runs behind the board's memory. Without, the kernel's boundary cases run under
/// several stall patterns and buffer placements, and bus errors, resets and other faults strike. A failure exits with 3.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen sim sw --pes 32")]
pub struct SimArgs {
    #[command(subcommand)]
    pub kernel: Kernels<SimKernel<SwFlags>, SimKernel<PpFlags>>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct SimKernel<K: KernelFlags> {
    #[command(flatten)]
    design: DesignArgs<K>,
    #[command(flatten)]
    size: K::SizeFlags,
    #[command(flatten)]
    run: RunArgs,
    /// Chooses the inputs, the stalls and the power-up values [default: 1]
    #[arg(long)]
    seed: Option<u64>,
    /// Run only the checks whose names contain this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Write how often each line of the Verilog ran, for verilator_coverage
    #[arg(long, value_name = "FILE.dat")]
    coverage: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl<K: KernelFlags> Command for SimKernel<K> {
    const EXAMPLE: &str = "hdlgen sim {kernel} {design} {size}";

    fn files(&self) -> Files {
        self.design.files().and(self.run.files()).prints().writes("--coverage", &self.coverage)
    }

    fn run(self) -> Result<()> {
        self.run.limit_threads()?;
        let (named, seed) = (self.design.target(&self.run.board)?, self.seed.unwrap_or(DEFAULT_SEED));
        // Bad flags are refused before the golden answers, which may take long.
        let choice = self.engine_choice(&named.target, seed)?;
        let (design, size) = (self.design.design()?, K::Size::from(self.size));
        let (sized, simulated) = (size != K::Size::default(), matches!(choice, EngineChoice::Sim(_)));
        let warn_if_long = |cycles: u64| {
            let instead =
                "`hdlgen estimate` gives a job's cycles at once, and the other commands' --engine model its results";
            if simulated {
                progress::warn_of_long_simulation(design.core(), cycles as f64, instead);
            }
        };
        // The golden answers of a large job take long too, so its time is told first.
        if let Ok(prediction) = Prediction::new(design.0.clone(), &size, &named.target) {
            warn_if_long(prediction.timing.cycles());
        }
        let cases = if sized { design.0.cases(&size, seed)? } else { design.0.suite(seed)? };
        if !sized && self.only.is_none() {
            warn_if_long(check::suite_cycles(&cases));
        }
        let mut trials =
            if sized { cases.iter().map(check::single).collect() } else { check::suite(&cases, simulated) };
        if let Some(text) = &self.only {
            trials.retain(|trial| trial.name.contains(text));
            ensure!(!trials.is_empty(), "no check has {text:?} in its name");
        }

        let terminal = Terminal::new("checking", &named, &choice);
        let mut device = choice.open(design.core(), &terminal)?.with_context(model_refusal)?;
        // The bar counts one job's cells or pairs, or the suite's checks.
        terminal.expect(if sized { cases.iter().map(|case| case.job.updates).sum() } else { trials.len() as u64 });
        let (updated, passed) =
            (|updates| terminal.advance(updates * u64::from(sized)), || terminal.advance((!sized).into()));
        Examination { trials: &trials, seed, command: self.command(seed) }.run(&mut device, &updated, passed)?;
        drop(terminal);

        let totals = device.close()?;
        let work = DeviceWork { device: choice.name(), has_failed: false, totals: DeviceTotals::Core(totals) };
        let own = json!({ "checks": trials.len(), "seed": seed });
        let report = self.run.report(vec![work], &named.target, totals.updates, own)?;
        match self.json {
            true => output::json(None, &report),
            false => output::write(None, summary(&design.command(), &report, sized)),
        }
    }
}

impl<K: KernelFlags> SimKernel<K> {
    /// The one simulator or card that the flags name.
    fn engine_choice(&self, target: &Target, seed: u64) -> Result<EngineChoice> {
        match &self.run.choices(target, seed, self.coverage.as_deref())?[..] {
            [EngineChoice::Model] => bail!(model_refusal()),
            [EngineChoice::Gpu(_)] => bail!(Usage("a GPU runs no Verilog; use --engine sim or card".to_owned())),
            [only] => Ok(only.clone()),
            _ => bail!(Usage("sim checks one device at a time; give --device once".to_owned())),
        }
    }

    /// This command line, with its seed spelt out.
    fn command(&self, seed: u64) -> String {
        let typed = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        let added = if self.seed.is_none() { vec!["--seed".to_owned(), seed.to_string()] } else { Vec::new() };
        pasteable(typed.chain(added))
    }
}

fn model_refusal() -> Usage {
    Usage("--engine model would check the model against itself; use --engine sim".to_owned())
}

fn summary(command: &str, report: &Map<String, Value>, sized: bool) -> String {
    let text = |key: &str| report[key].as_str().unwrap_or_default();
    let number = |key: &str| report[key].as_f64().unwrap_or_default();
    let (source, cycles) = (text("source"), &report["cycles"]);
    if !sized {
        let (checks, seed) = (&report["checks"], &report["seed"]);
        return format!(
            "PASS  {command}: {checks} checks against the golden model, {cycles} cycles ({source}, seed {seed})\n"
        );
    }
    let (read, written, updates) = (&report["bytes_read"], &report["bytes_written"], &report["updates"]);
    let timed = if source == "card" { "on the card" } else { "predicted" };
    let jobs = match report["passes"].as_u64() {
        Some(passes @ 2..) => format!("all {passes} jobs match"),
        _ => "the job matches".to_owned(),
    };
    format!(
        "PASS  {command}: {jobs} the golden model\n\
         cycles   {cycles} ({source})\n\
         updates  {updates}, {:.2} a cycle\n\
         traffic  {read} bytes read, {written} written\n\
         speed    {:.3} G updates/s, {:.3e} s ({timed}, {} at {} MHz)\n",
        number("updates") / number("cycles").max(1.0),
        number("updates_per_second") / 1e9,
        number("seconds"),
        text("board"),
        number("clock_mhz"),
    )
}
