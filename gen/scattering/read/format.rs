//! Tells which format a file of particles is in.

use anyhow::Result;

use super::lines::Lines;
use super::models::Models;
use super::{mmcif, pdb, xyz};
use crate::scattering::structure::Structure;

/// The format is told from this many lines, whatever the file's name.
pub const HEAD_LINES: usize = 500;

#[derive(Clone, Copy)]
pub enum Format {
    Pdb,
    Mmcif,
    Xyz { title_lines: usize },
    Table,
}

impl Format {
    /// For PDB and mmCIF. The atoms go to `models`, and the structure has the rest.
    pub fn read_structure(self, lines: &mut Lines, models: &mut Models, wants_assemblies: bool) -> Result<Structure> {
        let read = if matches!(self, Format::Mmcif) { mmcif::read } else { pdb::read };
        let structure = read(lines, models, wants_assemblies)?;
        models.finish().map(|()| structure)
    }

    /// From a file's first lines.
    pub fn of(head: &[&str]) -> Format {
        let opens = |words: &[&str]| {
            let starts =
                |line: &str, word: &str| line.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
            head.iter().any(|line| words.iter().any(|word| starts(line.trim_start(), word)))
        };
        if opens(&["_atom_site"]) || opens(&["data_"]) && opens(&["_"]) {
            Format::Mmcif
        } else if head.iter().any(|line| pdb::is_atom_with_coordinates(line.trim_start())) {
            Format::Pdb
        } else if let Some(title_lines) = xyz::find_start(head) {
            Format::Xyz { title_lines }
        } else if opens(&["HEADER  ", "REMARK  ", "CRYST1", "ATOM   ", "HETATM"]) {
            Format::Pdb
        } else {
            Format::Table
        }
    }
}
