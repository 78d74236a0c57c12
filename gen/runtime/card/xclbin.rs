//! The file that `v++` links for an Alveo. Its layout is that of XRT's xclbin.h.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::boards::Clock;

const MAGIC: &[u8] = b"xclbin2\0";
const MOST_BYTES: u64 = 1 << 30;
// Offsets in `axlf`.
const LENGTH: usize = 304;
const SECTION_COUNT: usize = 448;
const SECTIONS: usize = 456;
const SECTION_BYTES: usize = 40;
const CLOCK_FREQ_TOPOLOGY: u32 = 11;
const CLOCK_BYTES: usize = 136;
/// The type of the clock that drives `ap_clk`. The one called the kernel's drives `ap_clk_2`.
const CT_DATA: u8 = 1;

pub struct Xclbin {
    /// Every section lies within them.
    pub bytes: Vec<u8>,
    /// `v++` lowers it if timing is not met. A platform with a fixed clock states none.
    pub clock: Option<Clock>,
}

impl Xclbin {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, mut bytes) = (path.display(), Vec::new());
        let file = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        file.with_context(|| format!("cannot read {name}"))?;
        ensure!(bytes.starts_with(MAGIC), "{name} is no xclbin; `make xclbin` in an exported folder links one");
        ensure!(bytes.len() as u64 <= MOST_BYTES, "{name} has over {} MiB, which no xclbin has", MOST_BYTES >> 20);
        let sections = sections(&bytes).with_context(|| format!("{name} is cut off or damaged; copy it again"))?;
        let clock = sections.iter().find(|(kind, _)| *kind == CLOCK_FREQ_TOPOLOGY).and_then(|(_, it)| data_clock(it));
        Ok(Self { bytes, clock })
    }
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

/// Each with its kind.
fn sections(file: &[u8]) -> Option<Vec<(u32, &[u8])>> {
    let size = |bytes, at| usize::try_from(u64::from_le_bytes(field(bytes, at)?)).ok();
    let file = file.get(..size(file, LENGTH)?)?;
    let count = u32::from_le_bytes(field(file, SECTION_COUNT)?) as usize;
    let headers = file.get(SECTIONS..)?.get(..count.checked_mul(SECTION_BYTES)?)?;
    let section = |it| Some((u32::from_le_bytes(field(it, 0)?), file.get(size(it, 24)?..)?.get(..size(it, 32)?)?));
    headers.chunks(SECTION_BYTES).map(section).collect()
}

fn data_clock(topology: &[u8]) -> Option<Clock> {
    let (count, clocks) = topology.split_first_chunk()?;
    let mut clocks = clocks.as_chunks::<CLOCK_BYTES>().0.iter().take(u16::from_le_bytes(*count).into());
    let [low, high, ..] = *clocks.find(|clock| clock[2] == CT_DATA)?;
    Clock::try_from(f64::from(u16::from_le_bytes([low, high]))).ok()
}
