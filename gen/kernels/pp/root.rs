//! The non-restoring square root of rtl-templates/pp/root.v: its step, its registers and its area.

use anyhow::Result;

use crate::contract::cost::Area;
use crate::support::cells::{self, prelude::*};

/// One more than the widest step of the widest root.
pub const CELL_BITS: usize = super::COORD_BITS.end().saturating_add(4) as usize;

/// Up to this step, two steps of the root are as quick as the widest one.
const LAST_PAIRED_STEP: u32 = 11;

/// The first so many steps take no carry chain.
pub const STEPS_IN_GATES: u32 = 3;

const CONTRACT: &str = "\
One step of a non-restoring square root, without a clock. remainder_i has the next two digits shifted in.
The textbook takes 4 root + 1 from the remainder if the last bit fitted, and adds 4 root + 3 if it did not.
Here the remainder is inverted, so that both are one subtraction, and the result's sign is the root's next bit.";

#[derive(LogicBlock)]
struct RootStep {
    pub root_i: Signal<In, Bits<CELL_BITS>>,
    pub fitted_i: Signal<In, Bit>,
    pub remainder_i: Signal<In, Bits<CELL_BITS>>,
    pub remainder_o: Signal<Out, Bits<CELL_BITS>>,
    signed_root: Signal<Local, Bits<CELL_BITS>>,
    shifted: Signal<Local, Bits<CELL_BITS>>,
    trial: Signal<Local, Bits<CELL_BITS>>,
    two: Constant<Bits<CELL_BITS>>,
    three: Constant<Bits<CELL_BITS>>,
}

impl RootStep {
    fn new() -> Self {
        Self {
            root_i: Signal::default(),
            fitted_i: Signal::default(),
            remainder_i: Signal::default(),
            remainder_o: Signal::default(),
            signed_root: Signal::default(),
            shifted: Signal::default(),
            trial: Signal::default(),
            two: Constant::new(2.into()),
            three: Constant::new(3.into()),
        }
    }
}

impl Logic for RootStep {
    #[hdl_gen]
    fn update(&mut self) {
        if self.fitted_i.val() {
            self.signed_root.next = !self.root_i.val();
        } else {
            self.signed_root.next = self.root_i.val();
        }
        self.shifted.next = self.signed_root.val() << self.two.val();
        self.trial.next = self.shifted.val() | self.three.val();
        self.remainder_o.next = self.remainder_i.val() - self.trial.val();
    }
}

/// The module `<name>_root_step`.
pub fn step_verilog(name: &str) -> Result<String> {
    cells::module(&format!("{name}_root_step"), CONTRACT, &mut RootStep::new())
}

/// Bit n - 1 is set where a register follows step n of a root of so many bits. The first step is all but free.
pub fn registers(bits: u32) -> u32 {
    let registered = |&step: &u32| step == bits || step > LAST_PAIRED_STEP || (step > 1 && step % 2 == 1);
    (1..=bits).filter(registered).map(|step| 1 << (step - 1)).sum()
}

pub fn latency(bits: u32) -> u32 {
    registers(bits).count_ones()
}

/// Its LUTs and FFs.
pub fn area(bits: u32) -> (u32, u32) {
    let (mut lut, mut ff, mut latency) = (0, 0, 0);
    for step in 1..=bits {
        // A step's two digits wait for it in shift-register LUTs, or in flip-flops if that is not long.
        lut += step - 1 + if latency >= 3 { 2 } else { 0 };
        ff += if latency < 3 { 2 * latency } else { 0 };
        if registers(bits) >> (step - 1) & 1 == 1 {
            ff += if step == bits { step } else { 2 * step + 1 };
            latency += 1;
            // Digits that have two steps ahead of them leave the shift registers a cycle early.
            ff += if latency >= 3 && step < bits && registers(bits) >> step & 1 == 0 { 2 } else { 0 };
        }
    }
    (lut, ff)
}

/// The carry chains of so many roots. Three bits of each step meet constants.
pub fn add_adders(area: &mut Area, roots: u32, bits: u32) {
    (STEPS_IN_GATES + 1..=bits).for_each(|step| area.adders(roots, step + 2, 3));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes a root with the cell alone, keeping only the bits that the hardware keeps.
    fn root(cell: &mut RootStep, radicand: u64, root_bits: u32) -> u64 {
        let (mut root, mut remainder) = (0, 1);
        for step in 1..=root_bits {
            let digits = !radicand >> (2 * (root_bits - step)) & 3;
            cell.root_i.next = root.into();
            cell.fitted_i.next = step == 1 || root & 1 == 1;
            cell.remainder_i.next = (remainder << 2 | digits).into();
            assert!(simulate(cell, 10));
            let result = cell.remainder_o.val().to_u64();
            root = root << 1 | result >> (step + 1) & 1;
            remainder = result & ((1 << (step + 1)) - 1);
        }
        root
    }

    #[test]
    fn the_steps_give_every_small_root() {
        let mut cell = RootStep::new();
        for root_bits in 1..=7 {
            for radicand in 0..1u64 << (2 * root_bits) {
                assert_eq!(root(&mut cell, radicand, root_bits), radicand.isqrt(), "{radicand}");
            }
        }
    }

    #[test]
    fn the_steps_are_right_either_side_of_every_square_at_the_default_width() {
        let mut cell = RootStep::new();
        for side in 1..1u64 << 17 {
            assert_eq!([root(&mut cell, side * side - 1, 17), root(&mut cell, side * side, 17)], [side - 1, side]);
        }
    }
}
