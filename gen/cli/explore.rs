//! `hdlgen explore`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::board::BoardFlags;
use super::design::{self, DesignArgs};
use super::files::Files;
use super::kernels::per_kernel;
use super::table::{row, table};
use super::workload::Workload;
use super::{Command, output};
use crate::boards::Board;
use crate::cost::Cost;
use crate::estimate::Prediction;
use crate::estimate::explore::Search;
use crate::estimate::fit::{Room, USUAL_FILL_PERCENT, amount};
use crate::estimate::roofline::{Ceiling, Roofline};
use crate::units::{counted, figure, grouped, scaled};

/// Find the best designs for a board and a job
///
/// The design flags that you give stay fixed. So do those that change the answer, such as scores and widths.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen explore pp --particles 2000000 --board 7v3")]
pub struct Args {
    #[command(subcommand)]
    pub kernel: Kernels,
}

per_kernel!(Kernels, KernelArgs, "hdlgen explore {kernel} {size} --board ku3");

#[derive(clap::Args)]
#[group(skip)]
pub struct KernelArgs<K: Workload> {
    #[command(flatten)]
    input: K::Input,
    #[command(flatten)]
    size: K::Size,
    #[command(flatten)]
    board: BoardFlags,
    /// The most that a design may take of any resource of the FPGA
    #[arg(long, value_name = "PERCENT", default_value_t = USUAL_FILL_PERCENT, value_parser = parse_percent)]
    fill: u32,
    /// The most designs to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    /// Draw the designs on the roofline
    #[arg(long, value_name = "F.svg", value_parser = super::files::svg)]
    plot: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Design (a size that is not given is searched, whatever its default)")]
    design: DesignArgs<K>,
}

impl<K: Workload> Command for KernelArgs<K> {
    fn files(&self) -> Files {
        K::input_files(&self.input)
            .and(self.design.files())
            .and(self.board.files())
            .prints()
            .writes("--plot", &self.plot)
    }

    fn run(self) -> Result<()> {
        let target = self.design.target(&self.board)?;
        let (board, clock) = (&target.board, target.clock);
        let job = K::job(&self.input, &self.design, &self.size, board)?;
        let search = Search { board, clock, room: Room::share(board, self.fill), launches: &*job.launches };
        let candidates = match self.design.fixed()? {
            Some(design) => vec![design],
            None => (job.candidates)(&|design| search.room.holds(design))?,
        };
        let best = search.best(candidates, self.top.into())?;
        if let Some(path) = &self.plot {
            output::write(Some(path), chart(&best).svg()?)?;
        }
        let export = |design: &K| design::export_command(design, &target);
        if self.json {
            let describe = |prediction: &Prediction<K>| {
                let mut report = prediction.json();
                report["warnings"] = json!(prediction.warnings());
                report["command"] = json!(design::command(&prediction.design));
                report["export_command"] = json!(export(&prediction.design));
                report
            };
            let report = json!({
                "source": "predicted", "board": board.name, "clock_mhz": clock.mhz, "fill_percent": self.fill,
                "designs": best.iter().map(describe).collect::<Vec<_>>(),
            });
            return output::json(None, &report);
        }
        let text = format!(
            "{} within {} at {} MHz. Every figure is predicted; times are the kernel's.\n\n{}\n{}\nTo build the first:\n  {}\n",
            counted(best[0].updates, K::UPDATE),
            search.room.name(),
            clock.mhz,
            ranking(&best, board),
            beyond_the_kernel(&best),
            export(&best[0].design)
        );
        output::write(None, text)
    }
}

fn ranking<K: Cost>(best: &[Prediction<K>], board: &Board) -> String {
    let (room, rate) = (Room::whole(board), format!("G{}s/s", K::UPDATE));
    let mut rows = vec![row!["", "time", rate, "bound", "LUT", "FF", "BRAM36", "DSP", "fullest", "command"]];
    for (rank, prediction) in (1..).zip(best) {
        let resources = prediction.area.total();
        let fullest = room.scarcest(resources);
        rows.push(row![
            rank,
            scaled(prediction.seconds(), "s"),
            figure(prediction.updates_per_second() / 1e9),
            prediction.bound(),
            grouped(resources.lut),
            grouped(resources.ff),
            amount(resources.bram36),
            grouped(resources.dsp),
            format!("{} {:.0}%", fullest.resource, 100.0 * fullest.share()),
            design::command(&prediction.design),
        ]);
    }
    format!("{}\n\"fullest\" is a share of {}.", table("rrrlrrrrrl", &rows), room.name())
}

fn beyond_the_kernel<K: Cost>(best: &[Prediction<K>]) -> String {
    let (first, seconds) = (&best[0], |time| scaled(time, "s"));
    let mut lines = first.warnings();
    let totals = (1..).zip(best.iter().map(Prediction::total_seconds));
    if let Some((rank @ 2.., total)) = totals.min_by(|one, other| one.1.total_cmp(&other.1)) {
        let (theirs, ours) = (seconds(total), seconds(first.total_seconds()));
        lines.push(format!("with PCIe and launches counted, #{rank} is faster: {theirs} against {ours}"));
    }
    let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    let (pcie, launches) = (seconds(first.pcie_seconds()), seconds(first.launch_seconds()));
    format!("For the first, PCIe adds {pcie} and launches {launches}.\n{lines}")
}

/// Every design's point, a slope for each number of channels in use, and the first design's ceiling.
fn chart<K: Cost>(best: &[Prediction<K>]) -> Roofline {
    let mut roofs: Vec<_> = best.iter().map(|prediction| prediction.roof.clone()).collect();
    roofs.sort_by_key(|roof| roof.channels);
    roofs.dedup_by_key(|roof| roof.channels);
    let point = |(rank, prediction): (u32, &Prediction<K>)| {
        let mut label = format!("#{rank}, {}", counted(prediction.design.units(), K::UNIT));
        if roofs.len() > 1 {
            label += &format!(" on {}", counted(prediction.roof.channels as u64, "channel"));
        }
        prediction.point(label)
    };
    let points = (1..).zip(best).map(point).collect();
    let numbered = |ceiling: Ceiling| Ceiling { formula: format!("#1, {}", ceiling.formula), ..ceiling };
    let ceilings = best.iter().take(1).map(Prediction::ceiling).map(numbered).collect();
    Roofline { roofs, ceilings, points }
}

fn parse_percent(text: &str) -> Result<u32, String> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|percent| (1..=100).contains(percent));
    percent.ok_or_else(|| "a fill is a whole percentage from 1 to 100, such as 80".to_owned())
}
