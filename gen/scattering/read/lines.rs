//! A file as numbered lines, streamed, with a look ahead to tell its format.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use crate::support::text;

const LINE_LIMIT: usize = 1 << 20;
/// What DOS programs put after the last line.
const END_OF_FILE_MARK: char = '\x1a';
/// It opens a line where files were joined end to end.
const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Lines {
    name: String,
    source: Box<dyn BufRead + Send>,
    ahead: VecDeque<String>,
    /// Bytes read that no line end has followed yet.
    pending: Vec<u8>,
    number: usize,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Lines> {
        Ok(Lines::new(text::name(path), text::open(path)?))
    }

    pub fn new(name: String, source: Box<dyn BufRead + Send>) -> Lines {
        Lines { name, source, ahead: VecDeque::new(), pending: Vec::new(), number: 0 }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Of the line last taken.
    pub fn number(&self) -> usize {
        self.number
    }

    pub fn next(&mut self) -> Result<Option<String>> {
        while self.ahead.is_empty() && self.fill()? {}
        let line = self.ahead.pop_front();
        self.number += usize::from(line.is_some());
        Ok(line)
    }

    /// Up to `count` of the coming lines, which stay to be taken.
    pub fn peek(&mut self, count: usize) -> Result<Vec<&str>> {
        while self.ahead.len() < count && self.fill()? {}
        Ok(self.ahead.iter().take(count).map(String::as_str).collect())
    }

    /// Puts the file and the line last taken before a cause.
    pub fn error(&self, cause: impl Display) -> Error {
        anyhow!("{}:{}: {cause:#}", self.name, self.number)
    }

    /// Reads another piece of the file. False once it has ended.
    fn fill(&mut self) -> Result<bool> {
        let mut piece = self.source.by_ref().take(1 << 16);
        let more = piece.read_to_end(&mut self.pending).with_context(|| format!("cannot read {}", self.name))? > 0;
        let whole = match more {
            true => self.pending.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1),
            false => self.pending.len(),
        };
        let text = String::from_utf8_lossy(&self.pending[..whole]).into_owned();
        self.ahead.extend(text.lines().map(|line| line.trim_matches([END_OF_FILE_MARK, BYTE_ORDER_MARK]).to_owned()));
        self.pending.drain(..whole);
        let at = |index: usize| format!("{}:{}", self.name, self.number + index + 1);
        if text.contains('\0') || self.pending.contains(&0) {
            let index = self.ahead.iter().position(|line| line.contains('\0')).unwrap_or(self.ahead.len());
            bail!("{}: binary data, not text; of compressed files only gzip is read", at(index));
        }
        ensure!(self.pending.len() <= LINE_LIMIT, "{}: a line longer than the limit of 1 MiB", at(self.ahead.len()));
        Ok(more)
    }
}
