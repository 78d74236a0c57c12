//! From the choice of an engine to a device.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::observer::Observer;
use crate::boards::Target;
use crate::contract::Core;
use crate::contract::interface::Interface;
use crate::runtime::card::{Card, Xclbin, Xdma, Xrt};
use crate::runtime::simulator::{Build, Instruments, SimSetup, Simulator};
use crate::runtime::{Bus, Device};
use crate::shell;

#[derive(Clone)]
pub enum EngineChoice {
    Model,
    Sim(SimSetup),
    Card(CardSetup),
    /// The number of an OpenCL device, or else the first GPU.
    Gpu(Option<usize>),
}

#[derive(Clone)]
pub struct CardSetup {
    pub target: Target,
    pub driver: Driver,
    /// For each job.
    pub timeout: Option<Duration>,
}

#[derive(Clone)]
pub enum Driver {
    /// What the names of the card's files start with.
    Xdma(PathBuf),
    Xrt {
        index: u32,
        xclbin: PathBuf,
    },
}

impl EngineChoice {
    /// As `--device` or `--engine` names it.
    pub fn name(&self) -> String {
        match self {
            Self::Model => "model".to_owned(),
            Self::Sim(_) => "sim".to_owned(),
            Self::Card(CardSetup { driver: Driver::Xdma(device), .. }) => device.display().to_string(),
            Self::Card(CardSetup { driver: Driver::Xrt { index, .. }, .. }) => format!("xrt:{index}"),
            Self::Gpu(number) => number.map_or("gpu".to_owned(), |number| format!("opencl:{number}")),
        }
    }

    /// None for what runs no Verilog. Whether the hardware really is that design has not been checked.
    pub fn open(&self, design: &dyn Core, observer: &dyn Observer) -> Result<Option<Device>> {
        let interface = design.interface();
        let bus: Box<dyn Bus> = match self {
            Self::Model | Self::Gpu(_) => return Ok(None),
            Self::Sim(setup) => Box::new(simulator(setup, design, observer)?),
            Self::Card(setup) => Box::new(card(setup, &interface, observer)?),
        };
        Ok(Some(Device::new(bus, interface)))
    }
}

fn card(setup: &CardSetup, interface: &Interface, observer: &dyn Observer) -> Result<Card> {
    let CardSetup { target: Target { board, clock }, driver, timeout } = setup;
    match driver {
        Driver::Xdma(device) => Ok(Card::new(Xdma::open(device, board, interface.ports)?, *clock, *timeout)),
        Driver::Xrt { index, xclbin } => {
            let xclbin = Xclbin::read(xclbin)?;
            let linked = xclbin.clock.unwrap_or(*clock);
            if linked != *clock {
                observer.note(&format!("the xclbin runs the kernel at {} MHz, not {}", linked.mhz, clock.mhz));
            }
            Ok(Card::new(Xrt::open(*index, &xclbin, interface, board)?, linked, *timeout))
        }
    }
}

fn simulator(setup: &SimSetup, design: &dyn Core, observer: &dyn Observer) -> Result<Simulator> {
    let verilog = shell::verilog_or(setup.rtl.as_deref(), design)?;
    let file_name = setup.rtl.as_ref().map_or(format!("{}.v", design.kernel().name), |path| path.display().to_string());
    let (board, interface) = (&setup.target.board, design.interface());
    let (ports, channels, name) = (interface.ports, board.memory.channels, &board.name);
    if ports > channels {
        observer.note(&format!("{ports} ports are simulated with a DRAM channel each, but {name} has only {channels}"));
    }
    let instruments = Instruments { waves: setup.waves.is_some(), coverage: setup.coverage.is_some() };
    let build = Build { verilog: &verilog, file_name: &file_name, top: &interface.name, instruments };
    let program = build.program(|| observer.note("building the simulator with Verilator; later runs reuse it"))?;
    Simulator::launch(&program, setup)
}
