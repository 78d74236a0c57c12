//! What `histogram` and `spectrum` share: announcing a plan, running it, and describing it in the result.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::board::Target;
use super::design::{self, DesignArgs};
use super::files::Files;
use super::run::RunArgs;
use super::{output, progress};
use crate::device::Session;
use crate::kernel::Kernel;
use crate::kernels::pp;
use crate::scattering::plan::{Hardware, Plan};
use crate::scattering::run::Engine;
use crate::units::{counted, figure, rounded};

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
    pub fn files(&self) -> Files {
        self.design.files().prints_or_writes(&self.output).and(self.run.files())
    }

    pub fn hardware(&self) -> Result<(Hardware, Target)> {
        Ok((Hardware::new(self.design.fixed()?, &self.design.flags), self.design.target(&self.run.board)?))
    }

    /// Says what was chosen, opens the engine and gives it to `compute` under a progress bar.
    pub fn run<T>(
        &self,
        plan: &Plan,
        target: &Target,
        compute: impl FnOnce(&mut Engine) -> Result<T>,
    ) -> Result<(T, Option<Session>)> {
        if plan.is_sized {
            design::announce(&plan.design, target);
        }
        scaling(plan).into_iter().for_each(note);
        self.run.warn_if_long(&plan.design, || ideal_cycles(plan))?;
        let mut session = self.run.open(&plan.design, target)?;
        let bar = progress::bar("pairs", 0);
        let advance = |pairs| bar.inc(pairs);
        let mut engine = match &mut session {
            Some(session) => {
                let bar = bar.clone();
                session.on_progress(move |pairs| bar.inc(pairs));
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
    pub fn finish(
        &self,
        plan: &Plan,
        target: &Target,
        session: Option<Session>,
        own: Value,
    ) -> Result<Map<String, Value>> {
        let shared = json!({
            "flags": plan.design.flags(),
            "grid": plan.grid.step,
            "bin_width": plan.grid.bin_width(),
            "windows": plan.windows(),
            // Results are in the file's own units, whatever the kernel's weights were.
            "weight_scale": 1.0,
        });
        let keys = [shared, own].into_iter().filter_map(|keys| keys.as_object().cloned()).flatten();
        self.run.finish(session, target, plan.pairs(), keys.collect())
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

fn scaling(plan: &Plan) -> Option<String> {
    let rounded_sets = plan.sets.iter().map(|set| set.scale).filter(|scale| scale.error > 0.0);
    let worst = rounded_sets.max_by(|one, other| one.error.total_cmp(&other.error))?;
    let (factor, percent) = (rounded(worst.factor, 6), figure(100.0 * worst.error));
    Some(format!(
        "weights were scaled by factors such as {factor} and rounded, each by at most {percent}%; the results are in the file's units"
    ))
}

fn ideal_cycles(plan: &Plan) -> Result<f64> {
    let design = &plan.design;
    let cycles = |pass: pp::Pass| pass.sets.pairs() as f64 / f64::from(design.lanes) + 3.0 * f64::from(design.bins);
    Ok(plan.passes(u64::MAX)?.map(cycles).sum())
}
