//! The recurrence a row at a time in vectors, by Daily's striped scan.
//!
//! Each lane holds a run of neighbouring columns. A first pass over the row finds the left gap that leaves each lane,
//! those gaps are carried from lane to lane, and a second pass finishes the cells.

use super::lanes::Lanes;
use crate::kernels::sw::golden::{DIAGONAL, Hit, LEFT, LEFT_GAP_CONTINUES, UP, UP_GAP_CONTINUES};
use crate::kernels::sw::scoring::{Mode, Scoring};

/// About how many cells pass between two reports of progress.
const REPORT_CELLS: usize = 1 << 24;

/// A query laid out in vectors. Column c is in lane c / run of vector c % run.
pub struct Profile<V> {
    mode: Mode,
    open: i32,
    extend: i32,
    columns: usize,
    run: usize,
    /// A row of scores for each target code. Columns past the query score 0, so they never beat a real one.
    scores: Vec<V>,
    /// The most that one pair moves a score.
    steepest_pair: i64,
}

/// Directions in the profile's layout, with those of successive rows packed into one lane.
pub struct Directions<V> {
    words: Vec<V>,
    run: usize,
    bits: usize,
}

impl<V: Lanes> Directions<V> {
    pub fn get(&self, row: usize, column: usize) -> u8 {
        let (word_row, shift) = (row * self.bits / V::BITS, row * self.bits % V::BITS);
        let word = self.words[word_row * self.run + column % self.run].lane(column / self.run);
        (word >> shift) as u8 & ((1 << self.bits) - 1)
    }
}

impl<V: Lanes> Profile<V> {
    pub fn new(scoring: &Scoring, mode: Mode, query: &[u8]) -> Self {
        let run = query.len().div_ceil(V::COUNT);
        let vector = |code, index| {
            V::from_fn(|lane| query.get(lane * run + index).map_or(0, |&letter| scoring.score(letter, code)))
        };
        let scores = (0..scoring.letters() as u8).flat_map(|code| (0..run).map(move |index| vector(code, index)));
        Self {
            mode,
            open: scoring.gap_open,
            extend: scoring.gap_extend,
            columns: query.len(),
            run,
            scores: scores.collect(),
            steepest_pair: scoring.best_score().into(),
        }
    }

    /// None if the scores do not fit these lanes. `progress` is told of cells as they are done.
    pub fn hit(&self, target: &[u8], progress: &mut dyn FnMut(u64)) -> Option<Hit> {
        self.sweep::<false>(target, &mut Directions { words: Vec::new(), run: self.run, bits: 0 }, progress)
    }

    pub fn directions(&self, target: &[u8], progress: &mut dyn FnMut(u64)) -> Option<Directions<V>> {
        let bits = if self.open == self.extend { 2 } else { 4 };
        let words = vec![V::splat(0); (target.len() * bits).div_ceil(V::BITS) * self.run];
        let mut directions = Directions { words, run: self.run, bits };
        self.sweep::<true>(target, &mut directions, progress).map(|_| directions)
    }

    fn gap(&self, length: usize) -> i32 {
        if length == 0 { 0 } else { -self.open - (length as i32 - 1) * self.extend }
    }

    /// Local scores are watched as they grow. The others are bounded beforehand.
    fn may_fit(&self, rows: usize) -> bool {
        let (columns, rows) = ((self.run * V::COUNT) as i64, rows as i64);
        let gap_letters = columns + if self.mode == Mode::Global { rows } else { 0 };
        let lowest = 2 * i64::from(self.open) + gap_letters * i64::from(self.extend);
        self.mode == Mode::Local || lowest.max(columns.min(rows) * self.steepest_pair) <= V::LIMIT
    }

