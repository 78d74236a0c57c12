//! What can befall any kernel. Each fault ends in the right answer or an error status, and a good job follows it.

use anyhow::{Context, Result};
use fastrand::Rng;

use super::{MEMORIES, Memory, Trial, error_list, judge, registers, run_case};
use crate::device::simulator::{Simulator, Stalls, Timing};
use crate::device::{Device, Layout, Placement, Session, host, require};
use crate::interface::registers::{AP_DONE, AP_IDLE, AP_START, CONTROL, MISALIGNED_POINTER, READ_ERROR, WRITE_ERROR};
use crate::interface::{ArgumentKind, BUFFER_ALIGNMENT, Flow, Interface};
use crate::job::{Buffer, Case, Outcome};

/// Faults strike a job of about this length: long enough to have a middle, short enough to run dozens of times.
const VICTIM_CYCLES: u64 = 1500;
const RESPONSES: [(&str, u8); 2] = [("SLVERR", 2), ("DECERR", 3)];

type Fault = Box<dyn Fn(&mut Scene) -> Result<()>>;

/// A simulated kernel, and the job that the fault strikes.
pub struct Scene<'a> {
    pub simulator: &'a mut Simulator,
    pub interface: &'a Interface,
    pub random: &'a mut Rng,
    victim: &'a Case,
}

pub fn trials(cases: &[Case]) -> Vec<Trial<'_>> {
    let good = || cases.iter().filter(|case| case.errors.is_empty());
    let fitness = |case: &&Case| {
        let used = |buffer: &Buffer| match buffer {
            Buffer::Input(contents) => !contents.is_empty(),
            Buffer::Output(bytes) | Buffer::Scratch(bytes) => *bytes > 0,
        };
        let buffers = case.job.buffers.iter().filter(|(_, buffer)| used(buffer)).count();
        (buffers, std::cmp::Reverse(case.job.ideal_cycles.abs_diff(VICTIM_CYCLES)))
    };
    let Some(victim) = good().max_by_key(fitness) else { return Vec::new() };
    let followers: Vec<_> = good().filter(|case| case.job.ideal_cycles <= victim.job.ideal_cycles).collect();

    let mut trials = Vec::new();
    let mut add = |name: String, fault: Fault| {
        let followers = followers.clone();
        trials.push(Trial::new(name, move |session: &mut Session, random| {
            let interface = &session.interface().clone();
            let simulator = session.device().simulator().context("faults need the simulator")?;
            MEMORIES[0].apply(simulator, random)?;
            fault(&mut Scene { simulator, interface, random, victim })?;
            let follower = followers[random.usize(..followers.len())];
            run_case(session, follower, Placement::Aligned).with_context(|| format!("then '{}'", follower.name))
        }));
    };
    for (flow, access) in [(Flow::Read, "reads"), (Flow::Write, "writes")] {
        for (name, response) in RESPONSES {
            add(format!("{name} on {access}"), Box::new(move |scene| scene.bus_errors(flow, response)));
        }
    }
    add("misaligned pointers".to_owned(), Box::new(|scene| scene.misaligned_pointers()));
    add("start while busy".to_owned(), Box::new(|scene| scene.start_while_busy()));
    for eighths in [0, 1, 4, 7] {
        add(format!("reset {eighths}/8 through a job"), Box::new(move |scene| scene.reset_in_mid_run(eighths)));
    }
    add("interrupts".to_owned(), Box::new(registers::interrupts));
    add("auto-restart".to_owned(), Box::new(registers::auto_restart));
    add("register map".to_owned(), Box::new(registers::map));
    trials.extend(good().filter(|case| reads_back(case)).map(with_trickling_writes));
    trials
}

fn reads_back(case: &Case) -> bool {
    let has_scratch = case.job.buffers.iter().any(|(_, buffer)| matches!(buffer, Buffer::Scratch(1..)));
    has_scratch && case.job.ideal_cycles <= 2 * VICTIM_CYCLES
}

/// A kernel that does not wait for its own writes reads stale data, once they are far slower than its reads.
fn with_trickling_writes(case: &Case) -> Trial<'_> {
    let stalls = Stalls { percent: [0, 0, 0, 97, 0], longest: 1 };
    let memory = Memory { name: "trickling writes", timing: Some(Timing::PERFECT), stalls };
    Trial::new(format!("{} ({})", case.name, memory.name), move |session, random| {
        memory.apply(session.device().simulator().context("faults need the simulator")?, random)?;
        run_case(session, case, Placement::Aligned)
    })
}

