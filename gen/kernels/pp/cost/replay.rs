//! A short pass of core.v and feeder.v over a replay of the shell.

use crate::cost::Channel;
use crate::kernel::Kernel;
use crate::kernels::pp::Design;
use crate::kernels::pp::buffers::{HELD, PASSING, REPORT};
use crate::kernels::pp::shape::{SPILL_TURNS, Shape};
use crate::shell::replay::Replay;

/// The two read streams contend only as a pass begins, which is lost in a pass of more cycles than this.
const LONGEST: f64 = 32768.0;
/// From the report's start to its first bin.
const REPORT_LATENCY: u64 = 3;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Row,
    /// With the lanes that are filled.
    Hold(u32),
    Pass,
    Idle,
}

/// `first` particles among themselves, or against `second` others.
pub fn cycles(design: &Design, first: u64, second: Option<u64>, channel: Channel, by_formula: f64) -> Option<f64> {
    if by_formula > LONGEST {
        return None;
    }
    let (shape, interface) = (Shape::of(design), design.interface());
    let [held, passing, report] =
        [HELD, PASSING, REPORT].map(|name| Replay::place(&interface, name).expect("every design has these streams"));
    let is_open = |now: u64| {
        let timer = now.saturating_sub(2) % (1 << shape.period_bits);
        let is_spilling = shape.spills && timer % u64::from(SPILL_TURNS) >= u64::from(SPILL_TURNS - 2);
        timer >= u64::from(shape.pause_cycles()) && !is_spilling
    };

    let mut shell = Replay::new(&interface, channel);
    shell.reader(held).start(first);
    let (mut state, mut held_before) = (State::Row, 0);
    while !(state == State::Idle && is_open(shell.now())) {
        let is_open = is_open(shell.now());
        state = match state {
            State::Row if is_open && shell.reader(held).is_idle() => State::Idle,
            State::Row if is_open => {
                shell.reader(passing).start(second.unwrap_or(held_before));
                held_before += u64::from(design.lanes);
                State::Hold(0)
            }
            State::Hold(_) if shell.reader(held).is_idle() => State::Pass,
            State::Hold(lanes) if is_open && shell.reader(held).try_take() => {
                if lanes + 1 == design.lanes {
                    State::Pass
                } else {
                    State::Hold(lanes + 1)
                }
            }
            State::Pass if shell.reader(passing).is_idle() => State::Row,
            State::Pass if is_open && shell.reader(passing).try_take() => State::Pass,
            waiting => waiting,
        };
        shell.tick();
    }

    let (mut entries, began) = (u64::from(design.bins) + 1, shell.now());
    shell.writer(report).start(entries, 0);
    while !shell.writes_are_stored() {
        if entries > 0 && shell.now() >= began + REPORT_LATENCY && shell.writer(report).is_ready() {
            shell.writer(report).give();
            entries -= 1;
        }
        shell.tick();
    }
    // The last sweep moves nothing, so it is added and not replayed.
    Some((shell.now() + u64::from(shape.settle_cycles()) + 2) as f64)
}
