//! `hdlgen spectrum`.

mod report;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValue;
use clap::{ValueEnum, value_parser};
use serde_json::json;

use self::report::{Report, ranking, ranking_json};
use super::board_flags::NamedTarget;
use super::command::Command;
use super::output;
use super::pair_run::PairArgs;
use super::particles::{SpectrumFlags, length, within};
use super::progress::{Terminal, with_notes};
use crate::engines::{self, Engine, Observer, Repeating};
use crate::scattering::job::{Job, placed};
use crate::scattering::options::{B_ISO_RANGE, BIso, Function, Q_DAMP_RANGE, Q_MIN_RANGE, SpectrumOptions};
use crate::scattering::parts::PairWriter;
use crate::scattering::plan::Plan;
use crate::scattering::plot;
use crate::scattering::read::Frames;
use crate::scattering::source::PairSource;
use crate::scattering::spectrum::Subject;
use crate::support::errors::Usage;
use crate::support::files::Files;
use crate::support::shard::Shard;

const COMMAND: &str = "spectrum";

/// Compute a structure's X-ray spectrum, P(r) or G(r), and fit it to a measured curve
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen spectrum examples/gold.xyz --fit examples/gold.dat --plot fit.svg")]
pub struct SpectrumArgs {
    /// PDB, mmCIF, XYZ or a table of x y z [weight] in angstroms; may be gzipped, or - for standard input. Several are ranked by their fit
    #[arg(required = true)]
    particles: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value = "iq", ignore_case = true)]
    function: Function,
    /// The lowest q, in 1/A [default: 0; 1 for sq, fq and gr; or where the curve starts]
    #[arg(long, value_name = "Q", value_parser = |text: &str| within(text, Q_MIN_RANGE))]
    q_min: Option<f64>,
    #[command(flatten)]
    flags: SpectrumFlags,
    /// Also fit a constant background
    #[arg(long, requires = "fit")]
    offset: bool,
    /// Thermal motion: every atom's B in A^2, or the B that fits best [default: 0]
    #[arg(long, value_name = "B|fit", value_parser = b_iso)]
    b_iso: Option<BIso>,
    /// The instrument's resolution in 1/A, which damps G(r) [default: 0]
    #[arg(long, value_name = "Q", value_parser = |text: &str| within(text, Q_DAMP_RANGE))]
    q_damp: Option<f64>,
    /// Where P(r) or G(r) ends, in angstroms [default: past the particle; for G(r) at most 100]
    #[arg(long, value_name = "A", value_parser = length)]
    r_max: Option<f64>,
    /// The step of P(r) or G(r), in angstroms [default: by the particle's size; 0.01 for G(r)]
    #[arg(long, value_name = "A", value_parser = length)]
    r_step: Option<f64>,
    /// How many values of q, from --q-min to --q-max [default: enough for the particle's size]
    #[arg(long, value_name = "N", conflicts_with = "fit", value_parser = value_parser!(u32).range(2..=100_000))]
    points: Option<u32>,
    /// Draw the function, or the curve with its fit and the residuals
    #[arg(long, value_name = "FILE.svg", value_parser = output::svg)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    shared: PairArgs,
}

impl ValueEnum for Function {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Iq, Self::Pr, Self::Sq, Self::Fq, Self::Gr]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(["iq", "pr", "sq", "fq", "gr"][*self as usize]).help(self.names()[1]))
    }
}

fn b_iso(text: &str) -> Result<BIso, String> {
    let given = || within(text, B_ISO_RANGE).map(BIso::Given).map_err(|expected| expected + ", or fit");
    if text.eq_ignore_ascii_case("fit") { Ok(BIso::Fitted) } else { given() }
}

impl Command for SpectrumArgs {
    fn files(&self) -> Files {
        let files = Files::default().reads("PARTICLES", &self.particles).reads("--fit", &self.flags.fit);
        files.and(self.shared.files()).writes("--plot", &self.plot)
    }

    fn run(self) -> Result<()> {
        let Self { function, q_min, q_damp, b_iso, r_max, r_step, points, offset, .. } = self;
        let options =
            SpectrumOptions { function, q_min, q_damp, b_iso, r_max, r_step, points, offset, ..self.flags.options() };
        let no_curve =
            || Usage("several structures are ranked by their fit to one curve; give it with --fit".to_owned());
        ensure!(self.particles.len() == 1 || options.fit.is_some(), no_curve());
        let (choice, named, mut engine) = self.shared.resolve()?;
        let job = with_notes(|notes| Job::new(&options, &choice, notes))?;
        let selection = self.flags.particle_flags.selection();
        let read = |path: &PathBuf| with_notes(|notes| Frames::read(path, &selection, notes));
        let structures: Vec<Frames> = self.particles.iter().map(read).collect::<Result<_>>()?;
        let models = structures.iter().map(Frames::count).sum();
        if let Some(shard) = self.shared.shard() {
            return self.shared.run_shard(COMMAND, (shard, models), &named, engine, |part, engine, observer| {
                self.fill_part(&job, &structures, shard, part, engine, observer)
            });
        }

        let parts = self.shared.read_parts(COMMAND, models)?;
        let terminal = Terminal::new("pairs", &named, engine.choice());
        let computed = job.compute(&structures, &mut PairSource::new(parts.as_ref(), &mut engine)?, &terminal)?;
        drop(terminal);
        let report = |(frames, computed): (&'_ Frames, _)| {
            let models = selection.all_models.then(|| frames.count());
            Report { file: frames.name.clone(), models, options: &options, computed }
        };
        let mut reports: Vec<Report> = structures.iter().zip(computed).map(report).collect();
        reports.sort_by(|one, other| one.computed.chi2().total_cmp(&other.computed.chi2()));
        self.print(&reports, &named, engine)
    }
}

