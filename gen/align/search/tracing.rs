//! Turns a query's hits into alignments, with as few jobs as their windows allow.

use std::ops::Range;

use anyhow::Result;

use super::Search;
use super::selection::Candidate;
use crate::align::alignment::Alignment;
use crate::align::sequence::Sequence;
use crate::align::work::{Oriented, Query, Work};
use crate::kernels::sw::scan::ScanDesign;
use crate::kernels::sw::traceback::{self, Step};
use crate::kernels::sw::window::Window;

/// Windows share a job up to this many bytes of directions.
const JOB_BYTES: u64 = 16 << 20;

/// A hit on its way to being an alignment.
struct Piece {
    /// Its place among the hits.
    index: usize,
    window: Window,
    /// The codes of the window's rows.
    target: Vec<u8>,
}

/// How many of the first windows share a job, and its columns. A wider window gives the same alignment,
/// so they may, while that costs at most twice what a job for each would.
fn next_job(design: &ScanDesign, pieces: &[Piece]) -> (usize, Range<usize>) {
    let bytes = |columns: usize, rows: usize| design.all_direction_bytes(columns as u64, rows as u64 + 1);
    let (mut count, mut columns, mut rows, mut apart) = (0, pieces[0].window.query.clone(), 0, 0);
    for Piece { window, .. } in pieces {
        let wider = columns.start.min(window.query.start)..columns.end.max(window.query.end);
        rows += window.target.len() + 1;
        apart += bytes(window.query.len(), window.target.len());
        if count > 0 && bytes(wider.len(), rows) > JOB_BYTES.min(2 * apart) {
            break;
        }
        (count, columns) = (count + 1, wider);
    }
    (count, columns)
}

impl Search<'_> {
    pub(super) fn trace(&mut self, query: &Query, hits: &[(Candidate, Sequence)]) -> Result<Vec<Alignment>> {
        let Work { design, alphabet, .. } = self.work;
        let mut alignments = Vec::new();
        for oriented in &query.strands {
            let mut pieces = Vec::new();
            for (index, (candidate, target)) in hits.iter().enumerate() {
                if candidate.strand == oriented.strand {
                    let window = oriented.ceiling.window(design.mode, candidate.hit);
                    let codes = alphabet.encode(&target.letters[window.target.clone()]);
                    pieces.push(Piece { index, window, target: codes });
                }
            }
            // Like widths come together, and windows without cells come first.
            pieces.sort_by_key(|piece| (!piece.window.is_empty(), piece.window.query.end));
            for (piece, steps) in pieces.iter().zip(self.steps(oriented, &pieces)?) {
                let (Candidate { hit, strand, .. }, target) = &hits[piece.index];
                let codes = &oriented.codes[..piece.window.query.end];
                self.work.confirm(hit.score, [codes, &piece.target], &steps, [&query.sequence.name, &target.name])?;
                let alignment = Alignment::traced(alphabet, *hit, *strand, &oriented.letters, &target.letters, &steps);
                alignments.push((piece.index, alignment));
            }
        }
        alignments.sort_by_key(|(index, _)| *index);
        Ok(alignments.into_iter().map(|(_, alignment)| alignment).collect())
    }

    fn steps(&mut self, query: &Oriented, pieces: &[Piece]) -> Result<Vec<Vec<Step>>> {
        let (empty, mut rest) = pieces.split_at(pieces.partition_point(|piece| piece.window.is_empty()));
        let mode = self.work.design.mode;
        let along_border =
            |piece: &Piece| traceback::walk(mode, piece.target.len(), piece.window.query.len(), |_, _| 0);
        let mut steps: Vec<_> = empty.iter().map(along_border).collect();
        while !rest.is_empty() {
            let (count, columns) = next_job(self.work.design, rest);
            let job;
            (job, rest) = rest.split_at(count);
            let targets: Vec<&[u8]> = job.iter().map(|piece| &piece.target[..]).collect();
            let ends: Vec<usize> = job.iter().map(|piece| piece.window.query.end - columns.start).collect();
            steps.extend(self.work.trace(self.engine, &query.codes[columns], &targets, &ends)?);
        }
        Ok(steps)
    }
}
