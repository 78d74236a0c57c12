//! An engine that has been chosen, and the device that it keeps open.

use anyhow::Result;

use super::observer::Observer;
use super::open::{CardSetup, EngineChoice};
use crate::boards::Target;
use crate::contract::Core;
use crate::runtime::simulator::SimSetup;
use crate::runtime::{Device, Totals};

/// What does the computing. All engines give the same results, bit for bit.
///
/// A simulator or a card is opened by the first call that needs it, and stays open for later calls with that design.
pub struct Engine {
    choice: EngineChoice,
    /// With the command of the design that it holds.
    device: Option<(String, Device)>,
}

impl Engine {
    pub(crate) fn new(choice: EngineChoice) -> Self {
        Self { choice, device: None }
    }

    /// The CPU's vector units, on all its cores.
    pub fn model() -> Self {
        Self::new(EngineChoice::Model)
    }

    /// The generated Verilog in Verilator, behind a model of the target's memory.
    pub fn simulator(target: &Target) -> Self {
        Self::new(EngineChoice::Sim(SimSetup::new(target.clone())))
    }

    /// A card that holds the design, through the XDMA driver's files that start with `device`, such as `/dev/xdma0`.
    pub fn card(device: impl Into<std::path::PathBuf>, target: &Target) -> Self {
        Self::new(EngineChoice::Card(CardSetup { target: target.clone(), device: device.into(), timeout: None }))
    }

    pub(crate) fn choice(&self) -> &EngineChoice {
        &self.choice
    }

    /// Closes the device, if one is open, and gives what it did.
    pub(crate) fn close(&mut self) -> Result<Option<Totals>> {
        self.device.take().map(|(_, device)| device.close()).transpose()
    }

    /// A device that is known to hold the design, or none for the CPU.
    pub(super) fn device(&mut self, design: &dyn Core, observer: &dyn Observer) -> Result<Option<&mut Device>> {
        if self.device.as_ref().is_none_or(|(held, device)| *held != design.command() || device.has_failed()) {
            self.device = None;
            let Some(mut device) = self.choice.open(design, observer)? else { return Ok(None) };
            device.check_identity()?;
            self.device = Some((design.command(), device));
        }
        Ok(self.device.as_mut().map(|(_, device)| device))
    }
}
