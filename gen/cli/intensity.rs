//! `hdlgen intensity`.

use std::path::PathBuf;

use anyhow::Result;
use clap::ArgGroup;

use super::board::{self, ClockFlag};
use super::command::Command;
use super::table::{row, table};
use super::{intensity_json, output};
use crate::boards::{Board, USUAL_BOARD};
use crate::estimate::roofline::{Point, Roof, Roofline};
use crate::intensity::{self, Cases, Define, Findings, Parameter, Report, Request, Sizes, Tally, Trips};
use crate::support::files::Files;
use crate::support::units::{counted, figure, grouped};

const CASES: [&str; 2] = ["best", "worst"];

/// Count a C or OpenCL kernel's operations and DRAM bytes, without running it
#[derive(clap::Args)]
#[command(group = ArgGroup::new("roofline").multiple(true).args(["board", "plot"]))]
#[command(
    after_help = "Example:\n  hdlgen intensity matmul.c --param n=4096 --explain --board ku3 --plot roofline.svg"
)]
pub struct IntensityArgs {
    /// The kernels' sources; each gives a point on the roofline
    #[arg(required = true, value_name = "FILE.c")]
    files: Vec<PathBuf>,
    /// Define a macro. May be repeated
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<Define>,
    /// Look for headers in this folder too. May be repeated
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Give a scalar parameter its value. May be repeated
    #[arg(long = "param", value_name = "NAME=VALUE", value_delimiter = ',')]
    parameters: Vec<Parameter>,
    /// Say how many trips a loop that depends on data makes, each time it is reached. May be repeated
    #[arg(long, value_name = "[FILE:]LINE=N", value_delimiter = ',')]
    trips: Vec<Trips>,
    /// Count this function [default: the file's kernel, or the function that nothing calls]. May be repeated
    #[arg(long = "function", value_name = "NAME", value_delimiter = ',')]
    functions: Vec<String>,
    /// The work-items of an OpenCL kernel
    #[arg(long, value_name = "X[,Y[,Z]]")]
    global_size: Option<Sizes>,
    /// The work-items in a group [default: the kernel's reqd_work_group_size]
    #[arg(long, value_name = "X[,Y[,Z]]", requires = "global_size")]
    local_size: Option<Sizes>,
    /// Allow this many times the usual work on loops that have to be stepped through
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    effort: u64,
    /// Show each line's share
    #[arg(long)]
    explain: bool,
    /// Say what this card allows: 7v3, ku3, 8k5, 9v3, 9h7, u200, u250, u280, or a TOML file. May be repeated
    #[arg(long)]
    board: Vec<String>,
    #[command(flatten)]
    clock: ClockFlag,
    /// The DRAM channels in use
    #[arg(long, default_value_t = 1, requires = "roofline")]
    channels: usize,
    /// Draw the kernels on the roofline (the KU3's, unless --board is given)
    #[arg(long, value_name = "F.svg", value_parser = output::svg)]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Command for IntensityArgs {
    fn files(&self) -> Files {
        board::files(&self.board).reads("FILE.c", &self.files).prints().writes("--plot", &self.plot)
    }

    fn run(mut self) -> Result<()> {
        if self.board.is_empty() && self.plot.is_some() {
            self.board.push(USUAL_BOARD.to_owned());
        }
        let roof = |name: &String| Roof::new(&Board::load(name)?, self.clock.clock, self.channels);
        let roofs: Vec<Roof> = self.board.iter().map(roof).collect::<Result<_>>()?;
        let request = Request {
            defines: self.defines.clone(),
            include: self.include.clone(),
            parameters: self.parameters.clone(),
            trips: self.trips.clone(),
            functions: self.functions.clone(),
            global_size: self.global_size.clone(),
            local_size: self.local_size.clone(),
            effort: self.effort,
        };
        let Findings { reports, unused_macros, headers } = intensity::count_files(&self.files, &request)?;
        self.files().reads("an #include", headers).check_apart()?;
        for name in unused_macros {
            output::note(format_args!("note: -D {name} changed nothing: no file mentions {name}"));
        }
        reports.iter().for_each(|report| self.note(report));
        if let Some(path) = &self.plot {
            let points = reports.iter().flat_map(|report| points(report, &reports)).collect();
            output::write(Some(path), Roofline { roofs: roofs.clone(), points, ..Roofline::default() }.svg()?)?;
        }
        if self.json {
            return intensity_json::print(&reports, &roofs, self.clock.clock, self.explain);
        }
        output::write(None, reports.iter().map(|report| self.as_text(report, &roofs)).collect::<Vec<_>>().join("\n"))
    }
}

