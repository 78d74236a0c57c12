//! How far long work has come, and how long a simulation will take.

use std::thread;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};

use super::output;
use crate::cost::Cost;
use crate::estimate;

/// Without a terminal, a line is logged after this long, and then ever more seldom.
const FIRST_LINE: Duration = Duration::from_secs(10);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

const LONG_SIMULATION: Duration = Duration::from_secs(600);
/// Verilator's pace on one core of a recent processor. A cycle costs about in proportion to the design's LUTs.
const LUT_CYCLES_PER_SECOND: f64 = 3e9;

/// A bar on a terminal's standard error, which clears itself when dropped. A log gets a line now and then.
pub fn bar(label: &'static str, total: u64) -> ProgressBar {
    let bar = styled(ProgressBar::new(total), label, "{msg} {wide_bar} {percent}% ({eta} left)");
    if bar.is_hidden() {
        let watched = bar.downgrade();
        thread::spawn(move || log(&watched));
    }
    bar
}

/// For work whose total is unknown.
pub fn spinner(label: &'static str) -> ProgressBar {
    styled(ProgressBar::no_length(), label, "{msg} {spinner} {human_pos} ({elapsed})")
}

fn styled(bar: ProgressBar, label: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_message(label).with_finish(ProgressFinish::AndClear)
}

fn log(watched: &WeakProgressBar) {
    let mut pause = FIRST_LINE;
    loop {
        thread::sleep(pause);
        let Some(bar) = watched.upgrade().filter(|bar| !bar.is_finished()) else { return };
        let percent = 100.0 * bar.position() as f64 / bar.length().unwrap_or(0).max(1) as f64;
        let left = if bar.position() > 0 { format!(" ({} left)", HumanDuration(bar.eta())) } else { String::new() };
        output::note(format_args!("{}: {percent:.1}%{left}", bar.message()));
        pause = LONGEST_SILENCE.min(2 * pause);
    }
}

/// Says so if Verilator will need long for this many cycles, and what is quicker.
pub fn warn_of_long_simulation(design: &impl Cost, cycles: f64, instead: &str) {
    let seconds = cycles * estimate::area(design).total().lut as f64 / LUT_CYCLES_PER_SECOND;
    let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    if time > LONG_SIMULATION {
        output::note(format_args!("note: this simulation will take about {}; {instead}", HumanDuration(time)));
    }
}
