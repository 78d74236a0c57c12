//! One run of a kernel as plain data, so that any device can run it and any checker can judge it.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};

/// The arguments of one run, by name. A pointer that is not listed is zero, and so is a scalar.
#[derive(Debug, Clone, Default)]
pub struct Job {
    pub buffers: Vec<(String, Buffer)>,
    pub scalars: Vec<(String, u32)>,
    /// The inputs that later jobs will read too. A device keeps them while it has room.
    pub lasting: Vec<(String, BufferKey)>,
    /// Useful cells or pairs.
    pub updates: u64,
    /// About how many cycles it takes behind a perfect memory. Progress bars scale with it.
    pub ideal_cycles: u64,
    /// The most that its data can add to those. Only time-outs count them.
    pub unlucky_cycles: u64,
}

impl Job {
    /// The longest that it can take behind a perfect memory.
    pub fn most_cycles(&self) -> u64 {
        self.ideal_cycles + self.unlucky_cycles
    }

    pub fn scalar(&self, name: &str) -> u32 {
        self.scalars.iter().find(|(known, _)| known == name).map_or(0, |found| found.1)
    }

    pub fn set_scalar(&mut self, name: &str, value: u32) {
        self.scalars.iter_mut().filter(|(known, _)| known == name).for_each(|(_, old)| *old = value);
    }

    pub fn key(&self, buffer: &str) -> Option<BufferKey> {
        self.lasting.iter().find(|(known, _)| known == buffer).map(|found| found.1)
    }

    /// All its buffers together, without their padding.
    pub fn bytes(&self) -> u64 {
        self.buffers.iter().map(|(_, buffer)| buffer.bytes() as u64).sum()
    }
}

/// Stands for the contents of an input: two buffers with one key hold the same bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BufferKey {
    /// The data that it is a part of, such as one file of targets.
    pub whole: u64,
    pub part: [usize; 2],
}

impl BufferKey {
    /// A value of `whole` that no other key has.
    pub fn new_whole() -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        NEXT.fetch_add(1, Ordering::Relaxed)
    }
}

/// Lengths are in bytes. Whoever places a buffer pads it to `BUFFER_ALIGNMENT`.
#[derive(Debug, Clone)]
pub enum Buffer {
    Input(Vec<u8>),
    /// The kernel may read back what it has written there.
    Output(usize),
    /// Written and read by the kernel, and of no interest to the host.
    Scratch(usize),
}

impl Buffer {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Input(contents) => contents.len(),
            Self::Output(bytes) | Self::Scratch(bytes) => *bytes,
        }
    }
}

/// What came back from a run.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// Each `Buffer::Output`, by argument name.
    pub outputs: Vec<(String, Vec<u8>)>,
    /// The names of the errors in the status register.
    pub errors: Vec<String>,
    pub counters: Counters,
}

impl Outcome {
    /// The contents of one `Buffer::Output`.
    pub fn output(&self, name: &str) -> Result<&[u8]> {
        let found = self.outputs.iter().find(|(known, _)| known == name);
        Ok(&found.with_context(|| format!("the job has no output named '{name}'"))?.1)
    }
}

/// The kernel's own counter registers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counters {
    pub cycles: u64,
    pub bytes_read: u64,
    pub bytes_written: u64,
}

/// A job with its golden answer.
pub struct Case {
    pub name: String,
    pub job: Job,
    /// The errors that the status register must show; none for a job that can be done.
    pub errors: Vec<String>,
    pub outputs: Vec<Expected>,
}

/// The golden contents of one output buffer.
pub struct Expected {
    pub argument: String,
    pub bytes: Vec<u8>,
    /// The bits that matter, where the layout leaves some unspecified.
    pub mask: Option<Vec<u8>>,
    /// Given the first wrong bit, the golden bytes and the hardware's, names the cell and both values.
    pub explain: Explain,
}

impl Expected {
    /// The bits that matter in the byte at `index`.
    pub fn mask_at(&self, index: usize) -> u8 {
        self.mask.as_ref().and_then(|mask| mask.get(index)).copied().unwrap_or(u8::MAX)
    }
}

pub type Explain = Box<dyn Fn(usize, &[u8], &[u8]) -> String>;
