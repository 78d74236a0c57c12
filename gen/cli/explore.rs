//! `hdlgen explore`.

use anyhow::Result;
use serde_json::json;

use super::command::Command;
use super::design::{self, DesignArgs};
use super::kernels::{Kernels, PpFlags, SwFlags};
use super::output;
use super::table::{row, table};
use super::workload::{JobArgs, Workload};
use crate::boards::Board;
use crate::estimate::Prediction;
use crate::estimate::demand::amount;
use crate::estimate::explore::{Explorer, chart};
use crate::estimate::fit::{Room, USUAL_FILL_PERCENT};
use crate::support::files::Files;
use crate::support::units::{counted, figure, grouped, scaled};

/// Find the best designs for a board and a job
///
/// The design flags that you give stay fixed. So do those that change the answer, such as scores and widths.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen explore pp --particles 2000000 --board 7v3")]
pub struct ExploreArgs {
    #[command(subcommand)]
    pub kernel: Kernels<ExploreKernel<SwFlags>, ExploreKernel<PpFlags>>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct ExploreKernel<K: Workload> {
    #[command(flatten)]
    job: JobArgs<K>,
    /// The most that a design may take of the LUTs, FFs, block RAM and DSPs, in the FPGA and in each of its SLRs
    #[arg(long, value_name = "PERCENT", default_value_t = USUAL_FILL_PERCENT, value_parser = parse_percent)]
    fill: u32,
    /// The most designs to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    #[command(flatten, next_help_heading = "Design (a size that is not given is searched, whatever its default)")]
    design: DesignArgs<K>,
}

impl<K: Workload> Command for ExploreKernel<K> {
    const EXAMPLE: &str = "hdlgen explore {kernel} {size} --board ku3";

    fn files(&self) -> Files {
        self.design.files().and(self.job.files())
    }

    fn run(mut self) -> Result<()> {
        K::take_job_flags(&mut self.job, &mut self.design.flags);
        let named = self.design.target(&self.job.board)?;
        let (board, clock) = (&named.target.board, named.target.clock);
        let explorer = Explorer { target: &named.target, room: Room::share(board, self.fill) };
        let best = K::explore(&self.job, &self.design, &explorer, self.top.into())?;
        if let Some(path) = &self.job.plot {
            output::write(Some(path), chart(&best).svg()?)?;
        }
        let export = |prediction: &Prediction| design::export_command(&*prediction.design, &named);
        if self.job.json {
            let describe = |prediction: &Prediction| {
                let mut report = prediction.json();
                report["warnings"] = json!(prediction.warnings());
                report["export_command"] = json!(export(prediction));
                report
            };
            let report = json!({
                "source": "predicted", "board": board.name, "clock_mhz": clock.mhz, "fill_percent": self.fill,
                "designs": best.iter().map(describe).collect::<Vec<_>>(),
            });
            return output::json(None, &report);
        }
        let text = format!(
            "{} within {} at {} MHz. Every figure is predicted.\n\n{}\n{}\nTo build the first:\n  {}\n",
            counted(best[0].all_updates(), K::KERNEL.update),
            explorer.room.name(),
            clock.mhz,
            ranking(&best, board),
            beyond_the_kernel(&best[0]),
            export(&best[0])
        );
        output::write(None, text)
    }
}

fn ranking(best: &[Prediction], board: &Board) -> String {
    let (room, rate) = (Room::whole(board), format!("G{}s/s", best[0].design.kernel().update));
    let mut rows = vec![row!["", "total", "kernel", rate, "bound", "LUT", "FF", "BRAM36", "DSP", "fullest", "command"]];
    for (rank, prediction) in (1..).zip(best) {
        let resources = prediction.needs.whole;
        let fullest = room.scarcest(resources);
        rows.push(row![
            rank,
            scaled(prediction.total_seconds, "s"),
            scaled(prediction.seconds(), "s"),
            figure(prediction.updates_per_second() / 1e9),
            prediction.bound(),
            grouped(resources.lut),
            grouped(resources.ff),
            amount(resources.bram36),
            grouped(resources.dsp),
            format!("{} {:.0}%", fullest.resource, 100.0 * fullest.share()),
            prediction.design.command(),
        ]);
    }
    format!(
        "{}\n\"total\" adds PCIe and launches, as far as they do not overlap. \"fullest\" is a share of {}.",
        table("rrrrlrrrrrl", &rows),
        room.name()
    )
}

fn beyond_the_kernel(first: &Prediction) -> String {
    let [pcie, launches] = [first.pcie_seconds(), first.launch_seconds()].map(|time| scaled(time, "s"));
    let warnings: String = first.warnings().iter().flat_map(|line| ["  ", line, "\n"]).collect();
    let host = first
        .describe_host_share()
        .map(|share| format!("Its total includes the host's {share}.\n"))
        .unwrap_or_default();
    let rate = first.describe_pair_rate().map(|rate| format!("It aligns {rate}.\n")).unwrap_or_default();
    format!("For the first, PCIe takes {pcie} and launches {launches}.\n{host}{rate}{warnings}")
}

fn parse_percent(text: &str) -> Result<u32, String> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|percent| (1..=100).contains(percent));
    percent.ok_or_else(|| "a fill is a whole percentage from 1 to 100, such as 80".to_owned())
}
