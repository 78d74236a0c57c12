//! `hdlgen histogram`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::command::Command;
use super::output;
use super::pair_run::{self, PairArgs};
use super::particles::ParticleFlags;
use super::progress::Terminal;
use crate::scattering::histogram::{self, Bin};
use crate::scattering::plan::Plan;
use crate::scattering::source::PairSource;
use crate::support::files::Files;

const COMMAND: &str = "histogram";

/// Sum the weight products of all pairs of particles, by their distance
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen histogram examples/gold.xyz --grid 1 --bin-width 1")]
pub struct HistogramArgs {
    /// PDB, mmCIF, XYZ or a table of x y z [weight] in angstroms; may be gzipped, or - for standard input
    particles: PathBuf,
    #[command(flatten)]
    flags: ParticleFlags,
    #[command(flatten)]
    shared: PairArgs,
}

/// Sums can pass 64 bits, which a `Value` cannot hold.
#[derive(Serialize)]
struct HistogramReport<'a> {
    #[serde(flatten)]
    run: Map<String, Value>,
    bins: &'a [Bin],
}

impl Command for HistogramArgs {
    fn files(&self) -> Files {
        self.shared.files().reads("PARTICLES", [&self.particles])
    }

    fn run(self) -> Result<()> {
        let (choice, named, mut engine) = self.shared.resolve()?;
        let sample = self.flags.read(&self.particles)?.sample;
        let (plan, particles) = (histogram::plan(&sample, self.flags.grid(), &choice)?, sample.points.len());
        let parts = self.shared.read_parts(COMMAND, 1)?;
        if let Some(parts) = &parts {
            parts.held()?.check_exact(&plan, &|grid| histogram::plan(&sample, grid, &choice))?;
        }
        drop(sample);
        if let Some(shard) = self.shared.shard() {
            return self.shared.run_shard(COMMAND, (shard, 1), &named, engine, |part, engine, observer| {
                part.add(0, &plan, engine, observer).map(|()| plan)
            });
        }
        output::stream(self.shared.output.as_deref(), |sink| {
            let terminal = Terminal::new("pairs", &named, engine.choice());
            let bins = histogram::compute(&plan, PairSource::new(parts.as_ref(), &mut engine)?, &terminal)?;
            drop(terminal);
            let run =
                self.shared.finish(&plan, &named, engine, plan.terms.pairs(), json!({ "particles": particles }))?;
            match self.shared.json {
                true => Ok(writeln!(sink, "{}", serde_json::to_string_pretty(&HistogramReport { run, bins: &bins })?)?),
                false => table(sink, &plan, particles, &bins),
            }
        })
    }
}

fn table(sink: &mut dyn Write, plan: &Plan, particles: usize, bins: &[Bin]) -> Result<()> {
    let mut comments = pair_run::comments(plan, particles);
    if plan.terms.moments {
        comments.push("moment: the sum of weight product x squared distance, in grid steps".to_owned());
    }
    comments.push(format!("r_low r_high sum{}", if plan.terms.moments { " moment" } else { "" }));
    comments.iter().try_for_each(|comment| writeln!(sink, "# {comment}"))?;
    for Bin { r_low, r_high, sum, moment } in bins {
        writeln!(sink, "{r_low} {r_high} {sum}{}", moment.map(|moment| format!(" {moment}")).unwrap_or_default())?;
    }
    Ok(())
}
