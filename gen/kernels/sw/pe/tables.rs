//! The small PE's arithmetic, worked out ahead for every input.
//!
//! With a gap of 1 and small scores every step has at most six inputs, so each of its bits is one LUT. Adders would
//! go to carry chains, and cost more.

use super::PeWidths;
use crate::support::verilog::comment;

/// The height that stands for every score from here up.
const FAR: i32 = 7;

/// A function of two small inputs, whose values are hexadecimal digits.
pub struct TruthTable {
    pub name: &'static str,
    pub contract: String,
    pub row: Port,
    pub column: Port,
    pub output: Port,
    /// The output during `clear_i`, if the table has that input.
    pub cleared: Option<u32>,
    entry: Box<dyn Fn(u32, u32) -> u32>,
}

pub struct Port {
    pub name: &'static str,
    pub bits: u32,
}

impl TruthTable {
    pub fn total_bits(&self) -> u32 {
        4 << (self.row.bits + self.column.bits)
    }

    /// Each row's input and its digits as Verilog, highest first.
    pub fn lines(&self) -> Vec<(String, String)> {
        let columns = 1 << self.column.bits;
        let line = |row: u32| {
            let digits: String = (0..columns).rev().map(|column| format!("{:x}", (self.entry)(row, column))).collect();
            (format!("{row:0bits$b}", bits = self.row.bits as usize), format!("{}'h{digits}", 4 * columns))
        };
        (0..1 << self.row.bits).rev().map(line).collect()
    }
}

pub fn tables(widths: &PeWidths) -> Vec<TruthTable> {
    match (widths.tabled, widths.local) {
        (false, _) => Vec::new(),
        (true, false) => vec![rise(widths), difference(widths)],
        (true, true) => vec![rise(widths), difference(widths), height(), zero()],
    }
}

fn rise(widths: &PeWidths) -> TruthTable {
    let PeWidths { highest_pair, lowest_pair, local, .. } = *widths;
    let (diagonal, floor) = if local {
        ("{the diagonal is zero, the letters match}", ", -diagonal")
    } else {
        ("whether the letters match", "")
    };
    TruthTable {
        name: "rise_table",
        contract: comment(&format!(
            "rise_o = 1 + cell - diagonal = 1 + max({highest_pair} or {lowest_pair}, up - 1, left - 1{floor}).\n\
             diagonal_i is {diagonal}; sides_i is {{up, left}}, each less the diagonal and at least 0."
        )),
        row: Port { name: "diagonal", bits: 1 + u32::from(local) },
        column: Port { name: "sides", bits: 4 },
        output: Port { name: "rise", bits: 2 },
        cleared: None,
        entry: Box::new(move |diagonal, sides| {
            let pair = if diagonal & 1 == 1 { highest_pair } else { lowest_pair };
            let floored = if diagonal & 2 == 2 { pair.max(0) } else { pair };
            (1 + floored).unsigned_abs().max(sides >> 2).max(sides & 3)
        }),
    }
}

fn difference(widths: &PeWidths) -> TruthTable {
    let coder = widths.clone();
    TruthTable {
        name: "difference_table",
        contract: comment(
            "The cell less one neighbour: rise_i - 1 - side_i. In the top border, the change from one cell to the next.",
        ),
        row: Port { name: "rise", bits: 2 },
        column: Port { name: "side", bits: 3 },
        output: Port { name: "difference", bits: 3 },
        cleared: Some(widths.encode(widths.top_step())),
        entry: Box::new(move |rise, side| coder.encode((rise as i32 - 1 - value_of(side)).max(-1))),
    }
}

fn height() -> TruthTable {
    let contract = "height_o = left_i + across_i, up to 7; from 7 it does not come down.";
    height_table("height_table", contract, Port { name: "height", bits: 3 }, |height| height)
}

fn zero() -> TruthTable {
    let contract = "Whether left_i + across_i is zero.";
    height_table("zero_table", contract, Port { name: "zero", bits: 1 }, |height| u32::from(height == 0))
}

fn height_table(name: &'static str, contract: &str, output: Port, of_height: fn(u32) -> u32) -> TruthTable {
    TruthTable {
        name,
        contract: comment(contract),
        row: Port { name: "left", bits: 3 },
        column: Port { name: "across", bits: 3 },
        output,
        cleared: None,
        entry: Box::new(move |left, across| {
            let height = if left as i32 == FAR { FAR } else { (left as i32 + value_of(across)).clamp(0, FAR) };
            of_height(height.unsigned_abs())
        }),
    }
}

/// The difference that a code stands for.
fn value_of(code: u32) -> i32 {
    if code & 0b100 == 0 { code as i32 } else { -1 }
}
