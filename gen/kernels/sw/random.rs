//! Seeded sequences of codes, for the cores' cases and for tests.

use fastrand::Rng;

pub fn sequence(length: usize, letters: u8, random: &mut Rng) -> Vec<u8> {
    (0..length).map(|_| random.u8(..letters)).collect()
}

/// With substitutions, insertions and deletions.
pub fn mutated(original: &[u8], letters: u8, random: &mut Rng) -> Vec<u8> {
    let (mut changed, mut rest) = (Vec::new(), original);
    while !rest.is_empty() {
        let kept = random.usize(1..12).min(rest.len());
        changed.extend(&rest[..kept]);
        changed.extend(sequence(random.usize(..4), letters, random));
        rest = &rest[(kept + random.usize(..4)).min(rest.len())..];
    }
    changed
}
