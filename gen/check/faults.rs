//! What can befall any kernel. Each fault ends in the right answer or an error status, and a good job follows it.

use anyhow::{Context, Result};
use fastrand::Rng;

use super::judge::{error_list, judge};
use super::scene::Scene;
use super::trial::{MEMORIES, MemoryStyle, Trial, run_case};
use super::{LONG_CYCLES, registers};
use crate::contract::interface::registers::{
    AP_DONE, AP_IDLE, AP_START, CONTROL, MISALIGNED_POINTER, READ_ERROR, WRITE_ERROR,
};
use crate::contract::interface::{Argument, BUFFER_ALIGNMENT, Flow};
use crate::contract::job::{Buffer, Case, Outcome};
use crate::runtime::simulator::{DramSpeed, Simulator, Stalls};
use crate::runtime::{Bus, Device, Placement, host};
use crate::support::errors::require;

/// Faults strike a job of about this length: long enough to have a middle, short enough to run dozens of times.
const VICTIM_CYCLES: u64 = 1500;
/// Long enough for a core to fill every buffer on its way out.
const HELD_CYCLES: u64 = 8000;
const RESPONSES: [(&str, u8); 2] = [("SLVERR", 2), ("DECERR", 3)];

type Fault = Box<dyn Fn(&mut Scene) -> Result<()>>;

pub fn trials(cases: &[Case]) -> Vec<Trial<'_>> {
    let good = || cases.iter().filter(|case| case.errors.is_empty());
    // The victim uses the most buffers, and among those is the nearest in length.
    let fitness = |case: &&Case| {
        let buffers = case.job.buffers.iter().filter(|(_, buffer)| buffer.bytes() > 0).count();
        (buffers, std::cmp::Reverse(case.job.ideal_cycles.abs_diff(VICTIM_CYCLES)))
    };
    let Some(victim) = good().max_by_key(fitness) else { return Vec::new() };
    let followers: Vec<_> = good().filter(|case| case.job.ideal_cycles <= victim.job.ideal_cycles).collect();

    let mut trials = Vec::new();
    let mut add = |name: String, fault: Fault| {
        let followers = followers.clone();
        trials.push(Trial::new(name, move |device, random, progress| {
            strike(device, random, victim, &fault)?;
            let follower = followers[random.usize(..followers.len())];
            run_case(device, follower, Placement::Aligned, progress)
                .with_context(|| format!("then '{}'", follower.name))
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
    let output_rate = |case: &&Case| {
        let bytes: usize = case.outputs.iter().map(|output| output.bytes.len()).sum();
        bytes as u64 * HELD_CYCLES / case.job.ideal_cycles.max(HELD_CYCLES)
    };
    trials.extend(
        good().filter(|case| case.job.ideal_cycles <= LONG_CYCLES).max_by_key(output_rate).map(with_held_writes),
    );
    trials
}

/// Lets `fault` strike the victim behind the board's memory, without stalls.
fn strike(
    device: &mut Device,
    random: &mut Rng,
    victim: &Case,
    fault: impl FnOnce(&mut Scene) -> Result<()>,
) -> Result<()> {
    let interface = &device.interface().clone();
    let simulator = simulator_of(device)?;
    MEMORIES[0].apply(simulator, random)?;
    fault(&mut Scene { simulator, interface, random, victim })
}

fn simulator_of(device: &mut Device) -> Result<&mut Simulator> {
    device.bus().simulator().context("faults need the simulator")
}

/// Whether it is a short job in which the kernel reads what it has written.
fn reads_back(case: &Case) -> bool {
    let has_scratch = case.job.buffers.iter().any(|(_, buffer)| matches!(buffer, Buffer::Scratch(1..)));
    has_scratch && case.job.ideal_cycles <= 2 * VICTIM_CYCLES
}

/// A kernel that does not wait for its own writes reads stale data, once they are far slower than its reads.
fn with_trickling_writes(case: &Case) -> Trial<'_> {
    let stalls = Stalls { percent: [0, 0, 0, 97, 0], longest: 1 };
    let memory = MemoryStyle { name: "trickling writes", timing: Some(DramSpeed::PERFECT), stalls };
    Trial::new(format!("{} ({})", case.name, memory.name), move |device, random, progress| {
        memory.apply(simulator_of(device)?, random)?;
        run_case(device, case, Placement::Aligned, progress)
    })
}

fn with_held_writes(victim: &Case) -> Trial<'_> {
    Trial::new(format!("{} (writes held back)", victim.name), move |device, random, _| {
        strike(device, random, victim, |scene| scene.held_writes())
    })
}

impl Scene<'_> {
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
            let map = self.upload()?;
            self.simulator.inject_error(flow, response, skip)?;
            self.start()?;
            let place = || format!("on answer {} of {answers}", skip + 1);
            let errors = self.finish(&map).with_context(place)?.errors;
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
        for pointer in self.interface.pointers() {
            for bit in 0..BUFFER_ALIGNMENT.ilog2() {
                let map = self.upload()?;
                host::write_pointer(self.simulator, pointer.offset, map.address(&pointer.name) | 1 << bit)?;
                self.start()?;
                let Outcome { errors, counters, .. } = self.finish(&map)?;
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
        let map = self.upload()?;
        self.start()?;
        self.simulator.idle(cycles / 8)?;
        // Without memory the job cannot end, however long the meddling takes.
        self.simulator.set_stalls(Stalls::FROZEN, 0)?;
        let control = self.simulator.read_register(CONTROL)?;
        require!(control & (AP_IDLE | AP_DONE) == 0, "in mid-run the control register reads {control:#x}");
        for &Argument { offset, .. } in &self.interface.arguments {
            host::write_pointer(self.simulator, offset, self.random.u64(..))?;
        }
        self.simulator.write_register(CONTROL, AP_START)?;
        self.simulator.set_stalls(Stalls::NONE, 0)?;
        judge(self.victim, &self.finish(&map)?)?;
        self.expect_rest("after the job")
    }

    /// A kernel that does not stop when its buffers are full loses results.
    fn held_writes(&mut self) -> Result<()> {
        let map = self.upload()?;
        self.simulator.set_stalls(Stalls { percent: [0, 0, 100, 100, 0], longest: 1 }, 0)?;
        self.start()?;
        self.simulator.idle(HELD_CYCLES)?;
        self.simulator.set_stalls(Stalls::NONE, 0)?;
        judge(self.victim, &self.finish(&map)?)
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
}
