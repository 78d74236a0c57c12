//! What an unrelated read scores on this reference.
//!
//! It is measured, since many scores have no formula: with 2/1/1 even unrelated sequences score in proportion to their
//! length. Seeded reads of the reference's own letters, shuffled, are aligned locally to a sample of it. Their best
//! scores follow Gumbel's distribution, which also says what the whole reference gives. All this runs on the host, so
//! a read's verdict depends neither on the engine nor on the other reads.
//!
//! Two AT-rich sequences score well by chance, and a reference may mix such parts with others. So the sample is sorted
//! by composition, and a read is judged against the part that is most like it.

use std::collections::HashMap;
use std::f64::consts::{LN_10, PI};
use std::sync::Mutex;

use anyhow::Result;
use fastrand::Rng;

use super::composition::{LetterShares, Stretch, pool, sorted};
use crate::align::sequence::Alphabet;
use crate::align::store::Sequences;
use crate::engines::sw::SwEngine;
use crate::engines::sw::cpu::AlignCpu;
use crate::kernels::sw::scoring::{Mode, Scoring};

pub const BEST_QUALITY: f64 = 60.0;
/// A score is significant if an unrelated read reaches it this seldom.
const SIGNIFICANCE: f64 = 1e-5;
const SHUFFLED_READS: usize = 200;
/// The sample is so many stretches of up to so many letters.
const STRETCHES: usize = 256;
const STRETCH_LETTERS: usize = 8192;
/// A shuffled read meets pieces of this many letters, or of four times its own.
const PIECE_LETTERS: usize = 1024;
/// It goes through pieces until it has made this many cells, or met this many letters.
const CELLS_A_READ: usize = 1 << 20;
const LETTERS_A_READ: usize = 1 << 16;
/// Longer reads are judged from one of this length.
const LONGEST_READ: usize = 1024;
/// Where a read four times as long scores more than this many times as much, scores grow with length.
const LINEAR_GROWTH: f64 = 1.3;
const EULER_GAMMA: f64 = 0.577_215_664_901_532_9;

/// The distribution of an unrelated read's best score.
#[derive(Debug, Clone, Copy)]
pub struct Level {
    /// The likeliest score.
    pub typical: f64,
    /// A score that is higher by this much is e times as rare.
    pub spread: f64,
}

impl Level {
    pub fn is_significant(self, score: i32) -> bool {
        f64::from(score) >= self.typical - self.spread * SIGNIFICANCE.ln()
    }

    /// How much a lead in score makes a place likelier than another, in Phred's decibels.
    pub fn decibels(self, lead: f64) -> f64 {
        10.0 / LN_10 * lead / self.spread
    }

    /// SAM's MAPQ for a read's best place: from its lead over the best rival, or that of its best stretch over chance.
    pub fn quality(self, score: i32, rival: Option<i32>, best_stretch: i32) -> u8 {
        let over_rival = rival.map_or(f64::INFINITY, |rival| f64::from(score) - f64::from(rival));
        let lead = over_rival.min(f64::from(best_stretch) - self.typical);
        self.decibels(lead).clamp(0.0, BEST_QUALITY) as u8
    }

    /// The level of the best of so many independent tries.
    fn best_of(self, tries: f64) -> Level {
        Level { typical: self.typical + self.spread * tries.ln(), ..self }
    }
}

pub struct Chance<'a> {
    scoring: &'a Scoring,
    kinds: Vec<Vec<Stretch>>,
    compositions: Vec<LetterShares>,
    /// Those of the reference that can match, on every strand that is searched.
    letters: u64,
    /// By kind and by a read's length. It is never locked while one is measured: rayon may then run another read
    /// on the same thread.
    measured: Mutex<HashMap<(usize, usize), Level>>,
}

impl<'a> Chance<'a> {
    /// For reads that are tried on so many strands.
    pub fn new(scoring: &'a Scoring, reference: &Sequences, strands: usize) -> Result<Self> {
        let alphabet = Alphabet::new(scoring);
        let codes = || 0..scoring.letters() as u8;
        let can_match: Vec<bool> = codes().map(|code| codes().any(|other| scoring.score(other, code) > 0)).collect();
        let (mut sample, mut stretches, mut letters, mut random) = (Vec::new(), 0, 0, Rng::with_seed(1));
        for target in reference.sequences() {
            let mut codes = alphabet.encode(&target?.1.letters);
            codes.retain(|&code| can_match[usize::from(code)]);
            letters += (codes.len() * strands) as u64;
            for stretch in codes.chunks(STRETCH_LETTERS) {
                // Every stretch is equally likely to stay in the sample.
                stretches += 1;
                let stretch = || Stretch { codes: stretch.to_vec(), target_length: codes.len() };
                if sample.len() < STRETCHES {
                    sample.push(stretch());
                } else if let Some(replaced) = sample.get_mut(random.usize(..stretches)) {
                    *replaced = stretch();
                }
            }
        }
        random.shuffle(&mut sample);
        let kinds = sorted(sample, scoring);
        let compositions = kinds.iter().map(|kind| LetterShares::of(pool(kind), scoring)).collect();
        Ok(Self { scoring, kinds, compositions, letters, measured: Mutex::default() })
    }

