//! The operational intensity of a C kernel, counted without running it.
//!
//! `source` parses the file, `lower` applies the counting rules and leaves a small program (`ir`), `slice` drops what
//! cannot change a count, and `count` sums the loops in closed form with `algebra`.

mod algebra;
mod count;
mod evaluate;
mod functions;
mod ir;
mod lower;
mod report;
mod request;
mod slice;
mod source;
mod value;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{panic, thread};

use anyhow::{Context, Result, bail};

use count::{Case, Counted, TooSlow};
use functions::{Function, Functions};
use ir::{Program, Stmt};
pub use report::{Cases, Report, Tally};
pub use request::Request;
use slice::Floats;
use source::Source;

/// The parser and the counter recurse as deep as the documented limits allow. Only the pages that are used cost memory.
const STACK_BYTES: usize = 512 << 20;

/// What the kernels made use of, so that a flag with no effect is not taken for one with.
#[derive(Default)]
struct Uses {
    parameters: BTreeSet<String>,
    trips: BTreeSet<usize>,
}

/// A report for each counted function of each file.
pub fn count_files(paths: &[PathBuf], request: &Request) -> Result<Vec<Report>> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let counting = builder.spawn_scoped(scope, || count_all(paths, request)).context("cannot start a thread")?;
        counting.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn count_all(paths: &[PathBuf], request: &Request) -> Result<Vec<Report>> {
    let (mut reports, mut uses) = (Vec::new(), Uses::default());
    for path in paths {
        let source = Source::read(path, request)?;
        let functions = Functions::of(&source)?;
        for function in functions.choose(&source, &request.functions)? {
            reports.push(Kernel { source: &source, functions: &functions, function, request }.report(&mut uses)?);
        }
    }
    if let Some(name) = request.functions.iter().find(|&name| reports.iter().all(|report| report.function != *name)) {
        bail!("--function {name}: no file defines it");
    }
    uses.check(request)?;
    Ok(reports)
}

impl Uses {
    fn check(&self, request: &Request) -> Result<()> {
        if let Some(name) =
            request.parameters.iter().map(|given| &given.name).find(|&name| !self.parameters.contains(name))
        {
            let known =
                self.parameters.iter().cloned().reduce(|list, next| list + ", " + &next).unwrap_or("none".into());
            bail!(
                "--param {name}: there is no such scalar parameter (there are: {known}); for a macro, use -D {name}=VALUE"
            );
        }
        if let Some((_, trips)) = request.trips.iter().enumerate().find(|(flag, _)| !self.trips.contains(flag)) {
            bail!("{trips}: no loop that depends on data is reached on that line; correct the line, or drop the flag");
        }
        Ok(())
    }
}

struct Kernel<'a> {
    source: &'a Source,
    functions: &'a Functions<'a>,
    function: Function<'a>,
    request: &'a Request,
}

/// One count of a kernel's best case.
struct Attempt {
    program: Program,
    has_work_items: bool,
    uses_floats: bool,
    /// The `--trips` flags that name one of its loops.
    trips_named: BTreeSet<usize>,
    best: Result<Counted>,
}

impl Attempt {
    /// The `--trips` flags that cut short a loop whose trips were known.
    fn trips_unneeded(&self) -> BTreeSet<usize> {
        self.best.as_ref().map(|best| &self.trips_named - &best.trips_needed).unwrap_or_default()
    }
}

impl Kernel<'_> {
    fn report(&self, uses: &mut Uses) -> Result<Report> {
        let mut floats = Floats::Followed;
        let mut attempt = self.attempt(floats, &BTreeSet::new(), uses)?;
        let too_slow = attempt.best.as_ref().is_err_and(|error| error.is::<TooSlow>());
        let mut unneeded = attempt.trips_unneeded();
        if attempt.uses_floats && (too_slow || !unneeded.is_empty()) {
            let second = self.attempt(Floats::AsData, &BTreeSet::new(), uses)?;
            if too_slow || (second.best.is_ok() && second.trips_unneeded().len() < unneeded.len()) {
                (floats, unneeded, attempt) = (Floats::AsData, second.trips_unneeded(), second);
            }
        }
        if !unneeded.is_empty() {
            // They may be meant for another file.
            attempt = self.attempt(floats, &unneeded, uses)?;
        }
        let (lines, best) = (&self.source.lines, attempt.best?);
        let worst =
            best.forked.then(|| count::count(&attempt.program, lines, self.request, Case::Worst)).transpose()?;
        uses.trips.extend(&best.trips_needed);
        let cases = [&best.balances[..], &worst.as_ref().unwrap_or(&best).balances[..]];
        let report = Report::new(self.function.name, lines, &attempt.program.arrays, cases);
        let work_items = self.request.global_size.clone().filter(|_| attempt.has_work_items);
        Ok(Report { work_items, floats_as_data: floats == Floats::AsData, ..report })
    }

    fn attempt(&self, floats: Floats, trips_ignored: &BTreeSet<usize>, uses: &mut Uses) -> Result<Attempt> {
        let lower::Lowered { mut program, has_work_items } =
            lower::lower(self.source, self.functions, self.function, self.request)?;
        uses.parameters.extend(program.parameters.iter().cloned());
        let mut trips_named = BTreeSet::new();
        ir::walk(&mut program.body, &mut |statement| {
            if let Stmt::Loop(lp) = statement {
                lp.trips = lp.trips.filter(|flag| !trips_ignored.contains(flag));
                trips_named.extend(lp.trips);
            }
        });
        let uses_floats = slice::slice(&mut program, floats);
        let best = count::count(&program, &self.source.lines, self.request, Case::Best);
        Ok(Attempt { program, has_work_items, uses_floats, trips_named, best })
    }
}
