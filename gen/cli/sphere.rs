//! `hdlgen sphere`.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use super::command::Command;
use super::output;
use crate::kernels::pp::sphere;
use crate::scattering::read;
use crate::support::files::Files;

/// Write a table of particles spread at random through a sphere
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen sphere --particles 2000 | hdlgen histogram - --grid 1 --bin-width 1")]
pub struct SphereArgs {
    /// How many
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=read::PARTICLE_LIMIT as i64))]
    particles: u32,
    /// In angstroms [default: 17 cubic angstroms for each particle, as for atoms]
    #[arg(long, value_name = "A", value_parser = super::particles::length)]
    radius: Option<f64>,
    /// Draw each weight from 1 to this
    #[arg(long, value_name = "W", default_value_t = 1, value_parser = value_parser!(u32).range(1..=32767))]
    max_weight: u32,
    /// The same seed gives the same particles
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Command for SphereArgs {
    fn files(&self) -> Files {
        Files::default().prints_or_writes(&self.output)
    }

    fn run(self) -> Result<()> {
        let radius = self.radius.unwrap_or_else(|| sphere::natural_radius(self.particles));
        let decimals = (5.0 - radius.log10()).ceil().max(0.0) as usize;
        output::stream(self.output.as_deref(), |sink| {
            writeln!(
                sink,
                "# {} particles in a sphere of radius {radius:.decimals$} A, seed {}",
                self.particles, self.seed
            )?;
            writeln!(sink, "# x y z weight")?;
            for ([x, y, z], weight) in
                sphere::particles(radius, self.max_weight, self.seed).take(self.particles as usize)
            {
                writeln!(sink, "{x:.decimals$} {y:.decimals$} {z:.decimals$} {weight}")?;
            }
            Ok(())
        })
    }
}
