//! From a file to a syntax tree, with the way back to its lines.

mod dialect;
mod lines;
mod preprocess;
mod tokens;

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use lang_c::ast::TranslationUnit;
use lang_c::driver::{Config, parse_preprocessed};

pub use dialect::Mark;
pub use lines::{Line, Lines};

use super::request::Request;
use crate::text;

const LIMIT_MIB: u64 = 2;

pub struct Source {
    pub unit: TranslationUnit,
    pub lines: Lines,
    pub is_opencl: bool,
    /// In order, each at the offset of the token after it.
    marks: Vec<(usize, Mark)>,
}

impl Source {
    pub fn read(path: &Path, request: &Request) -> Result<Source> {
        let text = text::read(path, LIMIT_MIB)?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_opencl =
            extension == "cl" || ["__kernel", "__global", "kernel void"].iter().any(|word| text.contains(word));
        let expanded = preprocess::expand(path, &text, is_opencl, request)?;
        let mut lines = Lines::new(path, text);
        let tokens = tokens::split(&expanded, &mut lines, request)?;
        let is_cpp = ["cpp", "cc", "cxx", "hpp"].contains(&extension.as_str());
        let (plain, marks) = dialect::to_plain_c(&tokens, &mut lines, is_opencl, is_cpp)?;
        let parsed = parse_preprocessed(&Config::with_gcc(), plain).map_err(|error| {
            let next = error.source.get(error.offset..).and_then(|rest| rest.split_whitespace().next());
            let place = next.map_or("the end of the file".to_owned(), |token| format!("'{token:.40}'"));
            let advice = "check the syntax, and that every type is declared; of C++, only what is also C is read";
            lines.error(lines.at(error.offset), format_args!("cannot parse the C at {place}; {advice}"))
        })?;
        Ok(Source { unit: parsed.unit, lines, is_opencl, marks })
    }

    pub fn marks(&self, offsets: Range<usize>) -> impl DoubleEndedIterator<Item = &Mark> {
        let index = |offset| self.marks.partition_point(|mark| mark.0 < offset);
        self.marks[index(offsets.start)..index(offsets.end.max(offsets.start))].iter().map(|mark| &mark.1)
    }
}
