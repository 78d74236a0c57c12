//! Turns a query's hits into alignments, with as few jobs as their windows allow.

use anyhow::Result;

use super::selection::Candidate;
use crate::align::alignment::Alignment;
use crate::align::sequence::Sequence;
use crate::align::work::{Oriented, Query, Work};
use crate::engines::sw::SwEngine;
use crate::engines::sw::design::TRACE_JOB_BYTES;
use crate::kernels::sw::path::Path;
use crate::kernels::sw::traceback::{self, Step};
use crate::kernels::sw::window::Window;

/// A hit on its way to being an alignment.
struct Piece {
    /// Its place among the hits.
    index: usize,
    window: Window,
    /// The codes of the window's rows.
    target: Vec<u8>,
}

impl Work<'_> {
    pub(super) fn alignments(
        &self,
        engine: &mut dyn SwEngine,
        query: &Query,
        hits: &[(Candidate, Sequence)],
    ) -> Result<Vec<Alignment>> {
        let Work { design, alphabet, .. } = self;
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
            for (piece, steps) in pieces.iter().zip(self.steps(engine, oriented, &pieces)?) {
                let (Candidate { hit, strand, .. }, target) = &hits[piece.index];
                let codes = &oriented.codes[..piece.window.query.end];
                self.confirm(hit.score, [codes, &piece.target], &steps, [&query.sequence.name, &target.name])?;
                let alignment = Alignment::traced(
                    alphabet,
                    &Path::of_steps(*hit, &steps),
                    *strand,
                    &oriented.letters,
                    &target.letters,
                );
                alignments.push((piece.index, alignment));
            }
        }
        alignments.sort_by_key(|(index, _)| *index);
        Ok(alignments.into_iter().map(|(_, alignment)| alignment).collect())
    }

    fn steps(&self, engine: &mut dyn SwEngine, query: &Oriented, pieces: &[Piece]) -> Result<Vec<Vec<Step>>> {
        let (empty, rest) = pieces.split_at(pieces.partition_point(|piece| piece.window.is_empty()));
        let mode = self.design.mode;
        let along_border =
            |piece: &Piece| traceback::walk(mode, piece.target.len(), piece.window.query.len(), |_, _| 0);
        let mut steps: Vec<_> = empty.iter().map(along_border).collect();
        let windows: Vec<_> = rest.iter().map(|piece| piece.window.clone()).collect();
        for (members, columns) in self.design.core.trace_jobs(&windows, TRACE_JOB_BYTES) {
            let job = &rest[members];
            let targets: Vec<&[u8]> = job.iter().map(|piece| &piece.target[..]).collect();
            let ends: Vec<usize> = job.iter().map(|piece| piece.window.query.end - columns.start).collect();
            steps.extend(self.trace(engine, &query.codes[columns], &targets, &ends)?);
        }
        Ok(steps)
    }
}
