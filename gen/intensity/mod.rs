//! The operational intensity of a C, C++ or OpenCL kernel, counted without running it.
//!
//! `source` has clang parse the file, `lower` applies the counting rules and leaves a small program (`ir`), `slice` drops what
//! cannot change a count, and `count` sums the loops in closed form with `algebra`.

mod algebra;
mod count;
mod evaluate;
mod functions;
mod interface;
mod ir;
mod kernel;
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

use anyhow::{Context, Result, bail, ensure};
use clang::Index;

use interface::Interface;
use kernel::Kernel;
pub use report::{Cases, Report, Tally};
pub use request::{Define, Parameter, Request, Sizes, Trips};
use source::{Library, Source, words};

/// Lowering and counting recurse as deep as the documented limits allow. Only the pages that are used cost memory.
const STACK_BYTES: usize = 512 << 20;

/// What the kernels made use of, so that a flag with no effect is not taken for one with.
#[derive(Default)]
struct Uses {
    parameters: BTreeSet<String>,
    trips: BTreeSet<usize>,
    macros: BTreeSet<String>,
    functions: BTreeSet<String>,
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
    // SAFETY: only the command calls this, and it has started no thread.
    let library = unsafe { Library::find()? };
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let counting =
            builder.spawn_scoped(scope, || count_all(&library, paths, request)).context("cannot start a thread")?;
        counting.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn count_all(library: &Library, paths: &[PathBuf], request: &Request) -> Result<Findings> {
    let clang = library.load()?;
    let index = Index::new(&clang, false, false);
    let (mut reports, mut headers, mut uses) = (Vec::new(), Vec::new(), Uses::default());
    let mut count_file = |path| -> Result<()> {
        let source = Source::read(&index, path, request)?;
        let is_in_flag = |name: &str| request.defines.iter().any(|it| words(&it.text).skip(1).any(|word| word == name));
        let names = request.defines.iter().map(|define| define.name.clone());
        uses.macros.extend(names.filter(|name| is_in_flag(name) || source.lines.mention(name)));
        headers.extend(source.lines.headers().iter().map(PathBuf::from));
        for function in functions::choose(&source, &request.functions)? {
            uses.functions.extend(request.functions.iter().filter(|name| functions::is_named(function, name)).cloned());
            let interface = &Interface::of(function, &source);
            reports.push(Kernel { source: &source, function, interface, request }.report(&mut uses)?);
        }
        Ok(())
    };
    let errors: Vec<String> =
        paths.iter().filter_map(|path| count_file(path).err()).map(|error| format!("{error:#}")).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    uses.check(request)?;
    let names = request.defines.iter().map(|define| define.name.clone());
    Ok(Findings { reports, headers, unused_macros: names.filter(|name| !uses.macros.contains(name)).collect() })
}

impl Uses {
    fn check(&self, request: &Request) -> Result<()> {
        if let Some(name) = request.functions.iter().find(|&name| !self.functions.contains(name)) {
            bail!("--function {name}: no file defines it");
        }
        if let Some(name) =
            request.parameters.iter().map(|given| &given.name).find(|&name| !self.parameters.contains(name))
        {
            let known = Vec::from_iter(self.parameters.iter().map(String::as_str)).join(", ");
            let known = if self.parameters.is_empty() { "none" } else { &known };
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
