//! The arithmetic cells, described in rust-hdl.

use anyhow::{Result, bail};
use seq_macro::seq;

use super::PeWidths;
use crate::kernels::sw::golden::{DIAGONAL, LEFT, UP};
use crate::support::cells::{module, prelude::*};

/// `$cell` for a width `$n` that is known only at run time.
macro_rules! sized {
    ($bits:expr, $n:ident in $from:tt..=$to:tt, $cell:expr) => {
        seq!($n in $from..=$to {
            match $bits {
                #($n => Box::new($cell) as Box<dyn Block>,)*
                bits => bail!("no cell is {bits} bits wide"),
            }
        })
    };
}

/// The cells that a PE uses, as Verilog modules.
pub fn modules(name: &str, widths: &PeWidths) -> Result<Vec<String>> {
    let mut modules = Vec::new();
    let mut add = |suffix: &str, contract: &str, mut cell: Box<dyn Block>| {
        module(&format!("{name}_{suffix}"), contract, cell.as_mut()).map(|text| modules.push(text))
    };
    if !widths.tabled {
        let contract = "The best of a cell's three candidates, and its direction. Ties go diagonal, up, left.";
        add("choice", contract, sized!(widths.difference_bits, N in 2..=9, Choice::<N>::new()))?;
    }
    if widths.local {
        let near = widths.height_bits - 1;
        let contract = format!("A score after one more step, and whether it is zero or has outgrown {near} bits.");
        add("score_step", &contract, sized!(widths.score_bits, N in 2..=30, ScoreStep::<N>::new(near)))?;
    }
    Ok(modules)
}

#[derive(LogicBlock)]
struct Choice<const N: usize> {
    pub diagonal_i: Signal<In, Bits<N>>,
    pub up_i: Signal<In, Bits<N>>,
    pub left_i: Signal<In, Bits<N>>,
    pub up_beats_diagonal_i: Signal<In, Bit>,
    pub left_beats_diagonal_i: Signal<In, Bit>,
    pub left_beats_up_i: Signal<In, Bit>,
    pub best_o: Signal<Out, Bits<N>>,
    pub source_o: Signal<Out, Bits<2>>,
    gap_wins: Signal<Local, Bit>,
    from_diagonal: Constant<Bits<2>>,
    from_up: Constant<Bits<2>>,
    from_left: Constant<Bits<2>>,
}

impl<const N: usize> Choice<N> {
    fn new() -> Self {
        let source = |direction: u8| Constant::new(bits(direction.into()));
        Self {
            diagonal_i: Signal::default(),
            up_i: Signal::default(),
            left_i: Signal::default(),
            up_beats_diagonal_i: Signal::default(),
            left_beats_diagonal_i: Signal::default(),
            left_beats_up_i: Signal::default(),
            best_o: Signal::default(),
            source_o: Signal::default(),
            gap_wins: Signal::default(),
            from_diagonal: source(DIAGONAL),
            from_up: source(UP),
            from_left: source(LEFT),
        }
    }
}

impl<const N: usize> Logic for Choice<N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.gap_wins.next = self.up_beats_diagonal_i.val() | self.left_beats_diagonal_i.val();
        if !self.gap_wins.val() {
            self.best_o.next = self.diagonal_i.val();
            self.source_o.next = self.from_diagonal.val();
        } else if self.left_beats_up_i.val() {
            self.best_o.next = self.left_i.val();
            self.source_o.next = self.from_left.val();
        } else {
            self.best_o.next = self.up_i.val();
            self.source_o.next = self.from_up.val();
        }
    }
}

#[derive(LogicBlock)]
struct ScoreStep<const N: usize> {
    pub score_i: Signal<In, Bits<N>>,
    pub step_i: Signal<In, Bits<N>>,
    pub score_o: Signal<Out, Bits<N>>,
    pub far_o: Signal<Out, Bit>,
    pub zero_o: Signal<Out, Bit>,
    high: Signal<Local, Bits<N>>,
    high_bits: Constant<Bits<N>>,
}

impl<const N: usize> ScoreStep<N> {
    fn new(near_bits: u32) -> Self {
        Self {
            score_i: Signal::default(),
            step_i: Signal::default(),
            score_o: Signal::default(),
            far_o: Signal::default(),
            zero_o: Signal::default(),
            high: Signal::default(),
            high_bits: Constant::new(bits((1 << N) - (1 << near_bits))),
        }
    }
}

impl<const N: usize> Logic for ScoreStep<N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.score_o.next = self.score_i.val() + self.step_i.val();
        self.high.next = self.score_o.val() & self.high_bits.val();
        self.far_o.next = self.high.val().any();
        self.zero_o.next = !self.score_o.val().any();
    }
}
