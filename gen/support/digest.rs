//! SHA-256 of a list of fields.

use serde::Serialize;
use sha2::{Digest as _, Sha256};

/// Each field's length counts too, so no two lists run together into the same bytes.
#[derive(Default)]
pub struct Digest(Sha256);

impl Digest {
    pub const HEX_DIGITS: usize = 64;

    pub fn of(fields: &[&[u8]]) -> String {
        let mut digest = Self::default();
        fields.iter().for_each(|field| digest.add(field));
        digest.hex()
    }

    pub fn of_json(value: &impl Serialize) -> serde_json::Result<String> {
        Ok(Self::of(&[&serde_json::to_vec(value)?]))
    }

    pub fn add(&mut self, field: &[u8]) {
        self.0.update((field.len() as u64).to_le_bytes());
        self.0.update(field);
    }

    pub fn hex(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
