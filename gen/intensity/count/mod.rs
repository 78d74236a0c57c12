//! Follows a program and books what it costs, for the best or the worst case.
//!
//! At a branch on data both ways are followed. Where they meet again, the cheaper or the dearer cost goes on, and
//! any variable on which they disagree becomes data.

mod ledger;
mod loops;
mod runs;

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use anyhow::{Error, Result, anyhow};

use super::algebra::{Polynomial, Region};
use super::evaluate::Evaluator;
use super::ir::{Expr, Label, Program, Stmt, Transfer};
use super::request::Request;
use super::source::{Line, Lines};
use super::value::{Arrays, Cause, Number, Value};
use ledger::Ledger;
pub use ledger::{Account, Item};

/// A cost of so many terms is set aside while a scope or a loop is followed, so that its forks need not copy it.
const LONG_COST: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Best,
    Worst,
}

pub struct Counted {
    pub balances: Vec<(Account, u128)>,
    /// Whether any branch depended on data. If none did, both cases are the same.
    pub forked: bool,
    /// The `--trips` flags whose loops did depend on data.
    pub trips_needed: BTreeSet<usize>,
}

/// The count was given up at the limit on work.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TooSlow(String);

/// The count needs a flag.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Missing {
    message: String,
    /// The line that `--trips` must name, unless it is a parameter that is missing.
    pub trips: Option<String>,
}

/// One way through the program so far.
#[derive(Clone)]
struct Path {
    variables: Vec<Value>,
    cost: Polynomial,
}

/// The paths that are on their way out of scopes.
type Exits = BTreeMap<Label, Path>;

struct Counter<'a> {
    program: &'a Program,
    lines: &'a Lines,
    request: &'a Request,
    case: Case,
    region: Region,
    ledger: Ledger,
    habits: BTreeMap<Label, runs::Habits>,
    /// Outermost first.
    active: Vec<loops::Running>,
    /// A hash of the branches taken, by which a repeating pattern is recognised.
    trace: u64,
    /// Set inside the test of a loop that `--trips` settles.
    trips_given: bool,
    steps: u64,
    forked: bool,
    trips_needed: BTreeSet<usize>,
}

pub fn count(program: &Program, lines: &Lines, request: &Request, case: Case) -> Result<Counted> {
    let mut counter = Counter {
        program,
        lines,
        request,
        case,
        region: Region::default(),
        ledger: Ledger::default(),
        habits: BTreeMap::new(),
        active: Vec::new(),
        trace: 0,
        trips_given: false,
        steps: 0,
        forked: false,
        trips_needed: BTreeSet::new(),
    };
    let start = Path { variables: vec![Value::DATA; program.slots], cost: Polynomial::default() };
    let cost = counter.run(&program.body, start, &mut Exits::new())?.map(|end| end.cost).unwrap_or_default();
    let balances = cost.balances().filter(|all| !counter.region.overflowed && all.iter().all(|one| one.1 < 1 << 100));
    let balances = balances.ok_or_else(|| too_large(lines))?;
    let balances = balances.into_iter().map(|(number, balance)| (counter.ledger.account(number), balance)).collect();
    Ok(Counted { balances, forked: counter.forked, trips_needed: counter.trips_needed })
}

fn too_large(lines: &Lines) -> Error {
    anyhow!("{}: a count is above the limit of 10^30; use smaller sizes", lines.main_file())
}

