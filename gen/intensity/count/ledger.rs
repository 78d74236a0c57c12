//! The accounts that costs are booked to: one for each kind of cost on each line.

use std::collections::BTreeMap;

use crate::intensity::ir::{Direction, Operation};
use crate::intensity::source::Line;
use crate::intensity::value::Arrays;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Operation(Operation),
    Bytes(Direction, Arrays),
}

impl Item {
    /// The totals by which two costs are compared. The rules name the first two; the rest only make ties definite.
    pub(super) const RANKING: [fn(Item) -> bool; 5] = [
        |item| matches!(item, Item::Operation(_)),
        |item| matches!(item, Item::Bytes(..)),
        |item| matches!(item, Item::Bytes(Direction::Write, _)),
        |item| matches!(item, Item::Operation(Operation::Arithmetic { .. })),
        |item| matches!(item, Item::Operation(Operation::Comparison)),
    ];
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Account {
    pub line: Line,
    pub item: Item,
}

#[derive(Default)]
pub(super) struct Ledger {
    accounts: Vec<Account>,
    numbers: BTreeMap<Account, usize>,
}

impl Ledger {
    pub fn number(&mut self, account: Account) -> usize {
        *self.numbers.entry(account).or_insert_with(|| {
            self.accounts.push(account);
            self.accounts.len() - 1
        })
    }

    pub fn account(&self, number: usize) -> Account {
        self.accounts[number]
    }
}
