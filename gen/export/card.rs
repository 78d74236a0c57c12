//! A whole card's block design: the part of a board's wiring that one kernel uses.

use crate::boards::Board;
use crate::boards::wiring::{Controller, PinGroup, Port, Wiring};

/// What a project file for `mig_7series` must hold, for the block design to suit it.
const MIG_SETTINGS: [&str; 6] = [
    "NoOfControllers=\"2\"",
    "<SystemClock>No Buffer",
    "<ReferenceClock>No Buffer",
    "<SysResetPolarity>ACTIVE HIGH",
    "<ECC>Enabled",
    "<PortInterface>AXI",
];

pub struct BlockDesign {
    pub wiring: Wiring,
    channels: usize,
}

/// The board's block design for a kernel with so many masters. The error says why there is none, and goes into a Makefile.
pub fn find(board: &Board, ports: usize) -> Result<BlockDesign, &'static str> {
    match Wiring::of(board) {
        Some(wiring) if ports <= wiring.channels() => {
            let channels = if wiring.memory.controller.is_some() { ports } else { wiring.channels() };
            Ok(BlockDesign { wiring, channels })
        }
        Some(_) => {
            Err("There is no block design for the whole card: the kernel has more masters than it has channels.")
        }
        None if board.vitis.is_some() => Err("There is no block design for the whole card: its Vitis platform is one."),
        None => Err("There is no block design for the whole card: hdlgen has those of the 7v3, ku3, 8k5, 9v3 and 9h7."),
    }
}

/// A table of the wiring, whose values are all text.
pub fn pairs(table: &toml::Table) -> impl Iterator<Item = (&str, &str)> {
    table.iter().map(|(key, value)| (key.as_str(), value.as_str().unwrap_or_default()))
}

pub fn part_name(controller: &Controller) -> &str {
    controller.part["Part name"].as_str().unwrap_or_default()
}

impl BlockDesign {
    pub fn controller(&self) -> Option<&Controller> {
        self.wiring.memory.controller.as_ref()
    }

    pub fn is_7series(&self) -> bool {
        self.controller().is_none() && self.wiring.memory.hbm_ports.is_none()
    }

    pub fn groups(&self) -> impl Iterator<Item = &PinGroup> {
        self.wiring.groups.iter().filter(|group| group.channel.is_none_or(|channel| channel < self.channels))
    }

    /// Whether the memory's project file places these ports, and no constraint.
    pub fn is_in_project(&self, group: &PinGroup) -> bool {
        self.is_7series() && group.channel.is_some()
    }

    /// The ports that are held at a level, with the value of all their bits.
    pub fn held_ports(&self) -> Vec<(&str, usize, u32)> {
        let value = |port: &Port| Some(u32::from(port.level?) * ((1 << port.width()) - 1));
        let ports = self.groups().flat_map(|group| &group.ports);
        ports.filter_map(|(name, port)| Some((name.as_str(), port.width(), value(port)?))).collect()
    }

    /// The name of the file that describes the memory to its controller. HBM needs none.
    pub fn memory_file(&self) -> Option<&'static str> {
        self.controller().map(|_| "memory.csv").or(self.is_7series().then_some("mig.prj"))
    }

    /// Text that a user's own such file must hold.
    pub fn memory_settings(&self) -> Vec<&str> {
        self.controller().map_or(MIG_SETTINGS.to_vec(), |controller| vec![part_name(controller)])
    }
}

/// Vivado's table of custom parts, with one row.
pub fn part_table(controller: &Controller) -> String {
    let cell = |text: &str| if text.contains(',') { format!("\"{text}\"") } else { text.to_owned() };
    let (names, values): (Vec<_>, Vec<_>) = pairs(&controller.part).map(|(name, value)| (name, cell(value))).unzip();
    format!("{}\n{}", names.join(","), values.join(","))
}
