//! `hdlgen sim`: the hardware against the golden model.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use super::design::{self, DesignArgs};
use super::files::Files;
use super::kernels::per_kernel;
use super::run::{Engine, RunArgs};
use super::{Command, Usage, output, progress};
use crate::check::{self, Trial};
use crate::cost::Cost;
use crate::device::{HardwareFault, Session};
use crate::estimate::{Method, Prediction};

const DEFAULT_SEED: u64 = 1;

/// Check a kernel's Verilog against the golden model, in Verilator
///
/// With a size, seeded work of that size runs behind the board's memory. Without, the kernel's boundary cases run under
/// several stall patterns and buffer placements, and bus errors, resets and other faults strike. A failure exits with 3.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen sim sw --pes 64")]
pub struct Args {
    #[command(subcommand)]
    pub kernel: Kernels,
}

per_kernel!(Kernels, KernelArgs, "hdlgen sim {kernel} {design} {size}");

#[derive(clap::Args)]
#[group(skip)]
pub struct KernelArgs<K: Cost> {
    #[command(flatten)]
    design: DesignArgs<K>,
    #[command(flatten)]
    size: K::Size,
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

impl<K: Cost> Command for KernelArgs<K> {
    fn files(&self) -> Files {
        self.design.files().and(self.run.files()).prints().writes("--coverage", &self.coverage)
    }

    fn run(self) -> Result<()> {
        let refusal = || Usage("--engine model would check the model against itself; use --engine sim".to_owned());
        ensure!(!self.run.is_model(), refusal());
        let (design, seed) = (self.design.design()?, self.seed.unwrap_or(DEFAULT_SEED));
        let sized = self.size != K::Size::default();
        let target = self.design.target(&self.run.board)?;
        // The golden answers of a large job take long too, so its time is told first.
        if let Ok(launches) = design.launches(&self.size, u64::MAX) {
            let prediction = Prediction::new(design.clone(), &launches, &target.board, target.clock, Method::Formula)?;
            self.warn_if_long(&design, prediction.timing.cycles());
        }
        let cases = if sized { design.sized_cases(&self.size, seed)? } else { design.suite(seed)? };
        if !sized && self.only.is_none() {
            self.warn_if_long(&design, check::suite_cycles(&cases));
        }

        let mut session =
            self.run.open_unchecked(&design, &target, seed, self.coverage.as_deref())?.with_context(refusal)?;
        let simulated = session.device().simulator().is_some();
        if !simulated {
            // Nothing guards a card's memory from a kernel that reads its arguments differently.
            session.check_identity()?;
        }
        let mut trials =
            if sized { cases.iter().map(check::single).collect() } else { check::suite(&cases, simulated) };
        if let Some(text) = &self.only {
            trials.retain(|trial| trial.name.contains(text));
            ensure!(!trials.is_empty(), "no check has {text:?} in its name");
        }

        let steps = if sized { cases.iter().map(|case| case.job.updates).sum() } else { trials.len() as u64 };
        let bar = progress::bar("checking", steps);
        if sized {
            let bar = bar.clone();
            session.on_progress(move |updates| bar.inc(updates));
        }
        let checked = self.check(&mut session, &trials, seed, || bar.inc(u64::from(!sized)));
        bar.finish_and_clear();
        checked?;

        let updates = session.totals().updates;
        let extra =
            [("checks", trials.len() as u64), ("seed", seed)].map(|(key, value)| (key.to_owned(), value.into()));
        let report = self.run.finish(Some(session), &target, updates, extra.into_iter().collect())?;
        match self.json {
            true => output::json(None, &report),
            false => output::write(None, summary(&design::command(&design), &report, sized)),
        }
    }
}

impl<K: Cost> KernelArgs<K> {
    fn warn_if_long(&self, design: &K, cycles: u64) {
        if self.run.engine == Engine::Sim {
            let instead =
                "`hdlgen estimate` gives a job's cycles at once, and the other commands' --engine model its results";
            progress::warn_of_long_simulation(design, cycles as f64, instead);
        }
    }

    /// Another design still runs until it gives a wrong answer, which says more than its identity does.
    fn check(&self, session: &mut Session, trials: &[Trial], seed: u64, passed: impl Fn()) -> Result<()> {
        let reproduction = format!("to reproduce: {}", self.command(seed));
        let reproducible = |fault| HardwareFault(format!("{fault}\n{reproduction}")).into();
        let identity = match session.check_identity() {
            Err(error) if !error.is::<HardwareFault>() => return Err(error),
            identity => identity,
        };
        for trial in trials {
            match trial.run(session, seed) {
                Ok(()) => passed(),
                Err(error) if error.is::<HardwareFault>() => {
                    let mut lines = vec![format!("the check '{}' failed: {error:#}", trial.name)];
                    lines.extend(identity.err().map(|error| format!("note: {error}")));
                    lines.push(reproduction);
                    if trials.len() > 1 {
                        let only = shlex::try_quote(&trial.name)?;
                        lines.push(match session.device().simulator() {
                            Some(_) => format!("to trace it alone, add: --only {only} --waves failure.fst"),
                            None => format!("to run it alone, add: --only {only}"),
                        });
                    }
                    return Err(HardwareFault(lines.join("\n")).into());
                }
                // A violation while the identity was read has ended the simulator, and is the real cause.
                Err(error) => return identity.map_err(reproducible).and(Err(error)),
            }
        }
        identity.map_err(reproducible)
    }

    /// This command line, with its seed spelt out.
    fn command(&self, seed: u64) -> String {
        let typed = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        design::pasteable(
            typed.chain(self.seed.is_none().then(|| ["--seed".to_owned(), seed.to_string()]).into_iter().flatten()),
        )
    }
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
