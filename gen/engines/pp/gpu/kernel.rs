//! The OpenCL source, fitted to a job and to a device.

use anyhow::Result;
use askama::Template;

use super::job::{Arithmetic, Job, TOTAL_DIGITS};
use crate::kernels::pp::order::LEAF;
use crate::runtime::opencl::DeviceInfo;

pub const NAME: &str = "add_pairs";

const MOST_THREADS: usize = 256;
/// More would leave room for fewer work-groups at a time.
const MOST_LOCAL_BYTES: u64 = 48 << 10;
/// A compiler may keep some local memory for itself.
const SPARE_LOCAL_BYTES: u64 = 256;
/// As many as local memory has banks.
pub const MOST_COPIES: u32 = 32;
/// Sums of larger terms would overflow one digit too often.
const LARGEST_ONE_DIGIT_TERM: u64 = 1 << 24;

/// What a kernel may assume of its tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variant {
    /// The rows are a whole leaf of one weight, and the columns have one weight.
    pub is_counted: bool,
    /// The tile's pairs reach more bins than local memory holds, so it is one of several windows.
    pub is_clipped: bool,
}

impl Variant {
    /// Columns in one turn of the loop. A clipped tile skips columns, so they cannot overlap anyway.
    fn unroll(&self) -> u32 {
        if self.is_clipped { 1 } else { 4 }
    }
}

/// A work-group on one device.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub threads: usize,
    local_words: u32,
    /// Its compiler takes NVIDIA's assembly language.
    has_ptx: bool,
}

impl Shape {
    pub fn new(device: &DeviceInfo) -> Self {
        let local_bytes = device.local_bytes.min(MOST_LOCAL_BYTES).saturating_sub(SPARE_LOCAL_BYTES);
        Self {
            threads: 1 << device.group_threads.clamp(1, MOST_THREADS).ilog2(),
            local_words: local_bytes as u32 / 4,
            has_ptx: device.platform == "NVIDIA CUDA",
        }
    }

    fn held(&self) -> usize {
        LEAF / self.threads
    }
}

/// A sum in local memory.
struct LocalSum {
    digits: u32,
    can_overflow: bool,
}

impl LocalSum {
    fn of(largest_term: u64) -> Self {
        Self {
            digits: if largest_term <= LARGEST_ONE_DIGIT_TERM { 1 } else { 2 },
            can_overflow: largest_term > i32::MAX as u64 / (LEAF * LEAF) as u64,
        }
    }
}

/// How local memory is shared out: a plane for each digit of each sum.
pub struct Planes {
    sums: LocalSum,
    moments: LocalSum,
    /// For bins, in each plane.
    pub words: u32,
}

impl Planes {
    pub fn new(job: &Job, shape: &Shape, is_counted: bool) -> Self {
        let product = if is_counted { 1 } else { job.largest_product };
        let (sums, none) = (LocalSum::of(product), LocalSum { digits: 0, can_overflow: false });
        let moments = if job.moments { LocalSum::of(product * job.largest_excess()) } else { none };
        let words = (shape.local_words / (sums.digits + moments.digits))
            .saturating_sub(MOST_COPIES)
            .clamp(1, job.bins * MOST_COPIES);
        Self { sums, moments, words }
    }
}

#[derive(Template)]
#[template(path = "gpu/pairs.cl")]
struct Source<'a> {
    job: &'a Job,
    shape: &'a Shape,
    variant: Variant,
    planes: Planes,
}

pub fn source(job: &Job, shape: &Shape, variant: Variant) -> Result<String> {
    Ok(Source { job, shape, variant, planes: Planes::new(job, shape, variant.is_counted) }.render()?)
}
