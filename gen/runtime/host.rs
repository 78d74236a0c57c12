//! The steps of one job on a bus, the same in simulation and on a card: upload, set the arguments, start, read back.

use anyhow::{Result, bail, ensure};

use super::bus::Bus;
use super::layout::MemoryMap;
use crate::contract::interface::registers::{self, AP_IDLE, CONTROL, Role};
use crate::contract::interface::{ArgumentKind, BUFFER_ALIGNMENT, Interface};
use crate::contract::job::{Buffer, Counters, Job, Outcome};
use crate::support::errors::{HardwareFault, require, require_working};

/// Writes those of a job's inputs that are not there yet, which a running job does not mind. Gives the bytes sent.
pub fn upload(bus: &mut dyn Bus, job: &Job, map: &MemoryMap) -> Result<u64> {
    let fresh = || job.buffers.iter().zip(&map.regions).filter(|(_, region)| !region.is_resident);
    let mut sent = fresh().map(|(_, region)| bus.prepare(region)).sum::<Result<u64>>()?;
    for ((_, buffer), region) in fresh() {
        if let Buffer::Input(contents) = buffer {
            write_padded(bus, region.address, contents)?;
            sent += region.bytes;
        }
    }
    Ok(sent)
}

pub fn expect_idle(bus: &mut dyn Bus) -> Result<()> {
    // This read also clears a done that an interrupted run left behind.
    let control = bus.read_register(CONTROL)?;
    require_working!(
        control & AP_IDLE != 0,
        "the kernel is not idle (its control register reads {control:#x}); reset it"
    );
    Ok(())
}

pub fn set_arguments(bus: &mut dyn Bus, interface: &Interface, job: &Job, map: &MemoryMap) -> Result<()> {
    expect_idle(bus)?;
    for (name, _) in &job.scalars {
        ensure!(interface.arguments.iter().any(|known| known.name == *name), "the kernel has no argument '{name}'");
    }
    for argument in &interface.arguments {
        match argument.kind {
            ArgumentKind::Pointer { .. } => write_pointer(bus, argument.offset, map.address(&argument.name))?,
            ArgumentKind::Scalar { bits } => {
                let value = job.scalar(&argument.name);
                ensure!(u64::from(value) >> bits == 0, "{value} does not fit the {bits} bits of '{}'", argument.name);
                bus.write_register(argument.offset, value)?;
            }
        }
    }
    bus.admit(map)
}

/// Memory with ECC is written in whole beats: a part of one would first be read, perhaps uninitialised.
fn write_padded(bus: &mut dyn Bus, address: u64, contents: &[u8]) -> Result<()> {
    let (whole, rest) = contents.split_at(contents.len() - contents.len() % BUFFER_ALIGNMENT);
    bus.write_memory(address, whole)?;
    if !rest.is_empty() {
        let mut last = [0; BUFFER_ALIGNMENT];
        last[..rest.len()].copy_from_slice(rest);
        bus.write_memory(address + whole.len() as u64, &last)?;
    }
    Ok(())
}

pub fn write_pointer(bus: &mut dyn Bus, offset: u32, address: u64) -> Result<()> {
    bus.write_register(offset, address as u32)?;
    bus.write_register(offset + 4, (address >> 32) as u32)
}

/// What a finished job left in the registers, which the next job overwrites. The outputs are still to be downloaded.
pub fn read_results(bus: &mut dyn Bus, interface: &Interface) -> Result<Outcome> {
    let status = bus.read_register(registers::STATUS)?;
    let errors = interface.errors_in(status);
    require!(errors.len() == status.count_ones() as usize, "the status register has unknown bits set: {status:#x}");
    let counters = Counters {
        cycles: read_counter(bus, registers::CYCLES)?,
        bytes_read: read_counter(bus, registers::BYTES_READ)?,
        bytes_written: read_counter(bus, registers::BYTES_WRITTEN)?,
    };
    bus.audit(counters)?;
    let errors = errors.into_iter().map(|error| error.name.to_owned()).collect();
    Ok(Outcome { outputs: Vec::new(), errors, counters })
}

pub fn download(bus: &mut dyn Bus, job: &Job, map: &MemoryMap) -> Result<Vec<(String, Vec<u8>)>> {
    let mut outputs = Vec::new();
    for ((name, buffer), region) in job.buffers.iter().zip(&map.regions) {
        if let Buffer::Output(length) = buffer {
            let mut bytes = vec![0; *length];
            bus.read_memory(region.address, &mut bytes)?;
            outputs.push((name.clone(), bytes));
        }
    }
    Ok(outputs)
}

fn read_counter(bus: &mut dyn Bus, offset: u32) -> Result<u64> {
    Ok(u64::from(bus.read_register(offset)?) | u64::from(bus.read_register(offset + 4)?) << 32)
}

/// Refuses hardware that was built from another design.
pub fn check_identity(bus: &mut dyn Bus, interface: &Interface) -> Result<()> {
    let mut differences = Vec::new();
    for register in interface.registers() {
        let Role::Identity(expected) = register.role else { continue };
        let found = bus.read_register(register.offset)?;
        match register.offset {
            _ if found == expected => {}
            registers::MAGIC => {
                bail!(HardwareFault::new(format!(
                    "the hardware is no hdlgen kernel: its magic register reads {found:#x}"
                )))
            }
            registers::KERNEL => {
                let name = found.to_le_bytes();
                let name = String::from_utf8_lossy(&name);
                bail!(HardwareFault::new(format!(
                    "the hardware holds the kernel {:?}, not {:?}",
                    name.trim_matches('\0'),
                    interface.kernel
                )));
            }
            registers::FINGERPRINT => {
                differences.push(format!("its fingerprint is {found:#010x}, not {expected:#010x}"))
            }
            _ => differences.push(format!("its {} is {found}, not {expected}", register.name)),
        }
    }
    require!(
        differences.is_empty(),
        "the hardware is another design ({}); pass the flags that it was made with, or its design.toml with --design",
        differences.join("; ")
    );
    Ok(())
}