    fn sweep<const TRACE: bool>(
        &self,
        target: &[u8],
        directions: &mut Directions<V>,
        progress: &mut dyn FnMut(u64),
    ) -> Option<Hit> {
        if !self.may_fit(target.len()) {
            return None;
        }
        let (local, run) = (self.mode == Mode::Local, self.run);
        let top_border = |index| V::from_fn(|lane| if local { 0 } else { self.gap(lane * run + index + 1) });
        let mut scores: Vec<V> = (0..run).map(top_border).collect();
        let mut up_gaps: Vec<V> = scores.iter().map(|&score| score - V::splat(self.open)).collect();
        let mut best = Hit { score: if local { 0 } else { i32::MIN }, ..Hit::default() };
        let (last_vector, last_lane) = ((self.columns - 1) % run, (self.columns - 1) / run);
        let mut row = 0;
        for codes in target.chunks(REPORT_CELLS.div_ceil(self.columns)) {
            for &code in codes {
                let highest = self.row::<TRACE>(row, code, &mut scores, &mut up_gaps, directions);
                row += 1;
                let score = if local { highest.highest() } else { scores[last_vector].lane(last_lane) };
                if score > best.score || self.mode == Mode::Global {
                    if i64::from(score) > V::LIMIT {
                        return None;
                    }
                    let column = if local && !TRACE { first_column(score, highest, &scores) } else { self.columns };
                    best = Hit { score, query_end: column as u32, target_end: row as u32 };
                }
            }
            progress((codes.len() * self.columns) as u64);
        }
        Some(best)
    }

    /// Turns the row above into this one, and gives each lane's highest score.
    #[inline(always)]
    fn row<const TRACE: bool>(
        &self,
        row: usize,
        code: u8,
        scores: &mut [V],
        up_gaps: &mut [V],
        directions: &mut Directions<V>,
    ) -> V {
        let run = self.run;
        let (open, extend) = (V::splat(self.open), V::splat(self.extend));
        let floor = V::splat(if self.mode == Mode::Local { 0 } else { -V::LIMIT as i32 - 256 });
        let left_border = |row| if self.mode == Mode::Global { self.gap(row) } else { 0 };
        let pair_scores = &self.scores[usize::from(code) * run..][..run];
        let (scores, up_gaps) = (&mut scores[..run], &mut up_gaps[..run]);

        // The first pass leaves the diagonal's offer in `scores`.
        let mut corner = V::from_fn(|lane| if lane == 0 { left_border(row) } else { scores[run - 1].lane(lane - 1) });
        let mut leaving = floor;
        for index in 0..run {
            let diagonal = corner + pair_scores[index];
            corner = std::mem::replace(&mut scores[index], diagonal);
            leaving = (leaving - extend).max(diagonal.max(up_gaps[index]));
        }
        leaving = leaving.max(floor) - open;

        let mut entering = left_border(row + 1) - self.open;
        let mut left = V::from_fn(|lane| {
            let next = leaving.lane(lane).max(entering - run as i32 * self.extend);
            std::mem::replace(&mut entering, next)
        });

        let (word_row, shift) = (row * directions.bits / V::BITS, row * directions.bits % V::BITS);
        let words = if TRACE { &mut directions.words[word_row * run..][..run] } else { &mut [] };
        let bits = |direction: u8| V::splat(i32::from(direction) << shift);
        let mut highest = floor;
        for index in 0..run {
            let (diagonal, up) = (scores[index], up_gaps[index]);
            let without_left = diagonal.max(up).max(floor);
            let score = without_left.max(left);
            if TRACE {
                let gap = score.above(up).select(bits(LEFT), bits(UP));
                let source = score.above(diagonal).select(gap, bits(DIAGONAL)) & score.above(floor);
                let up_continues = (up - extend).above(score - open) & bits(UP_GAP_CONTINUES);
                let left_continues = (left - extend).above(score - open) & bits(LEFT_GAP_CONTINUES);
                words[index] = words[index] | source | up_continues | left_continues;
            }
            scores[index] = score;
            up_gaps[index] = (up - extend).max(score - open);
            left = (left - extend).max(without_left - open);
            highest = highest.max(score);
        }
        highest
    }
}

/// The first column, from 1, that holds the row's highest score.
fn first_column<V: Lanes>(score: i32, highest: V, scores: &[V]) -> usize {
    let lane = (0..V::COUNT).take_while(|&lane| highest.lane(lane) != score).count();
    lane * scores.len() + scores.iter().take_while(|vector| vector.lane(lane) != score).count() + 1
}
