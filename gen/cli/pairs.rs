//! What `histogram` and `spectrum` share: announcing a plan, running it, and describing it in the result.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::design::{self, DesignArgs};
use super::output;
use super::paths::Named;
use super::run::RunArgs;
use crate::device::Session;
use crate::kernel::Kernel;
use crate::kernels::pp;
use crate::scattering::plan::{Hardware, Plan};
use crate::scattering::run::Engine;
use crate::units::{counted, figure, rounded};

const LONG_SIMULATION_SECONDS: f64 = 600.0;
/// Verilator's pace on one core of a recent processor. The shell costs as much as several lanes.
const LANE_CYCLES_PER_SECOND: f64 = 1e7;
const SHELL_IN_LANES: f64 = 8.0;

#[derive(clap::Args)]
pub struct PairArgs {
    /// Print one JSON object instead of the table
    #[arg(long)]
    pub json: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Design")]
    design: DesignArgs<pp::Design>,
    #[command(flatten, next_help_heading = "Run")]
    run: RunArgs,
}

impl PairArgs {
    pub fn check_apart(&self, inputs: &[Named], other_outputs: &[Named]) -> Result<()> {
        self.run.check_apart(&[inputs, &[self.design.file()]].concat(), self.output.as_deref(), other_outputs)
    }

    pub fn hardware(&self) -> Result<Hardware> {
        Ok(Hardware::new(self.design.fixed()?, &self.design.flags))
    }

    /// Says what was chosen, opens the engine and gives it to `compute` under a progress bar.
    pub fn run<T>(&self, plan: &Plan, compute: impl FnOnce(&mut Engine) -> Result<T>) -> Result<(T, Option<Session>)> {
        if plan.is_sized {
            design::announce(&plan.design, &self.run.board);
        }
        scaling(plan).into_iter().for_each(note);
        if self.run.engine == super::run::Engine::Sim {
            warn_if_long(plan)?;
        }
        let mut session = self.run.open(&plan.design)?;
        let bar = output::progress("pairs", Some(0));
        let advance = |pairs| bar.inc(pairs);
        let mut engine = match &mut session {
            Some(session) => {
                let bar = bar.clone();
                session.on_progress(move |pairs| bar.set_position(pairs));
                Engine::Device(session)
            }
            None => Engine::Model(&advance),
        };
        bar.set_length(engine.work(plan));
        let result = compute(&mut engine);
        bar.finish_and_clear();
        Ok((result?, session))
    }

    /// Closes the engine, writes `--stats` and gives the report, which ends with the command's `own` keys.
    pub fn finish(&self, plan: &Plan, session: Option<Session>, own: Value) -> Result<Map<String, Value>> {
        let shared = json!({
            "flags": plan.design.flags(),
            "grid": plan.grid.step,
            "bin_width": plan.grid.bin_width(),
            "windows": plan.windows(),
            "weight_scale": plan.sets[0].scale.factor,
        });
        let keys = [shared, own].into_iter().filter_map(|keys| keys.as_object().cloned()).flatten();
        self.run.finish(session, plan.pairs(), keys.collect())
    }
}

/// Gives `step` a list for its notes, and prints them even if it fails: they often say why.
pub fn with_notes<T>(step: impl FnOnce(&mut Vec<String>) -> Result<T>) -> Result<T> {
    let mut notes = Vec::new();
    let result = step(&mut notes);
    notes.into_iter().for_each(note);
    result
}

fn note(text: String) {
    output::note(format_args!("note: {text}"));
}

/// The comments that open a table. They are the same for every engine.
pub fn comments(plan: &Plan, particles: usize) -> Vec<String> {
    let (step, width) = (plan.grid.step, plan.grid.bin_width());
    let size = format!("{}, grid {step} A, bin width {width} A", counted(particles as u64, "particle"));
    [size].into_iter().chain(scaling(plan)).collect()
}

/// A multiple of a decimal step, without the noise of binary arithmetic.
pub fn tidy(value: f64) -> f64 {
    rounded(value, 13)
}

fn scaling(plan: &Plan) -> Option<String> {
    let scale = plan.sets.iter().map(|set| set.scale).find(|scale| scale.factor != 1.0 || scale.error > 0.0)?;
    let rounding = match scale.error > 0.0 {
        true => format!("and rounded, each by at most {}% of the largest", figure(100.0 * scale.error)),
        false => "to make them whole numbers that fit".to_owned(),
    };
    Some(format!("weights were scaled by {} {rounding}", tidy(scale.factor)))
}

fn warn_if_long(plan: &Plan) -> Result<()> {
    let design = &plan.design;
    let cycles = |pass: pp::Pass| pass.sets.pairs() as f64 / f64::from(design.lanes) + 3.0 * f64::from(design.bins);
    let cycles: f64 = plan.passes(u64::MAX)?.map(cycles).sum();
    let seconds = cycles * (f64::from(design.lanes) + SHELL_IN_LANES) / LANE_CYCLES_PER_SECOND;
    if seconds > LONG_SIMULATION_SECONDS {
        let time = match seconds / 60.0 {
            minutes @ ..120.0 => format!("{minutes:.0} minutes"),
            minutes => format!("{:.0} hours", minutes / 60.0),
        };
        note(format!("this simulation will take about {time}; --engine model gives the same bits far sooner"));
    }
    Ok(())
}
