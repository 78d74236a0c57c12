//! Sums a loop in runs of like iterations.
//!
//! One iteration is followed with each carried variable set to `start + stride * u`, for a new symbol `u`. If it ends
//! with `start + stride * (u + 1)`, induction shows that it stands for every `u` in the region that its decisions
//! left, and its cost is summed in closed form. Where runs repeat (a remainder, a counter that wraps, two buffers that
//! swap), a block of iterations takes the place of the one. Strides and block lengths are guesses, but each is proved
//! before it is used: a wrong guess makes a run of one, never a wrong count.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem;

use anyhow::Result;

use super::{Counter, Exits, Path};
use crate::intensity::algebra::{Affine, Polynomial, Reason, Symbol};
use crate::intensity::ir::Loop;
use crate::intensity::value::{Number, Value};

/// After this many runs of one in a row, plain steps are cheaper than more guesses.
const MISSES_BEFORE_STEPPING: u32 = 24;
const FIRST_STEPS: u64 = 32;
const GUESSES_A_TRY: u32 = 12;
/// A loop of fewer runs is not worth a block.
const RUNS_BEFORE_BLOCKS: usize = 3;
const LONGEST_PATTERN: usize = 64;
const LONGEST_BLOCK: i128 = 1 << 64;

/// What a loop did when it was last seen.
#[derive(Default)]
pub struct Habits {
    /// By the length of a block, how far each carried variable moved.
    strides: BTreeMap<i128, Vec<i128>>,
    /// Runs of one, in a row.
    misses: u32,
    /// Plain steps that are due before the next guess, over all the times that the loop is reached.
    steps_due: u64,
}

impl Habits {
    /// Guessing is tried again ever more seldom, and never given up: a loop's first visits are often unlike the rest.
    fn record(&mut self, run: &Run) {
        self.misses = if run.blocks == 1.into() { self.misses + 1 } else { 0 };
        if self.misses >= MISSES_BEFORE_STEPPING && self.misses.is_multiple_of(GUESSES_A_TRY) {
            self.steps_due = FIRST_STEPS << ((self.misses - MISSES_BEFORE_STEPPING) / GUESSES_A_TRY).min(40);
        }
    }
}

struct Run {
    path: Path,
    blocks: Affine,
    /// The number of blocks after which the remainder that ended the run comes round.
    period: Option<i128>,
    /// The strides were wrong, and have been corrected.
    learned: bool,
    /// Equal for runs that look alike.
    signature: u64,
}

/// Chooses the length of the next block from the runs so far.
#[derive(Default)]
struct Planner {
    /// Each run's signature, and the iterations done at its end.
    history: Vec<(u64, i128)>,
    retried: bool,
}

impl Planner {
    fn next_block(&mut self, block: i128, run: &Run, done: i128) -> i128 {
        self.history.push((run.signature, done));
        self.retried = block > 1 && run.learned && !self.retried;
        match run.period {
            _ if self.retried => block,
            _ if self.history.len() < RUNS_BEFORE_BLOCKS => 1,
            Some(period) => block.saturating_mul(period),
            None => self.pattern().unwrap_or(1),
        }
    }

    /// The iterations since the last two runs were seen before.
    fn pattern(&self) -> Option<i128> {
        let mut pairs = self.history.windows(2).rev().take(LONGEST_PATTERN);
        let latest = pairs.next()?;
        let earlier = pairs.find(|pair| pair[0].0 == latest[0].0 && pair[1].0 == latest[1].0)?;
        Some(latest[1].1 - earlier[1].1)
    }
}

