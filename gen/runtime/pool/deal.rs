//! How large a device's next piece is. Only measured speeds count, so devices of any kind can share a job.

use std::collections::VecDeque;
use std::ops::Range;

/// In cells or pairs: even a simulator is soon done with it.
const FIRST_PIECE: u64 = 1 << 16;
/// A piece is at most this many times the largest that the device has finished.
const GROWTH: u64 = 4;
/// Shorter pieces would spend too much on starting. A job that is too short for them gives each device one piece.
const LEAST_SECONDS: f64 = 0.05;
/// No more than this is lost with a device.
const MOST_SECONDS: f64 = 10.0;

/// Work that can be cut almost anywhere.
pub trait Divisible {
    type Piece: Send;

    /// In cells or pairs.
    fn cost(&self, piece: &Self::Piece) -> u64;

    /// The shortest start of a piece that costs so much, and the rest.
    fn split(&self, piece: Self::Piece, cost: u64) -> [Self::Piece; 2];
}

/// What a device has shown of its speed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pace {
    done: u64,
    seconds: f64,
    largest_piece: u64,
}

impl Pace {
    pub fn record(&mut self, cost: u64, seconds: f64) {
        *self = Self {
            done: self.done + cost,
            seconds: self.seconds + seconds,
            largest_piece: self.largest_piece.max(cost),
        };
    }

    pub fn rate(&self) -> Option<f64> {
        (self.seconds > 0.0).then(|| self.done as f64 / self.seconds)
    }
}

/// The work that no device has yet.
pub struct Dealer<'a, Work: Divisible> {
    work: &'a Work,
    waiting: VecDeque<Work::Piece>,
    /// Of what is waiting.
    cost: u64,
    pub whole_cost: u64,
}

impl<'a, Work: Divisible> Dealer<'a, Work> {
    pub fn new(work: &'a Work, pieces: Vec<Work::Piece>) -> Self {
        let mut dealer = Self { work, waiting: VecDeque::new(), cost: 0, whole_cost: 0 };
        pieces.into_iter().rev().for_each(|piece| dealer.put_back(piece));
        Self { whole_cost: dealer.cost, ..dealer }
    }

    /// For a device that is free. `all` are the devices at work, and it is one of them.
    ///
    /// It gets half its share of what is left, so the pieces shrink and all devices end together. It gets nothing
    /// if the fastest device would finish all that is left much sooner.
    pub fn deal(&mut self, pace: &Pace, all: &[Pace]) -> Option<Work::Piece> {
        let left = self.cost as f64;
        let wanted = match pace.rate() {
            None => left / all.len() as f64 / 2.0,
            Some(rate) => {
                let share = rate / all.iter().map(|other| other.rate().unwrap_or(rate)).sum::<f64>();
                let least = (rate * LEAST_SECONDS).min((self.whole_cost as f64 * share).ceil());
                (left * share / 2.0).clamp(least, rate * MOST_SECONDS)
            }
        };
        let wanted = (wanted as u64).clamp(1, FIRST_PIECE.max(GROWTH.saturating_mul(pace.largest_piece)));
        let next = self.waiting.pop_front()?;
        self.cost -= self.work.cost(&next);
        let [piece, rest] = self.work.split(next, wanted);
        self.put_back(rest);
        let fastest = all.iter().filter_map(Pace::rate).fold(0.0, f64::max);
        if pace.rate().is_some_and(|rate| self.work.cost(&piece) as f64 / rate > 2.0 * left / fastest) {
            self.put_back(piece);
            return None;
        }
        Some(piece)
    }

    /// It is dealt next. A piece that costs nothing is dropped.
    pub fn put_back(&mut self, piece: Work::Piece) {
        let cost = self.work.cost(&piece);
        if cost > 0 {
            self.cost += cost;
            self.waiting.push_front(piece);
        }
    }
}

/// Things in a row that each have a cost. A piece is a range of them.
pub struct Row {
    /// The cost of all before each, and then of all.
    before: Vec<u64>,
}

impl Row {
    pub fn new(costs: impl IntoIterator<Item = u64>) -> Self {
        let mut before = vec![0];
        costs.into_iter().for_each(|cost| before.push(before[before.len() - 1] + cost.max(1)));
        Self { before }
    }

    pub fn whole(&self) -> Range<usize> {
        0..self.before.len() - 1
    }
}

impl Divisible for Row {
    type Piece = Range<usize>;

    fn cost(&self, piece: &Range<usize>) -> u64 {
        self.before[piece.end] - self.before[piece.start]
    }

    fn split(&self, Range { start, end }: Range<usize>, cost: u64) -> [Range<usize>; 2] {
        let cut = start + self.before[start..end].partition_point(|before| before - self.before[start] < cost);
        [start..cut, cut..end]
    }
}
