//! `hdlgen devices`.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::command::Command;
use super::output;
use super::table::{row, table};
use crate::runtime::card::{xdma_cards, xrt_cards};
use crate::runtime::opencl::{self, DeviceInfo};
use crate::support::files::Files;
use crate::support::units::{counted, scaled};

const CARD_FOLDER: &str = "/dev";
const XRT_DRIVER: &str = "/sys/bus/pci/drivers/xocl";

/// List the OpenCL devices and the cards that --device can name
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen devices")]
pub struct DevicesArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Command for DevicesArgs {
    fn files(&self) -> Files {
        Files::default().prints()
    }

    fn run(self) -> Result<()> {
        let opencl = opencl::devices().inspect_err(|error| output::note(format_args!("note: {error:#}")));
        let (opencl, cards) = (opencl.unwrap_or_default(), xdma_cards(Path::new(CARD_FOLDER))?);
        let alveos: Vec<_> = (0..xrt_cards(Path::new(XRT_DRIVER))).map(|index| format!("xrt:{index}")).collect();
        if cards.is_empty() && alveos.is_empty() {
            output::note(format_args!(
                "note: no card was found: {CARD_FOLDER} has no files of the XDMA driver, and XRT has no Alveo"
            ));
        }
        if self.json {
            return output::json(None, &json!({ "opencl": opencl, "cards": cards, "xrt": alveos }));
        }
        let mut rows = vec![row!["device", "kind", "what it is"]];
        rows.extend(opencl.iter().map(|it| row![it.device, format!("{:?}", it.kind).to_lowercase(), describe(it)]));
        rows.extend(cards.iter().map(|path| row![path.display(), "card", "an FPGA behind the XDMA driver"]));
        rows.extend(alveos.iter().map(|name| row![name, "card", "an Alveo behind XRT"]));
        rows.push(row!["sim", "simulator", "the generated Verilog, in Verilator"]);
        output::write(None, table("lll", &rows))
    }
}

fn describe(DeviceInfo { name, platform, compute_units, memory_bytes, .. }: &DeviceInfo) -> String {
    let units = counted((*compute_units).into(), "compute unit");
    format!("{name}: {units}, {}, through {platform}", scaled(*memory_bytes as f64, "B"))
}
