//! `hdlgen histogram`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::files::Files;
use super::pairs::{self, PairArgs, tidy};
use super::{Command, output};
use crate::kernels::pp::Histogram;
use crate::scattering::grid::GridFlags;
use crate::scattering::histogram;
use crate::scattering::plan::Plan;
use crate::scattering::read::{self, Selection};

/// Sum the weight products of all pairs of particles, by their distance
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen histogram examples/gold.xyz --grid 1 --bin-width 1")]
pub struct Args {
    /// PDB, mmCIF, XYZ or a table of x y z [weight] in angstroms; may be gzipped, or - for standard input
    particles: PathBuf,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    shared: PairArgs,
}

/// Sums can pass 64 bits, which a `Value` cannot hold.
#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    run: Map<String, Value>,
    bins: &'a [Bin],
}

#[derive(Serialize)]
struct Bin {
    r_low: f64,
    r_high: f64,
    sum: i128,
    #[serde(skip_serializing_if = "Option::is_none")]
    moment: Option<i128>,
}

impl Command for Args {
    fn files(&self) -> Files {
        self.shared.files().reads("PARTICLES", [&self.particles])
    }

    fn run(self) -> Result<()> {
        let (hardware, target) = self.shared.hardware()?;
        let sample = pairs::with_notes(|notes| read::particles(&self.particles, self.selection, notes))?;
        let (plan, particles) = (histogram::plan(&sample, self.grid, &hardware)?, sample.points.len());
        drop(sample);
        output::stream(self.shared.output.as_deref(), |sink| {
            let (histogram, session) =
                self.shared.run(&plan, &target, |engine| engine.histogram(&plan, histogram::TERM))?;
            let run = self.shared.finish(&plan, &target, session, json!({ "particles": particles }))?;
            let bins = bins(&histogram, plan.grid.bin_width());
            match self.shared.json {
                true => Ok(writeln!(sink, "{}", serde_json::to_string_pretty(&Report { run, bins: &bins })?)?),
                false => table(sink, &plan, particles, &bins),
            }
        })
    }
}

/// From distance 0 to the last bin that holds anything.
fn bins(histogram: &Histogram, width: f64) -> Vec<Bin> {
    let last = |values: &[i128]| values.iter().rposition(|value| *value != 0).unwrap_or(0);
    let bin = |index: usize| Bin {
        r_low: tidy(index as f64 * width),
        r_high: tidy((index + 1) as f64 * width),
        sum: histogram.sums[index],
        moment: histogram.moments.get(index).copied(),
    };
    (0..=last(&histogram.sums).max(last(&histogram.moments))).map(bin).collect()
}

fn table(sink: &mut dyn Write, plan: &Plan, particles: usize, bins: &[Bin]) -> Result<()> {
    let mut comments = pairs::comments(plan, particles);
    if plan.sets[0].scale.factor != 1.0 {
        comments.push("the sums are of the scaled weights: divide them by the square of that factor".to_owned());
    }
    if plan.design.moments {
        comments.push("moment: the sum of weight product x squared distance, in grid steps".to_owned());
    }
    comments.push(format!("r_low r_high sum{}", if plan.design.moments { " moment" } else { "" }));
    comments.iter().try_for_each(|comment| writeln!(sink, "# {comment}"))?;
    for Bin { r_low, r_high, sum, moment } in bins {
        writeln!(sink, "{r_low} {r_high} {sum}{}", moment.map(|moment| format!(" {moment}")).unwrap_or_default())?;
    }
    Ok(())
}
