//! What a whole card's block design needs to know of each Alpha Data board. It holds no pins: those are the user's.
//!
//! The ports are named as in the published constraints, so that most of those work unchanged.
//! The memory controllers' settings are those of github.com/open-power/snap, hardware/setup/create_snap_ip.tcl.

use crate::boards::{Board, MemoryKind};

/// Every one of these boards has two channels of 8 GiB.
const CHANNELS: usize = 2;
const CHANNEL_MIB: u32 = 8192;

pub struct BlockDesign {
    board: &'static str,
    pub lanes: u32,
    /// Where the board's lanes do not reach the PCIe block that XDMA takes by default.
    pub pcie_block: Option<&'static str>,
    pcie_pins: &'static str,
    pub controller: Controller,
    /// Whether the modules have data-mask pins that the controller leaves to be driven low.
    pub has_idle_masks: bool,
    pub memory: MemoryFile,
}

pub enum Controller {
    /// One `mig_7series` for both channels.
    Series7,
    Ultrascale(Ddr),
}

/// One channel's `ddr3` or `ddr4`.
pub struct Ddr {
    pub ip: &'static str,
    pub settings: &'static [(&'static str, &'static str)],
    /// After `c0_`, and before `_clk_p`.
    pub clock_port: &'static str,
    pub clock_mhz: u32,
    /// The board's folder in SNAP.
    snap: &'static str,
}

/// The user's description of the memory.
pub struct MemoryFile {
    pub file: &'static str,
    /// Text that it must hold, for the block design to suit it.
    pub settings: &'static [&'static str],
    pub published: &'static str,
}

/// Ports that the user's constraints must place.
pub struct Pins {
    pub ports: Vec<String>,
    pub published: String,
}

const CARDS: [BlockDesign; 4] = [
    BlockDesign {
        board: "7v3",
        lanes: 8,
        pcie_block: Some("X0Y2"),
        pcie_pins: "github.com/bsc-pm-ompss-at-fpga/ait at commit 01920ed0, \
                    backend/xilinx/board/alpha_data/constraints/admpcie7v3-PCIE_X0Y2.xdc; \
                    keep only its set_property lines for these ports",
        controller: Controller::Series7,
        has_idle_masks: true,
        memory: MemoryFile {
            file: "mig.prj",
            settings: &[
                "NoOfControllers=\"2\"",
                "<SystemClock>No Buffer",
                "<ReferenceClock>No Buffer",
                "<SysResetPolarity>ACTIVE HIGH",
                "<ECC>Enabled",
                "<PortInterface>AXI",
            ],
            published: "github.com/bsc-pm-ompss-at-fpga/ait at commit 01920ed0, \
                        inside backend/xilinx/board/alpha_data/baseDesign.tcl",
        },
    },
    BlockDesign {
        board: "ku3",
        lanes: 8,
        pcie_block: None,
        pcie_pins: "github.com/slaclab/axi-pcie-core, hardware/AlphaDataKu3/xdc/AlphaDataKu3Core.xdc, \
                    as pciRefClkP, pciRefClkN and pciRstL",
        controller: Controller::Ultrascale(Ddr {
            ip: "ddr3",
            settings: &[
                ("C0.DDR3_TimePeriod", "1250"),
                ("C0.DDR3_InputClockPeriod", "2500"),
                ("C0.DDR3_MemoryType", "SODIMMs"),
                ("C0.DDR3_MemoryPart", "CUSTOM_MT18KSF1G72HZ-1G6"),
                ("C0.DDR3_CasLatency", "11"),
                ("C0.DDR3_CasWriteLatency", "8"),
                ("C0.DDR3_DataMask", "false"),
                ("Internal_Vref", "false"),
            ],
            clock_port: "sys",
            clock_mhz: 400,
            snap: "ADKU3",
        }),
        has_idle_masks: true,
        memory: MemoryFile {
            file: "memory.csv",
            settings: &["CUSTOM_MT18KSF1G72HZ-1G6"],
            published: "github.com/open-power/snap, hardware/setup/ADKU3/MT18KSF1G72HZ-1G6.csv",
        },
    },
    BlockDesign {
        board: "8k5",
        lanes: 8,
        pcie_block: None,
        pcie_pins: "github.com/tarafdar/galapagos, shells/adm-8k5/constraints/pcie.xdc, \
                    as diff_clock_rtl_clk_p, diff_clock_rtl_clk_n and reset_rtl",
        controller: Controller::Ultrascale(Ddr {
            ip: "ddr4",
            settings: &[
                ("C0.DDR4_TimePeriod", "833"),
                ("C0.DDR4_InputClockPeriod", "3332"),
                ("C0.DDR4_MemoryPart", "CUSTOM_DBI_MT40A1G8PM-083E"),
                ("C0.DDR4_CasLatency", "20"),
                ("C0.DDR4_DataMask", "NO_DM_DBI_WR_RD"),
            ],
            clock_port: "sys",
            clock_mhz: 300,
            snap: "AD8K5",
        }),
        has_idle_masks: false,
        memory: MemoryFile {
            file: "memory.csv",
            settings: &["CUSTOM_DBI_MT40A1G8PM-083E"],
            published: "github.com/open-power/snap, hardware/setup/AD8K5/DBI_MT40A1G8PM-083E.csv",
        },
    },
    BlockDesign {
        board: "9v3",
        lanes: 16,
        pcie_block: None,
        pcie_pins: "github.com/corundum/corundum, fpga/mqnic/ADM_PCIE_9V3/fpga_100g/fpga.xdc, \
                    as pcie_refclk_1_p, pcie_refclk_1_n and perst_0",
        controller: Controller::Ultrascale(Ddr {
            ip: "ddr4",
            settings: &[
                ("C0.DDR4_TimePeriod", "833"),
                ("C0.DDR4_InputClockPeriod", "3332"),
                ("C0.DDR4_MemoryPart", "CUSTOM_DBI_K4A8G085WB-RC"),
                ("C0.DDR4_CasLatency", "20"),
                ("C0.DDR4_DataMask", "NO_DM_DBI_WR_RD"),
            ],
            clock_port: "ddr4_sys",
            clock_mhz: 300,
            snap: "AD9V3",
        }),
        has_idle_masks: false,
        memory: MemoryFile {
            file: "memory.csv",
            settings: &["CUSTOM_DBI_K4A8G085WB-RC"],
            published: "github.com/open-power/snap, hardware/setup/AD9V3/adm-pcie-9v3_custom_parts_2400.csv",
        },
    },
];

