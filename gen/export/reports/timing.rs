//! `report_timing_summary`.

use std::path::Path;

use anyhow::Result;

use super::{Header, Report, decimal, same_words};

/// Each kind of check has four columns: the worst slack, the total, and the failing and all endpoints.
const COLUMNS_A_CHECK: usize = 4;

/// Times are in nanoseconds.
#[derive(Debug, Clone, PartialEq)]
pub struct TimingReport {
    pub header: Header,
    pub setup: Slack,
    pub hold: Option<Slack>,
    pub pulse_width: Option<Slack>,
    /// Those that have paths of their own; at least one.
    pub clocks: Vec<ClockTiming>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slack {
    pub worst: f64,
    pub total: f64,
    pub failing_endpoints: u64,
    pub endpoints: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ClockTiming {
    pub name: String,
    pub period: f64,
    pub setup: Slack,
}

impl ClockTiming {
    pub fn target_mhz(&self) -> f64 {
        1e3 / self.period
    }

    /// The clock at which the worst path would have no slack.
    pub fn reached_mhz(&self) -> f64 {
        1e3 / (self.period - self.setup.worst)
    }
}

/// A line's number and its words.
type TimingRow<'a> = (usize, Vec<&'a str>);

impl TimingReport {
    pub fn read(path: &Path) -> Result<Self> {
        Report::read(path, Self::parse)
    }

    pub(super) fn parse(report: &Report) -> Result<Self> {
        let header = Header::parse(report)?;
        let summary = table(report, "Design Timing Summary")?;
        let [(_, titles), (line, figures), ..] = &summary[..] else {
            return Err(report.error(summary[0].0, "the Design Timing Summary has no figures"));
        };
        let check = |title| {
            let place = titles
                .iter()
                .filter(|word| word.to_ascii_lowercase().starts_with('w'))
                .position(|it| same_words(it, title));
            place.map_or(Ok(None), |place| slack(report, *line, figures.get(COLUMNS_A_CHECK * place..).unwrap_or(&[])))
        };
        let unconstrained = || report.error(*line, "no path was timed, so there is no clock to report; constrain one");
        let setup = check("WNS(ns)")?.ok_or_else(unconstrained)?;
        let clocks = clocks(report)?;
        if clocks.is_empty() {
            return Err(unconstrained());
        }
        let pulse_width = check("WPWS(ns)")?;
        // Each clock's paths end with these checks.
        let has = |title| report.lines().any(|(_, line)| same_words(line.trim_start_matches('|'), title));
        let is_brief = report.text.contains("-no_detailed_paths");
        if pulse_width.is_some() && !is_brief && !has("Pulse Width Checks") {
            return Err(report.cut_off("the end of its Timing Details"));
        }
        Ok(Self { header, setup, hold: check("WHS(ns)")?, pulse_width, clocks })
    }

    pub fn is_met(&self) -> bool {
        let checks = [Some(self.setup), self.hold, self.pulse_width];
        checks.iter().flatten().all(|slack| slack.worst >= 0.0 && slack.failing_endpoints == 0)
    }

    /// The clock that the exported scripts or Vitis give the kernel, or else the one with the most endpoints.
    pub fn kernel_clock(&self) -> &ClockTiming {
        let likeness = |clock: &&ClockTiming| {
            let name = clock.name.to_ascii_lowercase();
            (name == "ap_clk", name.contains("kernel_clock"), name.contains("kernel"), clock.setup.endpoints)
        };
        self.clocks.iter().max_by_key(likeness).expect("a report without clocks is refused")
    }
}

fn clocks(report: &Report) -> Result<Vec<ClockTiming>> {
    // A row is `name {rise fall} period frequency`.
    let periods: std::collections::HashMap<_, _> = table(report, "Clock Summary")?
        .into_iter()
        .filter_map(|(_, words)| Some((words[0], decimal(words.iter().nth_back(1)?)?)))
        .collect();
    let mut clocks = Vec::new();
    // A clock without paths of its own has only the columns of its pulse width.
    let rows = table(report, "Intra Clock Table")?.into_iter().skip(1);
    for (line, words) in rows.filter(|(_, words)| words.len() != 1 && words.len() != 1 + COLUMNS_A_CHECK) {
        let (name, Some(setup)) = (words[0], slack(report, line, &words[1..])?) else { continue };
        let period = periods.get(name).copied().filter(|period| *period > setup.worst.max(0.0));
        let cause =
            || report.error(line, format_args!("the Clock Summary has no period for {name} that suits its slack"));
        clocks.push(ClockTiming { name: name.to_owned(), period: period.ok_or_else(cause)?, setup });
    }
    Ok(clocks)
}

/// The rows under a boxed title, the column titles first. The next box shows that none is missing.
fn table<'a>(report: &Report<'a>, title: &str) -> Result<Vec<TimingRow<'a>>> {
    let is_rule = |line: &str| line.chars().all(|letter| "-|".contains(letter) || letter.is_whitespace());
    let mut lines = report.lines().filter(|(_, line)| !is_rule(line));
    if !lines.any(|(_, line)| line.strip_prefix('|').is_some_and(|boxed| same_words(boxed, title))) {
        return Err(report.cut_off(&format!("its {title}, or it is not from report_timing_summary")));
    }
    let mut rows = Vec::new();
    for (number, line) in lines {
        match line.starts_with('|') {
            true if rows.is_empty() => return Err(report.error(number, format_args!("the {title} is empty"))),
            true => return Ok(rows),
            false => rows.push((number, line.split_whitespace().collect())),
        }
    }
    Err(report.cut_off(&format!("the end of its {title}")))
}

/// The check whose columns start these words, or `None` where Vivado timed nothing.
fn slack(report: &Report, line: usize, words: &[&str]) -> Result<Option<Slack>> {
    let parsed = match *words {
        [worst, ..] if same_words(worst, "NA") || same_words(worst, "inf") => return Ok(None),
        [worst, total, failing, endpoints, ..] => (|| {
            let (failing_endpoints, endpoints) = (failing.parse().ok()?, endpoints.parse().ok()?);
            Some(Slack { worst: decimal(worst)?, total: decimal(total)?, failing_endpoints, endpoints })
        })(),
        _ => None,
    };
    let found = words.iter().take(COLUMNS_A_CHECK).copied().collect::<Vec<_>>().join(" ");
    let cause = || report.error(line, format_args!("expected two slacks and two counts of endpoints, not {found:?}"));
    parsed.map(Some).ok_or_else(cause)
}
