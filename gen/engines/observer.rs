//! What a long computation tells its caller on the way.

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
