//! Sequences in, best cells and paths out.

pub mod cpu;
pub mod design;
mod filter;
pub mod grouping;
pub mod listed;
pub mod marks;
mod pieces;
pub mod plan;
pub mod sample;
mod scan;
pub mod shared;

use anyhow::{Result, ensure};

use self::cpu::{AlignCpu, Sieve};
use self::design::{SwCore, SwDesign};
use self::filter::FilterEngine;
use self::marks::Marker;
use self::scan::ScanEngine;
use self::shared::{SharedFilter, SharedScan};
use super::engine::Crew;
use super::worker::Opened;
use super::{Engine, Observer};
use crate::contract::job::BufferKey;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::scoring::Mode;
use crate::kernels::sw::traceback::Step;
use crate::support::errors::Usage;

/// Sequences are codes, and none is empty.
pub trait SwEngine: Send {
    /// The best cell of every pair, by query and then by target. Targets that will come again have a key.
    fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]], key: Option<BufferKey>) -> Result<Vec<Vec<Hit>>>;

    /// For each target, the steps that end at its last letter and at that many letters of the query.
    fn trace(&mut self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>>;

    /// How many pairs the host has traced back in the hardware's place. None without hardware.
    fn host_pairs(&self) -> Option<u64> {
        None
    }
}

fn letters(sequences: &[&[u8]]) -> usize {
    sequences.iter().map(|sequence| sequence.len()).sum()
}

/// Who does what in an alignment.
pub struct Aligners<'a> {
    /// Narrows the pairs down, if anything does.
    pub marker: Option<Box<dyn Marker + 'a>>,
    /// Scores and traces back. The host does, if no hardware can.
    pub hardware: Option<Box<dyn SwEngine + 'a>>,
    pub host: AlignCpu<'a>,
}

impl Engine {
    fn refuse_gpu(&self) -> Result<()> {
        let refusal = "a GPU runs only histogram and spectrum; align with --engine model, sim or card";
        ensure!(!self.has_gpu(), Usage(refusal.to_owned()));
        Ok(())
    }

    /// `traceback_bytes` is the most that one traceback's directions may take at a time.
    pub(crate) fn for_sw<'a>(
        &'a mut self,
        design: &'a SwDesign,
        traceback_bytes: u64,
        observer: &'a dyn Observer,
    ) -> Result<Aligners<'a>> {
        self.refuse_gpu()?;
        let SwDesign { core, scoring, mode, .. } = design;
        let host = AlignCpu { scoring, mode: *mode, traceback_bytes, observer };
        let mut aligners = Aligners { marker: None, hardware: None, host };
        match core {
            _ if self.is_model() => aligners.marker = (*mode == Mode::Local).then(|| Box::new(Sieve::new(host)) as _),
            SwCore::Scan(design) => {
                let employ = |opened: &'a mut Opened| -> Box<dyn SwEngine + 'a> {
                    match opened {
                        Opened::Core(device, _) => Box::new(ScanEngine { design, device, host, host_pairs: 0 }),
                        Opened::Cpu | Opened::Gpu(_) => Box::new(host),
                    }
                };
                aligners.hardware = Some(match self.crew(design, observer, employ)? {
                    Crew::One(engine) => engine,
                    Crew::Several(pool) => Box::new(SharedScan { pool, round: design.arrays as usize, observer }),
                });
            }
            SwCore::Filter(design) => {
                let employ = |opened: &'a mut Opened| -> Box<dyn Marker + 'a> {
                    match opened {
                        Opened::Core(device, _) => Box::new(FilterEngine { design, scoring, device, observer }),
                        Opened::Cpu | Opened::Gpu(_) => Box::new(Sieve::new(host)),
                    }
                };
                aligners.marker = Some(match self.crew(design, observer, employ)? {
                    Crew::One(marker) => marker,
                    Crew::Several(pool) => Box::new(SharedFilter { pool, design, observer }),
                });
            }
        }
        Ok(aligners)
    }
}