impl SpectrumArgs {
    /// Closes the engine, and writes the notes, the plot and the result. The best fit must come first.
    fn print(&self, reports: &[Report], named: &NamedTarget, engine: Engine) -> Result<()> {
        let (best, is_alone) = (&reports[0], reports.len() == 1);
        let pairs = reports.iter().fold(0, |sum: u64, report| sum.saturating_add(report.computed.pairs));
        let own = if is_alone { best.keys() } else { json!({}) };
        let mut keys = self.shared.finish(&best.computed.plan, named, engine, pairs, own)?;
        if is_alone {
            output::note(best.particle());
            if best.computed.fitted.is_some() {
                output::note(format_args!("fit: {}", best.parameter_lines().join(", ")));
            }
        }
        // The plot comes first, or a closed pipe would take it with the table.
        if let Some(path) = &self.plot {
            output::write(Some(path), self.draw(reports)?)?;
        }
        let output = self.shared.output.as_deref();
        if is_alone {
            keys.extend(best.column_keys());
        } else {
            keys.insert("structures".to_owned(), ranking_json(reports));
        }
        match (self.shared.json, is_alone) {
            (true, _) => output::json(output, &keys),
            (false, true) => output::stream(output, |sink| best.write_table(sink)),
            (false, false) => output::write(output, ranking(reports)),
        }
    }

    /// Adds the models that the shard has a share in, and gives the first one's plan.
    fn fill_part(
        &self,
        job: &Job,
        structures: &[Frames],
        shard: Shard,
        part: &mut PairWriter,
        engine: &mut Engine,
        observer: &dyn Observer,
    ) -> Result<Plan> {
        let (own, heard, mut plan) = (shard.jobs(structures.iter().map(Frames::count).sum()), Mutex::default(), None);
        if self.plot.is_some() {
            observer.note("a shard draws no plot; the merge does");
        }
        for (first, frames) in
            placed(structures).filter(|(first, frames)| *first < own.end && first + frames.count() > own.start)
        {
            frames.for_each(own.start.saturating_sub(first)..own.end - first, &mut |index, sample| {
                let observer = Repeating { observer, heard: &heard, times: if plan.is_none() { own.len() } else { 0 } };
                let subject = Subject::new(job, sample, &frames.name)?;
                let spectrum = engines::with_notes(&observer, |notes| subject.spectrum(None, None, notes))?;
                if let Some(curve) = spectrum.curve.as_ref().filter(|_| spectrum.is_guess) {
                    let (file, unit) = (&curve.name, spectrum.unit.name());
                    observer.note(&format!("{file}: the bins are for q in 1/{unit}, a guess that only the merge can test; --q-unit settles it"));
                }
                part.add(first + index, &spectrum.plan, engine, &observer)?;
                plan.get_or_insert(spectrum.plan);
                Ok(())
            })?;
        }
        plan.context("no model falls to this shard")
    }

    fn draw(&self, reports: &[Report]) -> Result<String> {
        let name = |path: &str| Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let title = match &self.particles[..] {
            [only] if only == Path::new("-") => "Spectrum".to_owned(),
            [_] => name(&reports[0].file),
            all if all.len() > plot::MOST_FITS => format!("The best {} of {} structures", plot::MOST_FITS, all.len()),
            all => format!("{} structures", all.len()),
        };
        let Some((curve, ..)) = &reports[0].computed.fitted else {
            return plot::function(&title, self.function, &reports[0].computed);
        };
        plot::unplotted(curve).into_iter().for_each(|remark| output::note(format_args!("note: {remark}")));
        let has_namesake = |file: &str| reports.iter().filter(|other| name(&other.file) == name(file)).count() > 1;
        let label = |report: &Report| match reports {
            [_] => "fit".to_owned(),
            _ if has_namesake(&report.file) => report.file.clone(),
            _ => name(&report.file),
        };
        let fits = reports.iter().take(plot::MOST_FITS).map(|report| (label(report), &report.computed));
        plot::fits(&format!("{title} against {}", name(&curve.name)), curve, &fits.collect::<Vec<_>>())
    }
}
