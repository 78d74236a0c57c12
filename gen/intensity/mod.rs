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
mod slots;
mod source;
mod value;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{panic, thread};

use anyhow::{Context, Result, anyhow, bail};

use count::{Case, Counted, TooSlow};
use functions::{Function, Functions};
use ir::{Program, Stmt};
pub use report::{Cases, Report, Tally};
pub use request::{Define, Parameter, Request, Sizes, Trips};
use slice::Floats;
use source::Source;

/// The parser and the counter recurse as deep as the documented limits allow. Only the pages that are used cost memory.
const STACK_BYTES: usize = 512 << 20;

/// What the kernels made use of, so that a flag with no effect is not taken for one with.
#[derive(Default)]
struct Uses {
    parameters: BTreeSet<String>,
    trips: BTreeSet<usize>,
    macros: BTreeSet<String>,
}

pub struct Findings {
    /// One for each counted function of each file.
    pub reports: Vec<Report>,
    /// The names given with `-D` that no file mentions. They are no error, since a build's flags may be pasted whole.
    pub unused_macros: Vec<String>,
    /// The files that the sources include.
    pub headers: Vec<PathBuf>,
}

pub fn count_files(paths: &[PathBuf], request: &Request) -> Result<Findings> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let counting = builder.spawn_scoped(scope, || count_all(paths, request)).context("cannot start a thread")?;
        counting.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn count_all(paths: &[PathBuf], request: &Request) -> Result<Findings> {
    let (mut reports, mut headers, mut uses) = (Vec::new(), Vec::new(), Uses::default());
    for path in paths {
        let source = Source::read(path, request)?;
        uses.macros.extend(source.macros_mentioned(request));
        headers.extend(source.lines.headers().iter().map(PathBuf::from));
        let functions = Functions::of(&source)?;
        for function in functions.choose(&source, &request.functions)? {
            reports.push(Kernel { source: &source, functions: &functions, function, request }.report(&mut uses)?);
        }
    }
    if let Some(name) = request.functions.iter().find(|&name| reports.iter().all(|report| report.function != *name)) {
        bail!("--function {name}: no file defines it");
    }
    uses.check(request)?;
    let names = request.defines.iter().map(|define| define.name.clone());
    Ok(Findings { reports, headers, unused_macros: names.filter(|name| !uses.macros.contains(name)).collect() })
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
    /// How many of those flags it made no use of.
    fn trips_unused(&self) -> usize {
        self.best
            .as_ref()
            .map_or(self.trips_named.len(), |best| self.trips_named.difference(&best.trips_needed).count())
    }
}

impl Kernel<'_> {
    fn report(&self, uses: &mut Uses) -> Result<Report> {
        let mut floats = Floats::Followed;
        let mut attempt = self.attempt(floats, uses)?;
        let too_slow = attempt.best.as_ref().is_err_and(|error| error.is::<TooSlow>());
        // `--trips` on a loop that floats end says that they are to count as data.
        if attempt.uses_floats && (too_slow || attempt.trips_unused() > 0) {
            let mut second = self.attempt(Floats::AsData, uses)?;
            if too_slow || second.trips_unused() < attempt.trips_unused() {
                if too_slow {
                    let hint = "its floats count as data, since following them needs a higher --effort";
                    second.best = second.best.map_err(|error| anyhow!("{error} ({hint})"));
                }
                (floats, attempt) = (Floats::AsData, second);
            }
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

    fn attempt(&self, floats: Floats, uses: &mut Uses) -> Result<Attempt> {
        let lower::Lowered { mut program, has_work_items } =
            lower::lower(self.source, self.functions, self.function, self.request)?;
        uses.parameters.extend(program.parameters.iter().cloned());
        let mut trips_named = BTreeSet::new();
        ir::walk(&mut program.body, &mut |statement| {
            if let Stmt::Loop(lp) = statement {
                trips_named.extend(lp.trips);
            }
        });
        let uses_floats = slice::slice(&mut program, floats);
        slots::assign(&mut program);
        let best = count::count(&program, &self.source.lines, self.request, Case::Best);
        Ok(Attempt { program, has_work_items, uses_floats, trips_named, best })
    }
}