    /// For that one of a read's strands which is nearest to a part of the reference.
    pub fn level<'c>(&self, strands: impl IntoIterator<Item = &'c [u8]>) -> Result<Level> {
        let nearest = |codes: &[u8]| {
            let own = LetterShares::of(codes, self.scoring);
            let kind = own.nearest(&self.compositions);
            (own.distance(&self.compositions[kind]), kind, codes.len())
        };
        let nearest = strands.into_iter().map(nearest).min_by(|one, other| one.0.total_cmp(&other.0));
        let (_, kind, length) = nearest.unwrap_or_default();
        self.interpolate(kind, length.max(1))
    }

    /// Lengths of 1, 2, 3, 4, 6, 8, 12... are measured, and the others lie between them.
    fn interpolate(&self, kind: usize, length: usize) -> Result<Level> {
        let step = 1 << length.ilog2().saturating_sub(1);
        let (shorter, beyond) = (self.remembered(kind, length - length % step)?, (length % step) as f64 / step as f64);
        let longer = self.remembered(kind, length.next_multiple_of(step))?;
        let between = |shorter: f64, longer: f64| shorter + beyond * (longer - shorter);
        Ok(Level { typical: between(shorter.typical, longer.typical), spread: between(shorter.spread, longer.spread) })
    }

    fn remembered(&self, kind: usize, length: usize) -> Result<Level> {
        if let Some(level) = self.measured.lock().ok().and_then(|measured| measured.get(&(kind, length)).copied()) {
            return Ok(level);
        }
        let level =
            if length <= LONGEST_READ { self.measure(kind, length, 1.0)? } else { self.extrapolate(kind, length)? };
        self.measured.lock().iter_mut().for_each(|measured| _ = measured.insert((kind, length), level));
        Ok(level)
    }

    fn extrapolate(&self, kind: usize, length: usize) -> Result<Level> {
        let (times, longest) = (length as f64 / LONGEST_READ as f64, self.remembered(kind, LONGEST_READ)?);
        if longest.typical <= LINEAR_GROWTH * self.remembered(kind, LONGEST_READ / 4)?.typical {
            return Ok(longest.best_of(times));
        }
        // A scale model. Its spread grows in proportion too, which errs on the safe side.
        let model = self.measure(kind, LONGEST_READ, times)?;
        Ok(Level { typical: times * model.typical, spread: times * model.spread })
    }

    /// For reads of this length, on a reference that is all of this kind and whose targets are `shrink` times shorter.
    fn measure(&self, kind: usize, length: usize, shrink: f64) -> Result<Level> {
        let (sample, piece) = (&self.kinds[kind], PIECE_LETTERS.max(4 * length));
        let (mut targets, mut letters) = (Vec::new(), 0);
        for start in (0..STRETCH_LETTERS).step_by(piece) {
            for Stretch { codes, target_length } in sample.iter().filter(|stretch| stretch.codes.len() > start) {
                if letters < LETTERS_A_READ.min(CELLS_A_READ / length).max(STRETCH_LETTERS) {
                    let shrunk = (*target_length as f64 / shrink).ceil() as usize;
                    targets.push(&codes[start..codes.len().min(start + piece.min(shrunk))]);
                    letters += targets[targets.len() - 1].len();
                }
            }
        }
        if letters == 0 {
            return Ok(Level { typical: 0.0, spread: 1.0 });
        }
        let pool: Vec<u8> = pool(sample).copied().collect();
        let mut random = Rng::with_seed(length as u64);
        let reads: Vec<u8> = (0..SHUFFLED_READS * length).map(|_| pool[random.usize(..pool.len())]).collect();
        let mut host = AlignCpu { scoring: self.scoring, mode: Mode::Local, traceback_bytes: 0, observer: &() };
        let hits = host.scan(&reads.chunks(length).collect::<Vec<_>>(), &targets, None)?;
        let best: Vec<f64> =
            hits.iter().map(|hits| hits.iter().map(|hit| hit.score).max().unwrap_or(0).into()).collect();

        let mean = best.iter().sum::<f64>() / best.len() as f64;
        let variance = best.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (best.len() - 1) as f64;
        // A whole score is uncertain by its rounding, even where every read gets the same.
        let spread = (6.0 * variance.max(1.0 / 12.0)).sqrt() / PI;
        let sampled = Level { typical: mean - EULER_GAMMA * spread, spread };
        Ok(sampled.best_of(self.letters as f64 / shrink / letters as f64))
    }
}