impl Scene<'_> {
    pub fn upload(&mut self) -> Result<Layout> {
        host::upload(self.simulator, self.interface, &self.victim.job, Placement::AcrossPages(0))
    }

    fn start(&mut self) -> Result<()> {
        self.simulator.start()
    }

    fn finish(&mut self, layout: &Layout) -> Result<Outcome> {
        self.simulator.wait_for_done(self.victim.job.ideal_cycles, &mut |_| {})?;
        host::download(self.simulator, self.interface, &self.victim.job, layout)
    }

    /// Runs the victim in peace, and gives its cycles.
    pub fn run(&mut self) -> Result<u64> {
        let layout = self.upload()?;
        self.start()?;
        let outcome = self.finish(&layout)?;
        judge(self.victim, &outcome)?;
        Ok(outcome.counters.cycles)
    }

    /// Spoils the first, a middle and the last answer, in a run each.
    fn bus_errors(&mut self, flow: Flow, response: u8) -> Result<()> {
        let before = self.simulator.observe()?;
        self.run()?;
        let after = self.simulator.observe()?;
        let (answers, error, other) = match flow {
            Flow::Read => (after.read_beats - before.read_beats, READ_ERROR, WRITE_ERROR),
            Flow::Write => (after.write_bursts - before.write_bursts, WRITE_ERROR, READ_ERROR),
        };
        let Some(last) = answers.checked_sub(1) else { return Ok(()) };
        for skip in [0, self.random.u64(..=last), last] {
            let layout = self.upload()?;
            self.simulator.inject_error(flow, response, skip)?;
            self.start()?;
            let place = || format!("on answer {} of {answers}", skip + 1);
            let errors = self.finish(&layout).with_context(place)?.errors;
            // Spoilt data may raise errors of the core's as well.
            let shows = |name: &str| errors.iter().any(|found| found == name);
            require!(
                shows(error) && !shows(other),
                "{}: the status shows {}, not {error}",
                place(),
                error_list(&errors)
            );
        }
        Ok(())
    }

    fn misaligned_pointers(&mut self) -> Result<()> {
        let arguments = self.interface.placed_arguments();
        for (offset, pointer) in arguments.filter(|(_, argument)| matches!(argument.kind, ArgumentKind::Pointer { .. }))
        {
            for bit in 0..BUFFER_ALIGNMENT.ilog2() {
                let layout = self.upload()?;
                host::write_pointer(self.simulator, offset, layout.address(&pointer.name) | 1 << bit)?;
                self.start()?;
                let Outcome { errors, counters, .. } = self.finish(&layout)?;
                let what = format!("with '{}' off by {}", pointer.name, 1 << bit);
                require!(errors == [MISALIGNED_POINTER], "{what}, the status register shows {}", error_list(&errors));
                require!(counters.bytes_read + counters.bytes_written == 0, "{what}, the kernel still used memory");
            }
        }
        Ok(())
    }

    /// A second start and new arguments must leave the running job alone.
    fn start_while_busy(&mut self) -> Result<()> {
        let cycles = self.run()?;
        let layout = self.upload()?;
        self.start()?;
        self.simulator.idle(cycles / 8)?;
        // Without memory the job cannot end, however long the meddling takes.
        self.simulator.set_stalls(Stalls::FROZEN, 0)?;
        let control = self.simulator.read_register(CONTROL)?;
        require!(control & (AP_IDLE | AP_DONE) == 0, "in mid-run the control register reads {control:#x}");
        for (offset, _) in self.interface.placed_arguments() {
            host::write_pointer(self.simulator, offset, self.random.u64(..))?;
        }
        self.simulator.write_register(CONTROL, AP_START)?;
        self.simulator.set_stalls(Stalls::NONE, 0)?;
        judge(self.victim, &self.finish(&layout)?)?;
        self.expect_rest("after the job")
    }

    fn reset_in_mid_run(&mut self, eighths: u64) -> Result<()> {
        let cycles = self.run()?;
        self.upload()?;
        registers::enable_interrupts(self)?;
        self.start()?;
        self.simulator.idle(cycles * eighths / 8 + self.random.u64(..=cycles / 8))?;
        self.simulator.reset()?;
        registers::expect_reset_values(self)?;
        self.expect_rest("after the reset")
    }

    /// The kernel is idle, and stays so.
    pub fn expect_rest(&mut self, when: &str) -> Result<()> {
        let before = self.simulator.observe()?;
        self.simulator.idle(200)?;
        let control = self.simulator.read_register(CONTROL)?;
        require!(control == AP_IDLE, "{when} the control register reads {control:#x}, not just ap_idle");
        let after = self.simulator.observe()?;
        let moved = (after.bytes_read, after.bytes_written) != (before.bytes_read, before.bytes_written);
        require!(!moved && !after.memory_busy, "{when} the kernel still uses memory");
        Ok(())
    }
}
