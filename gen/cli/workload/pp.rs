//! A structure file in place of a SIZE.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Estimated, JobArgs, Workload};
use crate::api::pp::Particles;
use crate::cli::design::DesignArgs;
use crate::cli::kernels::PpFlags;
use crate::cli::particles::SpectrumFlags;
use crate::cli::progress::with_notes;
use crate::estimate::Prediction;
use crate::estimate::explore::Explorer;
use crate::scattering::job::Job;
use crate::scattering::plan::Plan;
use crate::scattering::sizing::DesignChoice;
use crate::scattering::spectrum::Subject;
use crate::support::errors::Usage;
use crate::support::files::Files;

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
        let job = with_notes(|notes| Job::new(&options, choice, notes))?;
        with_notes(|notes| Ok(Some(Subject::new(&job, &sample, &name)?.spectrum(None, None, notes)?.plan)))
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
