//! What a loop means: its test, one iteration, and `--trips`.

use std::mem;

use anyhow::{Error, Result};

use super::{Counter, Exits, Path};
use crate::intensity::ir::Loop;
use crate::intensity::value::Cause;

/// Where a loop's test may lead. Both are set when it depends on data.
struct Tested {
    passed: Option<Path>,
    failed: Option<Path>,
}

impl Counter<'_> {
    pub(super) fn run_loop(&mut self, lp: &Loop, path: Path, exits: &mut Exits) -> Result<Option<Path>> {
        self.active.push((lp.line, 0));
        match lp.trips {
            Some(flag) => self.run_trips(lp, self.request.trips[flag].count.into(), path, exits)?,
            None => drop(self.advance(lp, None, path, exits)?),
        }
        self.active.pop();
        Ok(exits.remove(&lp.end))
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
        if let Some(running) = self.active.last_mut() {
            running.1 += 1;
        }
        self.check_effort(lp.line)?;
        let path = self.test_before(lp, Some(path), exits)?;
        let mut early = Exits::new();
        let path = self.body(lp, path, &mut early)?;
        if path.is_none() || lp.trips.is_none() {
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
        if path.is_some() && !early.is_empty() {
            self.trips_needed.extend(lp.trips);
        }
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
        let outer = mem::replace(&mut self.trips_given, lp.trips.is_some());
        let mut passed = self.run(&lp.test, path, &mut exits)?;
        self.trips_given = outer;
        let mut failed = exits.remove(&lp.end);
        if passed.is_some() && failed.is_some() {
            self.trips_needed.insert(lp.trips.ok_or_else(|| self.needs_trips(lp))?);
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
        self.unknown(lp.line, "the number of trips of this loop", Cause::Data)
    }
}
