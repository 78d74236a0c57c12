//! What a host does for one job, the same in simulation and on a card: upload, start, wait, download.

use anyhow::{Result, bail, ensure};

use super::{Device, HardwareFault, Layout, Placement, require};
use crate::interface::registers::{self, AP_IDLE, CONTROL, Role};
use crate::interface::{ArgumentKind, BUFFER_ALIGNMENT, Interface};
use crate::job::{Buffer, Counters, Job, Outcome};

/// Runs a job to its end. `progress` hears the cycles so far. An error status is part of the outcome.
pub fn run(
    device: &mut dyn Device,
    interface: &Interface,
    job: &Job,
    placement: Placement,
    progress: &mut dyn FnMut(u64),
) -> Result<Outcome> {
    let layout = upload(device, interface, job, placement)?;
    device.start()?;
    device.wait_for_done(job.ideal_cycles, progress)?;
    download(device, interface, job, &layout)
}

/// Writes a job's inputs and arguments.
pub fn upload(device: &mut dyn Device, interface: &Interface, job: &Job, placement: Placement) -> Result<Layout> {
    // This read also clears a done that an interrupted run left behind.
    let control = device.read_register(CONTROL)?;
    require!(control & AP_IDLE != 0, "the kernel is not idle (its control register reads {control:#x}); reset it");

    let layout = Layout::new(interface, job, placement, |port| device.memory(port))?;
    device.prepare(&layout)?;
    for ((_, buffer), region) in job.buffers.iter().zip(&layout.regions) {
        if let Buffer::Input(contents) = buffer {
            write_padded(device, region.address, contents)?;
        }
    }
    for (name, _) in &job.scalars {
        ensure!(interface.arguments.iter().any(|known| known.name == *name), "the kernel has no argument '{name}'");
    }
    for (offset, argument) in interface.placed_arguments() {
        match argument.kind {
            ArgumentKind::Pointer { .. } => write_pointer(device, offset, layout.address(&argument.name))?,
            ArgumentKind::Scalar { bits } => {
                let value = job.scalar(&argument.name);
                ensure!(u64::from(value) >> bits == 0, "{value} does not fit the {bits} bits of '{}'", argument.name);
                device.write_register(offset, value)?;
            }
        }
    }
    Ok(layout)
}

/// Memory with ECC is written in whole beats: a part of one would first be read, perhaps uninitialised.
fn write_padded(device: &mut dyn Device, address: u64, contents: &[u8]) -> Result<()> {
    let (whole, rest) = contents.split_at(contents.len() - contents.len() % BUFFER_ALIGNMENT);
    device.write_memory(address, whole)?;
    if !rest.is_empty() {
        let mut last = [0; BUFFER_ALIGNMENT];
        last[..rest.len()].copy_from_slice(rest);
        device.write_memory(address + whole.len() as u64, &last)?;
    }
    Ok(())
}

pub fn write_pointer(device: &mut dyn Device, offset: u32, address: u64) -> Result<()> {
    device.write_register(offset, address as u32)?;
    device.write_register(offset + 4, (address >> 32) as u32)
}

/// Reads what a finished job left.
pub fn download(device: &mut dyn Device, interface: &Interface, job: &Job, layout: &Layout) -> Result<Outcome> {
    let status = device.read_register(registers::STATUS)?;
    let errors = interface.errors_in(status);
    require!(errors.len() == status.count_ones() as usize, "the status register has unknown bits set: {status:#x}");
    let counters = Counters {
        cycles: read_counter(device, registers::CYCLES)?,
        bytes_read: read_counter(device, registers::BYTES_READ)?,
        bytes_written: read_counter(device, registers::BYTES_WRITTEN)?,
    };
    device.audit(counters)?;
    let mut outputs = Vec::new();
    for ((name, buffer), region) in job.buffers.iter().zip(&layout.regions) {
        if let Buffer::Output(length) = buffer {
            let mut bytes = vec![0; *length];
            device.read_memory(region.address, &mut bytes)?;
            outputs.push((name.clone(), bytes));
        }
    }
    Ok(Outcome { outputs, errors: errors.into_iter().map(|error| error.name.to_owned()).collect(), counters })
}

fn read_counter(device: &mut dyn Device, offset: u32) -> Result<u64> {
    Ok(u64::from(device.read_register(offset)?) | u64::from(device.read_register(offset + 4)?) << 32)
}

/// Refuses hardware that was built from another design.
pub fn check_identity(device: &mut dyn Device, interface: &Interface) -> Result<()> {
    let mut differences = Vec::new();
    for register in interface.registers() {
        let Role::Identity(expected) = register.role else { continue };
        let found = device.read_register(register.offset)?;
        match register.offset {
            _ if found == expected => {}
            registers::MAGIC => {
                bail!(HardwareFault(format!("the hardware is no hdlgen kernel: its magic register reads {found:#x}")))
            }
            registers::KERNEL => {
                let name = found.to_le_bytes();
                let name = String::from_utf8_lossy(&name);
                bail!(HardwareFault(format!(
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
