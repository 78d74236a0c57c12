//! The job that `estimate` and `explore` predict: a SIZE, or for some kernels a file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::align::OutputFormat;
use super::board::BoardFlags;
use super::design::DesignArgs;
use super::kernels::{Cores, KernelFlags, PpFlags, SwFlags};
use super::output;
use super::particles::SpectrumFlags;
use super::progress::with_notes;
use super::search::{HitFlags, JobFlags, parse_top, read_files};
use crate::align::run::{AlignRun, USUAL_TRACEBACK_MIB};
use crate::align::sizing;
use crate::api::pp::Particles;
use crate::contract::{Fits, Timed};
use crate::engines::sw::design::SwDesign;
use crate::engines::sw::plan::SearchPlan;
use crate::estimate::Prediction;
use crate::estimate::devices::Shared;
use crate::estimate::explore::Explorer;
use crate::kernels::sw::filter;
use crate::scattering::plan::Plan;
use crate::scattering::sizing::DesignChoice;
use crate::scattering::spectrum::Subject;
use crate::support::errors::Usage;
use crate::support::files::Files;

// The flags that `estimate` and `explore` share.
#[derive(clap::Args)]
#[group(skip)]
pub struct JobArgs<K: Workload> {
    #[command(flatten)]
    input: K::Input,
    #[command(flatten)]
    size: K::SizeFlags,
    #[command(flatten)]
    pub board: BoardFlags,
    /// Draw the roofline
    #[arg(long, value_name = "F.svg", value_parser = output::svg)]
    pub plot: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

impl<K: Workload> JobArgs<K> {
    pub fn files(&self) -> Files {
        K::input_files(&self.input).and(self.board.files()).prints().writes("--plot", &self.plot)
    }

    fn estimate_size(&self, design: &DesignArgs<K>, explorer: &Explorer, cards: usize) -> Result<Estimated> {
        Estimated::new(&K::Size::from(self.size), design.design()?.0, explorer, cards)
    }

    fn explore_size(&self, design: &DesignArgs<K>, explorer: &Explorer, most: usize) -> Result<Vec<Prediction>> {
        let (size, flags) = (K::Size::from(self.size), &design.flags);
        let candidates = |fits: Fits| {
            if let Some(fixed) = design.fixed()? {
                return Ok(vec![fixed.0 as _]);
            }
            let cores = flags.cores_for_size()?.into_iter();
            let found = cores.map(|core| core.candidates(flags.common().1, &size, &explorer.target.board, fits));
            // A core that cannot take these flags leaves the job to the others.
            let (able, unable): (Vec<_>, Vec<_>) = found.partition(Result::is_ok);
            let answers = if able.is_empty() { unable } else { able };
            Ok(answers.into_iter().collect::<Result<Vec<_>>>()?.concat())
        };
        explorer.best(&size, candidates, most)
    }
}

pub struct Estimated {
    pub prediction: Prediction,
    /// The faster designs one change away.
    pub faster: Vec<Prediction>,
    /// On all the cards together.
    pub shared_seconds: f64,
}

impl Estimated {
    fn new<Work: Shared + 'static>(
        work: &Work,
        design: Arc<dyn Timed<Work>>,
        explorer: &Explorer,
        cards: usize,
    ) -> Result<Self> {
        let (prediction, faster) = explorer.estimate(work, design)?;
        Ok(Self { shared_seconds: prediction.seconds_on(cards, work, explorer.target)?, prediction, faster })
    }
}

pub trait Workload: KernelFlags<Size: Shared> {
    /// The arguments that stand in for a SIZE.
    type Input: clap::Args;

    /// The files that those arguments name.
    fn input_files(input: &Self::Input) -> Files;

    /// Moves the design flags that belong to the job instead.
    fn adopt(_: &mut JobArgs<Self>, _: &mut Self) {}

    /// Those that `explore` tries for a SIZE.
    fn cores_for_size(&self) -> Result<Cores<'_, Self>> {
        self.open_cores()
    }

    fn estimate(job: &JobArgs<Self>, design: &DesignArgs<Self>, explorer: &Explorer, cards: usize)
    -> Result<Estimated>;

    fn explore(
        job: &JobArgs<Self>,
        design: &DesignArgs<Self>,
        explorer: &Explorer,
        most: usize,
    ) -> Result<Vec<Prediction>>;
}

#[derive(clap::Args)]
pub struct SequenceInput {
    /// In place of a size: count what `align` would run on these two files, with the same flags
    #[arg(value_name = "QUERIES", requires = "target_file", conflicts_with_all = ["query_length", "queries", "target_length", "targets"])]
    query_file: Option<PathBuf>,
    /// The second of those files
    #[arg(value_name = "TARGETS")]
    target_file: Option<PathBuf>,
    #[command(flatten)]
    hits: HitFlags,
    /// `align`'s --top: only so many hits of each query are traced back
    #[arg(long, value_name = "K", value_parser = parse_top, requires = "query_file")]
    top_hits: Option<usize>,
    /// As `align`'s. All but sam take the same work
    #[arg(long, value_enum, ignore_case = true, requires = "query_file")]
    format: Option<OutputFormat>,
    /// The host's threads, for what it does in the hardware's place
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    threads: u16,
    #[arg(skip)]
    job: JobFlags,
}

