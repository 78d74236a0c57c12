//! Turns a query's hits into alignments, with as few jobs as their windows allow.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::selection::Candidate;
use super::{Options, Oriented, Query, Run, Search};
use crate::align::alignment::{self, Alignment};
use crate::align::sequence::Sequence;
use crate::align::traceback::{self, Step};
use crate::align::window::Window;
use crate::device::HardwareFault;

/// Windows share a job up to this many bytes of directions.
const JOB_BYTES: u64 = 16 << 20;

/// A hit on its way to being an alignment.
struct Piece<'a> {
    /// Its place among the hits.
    index: usize,
    window: Window,
    /// The codes of the window's rows.
    target: Vec<u8>,
    name: &'a str,
}

impl Options<'_> {
    /// What the kernel writes for a window: whole stripes, and every array's share.
    fn direction_bytes(&self, columns: usize, rows: usize) -> u64 {
        self.design.direction_bytes(columns as u64, rows as u64 + 1) * u64::from(self.design.ports)
    }

    /// How many of the first windows share a job, and its columns. A wider window gives the same alignment,
    /// so they may, while that costs at most twice what a job for each would.
    fn next_job(&self, pieces: &[Piece]) -> (usize, Range<usize>) {
        let most = JOB_BYTES.min(self.max_traceback_mib.saturating_mul(1 << 20));
        let (mut count, mut columns, mut rows, mut apart) = (0, pieces[0].window.query.clone(), 0, 0);
        for Piece { window, .. } in pieces {
            let wider = columns.start.min(window.query.start)..columns.end.max(window.query.end);
            rows += window.target.len() + 1;
            apart += self.direction_bytes(window.query.len(), window.target.len());
            if count > 0 && self.direction_bytes(wider.len(), rows) > most.min(2 * apart) {
                break;
            }
            (count, columns) = (count + 1, wider);
        }
        (count, columns)
    }

    pub(super) fn check_memory(&self, query: &str, target: &str, columns: usize, rows: usize) -> Result<()> {
        let bytes = if columns.min(rows) == 0 { 0 } else { self.direction_bytes(columns, rows) };
        let (needed, limit) = (bytes.div_ceil(1 << 20), self.max_traceback_mib);
        ensure!(
            needed <= limit,
            "the traceback of '{query}' against '{target}' needs {needed} MiB, over the limit of {limit} MiB; \
             pass --score-only for the score and the end alone, or raise --max-traceback-mib"
        );
        Ok(())
    }
}

impl Run<'_> {
    pub(super) fn trace(&mut self, query: &Query, hits: &[(Candidate, Sequence)]) -> Result<Vec<Alignment>> {
        let Search { options, alphabet, .. } = self.search;
        let mut alignments = Vec::new();
        for oriented in &query.strands {
            let mut pieces = Vec::new();
            for (index, (candidate, target)) in hits.iter().enumerate() {
                if candidate.strand == oriented.strand {
                    let window = oriented.ceiling.window(options.design.mode, candidate.hit);
                    options.check_memory(
                        &query.sequence.name,
                        &target.name,
                        window.query.len(),
                        window.target.len(),
                    )?;
                    let codes = alphabet.encode(&target.letters[window.target.clone()]);
                    pieces.push(Piece { index, window, target: codes, name: &target.name });
                }
            }
            // Like widths come together, and windows without cells come first.
            pieces.sort_by_key(|piece| (!piece.window.is_empty(), piece.window.query.end));
            for (piece, steps) in pieces.iter().zip(self.steps(oriented, &pieces)?) {
                let (Candidate { hit, strand, .. }, target) = &hits[piece.index];
                let codes = &oriented.codes[..piece.window.query.end];
                let earned = alignment::earned(&options.design.scoring, codes, &piece.target, &steps);
                if earned != i64::from(hit.score) {
                    let pair = format!("'{}' against '{}'", query.sequence.name, piece.name);
                    let cause = format!("{pair} scored {}, but its directions earn {earned}", hit.score);
                    return Err(HardwareFault(cause).into());
                }
                let alignment = Alignment::traced(alphabet, *hit, *strand, &oriented.letters, &target.letters, &steps);
                alignments.push((piece.index, alignment));
            }
        }
        alignments.sort_by_key(|(index, _)| *index);
        Ok(alignments.into_iter().map(|(_, alignment)| alignment).collect())
    }

    fn steps(&mut self, query: &Oriented, pieces: &[Piece]) -> Result<Vec<Vec<Step>>> {
        let (empty, mut rest) = pieces.split_at(pieces.partition_point(|piece| piece.window.is_empty()));
        let mode = self.search.options.design.mode;
        let along_border =
            |piece: &Piece| traceback::walk(mode, piece.target.len(), piece.window.query.len(), |_, _| 0);
        let mut steps: Vec<_> = empty.iter().map(along_border).collect();
        while !rest.is_empty() {
            let (count, columns) = self.search.options.next_job(rest);
            let job;
            (job, rest) = rest.split_at(count);
            let targets: Vec<&[u8]> = job.iter().map(|piece| &piece.target[..]).collect();
            let ends: Vec<usize> = job.iter().map(|piece| piece.window.query.end - columns.start).collect();
            let cells = targets.iter().map(|target| target.len() as u64 * columns.len() as u64).sum();
            self.updates += cells;
            (self.more_cells)(cells);
            steps.extend(self.engine.trace(&query.codes[columns], &targets, &ends)?);
        }
        Ok(steps)
    }
}
