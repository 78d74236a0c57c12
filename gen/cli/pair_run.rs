//! What `histogram` and `spectrum` share: their design and run flags, and how a result describes its plan.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::board_flags::NamedTarget;
use super::design::DesignArgs;
use super::kernels::PpFlags;
use super::output;
use super::parts::{PartArgs, write_part};
use super::progress::Terminal;
use super::run::RunArgs;
use crate::engines::pp::PpDesign;
use crate::engines::{Engine, Observer};
use crate::kernels::pp::{rows, tiled};
use crate::scattering::parts::{PairParts, PairWriter};
use crate::scattering::plan::Plan;
use crate::scattering::sizing::DesignChoice;
use crate::support::files::Files;
use crate::support::json::joined;
use crate::support::shard::Shard;
use crate::support::units::counted;

#[derive(clap::Args)]
pub struct PairArgs {
    /// Print one JSON object instead of the table
    #[arg(long)]
    pub json: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Design")]
    design: DesignArgs<PpFlags>,
    #[command(flatten, next_help_heading = "Run")]
    run: RunArgs,
    #[command(flatten, next_help_heading = "Cluster")]
    parts: PartArgs,
}

impl DesignArgs<PpFlags> {
    /// Every core that the flags allow.
    pub fn to_search(&self) -> Result<DesignChoice> {
        if let Some(fixed) = self.fixed()? {
            return PpDesign::of(fixed.core()).map(DesignChoice::Fixed);
        }
        let [has_rows, has_tiled] = self.allows([&rows::WORDING, &tiled::WORDING])?;
        Ok(DesignChoice::Open {
            rows: has_rows.then(|| self.flags.rows_options()),
            tiled: has_tiled.then(|| self.flags.tiled_options()),
        })
    }

    /// Flags name the same core as they do for `hdlgen pp`, so only a command without any is free to choose.
    fn to_run(&self) -> Result<DesignChoice> {
        self.to_search().map(|choice| if self.flags == PpFlags::default() { choice } else { choice.preferring_rows() })
    }
}

impl PairArgs {
    pub fn files(&self) -> Files {
        self.design.files().prints_or_writes(&self.output).and(self.run.files()).and(self.parts.files())
    }

    pub fn resolve(&self) -> Result<(DesignChoice, NamedTarget, Engine)> {
        let choice = self.design.to_run()?;
        let named = self.design.target(&self.run.board)?;
        let engine = self.parts.engine(&self.run, &named.target)?;
        // Hardware that is there already is the default core's, unless the flags say otherwise.
        Ok((if engine.is_prebuilt() { choice.preferring_rows() } else { choice }, named, engine))
    }

    pub fn shard(&self) -> Option<Shard> {
        self.parts.shard
    }

    /// The parts of `--merge`, if it was given.
    pub fn read_parts(&self, command: &str, models: usize) -> Result<Option<PairParts>> {
        self.parts.to_merge().map(|paths| PairParts::read(paths, command, models)).transpose()
    }

    /// All that is left of a command with `--shard`. `run` adds the shard's models, and gives the first one's plan.
    pub fn run_shard(
        &self,
        command: &str,
        (shard, models): (Shard, usize),
        named: &NamedTarget,
        mut engine: Engine,
        run: impl FnOnce(&mut PairWriter, &mut Engine, &dyn Observer) -> Result<Plan>,
    ) -> Result<()> {
        write_part(self.output.as_deref(), |sink| {
            let terminal = Terminal::new("pairs", named, engine.choice());
            let mut part = PairWriter::new(sink, command, shard, models);
            let plan = run(&mut part, &mut engine, &terminal)?;
            let pairs = part.finish()?;
            drop(terminal);
            if pairs == 0 {
                output::note(format_args!("note: no pairs fall to shard {shard}"));
            }
            self.finish(&plan, named, engine, pairs, json!({})).map(drop)
        })
    }

    /// Closes the engine, writes `--stats` and gives the report, which ends with the command's `own` keys.
    pub fn finish(
        &self,
        plan: &Plan,
        named: &NamedTarget,
        mut engine: Engine,
        pairs: u64,
        own: Value,
    ) -> Result<Map<String, Value>> {
        let shared = json!({
            "flags": plan.design.core().flags(),
            "grid": plan.grid.step,
            "bin_width": plan.grid.bin_width(),
            "windows": plan.windows(),
            // Results are in the file's own units, whatever the kernel's weights were.
            "weight_scale": 1.0,
        });
        self.run.report(engine.close()?, &named.target, pairs, joined([shared, own, self.parts.keys()]))
    }
}

/// The comments that open a table. They are the same for every engine.
pub fn comments(plan: &Plan, particles: usize) -> Vec<String> {
    let (step, width) = (plan.grid.step, plan.grid.bin_width());
    let size = format!("{}, grid {step} A, bin width {width} A", counted(particles as u64, "particle"));
    [size].into_iter().chain(plan.rounding()).collect()
}
