//! Sequences in, best cells and paths out.

pub mod cpu;
mod pieces;
mod scan;
pub mod shared;

use anyhow::{Result, ensure};

use self::cpu::AlignCpu;
use self::scan::ScanEngine;
use self::shared::SharedScan;
use super::engine::Crew;
use super::worker::Opened;
use super::{Engine, Observer};
use crate::contract::job::BufferKey;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::scan::ScanDesign;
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

impl Engine {
    /// `traceback_bytes` is the most that one traceback's directions may take at a time.
    pub(crate) fn for_sw<'a>(
        &'a mut self,
        design: &'a ScanDesign,
        traceback_bytes: u64,
        observer: &'a dyn Observer,
    ) -> Result<Box<dyn SwEngine + 'a>> {
        let way_out = "a GPU runs only histogram and spectrum; align with --engine model, sim or card";
        ensure!(!self.has_gpu(), Usage(way_out.to_owned()));
        let employ = |opened: &'a mut Opened| -> Box<dyn SwEngine + 'a> {
            let host = AlignCpu { scoring: &design.scoring, mode: design.mode, traceback_bytes, observer };
            match opened {
                Opened::Core(device, _) => Box::new(ScanEngine { design, device, host, host_pairs: 0 }),
                Opened::Cpu | Opened::Gpu(_) => Box::new(host),
            }
        };
        Ok(match self.crew(design, observer, employ)? {
            Crew::One(engine) => engine,
            Crew::Several(pool) => Box::new(SharedScan { pool, round: design.arrays as usize, observer }),
        })
    }
}
