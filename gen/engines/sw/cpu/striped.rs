//! The recurrence a row at a time in vectors, by Daily's striped scan.
//!
//! Each lane holds a run of neighbouring columns. A first pass over the row finds the left gap that leaves each lane,
//! those gaps are carried from lane to lane, and a second pass finishes the cells.

use super::lanes::Lanes;
use crate::kernels::sw::golden::{DIAGONAL, Hit, LEFT, LEFT_GAP_CONTINUES, UP, UP_GAP_CONTINUES};
use crate::kernels::sw::matrix::MAX_LETTERS;
use crate::kernels::sw::scoring::{Mode, Scoring};

/// About how many cells pass between two reports of progress.
const REPORT_CELLS: usize = 1 << 24;

/// A query laid out in vectors. Column c is in lane c / run of vector c % run.
pub struct Profile<V> {
    mode: Mode,
    open: i32,
    extend: i32,
    pub columns: usize,
    run: usize,
    /// A row of scores for each target code. Columns past the query score 0, so they never beat a real one.
    scores: Vec<V>,
    /// The most that one pair moves a score.
    steepest_pair: i64,
}

/// Directions in the profile's layout, with those of successive rows packed into one lane.
pub struct DirectionRows<V> {
    pub first_row: usize,
    words: Vec<V>,
    run: usize,
    bits: usize,
}

/// All that the rows to come need of those above them.
#[derive(Clone)]
pub struct Front<V> {
    /// How many rows lie above.
    pub rows: usize,
    scores: Vec<V>,
    up_gaps: Vec<V>,
}

impl<V: Lanes> DirectionRows<V> {
    pub fn get(&self, row: usize, column: usize) -> u8 {
        let (word_row, shift) = self.place(row);
        let word = self.words[word_row * self.run + column % self.run].lane(column / self.run);
        (word >> shift) as u8 & ((1 << self.bits) - 1)
    }

    fn place(&self, row: usize) -> (usize, usize) {
        let bit = (row - self.first_row) * self.bits;
        (bit / V::BITS, bit % V::BITS)
    }

    fn none() -> Self {
        Self { first_row: 0, words: Vec::new(), run: 0, bits: 0 }
    }
}

impl<V: Lanes> Profile<V> {
    pub fn new(scoring: &Scoring, mode: Mode, query: &[u8]) -> Self {
        let run = query.len().div_ceil(V::COUNT);
        let mut scores = Vec::with_capacity(scoring.letters() * run);
        // The last code stands for the columns past the query.
        let code = |column: usize| query.get(column).map_or(MAX_LETTERS, |&code| code.into());
        let letters: Vec<V> =
            V::enabled(|| (0..run).map(|at| V::from_fn(|lane| code(lane * run + at) as i32)).collect());
        for target in 0..scoring.letters() as u8 {
            let mut line = [0; MAX_LETTERS.next_power_of_two()];
            (0..).zip(&mut line[..scoring.letters()]).for_each(|(query, it)| *it = scoring.score(query, target));
            scores.extend(letters.iter().map(|codes| V::from_fn(|lane| line[codes.lane(lane) as usize % line.len()])));
        }
        Self {
            mode,
            open: scoring.gap_open,
            extend: scoring.gap_extend,
            columns: query.len(),
            run,
            scores,
            steepest_pair: scoring.best_score().into(),
        }
    }

    /// None if the scores do not fit these lanes. `progress` is told of cells as they are done.
    pub fn hit(&self, target: &[u8], progress: &mut dyn FnMut(u64)) -> Option<Hit> {
        V::enabled(
            #[inline(always)]
            || self.scan(target, progress),
        )
    }

    #[inline(always)]
    fn scan(&self, target: &[u8], progress: &mut dyn FnMut(u64)) -> Option<Hit> {
        let local = self.mode == Mode::Local;
        // Local scores are watched as they grow.
        if !local && !self.surely_fits(target.len()) {
            return None;
        }
        let (mut front, mut none) = (self.top(), DirectionRows::none());
        let mut best = Hit { score: if local { 0 } else { i32::MIN }, ..Hit::default() };
        let (last_vector, last_lane) = ((self.columns - 1) % self.run, (self.columns - 1) / self.run);
        for codes in target.chunks(REPORT_CELLS.div_ceil(self.columns)) {
            for &code in codes {
                let highest = self.row::<false>(code, &mut front, &mut none);
                if local && !highest.is_any_above(V::splat(best.score)) {
                    continue;
                }
                let score = if local { highest.highest() } else { front.scores[last_vector].lane(last_lane) };
                if score > best.score || self.mode == Mode::Global {
                    if i64::from(score) > V::LIMIT {
                        return None;
                    }
                    let column = if local { first_column(score, highest, &front.scores) } else { self.columns };
                    best = Hit { score, query_end: column as u32, target_end: front.rows as u32 };
                }
            }
            progress((codes.len() * self.columns) as u64);
        }
        Some(best)
    }

    /// The front above the first row.
    pub fn top(&self) -> Front<V> {
        let border =
            |index| V::from_fn(|lane| if self.mode == Mode::Local { 0 } else { self.gap(lane * self.run + index + 1) });
        let scores: Vec<V> = (0..self.run).map(border).collect();
        Front { rows: 0, up_gaps: scores.iter().map(|&score| score - V::splat(self.open)).collect(), scores }
    }

