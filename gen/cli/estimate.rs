//! `hdlgen estimate`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::board::{BoardFlags, Target};
use super::design::{self, DesignArgs};
use super::files::Files;
use super::kernels::per_kernel;
use super::table::{row, table};
use super::workload::Workload;
use super::{Command, output};
use crate::cost::Cost;
use crate::estimate::explore::Search;
use crate::estimate::fit::{Room, USUAL_FILL_PERCENT, amount};
use crate::estimate::roofline::Roofline;
use crate::estimate::{LAUNCH_SECONDS, Limit, Prediction};
use crate::units::{counted, figure, grouped, scaled};

/// Predict a design's area and speed on a board, without running any tool
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen estimate sw --query-length 256 --target-length 1000000 --board ku3")]
pub struct Args {
    #[command(subcommand)]
    pub kernel: Kernels,
}

per_kernel!(Kernels, KernelArgs, "hdlgen estimate {kernel} {design} {size} --board ku3");

#[derive(clap::Args)]
#[group(skip)]
pub struct KernelArgs<K: Workload> {
    #[command(flatten)]
    input: K::Input,
    #[command(flatten)]
    design: DesignArgs<K>,
    #[command(flatten)]
    size: K::Size,
    #[command(flatten)]
    board: BoardFlags,
    /// Draw the roofline
    #[arg(long, value_name = "F.svg", value_parser = super::files::svg)]
    plot: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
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
        let Target { board, clock, .. } = self.design.target(&self.board)?;
        let job = K::job(&self.input, &self.design, &self.size, &board)?;
        let design = job.planned.map_or_else(|| self.design.design(), Ok)?;
        let room = Room::share(&board, USUAL_FILL_PERCENT);
        let search = Search { board: &board, clock, room, launches: &*job.launches };
        let prediction = search.predict(design)?;
        let whole = Room::whole(&board);
        let faster = search.improvements(&prediction, &self.size);
        let advice = advice(&prediction, &whole, &search.room, &faster);

        if let Some(path) = &self.plot {
            let label = counted(prediction.design.units(), K::UNIT);
            let (roofs, ceilings) = (vec![prediction.roof.clone()], vec![prediction.ceiling()]);
            output::write(Some(path), Roofline { roofs, ceilings, points: vec![prediction.point(label)] }.svg()?)?;
        }
        if self.json {
            let mut report = prediction.json();
            report["parts"] = json!(prediction.area.parts().collect::<Vec<_>>());
            report["advice"] = json!(advice);
            report["left_out"] = json!(K::HOST_WORK);
            return output::json(None, &report);
        }
        let heading = format!(
            "{}\nOn {} at {} MHz. Every figure is predicted.\n",
            design::command(&prediction.design),
            board.name,
            prediction.clock.mhz
        );
        let advice = format!("What to change\n{}", advice.iter().map(|line| format!("  {line}\n")).collect::<String>());
        output::write(None, [heading, area(&prediction, &whole), speed(&prediction), advice].join("\n"))
    }
}

fn area<K: Cost>(prediction: &Prediction<K>, room: &Room) -> String {
    let mut rows = Vec::new();
    let channels = room.channel_demand(prediction.design.interface().ports);
    for demand in room.demands(prediction.area.total()).into_iter().chain([channels]) {
        let share = if demand.available > 0.0 { format!("{:.1}%", 100.0 * demand.share()) } else { String::new() };
        rows.push(row![format!("  {}", demand.resource), amount(demand.needed), "of", amount(demand.available), share]);
    }
    let verdict = if prediction.fits { "fits" } else { "does not fit" };
    format!("Area: {verdict} {}\n{}", room.name(), table("lrlrr", &rows))
}

fn speed<K: Cost>(prediction: &Prediction<K>) -> String {
    let Prediction { timing, roof, .. } = prediction;
    let (bytes, seconds) = (|count: u64| scaled(count as f64, "B"), |time: f64| scaled(time, "s"));
    let units = counted(prediction.design.units(), K::UNIT);
    let limit = match timing.limit() {
        Limit::Core if prediction.is_mostly_idle() => format!("with its {units} mostly idle: {}", K::IDLENESS),
        Limit::Core => format!("by its {units}"),
        Limit::Channel => "by the DRAM channel's sustained rate".to_owned(),
        Limit::Bus => "by the width of the AXI bus".to_owned(),
        Limit::Latency => "by the DRAM's latency".to_owned(),
    };
    let work = format!(
        "{} at {} G/s, {}s {:.1}% busy",
        counted(prediction.updates, K::UPDATE),
        figure(prediction.updates_per_second() / 1e9),
        K::UNIT,
        100.0 * prediction.busy()
    );
    let roofline = format!(
        "{} operations a byte; {} GOPS of {} attainable on {}",
        figure(prediction.intensity()),
        figure(prediction.gops()),
        figure(prediction.attainable_gops()),
        counted(roof.channels as u64, "channel")
    );
    let pcie = format!(
        "{} for {} to the card and {} back, at the link's peak of {} GB/s",
        seconds(prediction.pcie_seconds()),
        bytes(prediction.upload_bytes),
        bytes(prediction.download_bytes),
        figure(prediction.pcie_gb_per_s)
    );
    let launches = format!(
        "{} for {}, assuming {} each",
        seconds(prediction.launch_seconds()),
        counted(prediction.passes, "pass"),
        seconds(LAUNCH_SECONDS)
    );
    let rows = [
        row!["  kernel", format!("{}, {} cycles", seconds(prediction.seconds()), grouped(timing.cycles()))],
        row!["  work", work],
        row!["  DRAM", format!("{} read, {} written", bytes(timing.bytes_read), bytes(timing.bytes_written))],
        row!["  roofline", roofline],
        row!["  PCIe", pcie],
        row!["  launches", launches],
        row!["  left out", K::HOST_WORK],
    ];
    format!("Speed: {}-bound, {limit}\n{}", prediction.bound(), table("ll", &rows))
}

fn advice<K: Cost>(present: &Prediction<K>, whole: &Room, usual: &Room, faster: &[Prediction<K>]) -> Vec<String> {
    let mut lines = Vec::new();
    if let Err(shortage) = whole.check(&present.design) {
        lines.push(shortage.to_string());
    }
    let within = |room: &Room| present.design.shrunk(&|design| room.holds(design));
    let roomy = within(usual);
    if !usual.holds(&present.design) && (present.fits || within(whole) != roomy) {
        let way = roomy.map_or_else(|| format!("try {}", K::SMALLER), |smaller| design::command(&smaller));
        let room = usual.name();
        lines.push(format!("to leave room for routing too, stay within {room}: {way}"));
    }
    for other in faster {
        let (gain, command) = (present.seconds() / other.seconds(), design::command(&other.design));
        let price = present.design.sacrifice(&other.design).map(|loss| format!(", with {loss}")).unwrap_or_default();
        let relief = if other.fits_dram() && !present.fits_dram() { " and within the DRAM" } else { "" };
        lines.push(format!("{gain:.2} times as fast{relief}{price}: {command}"));
    }
    lines.extend(present.warnings());
    lines.push(format!("`hdlgen explore {}` searches all the designs for this job", K::NAME));
    lines
}
