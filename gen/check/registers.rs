//! The control slave's promises, beyond what a plain job uses.

use anyhow::Result;

use super::faults::Scene;
use crate::device::{Device, require};
use crate::interface::registers::{GLOBAL_INTERRUPT_ENABLE, INTERRUPT_ENABLE, INTERRUPT_STATUS};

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
