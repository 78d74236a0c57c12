//! What `hdlgen intensity` prints: one kernel in full, or several versions in one table.

use super::limit;
use crate::boards::Clock;
use crate::cli::table::{row, table};
use crate::estimate::roofline::{Bound, Point, Roof};
use crate::intensity::{Cases, Report, Tally};
use crate::support::units::{counted, figure, grouped};

pub const CASES: [&str; 2] = ["best", "worst"];

pub fn kernel(report: &Report, roofs: &[Roof], clock: Clock, explain: bool) -> String {
    let items = report.work_items.as_ref().map(|sizes| format!(", over {sizes} work-items")).unwrap_or_default();
    let mut text = format!("{} in {}{items}, counted from the source\n", report.function, report.file);
    text += &table("lrr", &summary(report));
    for roof in roofs {
        text += &format!("\n{}\n", heading(roof, clock));
        let mut rows = vec![row!["  bandwidth", roof.slope_formula], row!["  32-bit integer roof", roof.roof_formula]];
        for (case, name) in CASES.iter().enumerate() {
            let ((gops, bound), used) = (limit(report, case, roof), report.channels_used(case, roof.channels));
            let is_held = bound == Bound::Memory && used < roof.channels as f64;
            let why = if is_held {
                format!(": its busiest port leaves it {} channels' worth", figure(used))
            } else {
                String::new()
            };
            rows.push(row![format!("  {name} case"), format!("{bound}-bound at {} GOPS{why}", figure(gops))]);
        }
        text += &table("ll", &rows);
    }
    if explain { text + &explanation(report) } else { text }
}

fn heading(roof: &Roof, clock: Clock) -> String {
    format!("{} at {} MHz with {}, predicted", roof.board, clock.mhz, counted(roof.channels as u64, "channel"))
}

/// A version whose cases differ takes two rows. The designs follow, with what `estimate` predicted for them.
pub fn versions(named: &[(String, &Report)], designs: &[(String, Point)], roofs: &[Roof], clock: Clock) -> String {
    let has_streams = named.iter().any(|(_, report)| report.total.iter().any(|tally| tally.stream_bytes() > 0));
    let mut rows = vec![row!["version", "case", "operations", "DRAM bytes", "ports", "intensity"]];
    rows[0].extend(has_streams.then(|| "stream bytes".to_owned()));
    rows[0].extend(roofs.iter().map(|roof| format!("GOPS on {}", roof.board)));
    for (name, report) in named {
        for (case, (label, tally)) in labels(&report.total).iter().zip(&report.total).enumerate() {
            let (name, ports) = (if case == 0 { name } else { "" }, report.ports.len());
            let mut row =
                row![name, label, grouped(tally.operations()), grouped(tally.bytes()), ports, intensity(tally)];
            row.extend(has_streams.then(|| grouped(tally.stream_bytes())));
            row.extend(roofs.iter().map(|roof| figure(limit(report, case, roof).0)));
            rows.push(row);
        }
    }
    for (board, Point { label, intensity, gops }) in designs {
        let mut row = row![label, "", "", "", "", figure(*intensity)];
        row.extend(has_streams.then(String::new));
        row.extend(roofs.iter().map(|roof| gops.filter(|_| roof.board == *board).map(figure).unwrap_or_default()));
        rows.push(row);
    }
    let what =
        if designs.is_empty() { "the most that the roofline allows" } else { "a source's limit, a design's speed" };
    let limits: String = roofs.iter().map(|roof| format!("GOPS on {}: {what}\n", heading(roof, clock))).collect();
    format!("Counted from the source\n{}{limits}", table(&format!("ll{}", "r".repeat(rows[0].len() - 2)), &rows))
}

fn labels(cases: &Cases) -> &'static [&'static str] {
    if cases[0] == cases[1] { &["both"] } else { &CASES }
}

fn intensity(tally: &Tally) -> String {
    if tally.bytes() == 0 { "no DRAM traffic".to_owned() } else { figure(tally.intensity()) }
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
    let traffic = |label, arrays: &[(String, Cases)], [all, read, written]: [Amount; 3]| {
        let mut rows = vec![total(label, all)];
        for (label, amount) in [("    read", read), ("    written", written)] {
            rows.push(total(label, amount));
            let shares = arrays.iter().map(|(name, cases)| amounts(&format!("      {name}"), cases, amount));
            rows.extend(shares.filter(is_some));
        }
        rows
    };
    rows.extend(traffic("  DRAM bytes", &report.arrays, [Tally::bytes, |it| it.bytes_read, |it| it.bytes_written]));
    if report.names_ports {
        rows.push(row![format!("    through {}", counted(report.ports.len() as u64, "port")), "", ""]);
        rows.extend(
            report.ports.iter().map(|port| amounts(&format!("      {}", port.bundle), &port.cases, Tally::bytes)),
        );
    }
    let [best, worst] = report.total.each_ref().map(intensity);
    rows.push(row!["  intensity (operations a byte)", best, worst]);
    if !report.streams.is_empty() {
        let amounts: [Amount; 3] = [Tally::stream_bytes, |it| it.stream_bytes_read, |it| it.stream_bytes_written];
        rows.extend(traffic("  stream bytes", &report.streams, amounts));
        let [best, worst] = report.total.map(|it| figure(it.operations() as f64 / it.stream_bytes().max(1) as f64));
        rows.push(row!["  operations a stream byte", best, worst]);
    }
    rows
}

/// A line on which the cases differ takes two rows.
fn explanation(report: &Report) -> String {
    let columns = if report.streams.is_empty() { 5 } else { 6 };
    let names = row!["arithmetic", "comparison", "indexing", "read", "written", "streamed"];
    let mut rows = vec![[row!["line", "case"], names[..columns].to_vec(), row!["source"]].concat()];
    let mut add = |place: &str, cases: &Cases, source: &str| {
        for (index, (label, tally)) in labels(cases).iter().zip(cases).enumerate() {
            let amounts = [
                tally.arithmetic,
                tally.comparison,
                tally.indexing,
                tally.bytes_read,
                tally.bytes_written,
                tally.stream_bytes(),
            ];
            let [place, source] = if index == 0 { [place, source] } else { ["", ""] };
            rows.push([row![place, label], amounts.map(grouped)[..columns].to_vec(), row![source]].concat());
        }
    };
    for line in &report.lines {
        let place =
            if line.file == report.file { line.number.to_string() } else { format!("{}:{}", line.file, line.number) };
        add(&place, &line.cases, &line.text.replace(char::is_control, " "));
    }
    add("total", &report.total, "");
    format!("\n{}", table(&format!("rl{}l", "r".repeat(columns)), &rows))
}
