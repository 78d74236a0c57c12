//! `hdlgen roofline`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::board_flags::{self, ClockFlag};
use super::command::Command;
use super::output;
use super::table::{row, table};
use crate::estimate::roofline::{Point, Roof, Roofline};
use crate::support::files::Files;
use crate::support::units::figure;

/// Place points under the rooflines of one or more boards
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen roofline --board 7v3 --board ku3 --point naive=1.585 --plot roofline.svg")]
pub struct RooflineArgs {
    /// The cards: 7v3, ku3, 8k5, 9v3, 9h7, u200, u250, u280, or TOML files
    #[arg(long, required = true, num_args = 1..)]
    board: Vec<String>,
    #[command(flatten)]
    clock: ClockFlag,
    /// The DRAM channels in use
    #[arg(long, default_value_t = 1)]
    channels: usize,
    /// A kernel, by its operations a byte; without GOPS it is put on the roof. May be repeated
    #[arg(long, value_name = "LABEL=INTENSITY[,GOPS]", value_parser = parse_point)]
    point: Vec<Point>,
    /// Draw the chart
    #[arg(long, value_name = "F.svg", value_parser = output::svg)]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Command for RooflineArgs {
    fn files(&self) -> Files {
        board_flags::files(&self.board).prints().writes("--plot", &self.plot)
    }

    fn run(self) -> Result<()> {
        let roofs = board_flags::roofs(&self.board, self.clock.clock, self.channels)?;
        let chart = Roofline { roofs, points: self.point, ..Roofline::default() };
        if let Some(path) = &self.plot {
            output::write(Some(path), chart.svg()?)?;
        }
        // No kernel can stand above the slope. A decimal comma puts a point there.
        let steepest = chart.steepest();
        for Point { label, intensity, gops } in &chart.points {
            if let Some(rate) = gops.map(|gops| gops / intensity).filter(|&rate| rate > steepest) {
                output::note(format_args!(
                    "warning: {label:?} would move {} GB/s, and the memory's peak is {}. \
                     In --point, a comma separates the intensity from the GOPS; see also --channels",
                    figure(rate),
                    figure(steepest)
                ));
            }
        }
        let mhz = self.clock.clock.mhz;
        if self.json {
            let boards: Vec<Value> = chart.roofs.iter().map(|roof| as_json(roof, &chart.points)).collect();
            return output::json(None, &json!({ "source": "predicted", "clock_mhz": mhz, "boards": boards }));
        }
        let describe =
            |roof: &Roof| format!("{} at {mhz} MHz, predicted\n{}", roof.board, as_text(roof, &chart.points));
        output::write(None, chart.roofs.iter().map(describe).collect::<Vec<_>>().join("\n"))
    }
}

fn as_json(roof: &Roof, points: &[Point]) -> Value {
    let place = |point: &Point| {
        let (attainable, bound) = roof.attainable(point.intensity);
        json!({
            "label": point.label, "intensity": point.intensity, "gops": point.gops,
            "attainable_gops": attainable, "bound": bound,
        })
    };
    json!({
        "board": roof.board, "channels": roof.channels, "peak_gb_per_s": roof.gb_per_s, "roof_gops": roof.gops,
        "roof_formula": roof.roof_formula, "ridge_intensity": roof.ridge(),
        "points": points.iter().map(place).collect::<Vec<_>>(),
    })
}

fn as_text(roof: &Roof, points: &[Point]) -> String {
    let mut rows = vec![
        row!["  bandwidth", roof.slope_formula],
        row!["  32-bit integer roof", roof.roof_formula],
        row!["  ridge", format!("{} operations a byte", figure(roof.ridge()))],
    ];
    for point in points {
        let (attainable, bound) = roof.attainable(point.intensity);
        let share = |gops: f64| format!("; its {} GOPS are {:.0}% of that", figure(gops), 100.0 * gops / attainable);
        let reached = point.gops.map(share).unwrap_or_default();
        let (intensity, attainable) = (figure(point.intensity), figure(attainable));
        let place = format!("{intensity} operations a byte: {bound}-bound at {attainable} GOPS{reached}");
        rows.push(row![format!("  {}", point.label), place]);
    }
    table("ll", &rows)
}

fn parse_point(text: &str) -> Result<Point, String> {
    let (label, numbers) = text.rsplit_once('=').ok_or("a point is LABEL=INTENSITY[,GOPS], as in naive=1.585")?;
    let number = |text: &str| {
        let value = text.trim().parse().ok().filter(|value| (1e-12..=1e18).contains(value));
        value.ok_or_else(|| format!("'{text}' is not a number from 1e-12 to 1e18"))
    };
    let (intensity, gops) = numbers.split_once(',').map_or((numbers, None), |(left, right)| (left, Some(right)));
    Ok(Point { label: label.to_owned(), intensity: number(intensity)?, gops: gops.map(number).transpose()? })
}
