//! `hdlgen spectrum`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::value_parser;
use serde_json::{Value, json};

use super::board::Target;
use super::files::Files;
use super::pairs::{self, PairArgs, tidy};
use super::{Command, output};
use crate::scattering::fit::Fit;
use crate::scattering::plot;
use crate::scattering::spectrum::{Flags, Spectrum};
use crate::units::compact;

/// Compute the X-ray spectrum of a structure, and fit it to a measured curve
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen spectrum examples/gold.xyz --fit examples/gold.dat --plot fit.svg")]
pub struct Args {
    /// PDB, mmCIF, XYZ or a table of x y z [weight] in angstroms; may be gzipped, or - for standard input
    particles: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// Also fit a constant background
    #[arg(long, requires = "fit")]
    offset: bool,
    /// How many values of q, from 0 to --q-max [default: enough for the particle's size]
    #[arg(long, value_name = "N", conflicts_with = "fit", value_parser = value_parser!(u32).range(2..=100_000))]
    points: Option<u32>,
    /// Draw the spectrum, or the curve with its fit and the residuals
    #[arg(long, value_name = "FILE.svg", value_parser = super::files::svg)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    shared: PairArgs,
}

/// A column's name and values.
type Column = (&'static str, Vec<f64>);

impl Command for Args {
    fn files(&self) -> Files {
        let files = Files::default().reads("PARTICLES", [&self.particles]).reads("--fit", &self.flags.fit);
        files.and(self.shared.files()).writes("--plot", &self.plot)
    }

    fn run(self) -> Result<()> {
        let (hardware, target) = self.shared.hardware()?;
        let spectrum = pairs::with_notes(|notes| Spectrum::prepare(&self.particles, &self.flags, &hardware, notes))?;
        // Both files are opened first, so that a mistyped path shows before the work, not after it.
        output::stream(self.shared.output.as_deref(), |sink| {
            // The table waits for the plot, which a closed pipe would otherwise take with it.
            let mut text = Vec::new();
            match &self.plot {
                Some(path) => {
                    output::stream(Some(path), |plot| self.compute(&spectrum, &target, &mut text, Some(plot)))?
                }
                None => self.compute(&spectrum, &target, &mut text, None)?,
            }
            Ok(sink.write_all(&text)?)
        })
    }
}

impl Args {
    fn compute(
        &self,
        spectrum: &Spectrum,
        target: &Target,
        sink: &mut dyn Write,
        picture: Option<&mut dyn Write>,
    ) -> Result<()> {
        let q_values = spectrum.q_values(self.points.map(|points| points as usize));
        let (intensities, session) =
            self.shared.run(&spectrum.plan, target, |engine| spectrum.compute(&q_values, engine))?;
        let fit = pairs::with_notes(|notes| spectrum.fit(&intensities, self.offset, notes))?;
        let parameters = parameters(spectrum, fit.as_ref());
        let mut own = json!({ "particles": spectrum.particles, "q_max": spectrum.q_max });
        parameters.iter().for_each(|(name, value)| own[name] = json!(value));
        let mut report = self.shared.finish(&spectrum.plan, target, session, own)?;

        let mut columns = vec![("q", q_values.iter().copied().map(tidy).collect())];
        match spectrum.curve.as_ref().zip(fit.as_ref()) {
            Some((curve, fit)) => columns.extend([
                ("I_measured", curve.points.iter().map(|point| point.intensity).collect()),
                ("sigma", curve.points.iter().map(|point| point.sigma).collect()),
                ("I_fitted", fit.fitted.clone()),
            ]),
            None => columns.push(("I", spectrum.values(&intensities))),
        }
        if let Some(picture) = picture {
            picture.write_all(self.draw(spectrum, fit.as_ref(), &columns)?.as_bytes())?;
        }
        let summary: Vec<_> =
            parameters.iter().map(|(name, value)| format!("{name} = {}", compact(*value, 5))).collect();
        if fit.is_some() {
            output::note(format_args!("fit: {}", summary.join(", ")));
        }
        if self.shared.json {
            report.extend(columns.into_iter().map(|(name, values)| (name.to_lowercase(), Value::from(values))));
            return Ok(writeln!(sink, "{}", serde_json::to_string_pretty(&report)?)?);
        }
        table(sink, &[pairs::comments(&spectrum.plan, spectrum.particles), summary].concat(), &columns)
    }

    fn draw(&self, spectrum: &Spectrum, fit: Option<&Fit>, columns: &[Column]) -> Result<String> {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let title = if self.particles == Path::new("-") { "Spectrum".to_owned() } else { name(&self.particles) };
        match spectrum.curve.as_ref().zip(fit) {
            Some((curve, fit)) => plot::fit(&format!("{title} against {}", name(curve.name.as_ref())), curve, fit),
            None => plot::spectrum(&title, &columns[0].1, &columns[1].1),
        }
    }
}

/// Those that this spectrum has.
fn parameters(spectrum: &Spectrum, fit: Option<&Fit>) -> Vec<(&'static str, f64)> {
    let solvent = spectrum.solvent.map(|unfitted| fit.map_or(unfitted, |fit| fit.solvent));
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