impl Counter<'_> {
    /// Makes `limit` iterations, or all of them. Gives the path that is still in the loop after that.
    pub(super) fn advance(
        &mut self,
        lp: &Loop,
        limit: Option<i128>,
        mut path: Path,
        exits: &mut Exits,
    ) -> Result<Option<Path>> {
        let mut planner = Planner::default();
        let mut done = Affine::from(0);
        let mut block = 1;
        loop {
            let left = limit.map(|limit| Affine::from(limit).minus(&done));
            if left.as_ref().is_some_and(|left| self.region.sign(left).is_le()) {
                return Ok(Some(path));
            }
            let steps_due = &mut self.habits(lp).steps_due;
            if mem::replace(steps_due, steps_due.saturating_sub(1)) > 0 || self.region.is_full() {
                let Some(next) = self.iteration(lp, path, exits)? else { return Ok(None) };
                (path, done, planner, block) = (next, done.shifted(1), Planner::default(), 1);
                continue;
            }
            if block > left.as_ref().map_or(LONGEST_BLOCK, |left| left.constant / 2) {
                block = 1;
            }
            let Some(run) = self.sum_run(lp, block, left, path, exits)? else { return Ok(None) };
            self.habits(lp).record(&run);
            done = done.plus_times(block, &run.blocks);
            block = planner.next_block(block, &run, done.constant);
            path = run.path;
        }
    }

    fn habits(&mut self, lp: &Loop) -> &mut Habits {
        self.habits.entry(lp.end).or_default()
    }

    fn guess_strides(&mut self, lp: &Loop, block: i128) -> Vec<i128> {
        let seen = &self.habits(lp).strides;
        let scaled = || Some(seen.get(&1)?.iter().map(|stride| stride.checked_mul(block).unwrap_or(0)).collect());
        seen.get(&block).cloned().or_else(scaled).unwrap_or_else(|| vec![0; lp.carried.len()])
    }

    /// Sums as many blocks of `block` iterations as behave like the first, within `left` iterations.
    fn sum_run(
        &mut self,
        lp: &Loop,
        block: i128,
        left: Option<Affine>,
        mut path: Path,
        exits: &mut Exits,
    ) -> Result<Option<Run>> {
        let symbol = self.region.open();
        if let Some(left) = left {
            self.region.require(left.plus_times(-block, &Affine::symbol(symbol).shifted(1)), Reason::Test);
        }
        let strides = self.guess_strides(lp, block);
        for (&variable, &stride) in lp.carried.iter().zip(&strides) {
            if let Number::Integer(start) = &mut path.variables[variable].number {
                *start = start.plus_times(stride, &Affine::symbol(symbol));
            }
        }
        let starts: Vec<Value> = lp.carried.iter().map(|&variable| path.variables[variable].clone()).collect();
        let before = mem::take(&mut path.cost);
        let outer_trace = mem::take(&mut self.trace);
        let mut leaving = Exits::new();
        let staying = match block {
            1 => self.iteration(lp, path, &mut leaving)?,
            _ => self.advance(lp, Some(block), path, &mut leaving)?,
        };
        let trace = mem::replace(&mut self.trace, outer_trace);
        let Some(staying) = staying else {
            self.region.close_at_origin();
            for (label, exit) in leaving {
                let exit = self.instance(&exit, symbol, &0.into(), &before, &Polynomial::default());
                self.leave(label, exit, exits);
            }
            return Ok(None);
        };

        let ends: Vec<&Value> = lp.carried.iter().map(|&variable| &staying.variables[variable]).collect();
        let moved: Vec<i128> = starts.iter().zip(&ends).map(|(start, end)| distance(start, end)).collect();
        let learned = moved != strides;
        let proved = !learned && (0..ends.len()).all(|at| self.moves_evenly(&starts[at], ends[at], moved[at], symbol));
        self.habits(lp).strides.insert(block, moved);
        let extent = if proved {
            leaving.values().for_each(|exit| self.keep_monotonic(symbol, &staying.cost, &exit.cost));
            self.region.close().ok_or_else(|| match leaving.is_empty() {
                true => self.lines.error(lp.line, "this loop never ends; check its test and the type of its counter"),
                false => self.needs_trips(lp),
            })?
        } else {
            self.region.close_at_origin()
        };

        for (label, exit) in leaving {
            for index in [&0.into(), &extent.last] {
                let exit = self.instance(&exit, symbol, index, &before, &staying.cost);
                self.leave(label, exit, exits);
            }
        }
        let mut hasher = DefaultHasher::new();
        (trace, block, extent.last.constant, ends.iter().map(|end| end.arrays).collect::<Vec<_>>()).hash(&mut hasher);
        let path = self.instance(&staying, symbol, &extent.last, &before, &staying.cost);
        Ok(Some(Run {
            path,
            blocks: extent.last.shifted(1),
            period: extent.period,
            learned,
            signature: hasher.finish(),
        }))
    }

    /// The step of the induction, for one variable.
    fn moves_evenly(&mut self, start: &Value, end: &Value, stride: i128, symbol: Symbol) -> bool {
        let (Number::Integer(from), Number::Integer(to)) = (&start.number, &end.number) else { return start == end };
        let error = to.minus(from).shifted(-stride);
        let even = start.arrays == end.arrays && error.slope(symbol) == 0;
        if even {
            // A stride that depends on outer counters holds only while they stand still.
            self.region.pin(&error);
        }
        even
    }

    /// Keeps to where leaving later always costs more, or always less: then the extremes are at the run's ends.
    fn keep_monotonic(&mut self, symbol: Symbol, staying: &Polynomial, leaving: &Polynomial) {
        let mut delay = leaving.substitute(symbol, &Affine::symbol(symbol).shifted(1));
        delay.subtract(leaving);
        delay.add(staying);
        self.rank(&delay);
    }

    /// A path through block `index` of a run, with all that came before it.
    fn instance(
        &mut self,
        path: &Path,
        symbol: Symbol,
        index: &Affine,
        before: &Polynomial,
        each: &Polynomial,
    ) -> Path {
        let mut cost = each.sum(symbol, index);
        cost.add(&path.cost.substitute(symbol, index));
        cost.add(before);
        let mut variables = path.variables.clone();
        for value in &mut variables {
            if let Number::Integer(number) = &mut value.number {
                *number = number.substitute(symbol, index);
            }
        }
        self.steps += 40 + (2 * variables.len() + 8 * cost.size()) as u64;
        Path { variables, cost }
    }
}

fn distance(start: &Value, end: &Value) -> i128 {
    match (&start.number, &end.number) {
        (Number::Integer(from), Number::Integer(to)) => to.minus(from).constant,
        _ => 0,
    }
}
