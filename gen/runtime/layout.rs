//! Where a job's buffers lie in a device's memory.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;

use crate::contract::interface::{ArgumentKind, BUFFER_ALIGNMENT, Interface};
use crate::contract::job::{Buffer, BufferKey, Job};

const ALIGNMENT: u64 = BUFFER_ALIGNMENT as u64;
const PAGE: u64 = 4096;

/// The most that `Placement::Aligned` spends on a buffer beyond its length.
const OVERHEAD_BYTES: u64 = 2 * PAGE;

/// What a job's buffers may add up to, in a channel of this size.
pub fn job_bytes(interface: &Interface, channel_bytes: u64) -> u64 {
    channel_bytes.saturating_sub(interface.arguments.len() as u64 * OVERHEAD_BYTES)
}

/// Every placement leaves a gap after each buffer, so that the simulator sees an overrun.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Each buffer starts a page, as for real work.
    Aligned,
    /// Each buffer lies across a 4 KiB boundary, at a seeded point.
    AcrossPages(u64),
    /// The same across multiples of 4 GiB, as far as the memory has them.
    Across4Gib(u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Both,
}

/// One buffer in memory.
#[derive(Debug, Clone)]
pub struct Region {
    pub name: String,
    pub port: usize,
    pub address: u64,
    /// With its padding.
    pub bytes: u64,
    /// What the kernel may do with it.
    pub access: Access,
    pub key: Option<BufferKey>,
    /// An earlier job left it there.
    pub is_resident: bool,
}

impl Region {
    /// Whether this region already has the contents that `wanted` is to have.
    pub fn holds(&self, wanted: &Region) -> bool {
        self.key.is_some() && (self.key, self.port, self.bytes) == (wanted.key, wanted.port, wanted.bytes)
    }

    /// With the gap that follows it.
    fn end(&self) -> u64 {
        self.address + self.bytes + ALIGNMENT
    }
}

/// A region for each of a job's buffers, in the job's order.
#[derive(Debug, Clone)]
pub struct MemoryMap {
    pub regions: Vec<Region>,
}

impl MemoryMap {
    /// `memory` gives each port's addresses. `taken` is what must stay there, which the job shares where a key matches.
    pub fn new(
        interface: &Interface,
        job: &Job,
        placement: Placement,
        memory: impl Fn(usize) -> Range<u64>,
        mut taken: Vec<&Region>,
    ) -> Result<Self> {
        taken.sort_by_key(|region| region.address);
        let mut regions =
            job.buffers.iter().map(|named| unplaced(interface, job, named)).collect::<Result<Vec<_>>>()?;
        let room_for_all = regions.iter().map(|region| region.bytes + 2 * OVERHEAD_BYTES).sum();
        let mut random = match placement {
            Placement::Aligned => Rng::with_seed(0),
            Placement::AcrossPages(seed) | Placement::Across4Gib(seed) => Rng::with_seed(seed),
        };
        let mut first_free = HashMap::new();
        for region in &mut regions {
            if let Some(same) = taken.iter().find(|other| other.holds(region)) {
                (region.address, region.is_resident) = (same.address, true);
                continue;
            }
            let range = memory(region.port);
            let free = first_free.entry(range.start).or_insert(range.start);
            let before_boundary = match placement {
                Placement::Aligned => 0,
                _ => ALIGNMENT * random.u64(1..(region.bytes / ALIGNMENT).max(2)),
            };
            let earliest = *free + before_boundary;
            let far = matches!(placement, Placement::Across4Gib(_))
                .then(|| far_boundary(earliest..range.end.saturating_sub(room_for_all), &mut random));
            region.address = far.flatten().unwrap_or(earliest.next_multiple_of(PAGE)) - before_boundary;
            for other in &taken {
                if other.address < region.end() && region.address < other.end() {
                    region.address = other.end().next_multiple_of(PAGE);
                }
            }
            ensure!(
                region.address + region.bytes <= range.end,
                "the job's buffers do not fit in the {} MiB behind memory port {}; use a smaller job",
                (range.end - range.start) >> 20,
                region.port
            );
            *free = region.end();
        }
        Ok(Self { regions })
    }

