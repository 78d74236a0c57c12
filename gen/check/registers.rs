//! The control slave's promises, beyond what a plain job uses.

use std::collections::BTreeMap;

use anyhow::Result;

use super::scene::Scene;
use crate::contract::interface::ArgumentKind;
use crate::contract::interface::registers::{
    AP_DONE, AP_IDLE, AP_START, CONTROL, GLOBAL_INTERRUPT_ENABLE, INTERRUPT_ENABLE, INTERRUPT_STATUS, Role, SPACE_BYTES,
};
use crate::runtime::Bus;
use crate::runtime::simulator::Stalls;
use crate::support::errors::require;

const AUTO_RESTART: u32 = 1 << 7;

/// Each enabled event is latched, raises the line only under the global enable, and is cleared by writing it back.
pub fn interrupts(scene: &mut Scene) -> Result<()> {
    for (global, events) in [(1, 0b01), (1, 0b10), (0, 0b11), (1, 0b00), (0, 0b00)] {
        scene.simulator.write_register(GLOBAL_INTERRUPT_ENABLE, global)?;
        scene.simulator.write_register(INTERRUPT_ENABLE, events)?;
        let expect = |scene: &mut Scene, when: &str, pending: u32| -> Result<()> {
            let enables = [GLOBAL_INTERRUPT_ENABLE, INTERRUPT_ENABLE];
            let [gier, ier] = enables.map(|offset| scene.simulator.read_register(offset));
            let found =
                (gier?, ier?, scene.simulator.read_register(INTERRUPT_STATUS)?, scene.simulator.observe()?.interrupt);
            let wanted = (global, events, pending, global == 1 && pending != 0);
            require!(found == wanted, "{when}, gier, ier, isr and the interrupt line are {found:?}, not {wanted:?}");
            Ok(())
        };
        expect(scene, "before a job", 0)?;
        scene.run()?;
        expect(scene, "after a job", events)?;
        scene.simulator.write_register(INTERRUPT_STATUS, events)?;
        expect(scene, "once acknowledged", 0)?;
    }
    Ok(())
}

/// With `auto_restart` set, a second run follows the first unasked. Once it is cleared, no third does.
pub fn auto_restart(scene: &mut Scene) -> Result<()> {
    let cycles = scene.run()?;
    scene.upload()?;
    scene.simulator.write_register(CONTROL, AUTO_RESTART | AP_START)?;
    for (run, expected) in [("first", AUTO_RESTART | AP_DONE | AP_START), ("second", AP_DONE | AP_IDLE)] {
        let deadline = scene.simulator.observe()?.cycle + 4 * cycles + 1000;
        let mut control = 0;
        while control & AP_DONE == 0 && scene.simulator.observe()?.cycle < deadline {
            control = scene.simulator.read_register(CONTROL)?;
        }
        require!(control == expected, "after the {run} run the control register reads {control:#x}, not {expected:#x}");
        scene.simulator.write_register(CONTROL, 0)?;
    }
    scene.expect_rest("after the second run")
}

/// Random bytes are written all over the address space. Only the writable bits change, and every word reads right.
pub fn map(scene: &mut Scene) -> Result<()> {
    scene.run()?;
    scene.simulator.set_stalls(Stalls { percent: [50; 5], longest: 1 }, scene.random.u64(..))?;
    // For each word: its value, and the bits that a write changes.
    let mut words: BTreeMap<u32, (u32, u32)> = (0..SPACE_BYTES).step_by(4).map(|offset| (offset, (0, 0))).collect();
    for register in scene.interface.registers() {
        let writable = match (register.role, register.offset) {
            (Role::Argument(ArgumentKind::Pointer { .. }), _) => u32::MAX,
            (Role::Argument(ArgumentKind::Scalar { bits }), _) => u32::MAX >> (32 - bits),
            (_, GLOBAL_INTERRUPT_ENABLE) => 0b1,
            (_, INTERRUPT_ENABLE | INTERRUPT_STATUS) => 0b11,
            (_, CONTROL) => AUTO_RESTART,
            _ => 0,
        };
        for offset in (register.offset..register.offset + register.bytes).step_by(4) {
            words.insert(offset, (scene.simulator.read_register(offset)?, writable));
        }
    }
    let mut targets: Vec<u32> = words.keys().copied().collect();
    for _ in 0..16 {
        targets.extend(words.iter().filter(|(_, (_, writable))| *writable != 0).map(|(offset, _)| *offset));
    }
    scene.random.shuffle(&mut targets);
    for offset in targets {
        let value = scene.random.u32(..) & if offset == CONTROL { !AP_START } else { u32::MAX };
        let strobes = scene.random.u8(..16);
        scene.simulator.write_register_bytes(offset, value, strobes)?;
        let lanes = u32::from_le_bytes([0, 1, 2, 3].map(|lane| (strobes >> lane & 1) * u8::MAX));
        let (held, writable) = words.entry(offset).or_default();
        let flipped = if offset == INTERRUPT_STATUS { value } else { value ^ *held };
        *held ^= flipped & lanes & *writable;
        expect_word(scene, offset, *held, "once written")?;
    }
    words.iter().try_for_each(|(&offset, &(held, _))| expect_word(scene, offset, held, "after writes elsewhere"))?;
    scene.simulator.reset()?;
    expect_reset_values(scene)
}

/// Sets what a reset must clear, beyond the arguments.
pub fn enable_interrupts(scene: &mut Scene) -> Result<()> {
    let registers = [GLOBAL_INTERRUPT_ENABLE, INTERRUPT_ENABLE, INTERRUPT_STATUS];
    registers.into_iter().try_for_each(|offset| scene.simulator.write_register(offset, u32::MAX))
}

pub fn expect_reset_values(scene: &mut Scene) -> Result<()> {
    for register in scene.interface.registers() {
        let expected = match register.role {
            Role::Identity(_) => continue,
            _ if register.offset == CONTROL => AP_IDLE,
            _ => 0,
        };
        for offset in (register.offset..register.offset + register.bytes).step_by(4) {
            expect_word(scene, offset, expected, "after a reset")?;
        }
    }
    Ok(())
}

fn expect_word(scene: &mut Scene, offset: u32, expected: u32, when: &str) -> Result<()> {
    let found = scene.simulator.read_register(offset)?;
    require!(found == expected, "{when}, the register at {offset:#x} reads {found:#x}, not {expected:#x}");
    Ok(())
}
