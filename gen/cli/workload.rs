//! The job that `estimate` and `explore` predict: a SIZE, or for some kernels a file.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::design::DesignArgs;
use super::files::Files;
use super::{Usage, pairs};
use crate::boards::Board;
use crate::cost::{Cost, Fits, Launch};
use crate::device;
use crate::kernel::Kernel;
use crate::kernels::{pp, sw};
use crate::scattering::plan::Hardware;
use crate::scattering::spectrum::{self, Subject};

type Launches<'a, K> = Box<dyn Fn(&K) -> Result<Vec<Launch>> + 'a>;
type Candidates<'a, K> = Box<dyn Fn(Fits<K>) -> Result<Vec<K>> + 'a>;

pub struct Job<'a, K> {
    /// The design that a file asks for. With a SIZE, the flags alone choose it.
    pub planned: Option<K>,
    /// Its runs on any design.
    pub launches: Launches<'a, K>,
    /// The designs worth ranking for it.
    pub candidates: Candidates<'a, K>,
}

pub trait Workload: Cost {
    /// The arguments that stand in for a SIZE.
    type Input: clap::Args;

    /// The files that those arguments name.
    fn input_files(_: &Self::Input) -> Files {
        Files::default()
    }

    fn job<'a>(
        _: &Self::Input,
        design: &'a DesignArgs<Self>,
        size: &'a Self::Size,
        board: &'a Board,
    ) -> Result<Job<'a, Self>> {
        Ok(sized(design, size, board))
    }
}

fn sized<'a, K: Cost>(design: &'a DesignArgs<K>, size: &'a K::Size, board: &'a Board) -> Job<'a, K> {
    Job {
        planned: None,
        launches: Box::new(move |design| design.launches(size, job_bytes(design, board))),
        candidates: Box::new(move |fits| K::candidates(&design.flags, size, board, fits)),
    }
}

fn job_bytes(design: &impl Kernel, board: &Board) -> u64 {
    device::job_bytes(&design.interface(), board.memory.channel_bytes())
}

#[derive(clap::Args)]
pub struct NoInput {}

impl Workload for sw::Design {
    type Input = NoInput;
}

#[derive(clap::Args)]
pub struct Structure {
    /// In place of --particles: count every pass that `spectrum` would run on this file, with the same flags
    #[arg(conflicts_with = "particles")]
    structure: Option<PathBuf>,
    #[command(flatten)]
    flags: spectrum::Flags,
}

impl Workload for pp::Design {
    type Input = Structure;

    fn input_files(input: &Structure) -> Files {
        Files::default().reads("STRUCTURE", &input.structure).reads("--fit", &input.flags.fit)
    }

    fn job<'a>(
        input: &Structure,
        design: &'a DesignArgs<Self>,
        size: &'a pp::Size,
        board: &'a Board,
    ) -> Result<Job<'a, Self>> {
        let Some(path) = &input.structure else {
            let misplaced = "--q-max, --fit and the other flags of `spectrum` need a structure file";
            ensure!(input.flags == spectrum::Flags::default(), Usage(misplaced.to_owned()));
            return Ok(sized(design, size, board));
        };
        let hardware = Hardware::new(design.fixed()?, &design.flags);
        let subject = pairs::with_notes(|notes| Subject::read(path, &input.flags, notes))?;
        let plan = Rc::new(pairs::with_notes(|notes| subject.spectrum(&hardware, notes))?.plan);
        let (planned, searched) = (Some(plan.design.clone()), plan.clone());
        let launches = move |design: &Self| {
            let block = design.block(job_bytes(design, board))?;
            let passes = plan.terms().flat_map(|term| plan.passes_of(term, block, design.bins));
            Ok(pp::cost::launches(design, passes))
        };
        let candidates = move |fits: Fits<Self>| {
            let sets: Vec<u64> = searched.sets.iter().map(|set| set.particles.len() as u64).collect();
            pp::cost::windowed_candidates(&searched.design, &design.flags, &sets, searched.grid.bins, fits)
        };
        Ok(Job { planned, launches: Box::new(launches), candidates: Box::new(candidates) })
    }
}
