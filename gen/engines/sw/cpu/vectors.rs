//! Which vector instructions the processor has.

#[derive(Debug, Clone, Copy)]
pub enum Vectors {
    /// SSE2 or NEON.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    /// The widest last.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [
            (Self::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx512, is_x86_feature_detected!("avx512bw")),
        ];
        all.into_iter().filter_map(|(vectors, is_there)| is_there.then_some(vectors))
    }

    pub fn widest() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    /// Of a vector. Each variant is twice as wide as the one before it.
    pub fn bytes(self) -> usize {
        16 << self as usize
    }
}
