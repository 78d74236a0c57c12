//! The job that `estimate` and `explore` predict: a SIZE, or for some kernels a file.

mod pp;
mod sw;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::board_flags::BoardFlags;
use super::design::DesignArgs;
use super::kernels::{Cores, KernelFlags};
use super::output;
use crate::contract::{Fits, Timed};
use crate::estimate::Prediction;
use crate::estimate::devices::Shared;
use crate::estimate::explore::Explorer;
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

    /// Moves to the job those design flags that describe it, such as the scores.
    fn take_job_flags(_: &mut JobArgs<Self>, _: &mut Self) {}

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
