//! `hdlgen report`: Vivado's results beside the estimate.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::command::Command;
use super::table::{row, table};
use super::{kernels, output};
use crate::contract::Core;
use crate::contract::cost::Resources;
use crate::contract::design_file::DesignFile;
use crate::estimate::demand::amount;
use crate::export::DESIGN_FILE;
use crate::export::reports::search::{Found, Kind};
use crate::export::reports::{ClockTiming, TimingReport, Utilization};
use crate::shell;
use crate::support::files::Files;
use crate::support::json::joined;
use crate::support::units::{counted, figure};

/// Read Vivado's utilization and timing reports, and set them beside the estimate
#[derive(clap::Args)]
#[command(after_help = "Example, once `make ooc` has run in an exported folder:\n  hdlgen report sw-project")]
pub struct ReportArgs {
    /// A folder from `hdlgen export`, a Vivado project, or any folder with the two reports
    #[arg(value_name = "DIR", required_unless_present_all = ["utilization", "timing"])]
    folder: Option<PathBuf>,
    /// The file from report_utilization, if DIR has several
    #[arg(long, alias = "utilisation", value_name = "FILE")]
    utilization: Option<PathBuf>,
    /// The file from report_timing_summary, if DIR has several
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// The design that was built [default: DIR/design.toml, if it is there]
    #[arg(long, value_name = "FILE")]
    design: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Command for ReportArgs {
    fn files(&self) -> Files {
        let reports = Files::default().reads("--utilization", &self.utilization).reads("--timing", &self.timing);
        reports.reads("--design", &self.design).prints()
    }

    fn run(self) -> Result<()> {
        let found = self.folder.as_deref().map(Found::search).transpose()?;
        let path = |given: &Option<PathBuf>, kind| match (given, &found) {
            (None, Some(found)) => found.report(kind),
            _ => Ok(given.clone().unwrap_or_default()),
        };
        let paths = [path(&self.utilization, Kind::Utilization)?, path(&self.timing, Kind::Timing)?];
        let beside = self.folder.as_ref().map(|folder| folder.join(DESIGN_FILE)).filter(|path| path.exists());
        let design = self.design.or(beside);
        Files::default()
            .reads("DIR", paths.iter().chain(&design).filter(|path| path.is_file()))
            .prints()
            .check_apart()?;
        let (utilization, timing) = (Utilization::read(&paths[0])?, TimingReport::read(&paths[1])?);
        let file = design.as_deref().map(DesignFile::read).transpose()?;
        let built = file.as_ref().map(kernels::any_stored).transpose()?;
        let built = built.as_deref();

        output::note(format_args!("read {} and {}", paths[0].display(), paths[1].display()));
        for doubt in doubts(&utilization, &timing, built) {
            output::note(format_args!("note: {doubt}"));
        }
        if let Some(design) = design.filter(|design| paths.iter().any(|report| is_older(report, design))) {
            output::note(format_args!(
                "note: the reports are older than {}, so they may be of an earlier design",
                design.display()
            ));
        }
        if self.json {
            return output::json(None, &to_json(&utilization, &timing, built));
        }
        let header = &utilization.header;
        let origin = [&header.design, &header.device, &header.tool].into_iter().flatten().cloned().collect::<Vec<_>>();
        let heading = built.iter().map(|built| built.command()).chain([origin.join(", ")]);
        let heading: String = heading.filter(|line| !line.is_empty()).map(|line| line + "\n").collect();
        let sections = [heading, area(&utilization, built), speed(&timing, built)];
        output::write(None, sections.join("\n").trim_start_matches('\n'))
    }
}

/// Whether `file` is older than `other`, by more than copying a folder would explain.
fn is_older(file: &Path, other: &Path) -> bool {
    let written = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
    let lead = written(other).zip(written(file)).and_then(|(other, file)| other.duration_since(file).ok());
    lead.is_some_and(|lead| lead.as_secs() >= 5)
}

fn doubts(utilization: &Utilization, timing: &TimingReport, built: Option<&dyn Core>) -> Vec<String> {
    let mut doubts = Vec::new();
    if !utilization.header.agrees_with(&timing.header) {
        doubts.push("the two reports name different designs or FPGAs, so they are not of one run".to_owned());
    }
    if utilization.header.is_unplaced() || timing.header.is_unplaced() {
        doubts.push("a report was written before place and route, which will change its figures".to_owned());
    }
    if let Some((top, reported)) = built.map(|built| built.interface().name).zip(utilization.header.design.as_ref())
        && *reported != top
        && !(reported.starts_with(&top) && utilization.header.is_partial)
    {
        doubts.push(format!("the reports are of {reported}, and the estimate is of the kernel {top} alone"));
    }
    doubts
}

fn area(utilization: &Utilization, built: Option<&dyn Core>) -> String {
    let measured = |resource: &str, used: f64, available: f64| {
        let share = if available > 0.0 { format!("{:.1}%", 100.0 * used / available) } else { String::new() };
        row![resource, amount(used), amount(available), share]
    };
    let mut rows = vec![row!["", "Vivado", "available", "share"]];
    rows[0].extend(built.map(|_| row!["predicted", "error"]).unwrap_or_default());
    let predicted = built.map(|built| shell::area(built).total().named());
    for (index, (resource, used)) in utilization.used.named().into_iter().take(Resources::PLAIN).enumerate() {
        let mut row = measured(resource, used, utilization.available.named()[index].1);
        if let Some((_, predicted)) = predicted.map(|counts| counts[index]) {
            row.extend([amount(predicted), super::synth::error(predicted, used)]);
        }
        rows.push(row);
    }
    rows.extend(utilization.uram.map(|[used, available]| measured("URAM", used as f64, available as f64)));
    table("lrrrrr", &rows)
}

fn speed(timing: &TimingReport, built: Option<&dyn Core>) -> String {
    let checks = [("setup", Some(timing.setup)), ("hold", timing.hold), ("pulse width", timing.pulse_width)];
    let mut rows = vec![row!["timing", if timing.is_met() { "met" } else { "NOT met" }]];
    for (check, slack) in checks.into_iter().filter_map(|(check, slack)| Some((check, slack?))) {
        let mut text = format!("worst slack {:.3} ns", slack.worst);
        if slack.failing_endpoints > 0 {
            text +=
                &format!(", total {:.3} ns over {}", slack.total, counted(slack.failing_endpoints, "failing endpoint"));
        }
        rows.push(row![check, text]);
    }
    let kernel = timing.kernel_clock();
    let describe = |clock: &ClockTiming| {
        format!("{} reaches {:.1} MHz; its target was {:.1} MHz", clock.name, clock.reached_mhz(), clock.target_mhz())
    };
    rows.push(row!["clock", describe(kernel)]);
    let failing = timing.clocks.iter().filter(|clock| *clock != kernel && clock.setup.worst < 0.0);
    rows.extend(failing.map(|clock| row!["other clock", describe(clock)]));
    if let Some(built) = built {
        let mhz = kernel.reached_mhz();
        let rate = figure(peak_updates_per_second(built, mhz) / 1e9);
        let units = counted(built.units(), built.wording().unit);
        rows.push(row![
            "throughput",
            format!("{rate} G {}s/s at most: {units} x {mhz:.1} MHz (predicted)", built.kernel().update)
        ]);
        rows.push(row!["", format!("`hdlgen estimate` with --clock {} adds a job's memory traffic", mhz.floor())]);
    }
    table("ll", &rows)
}

fn peak_updates_per_second(design: &dyn Core, mhz: f64) -> f64 {
    design.units() as f64 * mhz * 1e6
}

fn to_json(utilization: &Utilization, timing: &TimingReport, built: Option<&dyn Core>) -> Value {
    let counts = |Resources { lut, ff, bram36, dsp, .. }| json!({ "lut": lut, "ff": ff, "bram36": bram36, "dsp": dsp });
    let clock = |clock: &ClockTiming| {
        json!({
            "clock": clock.name, "clock_mhz": clock.reached_mhz(), "target_clock_mhz": clock.target_mhz(),
            "clock_wns_ns": clock.setup.worst,
        })
    };
    let (header, uram) =
        (&utilization.header, |column: usize| json!({ "uram": utilization.uram.map(|it| it[column]) }));
    let origin = json!({
        "source": "synthesised", "tool": header.tool, "top": header.design, "part": header.device,
        "state": header.state, "board": header.board().map(|board| board.name),
    });
    let rest = json!({
        "available": joined([counts(utilization.available), uram(1)]),
        "timing_met": timing.is_met(), "wns_ns": timing.setup.worst, "tns_ns": timing.setup.total,
        "failing_endpoints": timing.setup.failing_endpoints, "whs_ns": timing.hold.map(|hold| hold.worst),
        "clocks": timing.clocks.iter().map(clock).collect::<Vec<_>>(),
    });
    let kernel = timing.kernel_clock();
    let of_design = built.map(|built| {
        json!({
            "flags": built.flags(), "updates_per_second": peak_updates_per_second(built, kernel.reached_mhz()),
            "estimate": joined([json!({ "source": "predicted" }), counts(shell::area(built).total())]),
        })
    });
    joined([origin, counts(utilization.used), uram(0), clock(kernel), rest].into_iter().chain(of_design))
}
