//! `hdlgen spectrum`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::value_parser;
use serde_json::{Value, json};

use super::command::Command;
use super::output;
use super::pairs::{self, PairArgs};
use super::particles::SpectrumFlags;
use super::progress::{Terminal, with_notes};
use crate::api::pp::{Particles, SpectrumOptions};
use crate::scattering::fit::Fit;
use crate::scattering::plot;
use crate::scattering::solution::Solvent;
use crate::scattering::source::PairSource;
use crate::scattering::spectrum::{Computed, PlannedSpectrum, Subject};
use crate::scattering::summary::Summary;
use crate::support::files::Files;
use crate::support::units::{compact, counted, figure, rounded};

const COMMAND: &str = "spectrum";

/// Compute the X-ray spectrum of a structure, and fit it to a measured curve
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen spectrum examples/gold.xyz --fit examples/gold.dat --plot fit.svg")]
pub struct SpectrumArgs {
    /// PDB, mmCIF, XYZ or a table of x y z [weight] in angstroms; may be gzipped, or - for standard input
    particles: PathBuf,
    #[command(flatten)]
    flags: SpectrumFlags,
    /// Also fit a constant background
    #[arg(long, requires = "fit")]
    offset: bool,
    /// How many values of q, from 0 to --q-max [default: enough for the particle's size]
    #[arg(long, value_name = "N", conflicts_with = "fit", value_parser = value_parser!(u32).range(2..=100_000))]
    points: Option<u32>,
    /// Draw the spectrum, or the curve with its fit and the residuals
    #[arg(long, value_name = "FILE.svg", value_parser = output::svg)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    shared: PairArgs,
}

