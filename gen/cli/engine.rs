//! `--engine` and `--device`, and the devices that they name together.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::support::errors::Usage;

const FIRST_CARD: &str = "/dev/xdma0";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineFlag {
    /// The generated Verilog, in Verilator
    Sim,
    /// Software that gives the same bits, much faster than simulation
    Model,
    /// A card that holds the design: /dev/xdma0, or with --xclbin xrt:0, unless --device names another
    Card,
    /// The first GPU, through OpenCL, for histogram and spectrum
    Gpu,
}

impl fmt::Display for EngineFlag {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DeviceFlag {
    Sim,
    Model,
    /// What the names of its files start with.
    Card(PathBuf),
    /// The number of an Alveo.
    Xrt(u32),
    /// The number of an OpenCL device, or else the first GPU.
    Gpu(Option<usize>),
}

impl DeviceFlag {
    pub fn parse(text: PathBuf) -> Result<Self, &'static str> {
        match text.to_str().map(|text| text.split_once(':').unwrap_or((text, ""))) {
            Some(("sim", "")) => Ok(Self::Sim),
            Some(("opencl", number)) => match number.parse() {
                Ok(number) => Ok(Self::Gpu(Some(number))),
                Err(_) => Err("an OpenCL device is opencl:N, with a number from `hdlgen devices`"),
            },
            Some(("xrt", number)) => {
                number.parse().map(Self::Xrt).map_err(|_| "an Alveo is xrt:N, with a number from `hdlgen devices`")
            }
            _ => Ok(Self::Card(text)),
        }
    }

    pub fn engine(&self) -> EngineFlag {
        match self {
            Self::Sim => EngineFlag::Sim,
            Self::Model => EngineFlag::Model,
            Self::Card(_) | Self::Xrt(_) => EngineFlag::Card,
            Self::Gpu(_) => EngineFlag::Gpu,
        }
    }
}

/// At least one. A device implies its engine, and an engine alone stands for its first device.
pub fn devices(engine: Option<EngineFlag>, named: &[DeviceFlag], has_xclbin: bool) -> Result<Vec<DeviceFlag>> {
    for (at, device) in named.iter().enumerate() {
        let refusal = match (device, engine) {
            (_, Some(engine)) if engine != device.engine() => {
                format!(
                    "--engine {engine} does not go with a --device of --engine {}; leave --engine out",
                    device.engine()
                )
            }
            // A mistyped word must not pass for a card's files in this folder.
            (DeviceFlag::Card(path), None) if path.components().count() == 1 => format!(
                "--device {} is not sim, opencl:N, xrt:N or a card's path such as {FIRST_CARD}; see `hdlgen devices`",
                path.display()
            ),
            (DeviceFlag::Card(path), _) if named[..at].contains(device) => {
                format!("--device {} is given twice, but a card runs one job at a time", path.display())
            }
            (DeviceFlag::Xrt(index), _) if named[..at].contains(device) => {
                format!("--device xrt:{index} is given twice, but a card runs one job at a time")
            }
            _ => continue,
        };
        bail!(Usage(refusal));
    }
    let first = match engine.unwrap_or(EngineFlag::Sim) {
        EngineFlag::Sim => DeviceFlag::Sim,
        EngineFlag::Model => DeviceFlag::Model,
        EngineFlag::Card if has_xclbin => DeviceFlag::Xrt(0),
        EngineFlag::Card => DeviceFlag::Card(FIRST_CARD.into()),
        EngineFlag::Gpu => DeviceFlag::Gpu(None),
    };
    Ok(if named.is_empty() { vec![first] } else { named.to_vec() })
}