impl IntensityArgs {
    fn note(&self, Report { file, function, floats_as_data, work_items, .. }: &Report) {
        if *floats_as_data {
            output::note(format_args!(
                "note: {file}: tests on floats were counted as tests on data, so the cases are bounds"
            ));
        }
        if self.global_size.is_some() && work_items.is_none() {
            output::note(format_args!(
                "note: {file}: {function} never asks for a work-item's id, so one call was counted"
            ));
        }
    }

    fn as_text(&self, report: &Report, roofs: &[Roof]) -> String {
        let items = report.work_items.as_ref().map(|sizes| format!(", over {sizes} work-items")).unwrap_or_default();
        let mut text = format!("{} in {}{items}, counted from the source\n", report.function, report.file);
        text += &table("lrr", &summary(report));
        for roof in roofs {
            let channels = counted(roof.channels as u64, "channel");
            text += &format!("\n{} at {} MHz with {channels}, predicted\n", roof.board, self.clock.clock.mhz);
            let mut rows =
                vec![row!["  bandwidth", roof.slope_formula], row!["  32-bit integer roof", roof.roof_formula]];
            for (case, tally) in CASES.iter().zip(&report.total) {
                let (gops, bound) = roof.attainable(tally.intensity());
                rows.push(row![format!("  {case} case"), format!("{bound}-bound at {} GOPS", figure(gops))]);
            }
            text += &table("ll", &rows);
        }
        if self.explain {
            text += &explanation(report);
        }
        text
    }
}

type Amount = fn(&Tally) -> u128;

fn summary(report: &Report) -> Vec<Vec<String>> {
    let amounts = |label: &str, cases: &Cases, amount: Amount| {
        row![label, grouped(amount(&cases[0])), grouped(amount(&cases[1]))]
    };
    let total = |label, amount| amounts(label, &report.total, amount);
    let is_some = |row: &Vec<String>| row[1..] != ["0", "0"];
    let mut rows = vec![row!["", CASES[0], CASES[1]], total("  operations", Tally::operations)];
    rows.push(total("    arithmetic", |tally| tally.arithmetic));
    let parts = [
        total("      on floats", |tally| tally.float),
        total("      divisions", |tally| tally.division),
        total("      square roots", |tally| tally.sqrt),
    ];
    rows.extend(parts.into_iter().filter(is_some));
    rows.extend([total("    comparison", |tally| tally.comparison), total("    indexing", |tally| tally.indexing)]);
    rows.push(total("  DRAM bytes", Tally::bytes));
    let directions: [(_, Amount); 2] =
        [("    read", |tally| tally.bytes_read), ("    written", |tally| tally.bytes_written)];
    for (label, amount) in directions {
        rows.push(total(label, amount));
        rows.extend(
            report.arrays.iter().map(|(name, cases)| amounts(&format!("      {name}"), cases, amount)).filter(is_some),
        );
    }
    let [best, worst] = report
        .total
        .map(|tally| if tally.bytes() == 0 { "no DRAM traffic".to_owned() } else { figure(tally.intensity()) });
    rows.push(row!["  intensity (operations a byte)", best, worst]);
    rows
}

/// A line on which the cases differ takes two rows.
fn explanation(report: &Report) -> String {
    let mut rows = vec![row!["line", "case", "arithmetic", "comparison", "indexing", "read", "written", "source"]];
    let mut add = |place: &str, cases: &Cases, source: &str| {
        let labels = if cases[0] == cases[1] { &["both"][..] } else { &CASES };
        for (index, (label, tally)) in labels.iter().zip(cases).enumerate() {
            let amounts = [tally.arithmetic, tally.comparison, tally.indexing, tally.bytes_read, tally.bytes_written];
            let [place, source] = if index == 0 { [place, source] } else { ["", ""] };
            rows.push([row![place, label], amounts.map(grouped).to_vec(), row![source]].concat());
        }
    };
    for line in &report.lines {
        let place =
            if line.file == report.file { line.number.to_string() } else { format!("{}:{}", line.file, line.number) };
        add(&place, &line.cases, &line.text.replace(char::is_control, " "));
    }
    add("total", &report.total, "");
    format!("\n{}", table("rlrrrrrl", &rows))
}

/// Named after the function where that tells it from the others, else after the file too.
fn points(report: &Report, all: &[Report]) -> Vec<Point> {
    let is_unique = all.iter().filter(|other| other.function == report.function).count() == 1;
    let name = if is_unique { report.function.clone() } else { format!("{} in {}", report.function, report.file) };
    let point = |label, tally: &Tally| Point { label, intensity: tally.intensity(), gops: None };
    match &report.total {
        [best, worst] if best.intensity() == worst.intensity() => vec![point(name, best)],
        cases => CASES.iter().zip(cases).map(|(case, tally)| point(format!("{name}, {case} case"), tally)).collect(),
    }
}
