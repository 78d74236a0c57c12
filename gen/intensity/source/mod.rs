//! From a file to clang's syntax tree, with the way back to its lines.
//!
//! `clang -E` expands the file, and libclang parses what comes out. With no macro left in that text, what libclang does
//! not tell, such as which operator a node is, can be read from it.

mod directives;
mod faults;
mod headers;
mod library;
mod lines;
mod preprocess;
mod syntax;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clang::{Entity, Index, TranslationUnit};

use directives::Directives;
use faults::Faults;
pub use library::Library;
pub use lines::{Line, Lines};
use preprocess::{Dialect, Language, Scratch};
pub use syntax::{Syntax, offset, words};

use super::request::Request;
use crate::support::text;

const LIMIT_MIB: u64 = 2;

pub struct Source<'c> {
    unit: TranslationUnit<'c>,
    /// The parsed text, with its directives blanked.
    code: String,
    pub lines: Lines,
    /// What follows each `#pragma`, by its offset.
    pub pragmas: Vec<(usize, String)>,
    faults: Faults,
}

impl<'c> Source<'c> {
    /// Reads the file in the first dialect that it is written in, or else in the one with the fewest errors.
    pub fn read(index: &'c Index<'c>, path: &Path, request: &Request) -> Result<Source<'c>> {
        let text = text::read(path, LIMIT_MIB)?;
        ensure!(!text.contains('\0'), "{}: not a text file; give the kernel's source", path.display());
        let scratch = Scratch::new(path, &text, request)?;
        let mut readings: Vec<Result<Source>> = Vec::new();
        for dialect in dialects(path, &text) {
            if dialect.has_prelude && !matches!(readings.last(), Some(Ok(source)) if source.faults.may_lack_header()) {
                continue;
            }
            let reading = match scratch.expand(dialect)? {
                Ok(expanded) => Ok(Self::parse(index, &scratch, dialect, &expanded)?),
                Err(error) => Err(error),
            };
            if reading.as_ref().is_ok_and(|source| source.faults.count() == 0) {
                return reading;
            }
            readings.push(reading);
        }
        let errors = |reading: &Result<Source>| reading.as_ref().map_or(usize::MAX, |source| source.faults.count());
        let source = readings.into_iter().min_by_key(errors).context("no dialect was tried")??;
        source.faults.check_strays(&source.lines).map(|()| source)
    }

    fn parse(index: &'c Index<'c>, scratch: &Scratch, dialect: Dialect, expanded: &str) -> Result<Source<'c>> {
        let mut lines = Lines::new(scratch.kernel, scratch.text.to_owned());
        let Directives { for_clang, code, pragmas } = directives::read(expanded, &mut lines, scratch.request)?;
        let path = scratch.rehearse(dialect, &for_clang)?;
        let unit = index.parser(path).arguments(&dialect.parsing_flags()).parse();
        let unit = unit.with_context(|| format!("{}: libclang cannot read it", lines.main_file()))?;
        let faults = Faults::of(&unit, &code, &lines, scratch.request);
        Ok(Source { unit, code, lines, pragmas, faults })
    }

    pub fn root(&'c self) -> Entity<'c> {
        self.unit.get_entity()
    }

    /// Whether it has a pragma or a header of the HLS tools.
    pub fn is_for_hls(&self) -> bool {
        let is_hls = |pragma: &str| words(pragma).next().is_some_and(|word| word.eq_ignore_ascii_case("hls"));
        self.pragmas.iter().any(|(_, pragma)| is_hls(pragma)) || self.code.contains("namespace __hdlgen")
    }

    /// The text between two offsets, without the space around it.
    pub fn between(&self, start: usize, end: usize) -> &str {
        self.code.get(start..end).unwrap_or_default().trim()
    }

    /// The offset of the first token from here on.
    pub fn skip_space(&self, offset: usize) -> usize {
        self.code.len() - self.code.get(offset..).unwrap_or_default().trim_start().len()
    }

    pub fn before(&self, node: Entity) -> &str {
        self.code.get(..node.start()).unwrap_or_default().trim_end()
    }

    pub fn after(&self, node: Entity) -> &str {
        self.code.get(node.end()..).unwrap_or_default().trim_start()
    }

    /// Refuses a definition that clang found fault with, or that names a declaration that it did.
    pub fn check(&self, definition: Entity) -> Result<()> {
        self.faults.check(definition, &self.code, &self.lines)
    }
}

/// People name C++ and OpenCL files `.c` and `.h`, and leave out the standard headers.
fn dialects(path: &Path, text: &str) -> Vec<Dialect> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let may_be_opencl = ["__kernel", "__global", "kernel void"].iter().any(|word| text.contains(word));
    let languages: &[Language] = match extension.as_str() {
        "cl" => &[Language::OpenCl],
        "cpp" | "cc" | "cxx" | "hpp" => &[Language::Cpp, Language::OpenCl],
        _ => &[Language::OpenCl, Language::C, Language::Cpp],
    };
    let languages = languages.iter().filter(|&&it| it != Language::OpenCl || may_be_opencl || extension == "cl");
    languages.flat_map(|&language| [false, true].map(|has_prelude| Dialect { language, has_prelude })).collect()
}
