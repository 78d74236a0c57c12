//! The `_atom_site` table of an mmCIF file's first data block that has one.

use anyhow::{Context, Result, bail, ensure};

use super::fields::quote;
use super::lines::Lines;
use super::sites::{Site, Sites, element_from_name};

const CATEGORY: &str = "_ATOM_SITE.";

pub fn read(lines: &mut Lines, sites: &mut Sites) -> Result<()> {
    let mut table = Table::default();
    while let Some(mut line) = lines.next()? {
        line.make_ascii_uppercase();
        if line.starts_with(';') {
            line = skip_text_field(lines)?;
        }
        for word in words(&line) {
            if !table.take(word, sites).map_err(|cause| lines.error(cause))? {
                return table.finish(sites).map_err(|cause| lines.error(cause));
            }
        }
    }
    table.finish(sites).map_err(|cause| lines.error(cause))
}

/// Gives what follows the field, behind a value that stands for it.
fn skip_text_field(lines: &mut Lines) -> Result<String> {
    while let Some(line) = lines.next()? {
        if let Some(rest) = line.strip_prefix(';') {
            return Ok(format!("? {}", rest.to_ascii_uppercase()));
        }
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

#[derive(Default)]
struct Table {
    tags: Vec<String>,
    row: Vec<String>,
    in_loop: bool,
    columns: Option<Columns>,
}

impl Table {
    /// False once the table has ended.
    fn take(&mut self, word: &str, sites: &mut Sites) -> Result<bool> {
        if let Some(tag) = word.strip_prefix(CATEGORY) {
            self.tags.push(tag.to_owned());
        } else if word.starts_with('_') || word.starts_with("DATA_") || word == "LOOP_" {
            if word.starts_with("_ATOM_SITE_FRACT") {
                bail!("this CIF holds a unit cell; build the particle from it and save that as XYZ");
            }
            if !self.tags.is_empty() {
                return Ok(false);
            }
            self.in_loop = word == "LOOP_";
        } else if !self.tags.is_empty() {
            let unquoted = ['"', '\''].iter().find_map(|mark| word.strip_prefix(*mark)?.strip_suffix(*mark));
            self.row.push(if matches!(word, "." | "?") { "" } else { unquoted.unwrap_or(word) }.to_owned());
            if self.in_loop && self.row.len() == self.tags.len() {
                self.add_row(sites)?;
            }
        }
        Ok(true)
    }

    /// A table of one row may be written as pairs of tag and value, with no loop.
    fn finish(&mut self, sites: &mut Sites) -> Result<()> {
        let (values, tags) = (self.row.len(), self.tags.len());
        if values == 0 {
            return Ok(());
        }
        ensure!(values == tags, "the last atom has {values} of its {tags} values; is the file cut short?");
        self.add_row(sites)
    }

    fn add_row(&mut self, sites: &mut Sites) -> Result<()> {
        let columns = match &self.columns {
            Some(columns) => columns,
            None => self.columns.insert(Columns::find(&self.tags)?),
        };
        let value = |column: Option<usize>| column.map_or("", |index| self.row[index].as_str());
        let model = match value(columns.model) {
            "" => 1,
            number => number.parse().ok().with_context(|| {
                format!(
                    "{} is not a model's number; has this row, or the one above, a value too many or too few?",
                    quote(number)
                )
            })?,
        };
        if sites.current_model() != Some(model) {
            sites.start_model(model);
        }
        let (name, residue) = (value(columns.name), value(columns.residue));
        let element = match value(columns.element) {
            "" => element_from_name(&format!(" {name}"), residue),
            symbol => symbol.trim_end_matches(|letter: char| !letter.is_ascii_alphabetic()).to_owned(),
        };
        sites.add(&Site {
            name,
            element: &element,
            residue,
            place: &columns.place.map(value).join(" "),
            alternate: !value(columns.alternate).is_empty(),
            coordinates: columns.coordinates.map(value),
        })?;
        self.row.clear();
        Ok(())
    }
}

struct Columns {
    name: Option<usize>,
    element: Option<usize>,
    residue: Option<usize>,
    alternate: Option<usize>,
    model: Option<usize>,
    place: [Option<usize>; 3],
    coordinates: [Option<usize>; 3],
}

impl Columns {
    fn find(tags: &[String]) -> Result<Columns> {
        let any = |names: &[&str]| names.iter().find_map(|name| tags.iter().position(|tag| tag == name));
        let coordinates = ["CARTN_X", "CARTN_Y", "CARTN_Z"].map(|name| any(&[name]));
        ensure!(!coordinates.contains(&None), "_atom_site needs the columns Cartn_x, Cartn_y and Cartn_z");
        Ok(Columns {
            name: any(&["LABEL_ATOM_ID", "AUTH_ATOM_ID"]),
            element: any(&["TYPE_SYMBOL"]),
            residue: any(&["LABEL_COMP_ID", "AUTH_COMP_ID"]),
            alternate: any(&["LABEL_ALT_ID"]),
            model: any(&["PDBX_PDB_MODEL_NUM"]),
            place: [
                any(&["LABEL_ASYM_ID", "AUTH_ASYM_ID"]),
                any(&["AUTH_SEQ_ID", "LABEL_SEQ_ID"]),
                any(&["PDBX_PDB_INS_CODE"]),
            ],
            coordinates,
        })
    }
}