impl Counter<'_> {
    /// Gives the path that reaches the end of the block, if one does.
    fn run(&mut self, block: &[Stmt], mut path: Path, exits: &mut Exits) -> Result<Option<Path>> {
        for statement in block {
            self.steps += 2;
            let next = match statement {
                Stmt::Count(line, operation, times) => {
                    let account = self.ledger.number(Account { line: *line, item: Item::Operation(*operation) });
                    path.cost.book(account, &i128::from(*times).into());
                    continue;
                }
                Stmt::Transfer(transfer) => {
                    self.transfer(transfer, &mut path)?;
                    continue;
                }
                Stmt::Set(variable, value) => {
                    path.variables[*variable] = self.evaluator(&path).value(value);
                    continue;
                }
                Stmt::LeaveIf { line, test, when, label } => match self.decide(*line, test, &path)? {
                    Some(truth) if truth == *when => self.leave(*label, path, exits),
                    Some(_) => continue,
                    None => {
                        self.leave(*label, path.clone(), exits);
                        continue;
                    }
                },
                Stmt::Leave(label) => self.leave(*label, path, exits),
                Stmt::Scope(label, body) => {
                    self.apart(path, exits, |this, path, exits| this.run_scope(*label, body, path, exits))?
                }
                Stmt::Loop(inner) => self.apart(path, exits, |this, path, exits| this.run_loop(inner, path, exits))?,
            };
            let Some(next) = next else { return Ok(None) };
            path = next;
        }
        Ok(Some(path))
    }

    fn run_scope(&mut self, label: Label, body: &[Stmt], path: Path, exits: &mut Exits) -> Result<Option<Path>> {
        Ok(match (self.run(body, path, exits)?, exits.remove(&label)) {
            (Some(through), Some(left)) => Some(self.join(through, left)),
            (through, left) => through.or(left),
        })
    }

    /// Follows a statement, and adds the cost so far only afterwards if that is long.
    fn apart(
        &mut self,
        mut path: Path,
        exits: &mut Exits,
        follow: impl FnOnce(&mut Self, Path, &mut Exits) -> Result<Option<Path>>,
    ) -> Result<Option<Path>> {
        if path.cost.size() < LONG_COST {
            return follow(self, path, exits);
        }
        let (mut before, mut leaving) = (mem::take(&mut path.cost), Exits::new());
        let through = follow(self, path, &mut leaving)?;
        for (label, mut exit) in leaving {
            self.steps += before.size() as u64;
            exit.cost.add(&before);
            self.leave(label, exit, exits);
        }
        Ok(through.map(|path| {
            before.add(&path.cost);
            Path { cost: before, ..path }
        }))
    }

    fn evaluator<'a>(&'a mut self, path: &'a Path) -> Evaluator<'a> {
        Evaluator { variables: &path.variables, region: &mut self.region, steps: &mut self.steps }
    }

    /// None for a branch on data.
    fn decide(&mut self, line: Line, test: &Expr, path: &Path) -> Result<Option<bool>> {
        match self.evaluator(path).truth(test) {
            Ok(truth) => {
                self.trace = (self.trace ^ (1 + u64::from(truth))).wrapping_mul(0x0100_0000_01b3);
                Ok(Some(truth))
            }
            Err(cause) if cause == Cause::Data || (cause == Cause::Overflow && self.trips_given) => {
                self.forked = true;
                self.steps += (path.variables.len() + path.cost.size()) as u64;
                self.check_effort(line)?;
                Ok(None)
            }
            Err(cause) => Err(self.unknown(line, "this test", cause)),
        }
    }

    fn transfer(&mut self, transfer: &Transfer, path: &mut Path) -> Result<()> {
        let (line, arrays) = (transfer.line, self.evaluator(path).value(&transfer.pointer).arrays);
        if arrays == Arrays::ON_CHIP {
            return Ok(());
        }
        if arrays.any_on_chip() || arrays == Arrays::NONE {
            let cause = "cannot tell whether this pointer points into DRAM; name the array itself here";
            return Err(self.lines.error(line, cause));
        }
        let length = match (self.evaluator(path).value(&transfer.length).number, transfer.trips) {
            (Number::Integer(length), _) if self.region.is_negative(&length) => {
                return Err(self.lines.error(line, "the length of this copy is negative; check -D and --param"));
            }
            (Number::Integer(length), _) => length,
            (Number::Unknown(cause), None) => return Err(self.unknown(line, "the length of this copy", cause)),
            (_, None) => return Err(self.unknown(line, "the length of this copy", Cause::Data)),
            (_, Some(flag)) => {
                self.trips_needed.insert(flag);
                i128::from(self.request.trips[flag].count).into()
            }
        };
        let account = self.ledger.number(Account { line, item: Item::Bytes(transfer.direction, arrays) });
        path.cost.book(account, &length.times(transfer.element.into()));
        Ok(())
    }

    /// Sends a path out of a scope, so that none goes on.
    fn leave(&mut self, label: Label, path: Path, exits: &mut Exits) -> Option<Path> {
        let joined = match exits.remove(&label) {
            Some(earlier) => self.join(earlier, path),
            None => path,
        };
        exits.insert(label, joined);
        None
    }

    fn join(&mut self, mut first: Path, second: Path) -> Path {
        self.steps += (first.variables.len() + 4 * first.cost.size()) as u64;
        for (mine, theirs) in first.variables.iter_mut().zip(second.variables) {
            let agree = match (&mine.number, &theirs.number) {
                (mine, theirs) if mine == theirs => true,
                (Number::Integer(mine), Number::Integer(theirs)) => self.region.sign(&mine.minus(theirs)).is_eq(),
                _ => false,
            };
            mine.arrays = mine.arrays.union(theirs.arrays);
            if !agree {
                mine.number = Number::Unknown(Cause::Data);
            }
        }
        let mut excess = first.cost.clone();
        excess.subtract(&second.cost);
        if self.rank(&excess).is_gt() == (self.case == Case::Best) {
            first.cost = second.cost;
        }
        first
    }

    /// The sign of a difference of costs: by operations, then by bytes.
    fn rank(&mut self, difference: &Polynomial) -> Ordering {
        let mut signs = Item::RANKING.iter().map(|counts| {
            let total = difference.total(|number| counts(self.ledger.account(number).item));
            self.region.polynomial_sign(&total)
        });
        signs.find(|sign| sign.is_ne()).unwrap_or(Ordering::Equal)
    }

    fn check_effort(&self, line: Line) -> Result<()> {
        if self.region.overflowed {
            return Err(too_large(self.lines));
        }
        if self.steps <= self.request.step_limit() {
            return Ok(());
        }
        let line = self.active.iter().max_by_key(|running| running.pieces).map_or(line, |running| running.line);
        Err(Error::new(TooSlow(format!(
            "{}: the iterations here follow no pattern that can be summed, and are too many to step through; \
             use smaller sizes, or allow ten times the work with --effort {}",
            self.lines.name(line),
            self.request.effort.saturating_mul(10)
        ))))
    }

    fn unknown(&self, line: Line, subject: &str, cause: Cause) -> Error {
        let reason = match cause {
            Cause::Overflow => "a number that overflows its type; use a wider type or smaller sizes".to_owned(),
            Cause::DivisionByZero => "a division by zero; check the values of -D and --param".to_owned(),
            Cause::LocalSize => "the size of a work-group; give it with --local-size N".to_owned(),
            Cause::Parameter(index) => {
                let name = &self.program.parameters[index];
                format!("'{name}', which has no value; give it one with --param {name}=VALUE")
            }
            Cause::Data => format!("data; give it with --trips {}=N", self.lines.flag_name(line)),
        };
        let error = self.lines.error(line, format_args!("{subject} depends on {reason}"));
        let trips = (cause == Cause::Data).then(|| self.lines.flag_name(line));
        let takes_flag = matches!(cause, Cause::Parameter(_) | Cause::Data);
        if takes_flag { Missing { message: error.to_string(), trips }.into() } else { error }
    }
}
