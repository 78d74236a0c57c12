//! The area yardstick: Yosys's counts for a whole top, mapped to 7-series cells.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::contract::cost::Resources;
use crate::support::cache::Cache;
use crate::support::tools::Tool;

/// For UltraScale, Yosys leaves a DSP's registers in the fabric, and so overstates.
pub const SYNTHESIS: &str = "synth_xilinx -family xc7 -flatten -noiopad";

pub struct Synthesis {
    /// `Yosys 0.23`.
    pub tool: String,
    pub cells: BTreeMap<String, u64>,
    pub resources: Resources,
}

#[derive(Deserialize)]
struct Statistics {
    design: CellCounts,
}

#[derive(Deserialize)]
struct CellCounts {
    num_cells_by_type: BTreeMap<String, u64>,
}

/// `announce` is called unless the counts of the same logic are in the cache.
pub fn run(verilog: &str, top: &str, announce: impl FnOnce()) -> Result<Synthesis> {
    let version = Tool::YOSYS.command().arg("-V").run()?;
    // With one module left, every version of `stat` writes valid JSON.
    let script = format!(
        "read_verilog kernel.v; {SYNTHESIS} -top {top}; setattr -mod -unset keep_hierarchy; \
         setattr -unset keep_hierarchy; flatten; hierarchy -top {top}; tee -q -o cells.json stat -json"
    );
    let code = verilog.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    let inputs: Vec<&[u8]> = [version.as_str(), &script].into_iter().chain(code).map(str::as_bytes).collect();
    let path = Cache::open()?.get(&inputs, |work| {
        announce();
        fs::write(work.join("kernel.v"), verilog).with_context(|| format!("cannot write in {}", work.display()))?;
        Tool::YOSYS.command().args(["-q", "-p", &script]).current_dir(work).run()?;
        Ok("cells.json".into())
    })?;
    let statistics = || Ok::<Statistics, anyhow::Error>(serde_json::from_slice(&fs::read(&path)?)?);
    let cells = statistics().context("cannot read Yosys's counts")?.design.num_cells_by_type;
    let tool = version.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
    Ok(Synthesis { tool, resources: count(&cells)?, cells })
}

fn count(cells: &BTreeMap<String, u64>) -> Result<Resources> {
    let mut total = Resources::default();
    for (cell, &count) in cells {
        match cell.as_str() {
            "LUT1" | "LUT2" | "LUT3" | "LUT4" | "LUT5" | "LUT6" | "INV" => total.lut += count,
            "SRL16E" | "SRLC16E" | "SRLC32E" | "RAM32X1S" | "RAM64X1S" => total.lut += count,
            "RAM32X1D" | "RAM64X1D" | "RAM128X1S" => total.lut += 2 * count,
            "RAM32M" | "RAM64M" | "RAM128X1D" | "RAM256X1S" => total.lut += 4 * count,
            "FDRE" | "FDSE" | "FDCE" | "FDPE" => total.ff += count,
            "RAMB18E1" => total.bram36 += count as f64 / 2.0,
            "RAMB36E1" => total.bram36 += count as f64,
            "DSP48E1" => total.dsp += count,
            "CARRY4" => total.carry4 += count,
            "MUXF7" | "MUXF8" | "BUFG" | "GND" | "VCC" | "$scopeinfo" => {}
            _ => bail!("Yosys left {count} cells of the kind {cell}, which hdlgen does not know how to count"),
        }
    }
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverters_shift_registers_and_distributed_ram_count_as_luts() {
        let cells =
            [("LUT3", 10), ("INV", 2), ("SRL16E", 3), ("RAM32M", 5), ("CARRY4", 9), ("FDSE", 7), ("RAMB18E1", 3)];
        let mut cells: BTreeMap<String, u64> = cells.map(|(cell, count)| (cell.to_owned(), count)).into();
        assert_eq!(count(&cells).unwrap(), Resources { lut: 35, ff: 7, bram36: 1.5, dsp: 0, carry4: 9 });
        cells.insert("LDCE".to_owned(), 1);
        assert!(count(&cells).is_err());
    }
}
