//! The device on a bus whose kernel copies its input, and does so only at the last moment.

use std::any::Any;
use std::collections::HashMap;
use std::ops::Range;

use super::*;
use crate::contract::Core;
use crate::contract::interface::registers::{AP_IDLE, CONTROL};
use crate::contract::job::{Buffer, BufferKey};
use crate::kernels::pp::rows::RowsDesign;

const BYTES: usize = 40_000;

#[derive(Default)]
struct Copier {
    memory: Vec<u8>,
    registers: HashMap<u32, u32>,
    /// A letter for each step: upload, start, end, download.
    log: String,
}

impl Bus for Copier {
    fn source(&self) -> &'static str {
        "copier"
    }

    fn memory(&self, _: usize) -> Range<u64> {
        0..self.memory.len() as u64
    }

    fn read_register(&mut self, offset: u32) -> Result<u32> {
        Ok(if offset == CONTROL { AP_IDLE } else { 0 })
    }

    fn write_register(&mut self, offset: u32, value: u32) -> Result<()> {
        self.log.extend((offset == CONTROL).then_some('s'));
        self.registers.insert(offset, value);
        Ok(())
    }

    fn read_memory(&mut self, address: u64, bytes: &mut [u8]) -> Result<()> {
        self.log.push('d');
        bytes.copy_from_slice(&self.memory[address as usize..][..bytes.len()]);
        Ok(())
    }

    fn write_memory(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        self.log.push('u');
        self.memory[address as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn prepare(&mut self, region: &Region) -> Result<u64> {
        self.memory[region.address as usize..][..region.bytes as usize].fill(0xff);
        Ok(0)
    }

    fn wait_for_done(&mut self, _: u64, _: &mut dyn FnMut(u64)) -> Result<()> {
        self.log.push('e');
        let [from, to] = [0x10, 0x20].map(|offset| self.registers[&offset] as usize);
        self.memory.copy_within(from..from + BYTES, to);
        Ok(())
    }
}

fn device(room_for_buffers: usize) -> Device {
    let bus = Copier { memory: vec![0; room_for_buffers * BYTES.next_multiple_of(4096)], ..Copier::default() };
    Device::new(Box::new(bus), RowsDesign::default().interface())
}

fn job(fill: u8) -> Result<(u8, Job)> {
    let buffers = vec![("set_a".into(), Buffer::Input(vec![fill; BYTES])), ("histogram".into(), Buffer::Output(BYTES))];
    let lasting = vec![("set_a".into(), BufferKey { whole: 0, part: [fill.into(), 0] })];
    Ok((fill, Job { buffers, lasting, ..Job::default() }))
}

/// Copies each of these inputs, checks the copies, and gives the steps that it took.
fn copy(device: &mut Device, inputs: &[u8]) -> String {
    let mut copied = Vec::new();
    let check = |fill, outcome: Outcome| {
        assert!(outcome.outputs[0].1 == [fill; BYTES]);
        copied.push(fill);
        Ok(())
    };
    device.run_all(inputs.iter().copied().map(job), &|_| (), check).unwrap();
    assert_eq!(copied, inputs);
    std::mem::take(&mut (device.bus() as &mut dyn Any).downcast_mut::<Copier>().unwrap().log)
}

#[test]
fn a_job_is_uploaded_during_the_one_before_and_started_before_that_is_downloaded() {
    let mut device = std::thread::spawn(|| device(10)).join().unwrap();
    assert_eq!(copy(&mut device, &[1, 2, 3]), ["us", "u", "esd", "u", "esd", "ed"].concat());
    assert!(!copy(&mut device, &[3, 1, 2, 1]).contains('u'));
    assert_eq!(device.close().unwrap().bytes_uploaded, 3 * BYTES as u64);
}

#[test]
fn a_memory_that_is_too_small_costs_uploads_and_never_an_answer() {
    let mut random = fastrand::Rng::with_seed(1);
    for room in 2..9 {
        copy(&mut device(room), &[(); 60].map(|()| random.u8(..9)));
    }
    // Going round 8 inputs with room for 5 beside the outputs, most of those 5 stay.
    let (mut device, round) = (device(7), [0, 1, 2, 3, 4, 5, 6, 7]);
    copy(&mut device, &round);
    assert!(copy(&mut device, &round).matches('u').count() <= 5);
}

#[test]
fn work_that_was_given_up_leaves_no_outcome_for_the_next() {
    let mut device = device(10);
    assert!(device.run_all([1, 2, 3].map(job), &|_| (), |_, _| anyhow::bail!("the pipe has closed")).is_err());
    copy(&mut device, &[4, 5]);
}
