//! One of an engine's devices, which it keeps open.

use anyhow::Result;

use super::observer::Observer;
use super::open::EngineChoice;
use crate::contract::Core;
use crate::runtime::opencl::{Gpu, GpuTotals};
use crate::runtime::pool::Standing;
use crate::runtime::{Device, Totals};

pub struct Worker {
    pub choice: EngineChoice,
    pub opened: Opened,
    pub standing: Standing,
}

pub enum Opened {
    /// Also a device that has not been opened yet.
    Cpu,
    /// With the command of the design that it is known to hold.
    Core(Box<Device>, String),
    Gpu(Box<Gpu>),
}

/// What one device did.
pub struct DeviceWork {
    /// As `--device` names it.
    pub device: String,
    pub has_failed: bool,
    pub totals: DeviceTotals,
}

pub enum DeviceTotals {
    Core(Totals),
    /// With the name that its maker gave it.
    Gpu(GpuTotals, String),
}

impl Worker {
    pub fn new(choice: EngineChoice) -> Self {
        Self { standing: Standing::new(choice.name()), choice, opened: Opened::Cpu }
    }

    pub fn open(&mut self, design: &dyn Core, observer: &dyn Observer) -> Result<()> {
        match (&self.opened, &self.choice) {
            (Opened::Gpu(_), _) => {}
            (Opened::Core(device, held), _) if *held == design.command() && !device.has_failed() => {}
            (_, EngineChoice::Gpu(number)) => self.opened = Opened::Gpu(Box::new(Gpu::open(*number)?)),
            (_, choice) => {
                let earlier = if let Opened::Core(device, _) = &self.opened { Some(device.totals()) } else { None };
                // A card is locked while it is open.
                self.opened = Opened::Cpu;
                if let Some(mut device) = choice.open(design, observer)? {
                    device.check_identity()?;
                    if let Some(totals) = earlier {
                        device.resume(totals);
                    }
                    self.opened = Opened::Core(Box::new(device), design.command());
                }
            }
        }
        Ok(())
    }

    pub fn close(&mut self) -> Result<Option<DeviceWork>> {
        let has_failed = self.standing.is_lost;
        let (device, totals) = match std::mem::replace(&mut self.opened, Opened::Cpu) {
            Opened::Cpu => return Ok(None),
            Opened::Gpu(gpu) => (gpu.info.device, DeviceTotals::Gpu(gpu.totals, gpu.info.name)),
            Opened::Core(device, _) => {
                let totals = if has_failed { device.totals() } else { device.close()? };
                (self.choice.name(), DeviceTotals::Core(totals))
            }
        };
        Ok(Some(DeviceWork { device, has_failed, totals }))
    }
}
