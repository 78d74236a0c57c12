//! How a RAM with one write port and one read port maps to 7-series primitives, by Yosys's own costs.

/// A block RAM's word widths; each is half as deep as the one before.
const WIDTHS: [u32; 7] = [1, 2, 4, 9, 18, 36, 72];
/// Each of these bits has its own write enable, so banks can share a wide word.
const BYTE_BITS: u32 = 9;

pub struct BlockMapping {
    pub blocks: u32,
    /// Of one block.
    pub bram18: u32,
    pub word_bits: u32,
    pub banks: u32,
}

struct Primitive {
    bram18: u32,
    cost: u32,
    /// How many of `WIDTHS` it has, from the narrowest.
    widths: usize,
}

/// A RAMB18, a RAMB36, and two of those in cascade.
const PRIMITIVES: [Primitive; 3] = [
    Primitive { bram18: 1, cost: 129, widths: 6 },
    Primitive { bram18: 2, cost: 257, widths: 7 },
    Primitive { bram18: 4, cost: 513, widths: 1 },
];

/// The cheapest way to build it from block RAM.
pub fn block(width: u32, depth: u32) -> BlockMapping {
    let shapes = PRIMITIVES.iter().flat_map(|primitive| {
        (0..).zip(&WIDTHS[..primitive.widths]).map(move |(halvings, &word)| {
            let banks = depth.div_ceil((16384 * primitive.bram18) >> halvings);
            let blocks = (banks * width.next_multiple_of(word.min(BYTE_BITS))).div_ceil(word);
            let steering = if banks > 1 { (banks - 1) * width + banks } else { 0 };
            (
                blocks * primitive.cost + steering / 2,
                BlockMapping { blocks, bram18: primitive.bram18, word_bits: word, banks },
            )
        })
    });
    shapes.min_by_key(|(cost, _)| *cost).map(|(_, mapping)| mapping).expect("there are primitives")
}

/// Four LUTs hold 32 words of 6 bits, or 64 of 3.
pub fn distributed_word_bits(depth: u32) -> u32 {
    if depth <= 32 { 6 } else { 3 }
}

/// The LUTs and the banks of a distributed RAM.
pub fn distributed(width: u32, depth: u32) -> (u32, u32) {
    let banks = depth.div_ceil(64);
    (4 * width.div_ceil(distributed_word_bits(depth)) * banks, banks)
}