    /// The value of a pointer argument.
    pub fn address(&self, name: &str) -> u64 {
        self.regions.iter().find(|region| region.name == name).map_or(0, |region| region.address)
    }
}

fn unplaced(interface: &Interface, job: &Job, (name, buffer): &(String, Buffer)) -> Result<Region> {
    let kind = interface.arguments.iter().find(|argument| argument.name == *name).map(|argument| argument.kind);
    let Some(ArgumentKind::Pointer { port }) = kind else { bail!("the kernel has no buffer named '{name}'") };
    let access = if matches!(buffer, Buffer::Input(_)) { Access::Read } else { Access::Both };
    let bytes = (buffer.bytes() as u64).next_multiple_of(ALIGNMENT);
    Ok(Region { name: name.clone(), port, address: 0, bytes, access, key: job.key(name), is_resident: false })
}

/// A multiple of 4 GiB, or of a higher power of two so that the carry runs further.
fn far_boundary(within: Range<u64>, random: &mut Rng) -> Option<u64> {
    let multiple_of = |bits: u32| within.start.checked_next_multiple_of(1 << bits).filter(|at| within.contains(at));
    multiple_of(random.u32(32..64)).or_else(|| multiple_of(32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::interface::Argument;

    fn place(placement: Placement, memory: Range<u64>) -> Result<Vec<Region>> {
        let pointer = |name: &str, port| Argument {
            offset: 0,
            name: name.to_owned(),
            kind: ArgumentKind::Pointer { port },
            description: String::new(),
        };
        let interface = Interface {
            kernel: "test",
            name: "test".to_owned(),
            format_version: 1,
            fingerprint: String::new(),
            parameters: Vec::new(),
            axi_width: 64,
            ports: 2,
            arguments: vec![pointer("a", 0), pointer("b", 1), pointer("c", 0)],
            streams: Vec::new(),
            errors: Vec::new(),
        };
        let buffers = [("a", Buffer::Input(vec![0; 65])), ("b", Buffer::Output(4096)), ("c", Buffer::Scratch(9000))];
        let job = Job { buffers: buffers.map(|(name, buffer)| (name.to_owned(), buffer)).into(), ..Job::default() };
        Ok(MemoryMap::new(&interface, &job, placement, |_| memory.clone(), Vec::new())?.regions)
    }

    fn crosses(region: &Region, boundary: u64) -> bool {
        region.address / boundary != (region.address + region.bytes - 1) / boundary
    }

    #[test]
    fn aligned_buffers_start_pages_and_never_touch() {
        let regions = place(Placement::Aligned, 0..1 << 20).unwrap();
        let spans: Vec<_> = regions.iter().map(|region| (region.address, region.bytes)).collect();
        assert_eq!(spans, [(0, 128), (4096, 4096), (12288, 9024)]);
    }

    #[test]
    fn awkward_placements_cross_their_boundaries() {
        for seed in 0..200 {
            for (placement, boundary) in [(Placement::AcrossPages(seed), PAGE), (Placement::Across4Gib(seed), 1 << 32)]
            {
                let regions = place(placement, 0..u64::MAX).unwrap();
                assert!(regions.iter().all(|region| crosses(region, boundary) && region.address % ALIGNMENT == 0));
                assert!(regions.windows(2).all(|pair| pair[0].address + pair[0].bytes < pair[1].address));
            }
        }
    }

    #[test]
    fn a_small_memory_falls_back_to_pages() {
        let regions = place(Placement::Across4Gib(1), 0..1 << 20).unwrap();
        assert!(regions.iter().all(|region| crosses(region, PAGE)));
    }

    #[test]
    fn a_job_larger_than_the_memory_is_refused() {
        assert!(place(Placement::Aligned, 0..16384).unwrap_err().to_string().contains("do not fit"));
    }
}
