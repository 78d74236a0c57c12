//! What a long computation tells its caller on the way.

use std::collections::HashSet;
use std::sync::Mutex;

use crate::contract::Core;

pub trait Observer: Sync {
    /// Something that a user should hear.
    fn note(&self, _text: &str) {}

    /// The design that will run, whether it was sized from the input, and about how many cycles the work takes it.
    fn planned(&self, _design: &dyn Core, _is_sized: bool, _cycles: f64) {}

    /// So many more cells or pairs are to be done.
    fn expect(&self, _updates: u64) {}

    /// So many more are done.
    fn advance(&self, _updates: u64) {}
}

/// Nobody listens.
impl Observer for () {}

/// Keeps the notes.
impl Observer for Mutex<Vec<String>> {
    fn note(&self, text: &str) {
        self.lock().iter_mut().for_each(|notes| notes.push(text.to_owned()));
    }
}

/// Gives `step` a list for its notes, and passes them on even if it fails: they often say why.
pub fn with_notes<T>(observer: &dyn Observer, step: impl FnOnce(&mut Vec<String>) -> T) -> T {
    let mut notes = Vec::new();
    let result = step(&mut notes);
    notes.iter().for_each(|note| observer.note(note));
    result
}

/// Lets the first of several like runs speak for them all: each note is heard once, and the work is announced whole.
pub struct Repeating<'a> {
    pub observer: &'a dyn Observer,
    pub heard: &'a Mutex<HashSet<String>>,
    /// How many runs this one stands for.
    pub times: usize,
}

impl Observer for Repeating<'_> {
    fn note(&self, text: &str) {
        if self.heard.lock().is_ok_and(|mut heard| heard.insert(text.to_owned())) {
            self.observer.note(text);
        }
    }

    fn planned(&self, design: &dyn Core, is_sized: bool, cycles: f64) {
        if self.times > 0 {
            self.observer.planned(design, is_sized, cycles * self.times as f64);
        }
    }

    fn expect(&self, updates: u64) {
        self.observer.expect(updates.saturating_mul(self.times as u64));
    }

    fn advance(&self, updates: u64) {
        self.observer.advance(updates);
    }
}