    /// Moves the front past the rows of these codes. The scores must surely fit.
    pub fn advance(&self, front: &mut Front<V>, codes: &[u8]) {
        self.rows::<false>(codes, front, &mut DirectionRows::none());
    }

    /// The directions of the rows of these codes, which follow the front. The scores must surely fit.
    pub fn directions(&self, mut front: Front<V>, codes: &[u8]) -> DirectionRows<V> {
        let bits = self.direction_bits();
        let words = vec![V::splat(0); (codes.len() * bits).div_ceil(V::BITS) * self.run];
        let mut directions = DirectionRows { first_row: front.rows, words, run: self.run, bits };
        self.rows::<true>(codes, &mut front, &mut directions);
        directions
    }

    fn rows<const TRACE: bool>(&self, codes: &[u8], front: &mut Front<V>, directions: &mut DirectionRows<V>) {
        V::enabled(
            #[inline(always)]
            || {
                for &code in codes {
                    self.row::<TRACE>(code, front, directions);
                }
            },
        )
    }

    /// How many rows of directions, and how many fronts, each take this many bytes.
    pub fn room(&self, bytes: usize) -> (usize, usize) {
        let rows_of_vectors = bytes / (self.run * size_of::<V>());
        (rows_of_vectors * V::BITS / self.direction_bits(), rows_of_vectors / 2)
    }

    fn direction_bits(&self) -> usize {
        if self.open == self.extend { 2 } else { 4 }
    }

    fn gap(&self, length: usize) -> i32 {
        if length == 0 { 0 } else { -self.open - (length as i32 - 1) * self.extend }
    }

    /// Whether no score of so many rows can outgrow these lanes.
    pub fn surely_fits(&self, rows: usize) -> bool {
        let (columns, rows) = ((self.run * V::COUNT) as i64, rows as i64);
        let gap_letters = match self.mode {
            Mode::Local => 0,
            Mode::SemiGlobal => columns,
            Mode::Global => columns + rows,
        };
        let lowest = 2 * i64::from(self.open) + gap_letters * i64::from(self.extend);
        lowest.max(columns.min(rows) * self.steepest_pair) <= V::LIMIT
    }

    /// Moves the front down a row, and gives each lane's highest score.
    #[inline(always)]
    fn row<const TRACE: bool>(&self, code: u8, front: &mut Front<V>, directions: &mut DirectionRows<V>) -> V {
        let row = front.rows;
        front.rows += 1;
        let run = self.run;
        let (open, extend) = (V::splat(self.open), V::splat(self.extend));
        let lowest = -V::LIMIT as i32 - 256;
        let floor = V::splat(if self.mode == Mode::Local { 0 } else { lowest });
        let left_border = |row| if self.mode == Mode::Global { self.gap(row) } else { 0 };
        let pair_scores = &self.scores[usize::from(code) * run..][..run];
        let (scores, up_gaps) = (&mut front.scores[..run], &mut front.up_gaps[..run]);

        // The first pass leaves the diagonal's offer in `scores`.
        let mut corner = scores[run - 1].shifted(1, left_border(row));
        let mut leaving = floor;
        for index in 0..run {
            let diagonal = corner + pair_scores[index];
            corner = std::mem::replace(&mut scores[index], diagonal);
            leaving = (leaving - extend).max(diagonal.max(up_gaps[index]));
        }
        leaving = leaving.max(floor) - open;

        let mut left = leaving.shifted(1, left_border(row + 1) - self.open);
        for doubling in 0..V::COUNT.ilog2() {
            // A local gap that costs more than any score is as good as none.
            let cost = ((run << doubling) as i64 * i64::from(self.extend)).min(V::LIMIT + 128);
            left = left.max((left - V::splat(cost as i32)).shifted(1 << doubling, lowest));
        }

        let (word_row, shift) = directions.place(row);
        let words = if TRACE { &mut directions.words[word_row * run..][..run] } else { &mut [] };
        let bits = |direction: u8| V::splat(i32::from(direction) << shift);
        let mut highest = floor;
        for index in 0..run {
            let (diagonal, up) = (scores[index], up_gaps[index]);
            let without_left = diagonal.max(up).max(floor);
            let score = without_left.max(left);
            if TRACE {
                let (gap, none) = (score.if_above(up, bits(LEFT), bits(UP)), V::splat(0));
                let source = score.if_above(floor, score.if_above(diagonal, gap, bits(DIAGONAL)), none);
                let up_continues = (up - extend).if_above(score - open, bits(UP_GAP_CONTINUES), none);
                let left_continues = (left - extend).if_above(score - open, bits(LEFT_GAP_CONTINUES), none);
                words[index] = words[index] + source + up_continues + left_continues;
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
#[inline(always)]
fn first_column<V: Lanes>(score: i32, highest: V, scores: &[V]) -> usize {
    let lane = (0..V::COUNT).take_while(|&lane| highest.lane(lane) != score).count();
    lane * scores.len() + scores.iter().take_while(|vector| vector.lane(lane) != score).count() + 1
}
