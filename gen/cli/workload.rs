//! The job that `estimate` and `explore` predict: a SIZE, or for some kernels a file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::board::BoardFlags;
use super::design::DesignArgs;
use super::kernels::{KernelFlags, PpFlags, SwFlags};
use super::output;
use super::particles::SpectrumFlags;
use super::progress::with_notes;
use crate::api::pp::Particles;
use crate::contract::{Fits, Timed};
use crate::estimate::Prediction;
use crate::estimate::devices::Shared;
use crate::estimate::explore::Explorer;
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
            let cores = flags.open_cores()?.into_iter();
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
    fn input_files(_: &Self::Input) -> Files {
        Files::default()
    }

    fn estimate(
        job: &JobArgs<Self>,
        design: &DesignArgs<Self>,
        explorer: &Explorer,
        cards: usize,
    ) -> Result<Estimated> {
        job.estimate_size(design, explorer, cards)
    }

    fn explore(
        job: &JobArgs<Self>,
        design: &DesignArgs<Self>,
        explorer: &Explorer,
        most: usize,
    ) -> Result<Vec<Prediction>> {
        job.explore_size(design, explorer, most)
    }
}

#[derive(clap::Args)]
pub struct NoInput {}

impl Workload for SwFlags {
    type Input = NoInput;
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
