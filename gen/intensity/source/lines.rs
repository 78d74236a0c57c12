//! Where in the user's files each piece of the parsed text came from.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Error, anyhow};

use super::headers::OWN_HEADER;
use super::preprocess::MAIN_FILE;
use super::{LIMIT_MIB, words};
use crate::support::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    /// 0 is the file that the user named.
    pub file: usize,
    pub number: u32,
}

pub struct Lines {
    files: Vec<String>,
    /// The files that are the system's headers, or ours.
    libraries: BTreeSet<usize>,
    main_text: String,
    /// The working folder. A file that `--link` named is included by its whole path, and shown from here.
    here: PathBuf,
    /// The offset in the parsed text at which each line starts.
    starts: Vec<(usize, Line)>,
}

impl Lines {
    pub(super) fn new(main_file: &Path, main_text: String) -> Lines {
        let files = vec![main_file.display().to_string()];
        let here = std::env::current_dir().unwrap_or_default();
        Lines { files, libraries: BTreeSet::new(), main_text, here, starts: Vec::new() }
    }

    /// The number of a file that the preprocessor names.
    pub(super) fn file_number(&mut self, name: &str, is_library: bool) -> usize {
        if name == MAIN_FILE {
            return 0;
        }
        let linked = Path::new(name).strip_prefix(&self.here).ok().and_then(Path::to_str).filter(|_| !is_library);
        let name = linked.or(name.strip_prefix("./")).unwrap_or(name);
        let number = self.files.iter().position(|known| known == name).unwrap_or_else(|| {
            self.files.push(name.to_owned());
            self.files.len() - 1
        });
        self.libraries.extend(is_library.then_some(number));
        number
    }

    pub(super) fn record(&mut self, offset: usize, line: Line) {
        self.starts.push((offset, line));
    }

    pub fn at(&self, offset: usize) -> Line {
        let begun = &self.starts[..self.starts.partition_point(|start| start.0 <= offset)];
        begun.last().map_or(Line { file: 0, number: 1 }, |start| start.1)
    }

    pub fn main_file(&self) -> &str {
        &self.files[0]
    }

    pub fn headers(&self) -> &[String] {
        &self.files[1..]
    }

    pub fn file(&self, line: Line) -> &str {
        &self.files[line.file]
    }

    pub fn is_library(&self, line: Line) -> bool {
        self.libraries.contains(&line.file)
    }

    pub fn is_own_header(&self, line: Line) -> bool {
        self.file(line) == OWN_HEADER
    }

    pub fn name(&self, line: Line) -> String {
        format!("{}:{}", self.file(line), line.number)
    }

    /// The line as `--trips` takes it.
    pub fn flag_name(&self, line: Line) -> String {
        if line.file == 0 { line.number.to_string() } else { self.name(line) }
    }

    pub fn error(&self, line: Line, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.name(line))
    }

    /// Whether the user's files have this word, even in code that the preprocessor drops.
    pub fn mention(&self, name: &str) -> bool {
        let mut own = (0..self.files.len()).filter(|file| !self.libraries.contains(file));
        own.any(|file| self.texts(file).iter().any(|text| words(text).any(|word| word == name)))
    }

    /// A file's lines as the user wrote them; none if it can no longer be read.
    pub fn texts(&self, file: usize) -> Vec<String> {
        let header = || text::read(Path::new(&self.files[file]), LIMIT_MIB).unwrap_or_default();
        let text = if file == 0 { self.main_text.clone() } else { header() };
        text.lines().map(str::to_owned).collect()
    }
}
