//! `hdlgen estimate`.

use anyhow::Result;
use serde_json::json;

use super::command::Command;
use super::design::DesignArgs;
use super::kernels::{Kernels, PpFlags, SwFlags};
use super::output;
use super::table::{row, table};
use super::workload::{Estimated, JobArgs, Workload};
use crate::estimate::demand::amount;
use crate::estimate::explore::Explorer;
use crate::estimate::fit::{Room, USUAL_FILL_PERCENT};
use crate::estimate::roofline::Roofline;
use crate::estimate::{LAUNCH_SECONDS, Limit, Prediction, advice};
use crate::support::files::Files;
use crate::support::units::{counted, figure, grouped, scaled};

/// Predict a design's area and speed on a board, without running any tool
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen estimate sw --query-length 256 --target-length 1000000 --board ku3")]
pub struct EstimateArgs {
    #[command(subcommand)]
    pub kernel: Kernels<EstimateKernel<SwFlags>, EstimateKernel<PpFlags>>,
}

#[derive(clap::Args)]
#[group(skip)]
// Only `explore` has another use for `--top`.
#[command(mut_args(|flag| if flag.get_id() == "top_hits" { flag.visible_alias("top") } else { flag }))]
pub struct EstimateKernel<K: Workload> {
    #[command(flatten)]
    job: JobArgs<K>,
    #[command(flatten)]
    design: DesignArgs<K>,
    /// Also predict the job shared among this many cards
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    devices: Option<u16>,
}

impl<K: Workload> Command for EstimateKernel<K> {
    const EXAMPLE: &str = "hdlgen estimate {kernel} {design} {size} --board ku3";

    fn files(&self) -> Files {
        self.design.files().and(self.job.files())
    }

    fn run(mut self) -> Result<()> {
        K::take_job_flags(&mut self.job, &mut self.design.flags);
        let target = &self.design.target(&self.job.board)?.target;
        let (board, whole) = (&target.board, Room::whole(&target.board));
        let explorer = Explorer { target, room: Room::share(board, USUAL_FILL_PERCENT) };
        let cards = self.devices.unwrap_or(1).into();
        let Estimated { prediction, faster, shared_seconds } = K::estimate(&self.job, &self.design, &explorer, cards)?;
        let advice = advice::lines(&prediction, &whole, &explorer.room, &faster);
        if let Some(path) = &self.job.plot {
            let (roofs, ceilings) = (vec![prediction.roof.clone()], vec![prediction.ceiling()]);
            output::write(
                Some(path),
                Roofline { roofs, ceilings, points: vec![prediction.point(prediction.units())], is_sequence: false }
                    .svg()?,
            )?;
        }
        if self.job.json {
            let mut report = prediction.json();
            if let Some(devices) = self.devices {
                report["devices"] = json!(devices);
                report["shared_seconds"] = json!(shared_seconds);
            }
            report["parts"] = json!(prediction.needs.area.parts().collect::<Vec<_>>());
            report["floorplan"] = json!(whole.floorplan(&prediction.needs));
            report["advice"] = json!(advice);
            report["left_out"] = json!(prediction.left_out());
            return output::json(None, &report);
        }
        let heading = format!(
            "{}\nOn {} at {} MHz. Every figure is predicted.\n",
            prediction.design.command(),
            board.name,
            prediction.clock.mhz
        );
        let advice = format!("What to change\n{}", advice.iter().map(|line| format!("  {line}\n")).collect::<String>());
        output::write(
            None,
            [heading, area(&prediction, &whole), speed(&prediction, cards, shared_seconds), advice].join("\n"),
        )
    }
}

fn area(prediction: &Prediction, room: &Room) -> String {
    let (needs, mut rows) = (&prediction.needs, Vec::new());
    for demand in room.all_demands(needs) {
        let share = if demand.available > 0.0 { format!("{:.1}%", 100.0 * demand.share()) } else { String::new() };
        rows.push(row![format!("  {}", demand.resource), amount(demand.needed), "of", amount(demand.available), share]);
    }
    let verdict = if prediction.fits { "fits" } else { "does not fit" };
    let floorplan = room.floorplan(needs).map(|plan| format!("  Floorplan: {}\n", plan.describe(needs)));
    format!("Area: {verdict} {}\n{}{}", room.name(), table("lrlrr", &rows), floorplan.unwrap_or_default())
}

fn speed(prediction: &Prediction, cards: usize, shared_seconds: f64) -> String {
    let Prediction { timing, roof, .. } = prediction;
    let (bytes, seconds) = (|count: u64| scaled(count as f64, "B"), |time: f64| scaled(time, "s"));
    let (units, wording) = (prediction.units(), prediction.design.wording());
    let limit = match timing.limit() {
        Limit::Core if prediction.is_mostly_idle() => format!("with its {units} mostly idle: {}", wording.idleness),
        Limit::Core => format!("by its {units}"),
        Limit::Channel => "by the DRAM channel's sustained rate".to_owned(),
        Limit::Bus => "by the width of the AXI bus".to_owned(),
        Limit::Latency => "by the DRAM's latency".to_owned(),
    };
    let work = format!(
        "{} at {} G/s, {}s {:.1}% busy",
        counted(prediction.updates, wording.kernel.update),
        figure(prediction.updates_per_second() / 1e9),
        wording.unit,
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
    let mut rows = vec![
        row!["  kernel", format!("{}, {} cycles", seconds(prediction.seconds()), grouped(timing.cycles()))],
        row!["  work", work],
        row!["  DRAM", format!("{} read, {} written", bytes(timing.bytes_read), bytes(timing.bytes_written))],
        row!["  roofline", roofline],
        row!["  PCIe", pcie],
        row!["  launches", launches],
    ];
    let host = prediction.describe_host_share();
    let parts = if host.is_some() { "kernel, PCIe, launches and host" } else { "kernel, PCIe and launches" };
    rows.extend(host.map(|share| row!["  host", share]));
    rows.push(row![
        "  total",
        format!("{}: {parts}, as far as they do not overlap", seconds(prediction.total_seconds))
    ]);
    rows.extend(prediction.describe_pair_rate().map(|rate| row!["  pairs", rate]));
    if cards > 1 {
        let (time, gain) = (seconds(shared_seconds), figure(prediction.total_seconds / shared_seconds));
        let gain = if shared_seconds > 0.0 { format!(", {gain} times as fast as one") } else { String::new() };
        rows.push(row![format!("  {cards} cards"), format!("{time}{gain}, if each has a PCIe link of its own")]);
    }
    rows.push(row!["  left out", prediction.left_out()]);
    format!("Speed: {}-bound, {limit}\n{}", prediction.bound(), table("ll", &rows))
}
