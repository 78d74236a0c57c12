//! CIF's syntax: tables of values under tags, in loops or as pairs.

use anyhow::{Result, bail, ensure};

use super::lines::Lines;

/// One row of a table. `.` and `?` are empty.
pub struct Row<'a> {
    /// In upper case, as are the tags: `_ATOM_SITE`.
    pub category: &'a str,
    pub tags: &'a [String],
    pub values: &'a [String],
    pub line: usize,
}

impl Row<'_> {
    pub fn get(&self, tag: &str) -> &str {
        self.tags.iter().position(|known| known == tag).map_or("", |index| &self.values[index])
    }
}

/// Shows `visit` the rows of the `wanted` categories, up to the end of the first data block that has the first of them.
pub fn read(lines: &mut Lines, wanted: &[&str], visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
    let mut table = Table {
        wanted,
        visit,
        category: String::new(),
        tags: Vec::new(),
        row: Vec::new(),
        in_loop: false,
        has_rows: false,
        line: 0,
    };
    let mut has_first = false;
    while let Some(mut line) = lines.next()? {
        if line.starts_with(';') {
            let text;
            (text, line) = text_field(lines, &line[1..], table.is_wanted())?;
            table.value(text).map_err(|cause| lines.error(cause))?;
        }
        table.line = lines.number();
        for word in words(&line) {
            has_first |= table.category == wanted[0];
            let starts_block = word.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("data_"));
            if starts_block || word.eq_ignore_ascii_case("loop_") {
                table.finish().map_err(|cause| lines.error(cause))?;
                if starts_block && has_first {
                    return Ok(());
                }
                table.in_loop = !starts_block;
            } else {
                table.take(word).map_err(|cause| lines.error(cause))?;
            }
        }
    }
    table.finish().map_err(|cause| lines.error(cause))
}

/// Gives the text, if it is kept, and what follows it on its last line.
fn text_field(lines: &mut Lines, start: &str, keep: bool) -> Result<(String, String)> {
    let mut text = start.to_owned();
    while let Some(line) = lines.next()? {
        if let Some(rest) = line.strip_prefix(';') {
            return Ok((text, rest.to_owned()));
        }
        text += if keep { &line } else { "" };
    }
    Err(lines.error("the file ends inside a text field that ';' opened"))
}

/// The words of a line, with their quotes. A quote closes only before a blank, so `"O5'"` and `O5'` are whole.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next().filter(|first| *first != '#')?;
        let quoted = matches!(first, '"' | '\'');
        let closes = |end: usize| !quoted || (end > 1 && rest[..end].ends_with(first));
        let end = rest.match_indices(char::is_whitespace).map(|(at, _)| at).find(|at| closes(*at));
        let word;
        (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(word)
    })
}

struct Table<'a> {
    wanted: &'a [&'a str],
    visit: &'a mut dyn FnMut(Row) -> Result<()>,
    category: String,
    tags: Vec<String>,
    row: Vec<String>,
    in_loop: bool,
    has_rows: bool,
    line: usize,
}

impl Table<'_> {
    fn is_wanted(&self) -> bool {
        self.wanted.contains(&self.category.as_str())
    }

    fn take(&mut self, word: &str) -> Result<()> {
        if !word.starts_with('_') {
            let unquoted = ['"', '\''].iter().find_map(|mark| word.strip_prefix(*mark)?.strip_suffix(*mark));
            return self.value(if matches!(word, "." | "?") { "" } else { unquoted.unwrap_or(word) }.to_owned());
        }
        let word = word.to_ascii_uppercase();
        if word.starts_with("_ATOM_SITE_FRACT") {
            bail!("this CIF holds a unit cell; build the particle from it and save that as XYZ");
        }
        let (category, tag) = word.split_once('.').unwrap_or((&word, ""));
        if !self.tags.is_empty() && (category != self.category || self.in_loop && self.has_rows) {
            self.finish()?;
        }
        category.clone_into(&mut self.category);
        self.tags.push(tag.to_owned());
        Ok(())
    }

    fn value(&mut self, value: String) -> Result<()> {
        self.has_rows = !self.tags.is_empty();
        if self.is_wanted() {
            self.row.push(value);
            if self.in_loop && self.row.len() == self.tags.len() {
                self.end_row()?;
            }
        }
        Ok(())
    }

    /// A table of one row may be written as pairs of tag and value, with no loop.
    fn finish(&mut self) -> Result<()> {
        let (values, tags) = (self.row.len(), self.tags.len());
        if values > 0 {
            let what = if self.category == self.wanted[0] {
                "atom"
            } else {
                &format!("row of {}", self.category.to_lowercase())
            };
            ensure!(values == tags, "the last {what} has {values} of its {tags} values; is the file cut short?");
            self.end_row()?;
        }
        self.category.clear();
        self.tags.clear();
        (self.in_loop, self.has_rows) = (false, false);
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        (self.visit)(Row { category: &self.category, tags: &self.tags, values: &self.row, line: self.line })?;
        self.row.clear();
        Ok(())
    }
}