impl SequenceInput {
    /// With what the flags leave open, and the design that `align` would take.
    fn plan(&self, design: &DesignArgs<SwFlags>) -> Result<Option<(SearchPlan, sizing::DesignChoice, SwDesign)>> {
        let Some((queries, targets)) = self.query_file.as_ref().zip(self.target_file.as_ref()) else {
            let misplaced = "--min-score, --max-evalue and --both-strands need the two files of sequences";
            ensure!(self.hits == HitFlags::default(), Usage(misplaced.to_owned()));
            return Ok(None);
        };
        let mapping = "the passes of --format sam depend on where the reads belong; estimate --both-strands --top-hits 1, which is near";
        ensure!(self.format != Some(OutputFormat::Sam), Usage(mapping.to_owned()));
        let (options, choice) = (self.hits.options(&self.job, self.top_hits), self.job.choice(design)?);
        choice.smallest()?;
        let [queries, targets] = &read_files(queries, targets)?;
        ensure!(
            queries.letters > 0 && targets.letters > 0,
            "these files make no cells, so there is nothing to estimate"
        );
        with_notes(|notes| {
            let (design, traceback_mib) = (choice.suited([queries, targets], options, notes)?, USUAL_TRACEBACK_MIB);
            let run =
                AlignRun { design: &design, is_sized: true, queries, targets, options, traceback_mib, observer: &() };
            run.check(notes)?;
            Ok(Some((run.plan(self.threads.into())?, choice, design)))
        })
    }
}

impl Workload for SwFlags {
    type Input = SequenceInput;

    fn input_files(input: &SequenceInput) -> Files {
        Files::default().reads("QUERIES", &input.query_file).reads("TARGETS", &input.target_file)
    }

    fn adopt(job: &mut JobArgs<Self>, flags: &mut Self) {
        if job.input.query_file.is_some() {
            job.input.job = JobFlags::take(flags);
        }
    }

    /// A filter gives no scores, so for a size alone it must be asked for.
    fn cores_for_size(&self) -> Result<Cores<'_, Self>> {
        let mut open = self.open_cores()?;
        let is_only_choice = open.len() == 1;
        open.retain(|core| is_only_choice || core.name() != filter::WORDING.name);
        Ok(open)
    }

    fn estimate(
        job: &JobArgs<Self>,
        design: &DesignArgs<Self>,
        explorer: &Explorer,
        cards: usize,
    ) -> Result<Estimated> {
        let Some((plan, _, suited)) = job.input.plan(design)? else {
            return job.estimate_size(design, explorer, cards);
        };
        Estimated::new(&plan, suited.core.timed(), explorer, cards)
    }

    fn explore(
        job: &JobArgs<Self>,
        design: &DesignArgs<Self>,
        explorer: &Explorer,
        most: usize,
    ) -> Result<Vec<Prediction>> {
        let Some((plan, choice, suited)) = job.input.plan(design)? else {
            return job.explore_size(design, explorer, most);
        };
        explorer.best(&plan, |fits| choice.candidates(&suited, &plan, &explorer.target.board, fits), most)
    }
}

#[derive(clap::Args)]
pub struct StructureInput {
    /// In place of --particles: count every pass that `spectrum` would run on this file, with the same flags
    #[arg(conflicts_with = "particles")]
    structure: Option<PathBuf>,
    #[command(flatten)]
    flags: SpectrumFlags,
}

impl StructureInput {
    fn plan(&self, choice: &DesignChoice) -> Result<Option<Plan>> {
        let Some(path) = &self.structure else {
            let misplaced = "--q-max, --fit and the other flags of `spectrum` need a structure file";
            ensure!(self.flags == SpectrumFlags::default(), Usage(misplaced.to_owned()));
            return Ok(None);
        };
        let (Particles { sample, name, .. }, options) = (self.flags.particle_flags.read(path)?, self.flags.options());
        with_notes(|notes| Ok(Some(Subject::new(sample, &name, &options, notes)?.spectrum(choice, notes)?.plan)))
    }
}

impl Workload for PpFlags {
    type Input = StructureInput;

    fn input_files(input: &StructureInput) -> Files {
        Files::default().reads("STRUCTURE", &input.structure).reads("--fit", &input.flags.fit)
    }

    fn estimate(
        job: &JobArgs<Self>,
        design: &DesignArgs<Self>,
        explorer: &Explorer,
        cards: usize,
    ) -> Result<Estimated> {
        let Some(plan) = job.input.plan(&design.to_search()?.preferring_rows())? else {
            return job.estimate_size(design, explorer, cards);
        };
        Estimated::new(&plan.terms, plan.design.timed(), explorer, cards)
    }

    fn explore(
        job: &JobArgs<Self>,
        design: &DesignArgs<Self>,
        explorer: &Explorer,
        most: usize,
    ) -> Result<Vec<Prediction>> {
        let choice = design.to_search()?;
        let Some(plan) = job.input.plan(&choice)? else { return job.explore_size(design, explorer, most) };
        explorer.best(&plan.terms, |fits| choice.candidates(&plan.terms, &explorer.target.board, fits), most)
    }
}
