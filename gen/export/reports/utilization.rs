//! `report_utilization`.

use std::path::Path;

use anyhow::{Result, bail};

use super::{Header, Report, decimal, same_words};
use crate::contract::cost::Resources;

#[derive(Debug, Clone, PartialEq)]
pub struct Utilization {
    pub header: Header,
    pub used: Resources,
    pub available: Resources,
    /// Used and available, on an FPGA that has UltraRAM.
    pub uram: Option<[u64; 2]>,
}

/// A row of a table that has both columns.
struct UsageRow<'a> {
    line: usize,
    name: &'a str,
    used_and_available: [&'a str; 2],
}

impl Utilization {
    pub fn read(path: &Path) -> Result<Self> {
        Report::read(path, Self::parse)
    }

    pub(super) fn parse(report: &Report) -> Result<Self> {
        let header = Header::parse(report)?;
        check_whole(report)?;
        // The 7 series has slices, and later families CLBs. Registers come in two tables; the first has them all.
        let figures = |names: &[&str], step: f64| {
            let row = rows(report).find(|row| names.iter().any(|name| same_words(row.name, name)));
            row.map(|row| row.figures(report, step)).transpose()
        };
        let required = |names: &[&str], step: f64| match figures(names, step)? {
            Some(figures) => Ok(figures),
            None => bail!(
                "{}: no table has a row '{}'; it should be a whole report_utilization, without -hierarchical",
                report.path.display(),
                names.join("' or '")
            ),
        };
        let lut = required(&["CLB LUTs", "Slice LUTs"], 1.0)?;
        let ff = required(&["CLB Registers", "Slice Registers"], 1.0)?;
        let bram36 = required(&["Block RAM Tile"], 0.5)?;
        let dsp = required(&["DSPs"], 1.0)?;
        let [used, available] = [0, 1].map(|column| Resources {
            lut: lut[column] as u64,
            ff: ff[column] as u64,
            bram36: bram36[column],
            dsp: dsp[column] as u64,
            ..Resources::default()
        });
        let uram = figures(&["URAM"], 1.0)?.map(|figures| figures.map(|count| count as u64));
        Ok(Self { header, used, available, uram })
    }
}

impl UsageRow<'_> {
    /// Both must be multiples of `step`.
    fn figures(&self, report: &Report, step: f64) -> Result<[f64; 2]> {
        let [used, available] = self.used_and_available.map(|text| {
            // Three digits after a point or a comma are somebody's thousands, which no count here has.
            let grouped = text.rsplit_once(['.', ',']).is_some_and(|(_, digits)| digits.len() == 3);
            let count = decimal(text).filter(|count| !grouped && *count >= 0.0 && count % step == 0.0);
            count.ok_or_else(|| report.error(self.line, format_args!("{text:?} is no count of {}", self.name)))
        });
        Ok([used?, available?])
    }
}

/// Columns are found by name, because versions of Vivado differ in the others.
fn rows<'a>(report: &Report<'a>) -> impl Iterator<Item = UsageRow<'a>> {
    let mut columns = None;
    report.lines().filter_map(move |(line, text)| {
        if !text.starts_with(['|', '+']) {
            columns = None;
        }
        let cells: Vec<&str> = text.strip_prefix('|')?.strip_suffix('|')?.split('|').map(str::trim).collect();
        let column = |name| cells.iter().position(|cell| same_words(cell, name));
        if let Some(used) = column("used") {
            columns = column("available").map(|available| [used, available]);
            return None;
        }
        let used_and_available = columns?.map(|column| cells.get(column).copied().unwrap_or_default());
        Some(UsageRow { line, name: cells[0].trim_end_matches('*'), used_and_available })
    })
}

/// The last section in the table of contents must be there, and the last table must be closed.
fn check_whole(report: &Report) -> Result<()> {
    let lines = report.lines().map(|(_, line)| line);
    if lines.clone().any(|line| same_words(line, "table of contents")) {
        let after_title = lines.clone().skip_while(|line| !same_words(line, "table of contents"));
        let mut sections = after_title.filter(|line| line.starts_with(|first: char| first.is_ascii_digit()));
        let first = sections.next().ok_or_else(|| report.cut_off("its first section"))?;
        let last = sections.clone().take_while(|section| !same_words(section, first)).last().unwrap_or(first);
        if !sections.skip_while(|section| !same_words(section, first)).any(|section| same_words(section, last)) {
            return Err(report.cut_off(&format!("its section '{last}'")));
        }
    }
    match lines.filter(|line| line.starts_with(['|', '+'])).last() {
        Some(line) if line.starts_with('+') && line.ends_with('+') => Ok(()),
        _ => Err(report.cut_off("the end of its tables, or it is not from report_utilization")),
    }
}
