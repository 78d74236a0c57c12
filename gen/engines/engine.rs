//! The engine that has been chosen: one worker, or several that share each job.

use anyhow::Result;

use super::observer::Observer;
use super::open::{CardSetup, Driver, EngineChoice};
use super::worker::{DeviceWork, Opened, Worker};
use crate::boards::Target;
use crate::contract::Core;
use crate::runtime::pool::Pool;
use crate::runtime::simulator::SimSetup;
use crate::support::errors::HardwareFault;

/// What does the computing. All engines give the same results, bit for bit.
///
/// A simulator, a card or a GPU is opened by the first call that needs it, and stays open for later calls with that
/// design.
pub struct Engine {
    /// At least one.
    workers: Vec<Worker>,
}

/// What has been put to work on the devices of an engine.
pub(super) enum Crew<'a, Member> {
    One(Member),
    Several(Pool<'a, Member>),
}

impl Engine {
    pub(crate) fn new(choices: impl IntoIterator<Item = EngineChoice>) -> Self {
        Self { workers: choices.into_iter().map(Worker::new).collect() }
    }

    /// The CPU's vector units, on all its cores.
    pub fn model() -> Self {
        Self::new([EngineChoice::Model])
    }

    /// The generated Verilog in Verilator, behind a model of the target's memory.
    pub fn simulator(target: &Target) -> Self {
        Self::new([EngineChoice::Sim(SimSetup::new(target.clone()))])
    }

    /// A card that holds the design, through the XDMA driver's files that start with `device`, such as `/dev/xdma0`.
    pub fn card(device: impl Into<std::path::PathBuf>, target: &Target) -> Self {
        Self::behind(Driver::Xdma(device.into()), target)
    }

    /// The Alveo with this number in `hdlgen devices`, through XRT, which loads the design's xclbin into it.
    pub fn alveo(index: u32, xclbin: impl Into<std::path::PathBuf>, target: &Target) -> Self {
        Self::behind(Driver::Xrt { index, xclbin: xclbin.into() }, target)
    }

    fn behind(driver: Driver, target: &Target) -> Self {
        Self::new([EngineChoice::Card(CardSetup { target: target.clone(), driver, timeout: None })])
    }

    /// The OpenCL device with this number in `hdlgen devices`, or else the first GPU. It computes only pair distances.
    pub fn gpu(number: Option<usize>) -> Self {
        Self::new([EngineChoice::Gpu(number)])
    }

    /// The device that speaks for all: the first that is no simulator, if there is one.
    pub(crate) fn choice(&self) -> &EngineChoice {
        let faster = self.workers.iter().find(|worker| !matches!(worker.choice, EngineChoice::Sim(_)));
        &faster.unwrap_or(&self.workers[0]).choice
    }

    /// Whether some device's hardware was made beforehand, so that the design is not the job's to choose.
    pub(crate) fn is_prebuilt(&self) -> bool {
        self.workers.iter().any(|worker| match &worker.choice {
            EngineChoice::Card(_) => true,
            EngineChoice::Sim(setup) => setup.rtl.is_some(),
            EngineChoice::Model | EngineChoice::Gpu(_) => false,
        })
    }

    pub(crate) fn is_model(&self) -> bool {
        matches!(self.choice(), EngineChoice::Model)
    }

    pub(crate) fn devices(&self) -> usize {
        self.workers.len()
    }

    pub(super) fn has_gpu(&self) -> bool {
        self.workers.iter().any(|worker| matches!(worker.choice, EngineChoice::Gpu(_)))
    }

    /// Closes the devices that are open, and gives what each did.
    pub(crate) fn close(&mut self) -> Result<Vec<DeviceWork>> {
        self.workers.iter_mut().filter_map(|worker| worker.close().transpose()).collect()
    }

    /// Opens every device, and has `employ` put something to work on each.
    pub(super) fn crew<'a, Member>(
        &'a mut self,
        design: &dyn Core,
        observer: &dyn Observer,
        employ: impl Fn(&'a mut Opened) -> Member,
    ) -> Result<Crew<'a, Member>> {
        if self.workers.len() == 1 {
            let only = &mut self.workers[0];
            only.open(design, observer)?;
            return Ok(Crew::One(employ(&mut only.opened)));
        }
        let mut living = self.workers.iter().filter(|worker| !worker.standing.is_lost).count();
        for worker in self.workers.iter_mut().filter(|worker| !worker.standing.is_lost) {
            match worker.open(design, observer) {
                Err(error) if error.downcast_ref().is_some_and(HardwareFault::is_breakdown) => {
                    living -= 1;
                    worker.standing.lose(error, living > 0, &|text| observer.note(text))?;
                }
                // A device that is missing, or holds another design, is a mistake in the command.
                opened => opened.map_err(|error| error.context(worker.standing.name.clone()))?,
            }
        }
        let living = self.workers.iter_mut().filter(|worker| !worker.standing.is_lost);
        Ok(Crew::Several(Pool(living.map(|Worker { opened, standing, .. }| (employ(opened), standing)).collect())))
    }
}
