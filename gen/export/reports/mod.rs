//! Reads Vivado's text reports.

pub mod search;
mod timing;
mod utilization;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
pub use timing::{ClockTiming, TimingReport};
pub use utilization::Utilization;

use crate::boards::Board;
use crate::support::text;

/// A whole card's timing summary, with ten paths for each pair of clocks, takes a few MiB.
const LIMIT_MIB: u64 = 256;

/// What a report says of itself. `-no_header` leaves all of it out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Header {
    /// `Vivado v.2019.2`.
    pub tool: Option<String>,
    pub design: Option<String>,
    pub device: Option<String>,
    /// `Synthesized`, `Fully Placed`, `Routed`.
    pub state: Option<String>,
    /// It is of some cells of the design, and not of all.
    pub is_partial: bool,
}

impl Header {
    fn parse(report: &Report) -> Result<Self> {
        let values = |key: &'static str| {
            report.lines().filter_map(move |(number, line)| {
                let (name, value) = line.strip_prefix('|')?.split_once(':')?;
                same_words(name, key).then(|| (number, value.split_whitespace().collect::<Vec<_>>().join(" ")))
            })
        };
        if let Some((number, _)) = values("tool version").nth(1) {
            return Err(report.error(number, "a second report starts here; keep one report in a file"));
        }
        let first = |key| values(key).next().map(|(_, value)| value);
        Ok(Self {
            tool: first("tool version").map(|tool| tool.split(" (").next().unwrap_or_default().to_owned()),
            design: first("design"),
            device: first("device"),
            state: first("design state"),
            is_partial: first("command")
                .is_some_and(|command| command.split(' ').any(|word| same_words(word, "-cells"))),
        })
    }

    pub fn is_unplaced(&self) -> bool {
        self.state.as_deref().is_some_and(|state| same_words(state, "synthesized") || same_words(state, "optimized"))
    }

    /// Whether both could be of one run.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let designs = self.design.as_ref().zip(other.design.as_ref());
        let devices = self.device.as_ref().zip(other.device.as_ref());
        designs.is_none_or(|(a, b)| a == b) && devices.is_none_or(|(a, b)| same_part(a, b))
    }

    /// The built-in board that has this FPGA.
    pub fn board(&self) -> Option<Board> {
        let device = self.device.as_ref()?;
        Board::names().flat_map(Board::load).find(|board| same_part(&board.part, device))
    }
}

/// One part is `xc7vx690tffg1157-2`, `7vx690tffg1157-2` or `7vx690t-ffg1157`, as the report has it.
fn same_part(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|part| part.to_ascii_lowercase().trim_start_matches("xc").replace('-', ""));
    !a.is_empty() && !b.is_empty() && (a.starts_with(&b) || b.starts_with(&a))
}

/// A report's text, and its name for messages.
struct Report<'a> {
    path: &'a Path,
    text: &'a str,
}

impl<'a> Report<'a> {
    fn read<T>(path: &Path, parse: impl FnOnce(&Report) -> Result<T>) -> Result<T> {
        let text = text::read(path, LIMIT_MIB)?;
        ensure!(!text.trim().is_empty(), "{}: the report is empty; did Vivado finish?", path.display());
        parse(&Report { path, text: &text })
    }

    /// Trimmed and numbered, without the blank ones.
    fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> + Clone + use<'a> {
        (1..).zip(self.text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
    }

    fn error(&self, line: usize, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}:{line}: {cause}", self.path.display())
    }

    fn cut_off(&self, before: &str) -> anyhow::Error {
        let cause = format!("the report is cut off before {before}; copy it again, or have Vivado write it again");
        self.error(self.text.lines().count(), cause)
    }
}

/// Compares words, whatever their case and spacing.
fn same_words(text: &str, words: &str) -> bool {
    let mut found = text.split_whitespace();
    words.split_whitespace().all(|word| found.next().is_some_and(|found| found.eq_ignore_ascii_case(word)))
        && found.next().is_none()
}

/// Vivado groups no digits, so a comma is a locale's decimal point.
fn decimal(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const UTILIZATION: &str = include_str!("../../../tests/export/reports/utilization.rpt");
    const TIMING: &str = include_str!("../../../tests/export/reports/timing_summary.rpt");

    fn parse(text: &str) -> (Option<Utilization>, Option<TimingReport>) {
        let report = Report { path: Path::new("test.rpt"), text };
        (Utilization::parse(&report).ok(), TimingReport::parse(&report).ok())
    }

    #[test]
    fn a_report_cut_anywhere_is_refused_or_has_all_its_figures() {
        for (text, last_heading) in [(UTILIZATION, "Instantiated Netlists"), (TIMING, "Pulse Width Checks")] {
            let whole = parse(text);
            assert_ne!(whole, (None, None));
            for end in 0..text.len() {
                let cut = parse(&text[..end]);
                assert!(cut == (None, None) || (cut == whole && Some(end) > text.rfind(last_heading)), "{end}");
            }
        }
    }

    #[test]
    fn a_part_is_known_however_a_report_spells_it() {
        let board =
            |device: &str| Header { device: Some(device.into()), ..Header::default() }.board().map(|it| it.name);
        assert_eq!(board("7vx690t-ffg1157").as_deref(), Some("7v3"));
        assert_eq!(board("xcku060ffva1156-2").as_deref(), Some("ku3"));
        assert_eq!(board("xcu250-figd2104-2L-e").as_deref(), Some("u250"));
        assert_eq!([board("7vx690tffg1761-2"), board("")], [None, None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_damage_makes_a_reader_panic(
            timing: bool,
            edits in prop::collection::vec((any::<prop::sample::Index>(), 0..40usize, "[-+| \n0-9.,:{}é]{0,6}|NA|inf"), 1..6),
        ) {
            let mut bytes = if timing { TIMING } else { UTILIZATION }.as_bytes().to_vec();
            for (at, removed, added) in edits {
                let at = at.index(bytes.len());
                bytes.splice(at..bytes.len().min(at + removed), added.bytes());
            }
            if let (_, Some(timing)) = parse(&String::from_utf8_lossy(&bytes)) {
                prop_assert!(timing.kernel_clock().reached_mhz() > 0.0);
            }
        }
    }
}
