//! From a file to a syntax tree, with the way back to its lines.

mod dialect;
mod headers;
mod lines;
mod preprocess;
mod syntax;
mod tokens;

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use lang_c::ast::TranslationUnit;
use lang_c::driver::{Config, parse_preprocessed};

pub use dialect::Mark;
pub use lines::{Line, Lines};

use super::request::Request;
use crate::support::text;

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
        let is_named_cpp = ["cpp", "cc", "cxx", "hpp"].contains(&extension.as_str());
        let expanded = preprocess::expand(path, &text, is_opencl, is_named_cpp, request)?;
        let mut lines = Lines::new(path, text);
        let tokens = tokens::split(&expanded, &mut lines, request)?;
        let is_cpp = is_named_cpp || tokens.windows(2).any(|pair| [pair[0].text, pair[1].text] == ["extern", "\"C\""]);
        let (plain, marks) = dialect::to_plain_c(&tokens, &mut lines, is_opencl, is_cpp)?;
        let parsed = parse_preprocessed(&Config::with_gcc(), plain);
        let parsed = parsed.map_err(|error| syntax::explain(&error, &lines, request))?;
        Ok(Source { unit: parsed.unit, lines, is_opencl, marks })
    }

    /// The names of the `-D` flags that the file or its headers mention.
    pub fn macros_mentioned(&self, request: &Request) -> Vec<String> {
        let mut lines: Vec<String> =
            request.defines.iter().map(|define| define.text[define.name.len()..].into()).collect();
        if !lines.is_empty() {
            lines.extend(self.lines.all_texts());
        }
        let names = request.defines.iter().map(|define| define.name.clone());
        names.filter(|name| lines.iter().any(|line| tokens::mentions(line, name))).collect()
    }

    pub fn marks(&self, offsets: Range<usize>) -> impl DoubleEndedIterator<Item = &Mark> {
        let index = |offset| self.marks.partition_point(|mark| mark.0 < offset);
        self.marks[index(offsets.start)..index(offsets.end.max(offsets.start))].iter().map(|mark| &mark.1)
    }
}
