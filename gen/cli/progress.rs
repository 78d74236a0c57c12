//! How far long work has come, and how long a simulation will take.

use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};

use super::board_flags::NamedTarget;
use super::{design, output};
use crate::contract::Core;
use crate::engines::{self, EngineChoice, Observer};
use crate::estimate;

/// Without a terminal, a line is logged after this long, and then ever more seldom.
const FIRST_LINE: Duration = Duration::from_secs(10);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

const LONG_SIMULATION: Duration = Duration::from_secs(600);

/// Shows a run's notes, its design and its progress on standard error.
pub struct Terminal<'a> {
    label: &'static str,
    target: &'a NamedTarget,
    is_simulated: bool,
    /// It appears with the first work, after the simulator has been built.
    bar: OnceLock<ProgressBar>,
}

impl<'a> Terminal<'a> {
    pub fn new(label: &'static str, target: &'a NamedTarget, choice: &EngineChoice) -> Self {
        Self { label, target, is_simulated: matches!(choice, EngineChoice::Sim(_)), bar: OnceLock::new() }
    }

    fn beside_bar(&self, print: impl FnOnce()) {
        self.bar.get().unwrap_or(&ProgressBar::hidden()).suspend(print)
    }
}

impl Observer for Terminal<'_> {
    fn note(&self, text: &str) {
        self.beside_bar(|| Notes.note(text));
    }

    fn planned(&self, design: &dyn Core, is_sized: bool, cycles: f64) {
        self.beside_bar(|| {
            if is_sized {
                output::note(format_args!("design: {}", design.command()));
                output::note(format_args!("for a card: {}", design::export_command(design, self.target)));
            }
            if self.is_simulated {
                warn_of_long_simulation(design, cycles, "--engine model gives the same bits far sooner");
            }
        });
    }

    fn expect(&self, updates: u64) {
        self.bar.get_or_init(|| bar(self.label)).inc_length(updates);
    }

    fn advance(&self, updates: u64) {
        self.bar.get().inspect(|bar| bar.inc(updates));
    }
}

struct Notes;

impl Observer for Notes {
    fn note(&self, text: &str) {
        output::note(format_args!("note: {text}"));
    }
}

/// Gives `step` a list for its notes, and prints them.
pub fn with_notes<T>(step: impl FnOnce(&mut Vec<String>) -> T) -> T {
    engines::with_notes(&Notes, step)
}

/// A bar on a terminal's standard error, which clears itself when dropped. A log gets a line now and then.
fn bar(label: &'static str) -> ProgressBar {
    let bar = styled(ProgressBar::new(0), label, "{msg} {wide_bar} {percent}% ({eta} left)");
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
pub fn warn_of_long_simulation(design: &dyn Core, cycles: f64, instead: &str) {
    let time = estimate::simulation_time(design, cycles);
    if time > LONG_SIMULATION {
        output::note(format_args!("note: this simulation will take about {}; {instead}", HumanDuration(time)));
    }
}
