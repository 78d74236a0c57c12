//! The job that `estimate` predicts: a SIZE, or for some kernels a file.

use anyhow::Result;

use super::design::DesignArgs;
use crate::cost::{Cost, Launch};
use crate::kernels::{pp, sw};

/// A job's runs on any design.
pub type Launches<'a, K> = Box<dyn Fn(&K) -> Result<Vec<Launch>> + 'a>;

pub trait Workload: Cost {
    /// The arguments that stand in for a SIZE.
    type Input: clap::Args;

    fn workload<'a>(
        _: &Self::Input,
        design: &DesignArgs<Self>,
        size: &'a Self::Size,
    ) -> Result<(Self, Launches<'a, Self>)> {
        Ok((design.design()?, Box::new(|design| design.launches(size))))
    }
}

#[derive(clap::Args)]
pub struct NoInput {}

impl Workload for sw::Design {
    type Input = NoInput;
}

impl Workload for pp::Design {
    type Input = NoInput;
}
