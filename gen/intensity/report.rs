//! A kernel's counts: in all, by array and by line.

use std::collections::BTreeMap;

use serde::Serialize;

use super::count::{Account, Item};
use super::ir::{Direction, Operation, Unit};
use super::request::Sizes;
use super::source::Lines;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Tally {
    pub arithmetic: u128,
    pub comparison: u128,
    pub indexing: u128,
    /// This and the next two are parts of `arithmetic`.
    pub float: u128,
    pub division: u128,
    pub sqrt: u128,
    pub bytes_read: u128,
    pub bytes_written: u128,
}

impl Tally {
    pub fn operations(&self) -> u128 {
        self.arithmetic + self.comparison + self.indexing
    }

    pub fn bytes(&self) -> u128 {
        self.bytes_read + self.bytes_written
    }

    /// Operations a byte: 0 without operations, and otherwise infinite if nothing touches DRAM.
    pub fn intensity(&self) -> f64 {
        if self.operations() == 0 { 0.0 } else { self.operations() as f64 / self.bytes() as f64 }
    }

    fn add(&mut self, item: Item, amount: u128) {
        match item {
            Item::Operation(Operation::Arithmetic { float, unit }) => {
                self.arithmetic += amount;
                self.float += amount * u128::from(float);
                self.division += amount * u128::from(unit == Unit::Divider);
                self.sqrt += amount * u128::from(unit == Unit::SquareRoot);
            }
            Item::Operation(Operation::Comparison) => self.comparison += amount,
            Item::Operation(Operation::Indexing) => self.indexing += amount,
            Item::Bytes(Direction::Read, _) => self.bytes_read += amount,
            Item::Bytes(Direction::Write, _) => self.bytes_written += amount,
        }
    }
}

/// The best case, then the worst.
pub type Cases = [Tally; 2];

pub struct LineShare {
    pub file: String,
    pub number: u32,
    pub text: String,
    pub cases: Cases,
}

pub struct Report {
    pub file: String,
    pub function: String,
    /// None where one call was counted.
    pub work_items: Option<Sizes>,
    pub total: Cases,
    /// Where data chooses between arrays, the name is `a or b`.
    pub arrays: Vec<(String, Cases)>,
    pub lines: Vec<LineShare>,
    /// Following its floats would have taken too long, so tests on them count as tests on data.
    pub floats_as_data: bool,
}

impl Report {
    pub(super) fn new(function: &str, lines: &Lines, array_names: &[String], cases: [&[(Account, u128)]; 2]) -> Report {
        let mut total = Cases::default();
        let (mut by_array, mut by_line) = (BTreeMap::<_, Cases>::new(), BTreeMap::<_, Cases>::new());
        for (case, balances) in cases.into_iter().enumerate() {
            for &(Account { line, item }, amount) in balances {
                total[case].add(item, amount);
                by_line.entry(line).or_default()[case].add(item, amount);
                if let Item::Bytes(_, arrays) = item {
                    by_array.entry(arrays).or_default()[case].add(item, amount);
                }
            }
        }
        let arrays = by_array.into_iter().map(|(arrays, cases)| {
            let names: Vec<&str> = arrays.dram_indices().map(|index| array_names[index].as_str()).collect();
            (names.join(" or "), cases)
        });
        let mut texts = BTreeMap::new();
        let shares = by_line.into_iter().map(|(line, cases)| {
            let texts: &Vec<String> = texts.entry(line.file).or_insert_with(|| lines.texts(line.file));
            let text = texts.get((line.number as usize).wrapping_sub(1)).map_or("", |text| text.trim());
            LineShare { file: lines.file(line).to_owned(), number: line.number, text: text.to_owned(), cases }
        });
        let (file, function) = (lines.main_file().to_owned(), function.to_owned());
        Report {
            file,
            function,
            work_items: None,
            total,
            arrays: arrays.collect(),
            lines: shares.collect(),
            floats_as_data: false,
        }
    }
}
