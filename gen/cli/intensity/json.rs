//! What `hdlgen intensity --json` prints. These are structs because `json!` cannot hold a count above 64 bits.

use anyhow::Result;
use serde::Serialize;

use super::limit;
use crate::boards::Clock;
use crate::cli::output;
use crate::estimate::roofline::{Bound, Roof};
use crate::intensity::{Cases, Report, Tally};

pub fn print(reports: &[Report], roofs: &[Roof], clock: Clock, explain: bool) -> Result<()> {
    let kernels: Vec<KernelJson> = reports.iter().map(|report| kernel(report, roofs, clock, explain)).collect();
    match &kernels[..] {
        [only] => output::json(None, only),
        _ => output::json(None, &SeveralJson { kernels }),
    }
}

fn kernel<'a>(report: &'a Report, roofs: &'a [Roof], clock: Clock, explain: bool) -> KernelJson<'a> {
    let limit = |roof: &Roof, case| {
        let (attainable_gops, bound) = limit(report, case, roof);
        LimitJson { attainable_gops, bound }
    };
    let [best, worst] = [0, 1].map(|case| {
        let tally = report.total[case];
        let array = |(name, cases): &'a (String, Cases)| ArrayJson {
            name,
            bytes_read: cases[case].bytes_read + cases[case].stream_bytes_read,
            bytes_written: cases[case].bytes_written + cases[case].stream_bytes_written,
        };
        let bundles = report.ports.iter().map(|port| BundleJson {
            name: &port.bundle,
            arrays: &port.arrays,
            bytes: port.cases[case].bytes(),
        });
        let lines =
            report.lines.iter().map(|line| LineJson { file: &line.file, line: line.number, tally: line.cases[case] });
        CaseJson {
            tally,
            headline: HeadlineJson {
                operations: tally.operations(),
                intensity: tally.intensity(),
                limit: roofs.first().map(|roof| limit(roof, case)),
            },
            arrays: report.arrays.iter().map(array).collect(),
            streams: report.streams.iter().map(array).collect(),
            bundles: bundles.collect(),
            lines: explain.then(|| lines.collect()),
        }
    });
    let board = |roof: &'a Roof| BoardJson { board: &roof.board, best: limit(roof, 0), worst: limit(roof, 1) };
    let roofline = roofs.first().map(|first| RooflineJson {
        board: &first.board,
        clock_mhz: clock.mhz,
        channels: first.channels,
        boards: roofs.iter().map(board).collect(),
    });
    let (file, function) = (&report.file, &report.function);
    KernelJson {
        file,
        function,
        source: "predicted",
        ports: report.ports.len(),
        headline: worst.headline,
        roofline,
        best,
        worst,
    }
}

#[derive(Serialize)]
struct SeveralJson<'a> {
    kernels: Vec<KernelJson<'a>>,
}

#[derive(Serialize)]
struct KernelJson<'a> {
    file: &'a str,
    function: &'a str,
    source: &'static str,
    ports: usize,
    #[serde(flatten)]
    headline: HeadlineJson,
    #[serde(flatten)]
    roofline: Option<RooflineJson<'a>>,
    best: CaseJson<'a>,
    worst: CaseJson<'a>,
}

#[derive(Serialize, Clone, Copy)]
struct HeadlineJson {
    operations: u128,
    intensity: f64,
    #[serde(flatten)]
    limit: Option<LimitJson>,
}

#[derive(Serialize, Clone, Copy)]
struct LimitJson {
    attainable_gops: f64,
    bound: Bound,
}

#[derive(Serialize)]
struct RooflineJson<'a> {
    board: &'a str,
    clock_mhz: f64,
    channels: usize,
    boards: Vec<BoardJson<'a>>,
}

#[derive(Serialize)]
struct BoardJson<'a> {
    board: &'a str,
    best: LimitJson,
    worst: LimitJson,
}

#[derive(Serialize)]
struct CaseJson<'a> {
    #[serde(flatten)]
    tally: Tally,
    #[serde(flatten)]
    headline: HeadlineJson,
    arrays: Vec<ArrayJson<'a>>,
    streams: Vec<ArrayJson<'a>>,
    bundles: Vec<BundleJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<LineJson<'a>>>,
}

#[derive(Serialize)]
struct ArrayJson<'a> {
    name: &'a str,
    bytes_read: u128,
    bytes_written: u128,
}

#[derive(Serialize)]
struct BundleJson<'a> {
    name: &'a str,
    arrays: &'a [String],
    bytes: u128,
}

#[derive(Serialize)]
struct LineJson<'a> {
    file: &'a str,
    line: u32,
    #[serde(flatten)]
    tally: Tally,
}