/// A board's file may be a copy with other rates, but must describe the same card. The error goes into a Makefile.
pub fn find(board: &Board, ports: usize) -> Result<&'static BlockDesign, &'static str> {
    let is_this_board = |card: &&BlockDesign| {
        board.name == card.board
            && board.memory.channel_mib == CHANNEL_MIB
            && Board::load(card.board).is_ok_and(|built_in| built_in.part == board.part)
    };
    match CARDS.iter().find(is_this_board) {
        Some(card) if ports <= CHANNELS => Ok(card),
        Some(_) => {
            Err("There is no block design for the whole card: the kernel has more masters than it has channels.")
        }
        None if board.vitis.is_some() => Err("There is no block design for the whole card: its Vitis platform is one."),
        None if board.memory.kind == MemoryKind::Hbm2 => {
            Err("There is no block design for the whole card: hdlgen does not set up its HBM.")
        }
        None => Err("There is no block design for the whole card: hdlgen has those of the 7v3, ku3, 8k5 and 9v3."),
    }
}

impl BlockDesign {
    /// For a kernel with this many masters. A `?` stands for either pin of a pair.
    pub fn pins(&self, ports: usize) -> Vec<Pins> {
        let names = |names: &str| names.split(' ').map(str::to_owned).collect::<Vec<_>>();
        let mut pcie = Pins { ports: names("pcie100_clk_? perst_n"), published: self.pcie_pins.to_owned() };
        let Controller::Ultrascale(Ddr { ip, clock_port, snap, .. }) = self.controller else {
            pcie.ports.extend(names("refclk200_clk_? refclk400m0_? refclk400m1_?"));
            pcie.ports.extend(names("dram_0_on dram_1_on c0_ddr3_dm c1_ddr3_dm"));
            return vec![pcie];
        };
        let channel = |index| {
            let mut ports = names(&format!("c{index}_{clock_port}_clk_? c{index}_{ip}_dq"));
            // A block design has another name for DDR4's mask pins than the controller that SNAP instantiates.
            let (mask, edit) = if ip == "ddr4" { ("dm_n", ", but with dm_dbi_n renamed dm_n") } else { ("dm", "") };
            ports.push(format!("c{index}_{ip}_{mask}"));
            let published =
                format!("github.com/open-power/snap, hardware/setup/{snap}/snap_{ip}_b{index}pins.xdc, whole{edit}");
            Pins { ports, published }
        };
        [pcie].into_iter().chain((0..ports).map(channel)).collect()
    }
}