/// A column's name and values.
type Column = (&'static str, Vec<f64>);

impl Command for SpectrumArgs {
    fn files(&self) -> Files {
        let files = Files::default().reads("PARTICLES", [&self.particles]).reads("--fit", &self.flags.fit);
        files.and(self.shared.files()).writes("--plot", &self.plot)
    }

    fn run(self) -> Result<()> {
        let (choice, named, mut engine) = self.shared.resolve()?;
        let Particles { sample, name, .. } = self.flags.particle_flags.read(&self.particles)?;
        let options = SpectrumOptions { points: self.points, offset: self.offset, ..self.flags.options() };
        let subject = with_notes(|notes| Subject::new(sample, &name, &options, notes))?;
        if let Some(shard) = self.shared.shard() {
            let spectrum = with_notes(|notes| subject.spectrum(&choice, notes))?;
            self.note_what_waits(&spectrum);
            return self.shared.run_shard(COMMAND, &spectrum.plan, shard, &named, engine);
        }
        let parts = self.shared.read_parts(COMMAND)?;
        let terminal = Terminal::new("pairs", &named, engine.choice());
        let computed = subject.compute(&choice, PairSource::new(parts.as_ref(), &mut engine), &terminal)?;
        drop(terminal);

        let (Computed { spectrum, fit, .. }, solvent) = (&computed, computed.solvent());
        let (summary, parameters) = (subject.summary(), parameters(solvent, fit.as_ref()));
        let solvent = solvent.unwrap_or(Solvent::TYPICAL);

        let mut own = particle_keys(&summary, solvent);
        own["q_max"] = json!(spectrum.q_max);
        parameters.iter().for_each(|(name, value)| own[name] = json!(value));
        let mut report = self.shared.finish(&spectrum.plan, &named, engine, own)?;

        let particle = describe(&summary, solvent);
        let parameters: Vec<_> =
            parameters.iter().map(|(name, value)| format!("{name} = {}", compact(*value, 5))).collect();
        output::note(&particle);
        let mut columns = vec![("q", computed.q())];
        match &spectrum.curve {
            Some(curve) => {
                output::note(format_args!("fit: {}", parameters.join(", ")));
                columns.extend([
                    ("I_measured", curve.points.iter().map(|point| point.intensity).collect()),
                    ("sigma", curve.points.iter().map(|point| point.sigma).collect()),
                    ("I_fitted", computed.intensity()),
                ]);
            }
            None => columns.push(("I", computed.intensity())),
        }
        // The plot comes first, or a closed pipe would take it with the table.
        if let Some(path) = &self.plot {
            output::write(Some(path), self.draw(spectrum, fit.as_ref(), &columns)?)?;
        }
        if self.shared.json {
            report.extend(columns.into_iter().map(|(name, values)| (name.to_lowercase(), Value::from(values))));
            return output::json(self.shared.output.as_deref(), &report);
        }
        let comments = [vec![particle], pairs::comments(&spectrum.plan, summary.particles), parameters].concat();
        output::stream(self.shared.output.as_deref(), |sink| table(sink, &comments, &columns))
    }
}

impl SpectrumArgs {
    /// What a shard leaves to the merge.
    fn note_what_waits(&self, spectrum: &PlannedSpectrum) {
        if let Some((curve, unit)) = spectrum.curve.as_ref().zip(spectrum.guessed_unit) {
            let (file, unit) = (&curve.name, unit.name());
            output::note(format_args!(
                "note: {file}: the bins are for q in 1/{unit}, a guess that only the merge can test; --q-unit settles it"
            ));
        }
        if self.plot.is_some() {
            output::note("note: a shard draws no plot; the merge does");
        }
    }

    fn draw(&self, spectrum: &PlannedSpectrum, fit: Option<&Fit>, columns: &[Column]) -> Result<String> {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let title = if self.particles == Path::new("-") { "Spectrum".to_owned() } else { name(&self.particles) };
        match spectrum.curve.as_ref().zip(fit) {
            Some((curve, fit)) => {
                plot::unplotted(curve).into_iter().for_each(|remark| output::note(format_args!("note: {remark}")));
                plot::fit(&format!("{title} against {}", name(curve.name.as_ref())), curve, fit)
            }
            None => plot::spectrum(&title, &columns[0].1, &columns[1].1),
        }
    }
}

fn describe(summary: &Summary, solvent: Solvent) -> String {
    let what = match &summary.composition {
        Some(it) => format!("{}, {}, {} Da", counted(summary.particles as u64, "atom"), it.formula, figure(it.mass)),
        None => counted(summary.particles as u64, "weighted point"),
    };
    let rg = summary.radius_of_gyration(solvent).map_or("undefined".to_owned(), |rg| format!("{} A", figure(rg)));
    format!(
        "particle: {what}, Rg {rg}, Dmax {} A, I(0) {}",
        figure(summary.dmax),
        compact(summary.forward_intensity(solvent), 5)
    )
}

fn particle_keys(summary: &Summary, solvent: Solvent) -> Value {
    let composition = summary.composition.as_ref();
    json!({
        "particles": summary.particles, "atoms": composition.map(|_| summary.particles),
        "formula": composition.map(|it| &it.formula), "mass": composition.map(|it| rounded(it.mass, 12)),
        "rg": summary.radius_of_gyration(solvent), "dmax": summary.dmax, "i0": summary.forward_intensity(solvent),
    })
}

/// Those that this spectrum has.
fn parameters(solvent: Option<Solvent>, fit: Option<&Fit>) -> Vec<(&'static str, f64)> {
    let all = [
        ("chi2", fit.map(|fit| fit.chi2)),
        ("scale", fit.map(|fit| fit.scale)),
        ("c1", solvent.map(|solvent| solvent.c1)),
        ("c2", solvent.map(|solvent| solvent.c2)),
        ("offset", fit.and_then(|fit| fit.offset)),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn table(sink: &mut dyn Write, comments: &[String], columns: &[Column]) -> Result<()> {
    comments.iter().try_for_each(|comment| writeln!(sink, "# {comment}"))?;
    writeln!(sink, "# q is in 1/A\n# {}", columns.iter().map(|column| column.0).collect::<Vec<_>>().join(" "))?;
    for (row, q) in columns[0].1.iter().enumerate() {
        write!(sink, "{q}")?;
        columns[1..].iter().try_for_each(|(_, values)| write!(sink, " {:.8e}", values[row]))?;
        writeln!(sink)?;
    }
    Ok(())
}
