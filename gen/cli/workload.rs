//! The job that `estimate` predicts: a SIZE, or for some kernels a file.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::design::DesignArgs;
use super::{Usage, pairs};
use crate::boards::Board;
use crate::cost::{Cost, Launch};
use crate::device;
use crate::kernel::Kernel;
use crate::kernels::{pp, sw};
use crate::scattering::plan::Hardware;
use crate::scattering::spectrum::{self, Spectrum};

/// A job's runs on any design.
pub type Launches<'a, K> = Box<dyn Fn(&K) -> Result<Vec<Launch>> + 'a>;

pub trait Workload: Cost {
    /// The arguments that stand in for a SIZE.
    type Input: clap::Args;

    fn workload<'a>(
        _: &Self::Input,
        design: &DesignArgs<Self>,
        size: &'a Self::Size,
        board: &Board,
    ) -> Result<(Self, Launches<'a, Self>)> {
        Ok((design.design()?, sized(size, board)))
    }
}

pub fn sized<'a, K: Cost>(size: &'a K::Size, board: &Board) -> Launches<'a, K> {
    let channel_bytes = board.memory.channel_bytes();
    Box::new(move |design| design.launches(size, device::job_bytes(&design.interface(), channel_bytes)))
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

    fn workload<'a>(
        input: &Structure,
        design: &DesignArgs<Self>,
        size: &'a pp::Size,
        board: &Board,
    ) -> Result<(Self, Launches<'a, Self>)> {
        let Some(path) = &input.structure else {
            let misplaced = "--q-max, --fit and the other flags of `spectrum` need a structure file";
            ensure!(input.flags == spectrum::Flags::default(), Usage(misplaced.to_owned()));
            return Ok((design.design()?, sized(size, board)));
        };
        let hardware = Hardware::new(design.fixed()?, &design.flags);
        let plan = pairs::with_notes(|notes| Spectrum::prepare(path, &input.flags, &hardware, notes))?.plan;
        let chosen = plan.design.clone();
        let block = plan.block(device::job_bytes(&chosen.interface(), board.memory.channel_bytes()))?;
        let launches = move |design: &Self| {
            let passes = plan.terms().flat_map(|term| plan.passes_of(term, block, design.bins));
            Ok(pp::cost::launches(design, passes))
        };
        Ok((chosen, Box::new(launches)))
    }
}
