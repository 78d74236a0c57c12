//! The 64-bit words of an array's command list, and of a set of particles.

pub const FIRST_BITS: u32 = 20;
pub const COUNT_BITS: u32 = 12;
pub const BIN_BITS: u32 = 15;
/// Of each coordinate.
pub const FIELD_BITS: u32 = 20;
/// Below the coordinates.
pub const SPARE_BITS: u32 = 4;
/// In one set.
pub const MOST_PARTICLES: u32 = 1 << FIRST_BITS;
/// In one command.
pub const LONGEST_RUN: u32 = 1 << COUNT_BITS;
/// Particles are fetched in aligned groups of so many.
pub const GROUP: u32 = 8;

const KIND_BITS: u32 = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// Puts particles of set_a into the lanes.
    Hold = 1,
    /// The same, and pairs them with each other.
    HoldAndPair = 2,
    /// Pairs particles of set_b with those that are held.
    Pass = 3,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Run {
    pub kind: Kind,
    pub first: u32,
    pub count: u32,
    /// The window: the lowest and the highest bin that its pairs may fall in.
    pub low: u32,
    pub high: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    /// The point from which the hardware checks the windows of the next held particles.
    Centre([u32; 3]),
    Run(Run),
}

/// A particle's word, which is also the command that makes it the centre.
pub fn place_word([x, y, z]: [u32; 3]) -> u64 {
    (u64::from(x) | u64::from(y) << FIELD_BITS | u64::from(z) << (2 * FIELD_BITS)) << SPARE_BITS
}

impl Run {
    pub fn word(self) -> u64 {
        let Self { kind, first, count, low, high } = self;
        let fields = [(high, BIN_BITS), (low, BIN_BITS), (count - 1, COUNT_BITS), (first, FIRST_BITS)];
        fields.into_iter().fold(0, |word, (field, bits)| word << bits | u64::from(field)) << KIND_BITS | kind as u64
    }

    pub fn members(self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    /// How often its particles are fetched.
    pub fn fetches(self) -> u64 {
        1 + u64::from(self.kind == Kind::HoldAndPair)
    }

    /// What is fetched for it, once.
    pub fn items(self) -> u32 {
        (self.first % GROUP + self.count).next_multiple_of(GROUP)
    }
}

impl Command {
    pub fn of(word: u64) -> Self {
        let field = |from: u32, bits: u32| (word >> from & ((1 << bits) - 1)) as u32;
        let kind = match field(0, KIND_BITS) {
            0 => return Self::Centre([0, 1, 2].map(|axis| field(SPARE_BITS + axis * FIELD_BITS, FIELD_BITS))),
            1 => Kind::Hold,
            2 => Kind::HoldAndPair,
            _ => Kind::Pass,
        };
        Self::Run(Run {
            kind,
            first: field(KIND_BITS, FIRST_BITS),
            count: field(KIND_BITS + FIRST_BITS, COUNT_BITS) + 1,
            low: field(u64::BITS - 2 * BIN_BITS, BIN_BITS),
            high: field(u64::BITS - BIN_BITS, BIN_BITS),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_laid_out_as_the_manual_says() {
        let run = Run { kind: Kind::Pass, first: 5, count: 3, low: 1, high: 0x7fff };
        assert_eq!(run.word(), 3 | 5 << 2 | 2 << 22 | 1 << 34 | 0x7fff << 49);
        assert_eq!(Command::of(run.word()), Command::Run(run));
        assert_eq!(place_word([1, 2, 0xfffff]), 0xffff_f000_0200_0010);
        assert_eq!(Command::of(0xffff_f000_0200_0010), Command::Centre([1, 2, 0xfffff]));
    }
}
