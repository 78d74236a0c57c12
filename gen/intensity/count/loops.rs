//! What a loop means: its test, one iteration, and `--trips`.

use std::mem;

use anyhow::{Error, Result};

use super::{Counter, Exits, Path};
use crate::intensity::ir::Loop;
use crate::intensity::source::Line;
use crate::intensity::value::Cause;

/// Where a loop's test may lead. Both are set when it depends on data.
struct Tested {
    passed: Option<Path>,
    failed: Option<Path>,
}

/// A loop that is being followed.
pub(super) struct Running {
    pub line: Line,
    /// The pieces that it has needed so far.
    pub pieces: u64,
    /// Whether `--trips` settles it.
    trips_given: bool,
    /// Whether data could have ended it.
    met_data: bool,
}

impl Counter<'_> {
    pub(super) fn run_loop(&mut self, lp: &Loop, path: Path, exits: &mut Exits) -> Result<Option<Path>> {
        let running = |trips_given| Running { line: lp.line, pieces: 0, trips_given, met_data: false };
        // A line may hold two loops, and a helper's loop may be known at one call and not at the next.
        if let Some(flag) = lp.trips {
            self.active.push(running(true));
            let mut settled = Exits::new();
            self.run_trips(lp, self.request.trips[flag].count.into(), path.clone(), &mut settled)?;
            if self.active.pop().is_some_and(|ran| ran.met_data) {
                self.trips_needed.insert(flag);
                self.pass_on(settled, exits);
                return Ok(exits.remove(&lp.end));
            }
        }
        self.active.push(running(false));
        self.advance(lp, None, path, exits)?;
        self.active.pop();
        Ok(exits.remove(&lp.end))
    }

    fn running(&mut self) -> &mut Running {
        self.active.last_mut().expect("only a running loop has iterations")
    }

    /// Data does not end the loop before its last trip, and does end it then.
    fn run_trips(&mut self, lp: &Loop, trips: i128, path: Path, exits: &mut Exits) -> Result<()> {
        let mut last_exits = Exits::new();
        let path = if trips > 0 {
            let path = self.advance(lp, Some(trips - 1), path, exits)?;
            let path = self.test_before(lp, path, exits)?;
            self.body(lp, path, &mut last_exits)?
        } else if lp.tests_first {
            Some(path)
        } else {
            return Err(self.lines.error(lp.line, "a do loop makes at least one trip; raise --trips"));
        };
        if let Some(path) = path {
            let Tested { passed, failed } = self.test(lp, path)?;
            if let Some(end) = failed.or(passed.filter(|_| last_exits.is_empty())) {
                self.leave(lp.end, end, exits);
            }
        }
        self.pass_on(last_exits, exits);
        Ok(())
    }

    pub(super) fn iteration(&mut self, lp: &Loop, path: Path, exits: &mut Exits) -> Result<Option<Path>> {
        self.running().pieces += 1;
        self.check_effort(lp.line)?;
        let path = self.test_before(lp, Some(path), exits)?;
        let mut early = Exits::new();
        let path = self.body(lp, path, &mut early)?;
        if path.is_none() || !self.running().trips_given {
            self.pass_on(early, exits);
        }
        match path {
            Some(path) if !lp.tests_first => self.test_to_stay(lp, path, exits),
            path => Ok(path),
        }
    }

    fn body(&mut self, lp: &Loop, path: Option<Path>, early: &mut Exits) -> Result<Option<Path>> {
        let Some(path) = path else { return Ok(None) };
        let path = self.run(&lp.body, path, early)?;
        self.running().met_data |= path.is_some() && !early.is_empty();
        Ok(path)
    }

    fn test_before(&mut self, lp: &Loop, path: Option<Path>, exits: &mut Exits) -> Result<Option<Path>> {
        match path {
            Some(path) if lp.tests_first => self.test_to_stay(lp, path, exits),
            path => Ok(path),
        }
    }

    fn test_to_stay(&mut self, lp: &Loop, path: Path, exits: &mut Exits) -> Result<Option<Path>> {
        Ok(match self.test(lp, path)? {
            Tested { passed: None, failed: Some(failed) } => self.leave(lp.end, failed, exits),
            Tested { passed, .. } => passed,
        })
    }

    fn test(&mut self, lp: &Loop, mut path: Path) -> Result<Tested> {
        let mut before = mem::take(&mut path.cost);
        let mut exits = Exits::new();
        let trips_given = self.running().trips_given;
        let outer = mem::replace(&mut self.trips_given, trips_given);
        let mut passed = self.run(&lp.test, path, &mut exits)?;
        self.trips_given = outer;
        let mut failed = exits.remove(&lp.end);
        if passed.is_some() && failed.is_some() {
            if !trips_given {
                return Err(self.needs_trips(lp));
            }
            self.running().met_data = true;
        }
        if let Some(failed) = &mut failed {
            // A test counts once an iteration: the failing test of a `do` is its last iteration's.
            let test =
                mem::replace(&mut failed.cost, if passed.is_some() { before.clone() } else { mem::take(&mut before) });
            if !lp.tests_first {
                failed.cost.add(&test);
            }
        }
        if let Some(passed) = &mut passed {
            before.add(&passed.cost);
            passed.cost = before;
        }
        Ok(Tested { passed, failed })
    }

    fn pass_on(&mut self, inner: Exits, exits: &mut Exits) {
        for (label, path) in inner {
            self.leave(label, path, exits);
        }
    }

    pub(super) fn needs_trips(&self, lp: &Loop) -> Error {
        match lp.trips.map(|flag| &self.request.trips[flag]) {
            Some(trips) => {
                self.lines.error(lp.line, format_args!("data cannot end this loop as early as {trips} says; raise it"))
            }
            None => self.unknown(lp.line, "the number of trips of this loop", Cause::Data),
        }
    }
}
