//! FPGA cards as data: the eight that are built in, or a user's TOML file of the same form.

mod clock;
mod file;
mod overhead;
mod target;
pub mod wiring;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use self::clock::Clock;
pub use self::target::Target;
use crate::support::{text, toml_file};

pub const USUAL_BOARD: &str = "ku3";
const BUILT_IN: [(&str, &str); 8] = [
    ("7v3", include_str!("7v3.toml")),
    ("ku3", include_str!("ku3.toml")),
    ("8k5", include_str!("8k5.toml")),
    ("9v3", include_str!("9v3.toml")),
    ("9h7", include_str!("9h7.toml")),
    ("u200", include_str!("u200.toml")),
    ("u250", include_str!("u250.toml")),
    ("u280", include_str!("u280.toml")),
];

/// A validated board. Its name, part and platform hold only letters, digits and `_.:-`; its title is any one line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    format: u32,
    pub name: String,
    pub title: String,
    /// The FPGA, as Vivado spells it.
    pub part: String,
    pub family: Family,
    /// Keys, or whole tables, whose figures were not checked against a source.
    #[serde(default)]
    unconfirmed: Vec<String>,
    pub resources: Capacity,
    pub memory: Memory,
    pub pcie: Pcie,
    pub vitis: Option<Vitis>,
    /// Absent for an FPGA of one die.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slrs: Option<Slrs>,
    /// Where each key, or each table's other keys, came from.
    #[serde(default)]
    sources: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    #[serde(rename = "7-series")]
    Series7,
    Ultrascale,
    UltrascalePlus,
}

/// The whole FPGA.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Capacity {
    pub lut: u32,
    pub ff: u32,
    pub bram36: u32,
    pub dsp: u32,
}

/// The card's DRAM. Sizes and rates are one channel's; a GB is 10^9 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Memory {
    pub kind: MemoryKind,
    pub channels: usize,
    pub channel_mib: u32,
    pub peak_gb_per_s: f64,
    /// Sustained, in long bursts.
    pub read_gb_per_s: f64,
    pub write_gb_per_s: f64,
    /// From a read's address to its first beat.
    pub latency_ns: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MemoryKind {
    Ddr3,
    Ddr4,
    Hbm2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pcie {
    pub generation: u32,
    pub lanes: u32,
}

/// A Vitis platform, and what its shell leaves for kernels.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vitis {
    pub platform: String,
    pub lut: u32,
    pub bram36: u32,
    pub dsp: u32,
}

/// The dies of a stacked FPGA: its super logic regions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slrs {
    /// From SLR0 up: the share of what is left for the kernel that lies in each.
    pub percent: Vec<u32>,
    /// The SLR of each memory channel, for a Vitis platform that has them in several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channels: Option<Vec<usize>>,
}

impl Board {
    /// A built-in board by name, in any letter case, or else the TOML file at that path.
    pub fn load(name: &str) -> Result<Self> {
        Self::parse(&Self::toml(name)?, name)
    }

    /// The file that `load` reads, unless the name is a built-in board's.
    pub fn file(name: &str) -> Option<&Path> {
        built_in_toml(name).is_none().then(|| Path::new(name))
    }

    /// Whether `load` gives just this board for its name.
    pub fn is_built_in(&self) -> bool {
        Self::file(&self.name).is_none() && Self::load(&self.name).is_ok_and(|built_in| built_in == *self)
    }

    /// The text that `load` reads.
    pub fn toml(name: &str) -> Result<String> {
        if let Some(toml) = built_in_toml(name) {
            return Ok(toml.to_owned());
        }
        if !Path::new(name).exists() && !name.contains(['/', '.']) {
            let known = Self::names().collect::<Vec<_>>().join(", ");
            bail!("unknown board '{name}'; the known ones are {known}, or give the path of a TOML file");
        }
        text::read(Path::new(name), toml_file::LIMIT_MIB)
    }

    /// The built-in boards.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// Where a figure such as `memory.latency_ns` came from.
    pub fn source(&self, key: &str) -> Option<&str> {
        self.sources.get(key).or_else(|| self.sources.get(table_of(key))).map(String::as_str)
    }

    pub fn is_unconfirmed(&self, key: &str) -> bool {
        self.unconfirmed.iter().any(|listed| listed == key || listed == table_of(key))
    }
}

fn built_in_toml(name: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, toml)| *toml)
}

fn table_of(key: &str) -> &str {
    key.split_once('.').map_or(key, |(table, _)| table)
}

impl Memory {
    pub fn channel_bytes(&self) -> u64 {
        u64::from(self.channel_mib) << 20
    }
}

impl Pcie {
    /// One direction's rate after line coding, before packet headers.
    pub fn peak_gb_per_s(&self) -> f64 {
        let gigabits_a_lane = match self.generation {
            1 | 2 => 2.5 * f64::from(self.generation) * 8.0 / 10.0,
            later => f64::from(1 << later) * 128.0 / 130.0,
        };
        gigabits_a_lane * f64::from(self.lanes) / 8.0
    }
}
