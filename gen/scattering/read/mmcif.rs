//! An mmCIF file's atoms, assemblies and cell.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::cif::{self, Row};
use super::fields::{self, quote};
use super::lines::Lines;
use super::models::{self, Models};
use crate::scattering::periodic::Lattice;
use crate::scattering::structure::assembly::{Assembly, Operation, Part};
use crate::scattering::structure::{Label, Site, Structure};

const ATOMS: &str = "_ATOM_SITE";
const CELL: &str = "_CELL";
const SYMMETRY: [&str; 2] = ["_SYMMETRY", "_SPACE_GROUP"];
const GENERATORS: &str = "_PDBX_STRUCT_ASSEMBLY_GEN";
const OPERATIONS: &str = "_PDBX_STRUCT_OPER_LIST";
const CELL_TAGS: [&str; 6] = ["LENGTH_A", "LENGTH_B", "LENGTH_C", "ANGLE_ALPHA", "ANGLE_BETA", "ANGLE_GAMMA"];
/// In all of a file's assemblies. The largest viruses have a few thousand.
const MOST_OPERATIONS: usize = 1_000_000;

/// The atoms go to `models`, and the structure has the rest.
pub fn read(lines: &mut Lines, models: &mut Models, wants_assemblies: bool) -> Result<Structure> {
    let categories = [ATOMS, CELL, SYMMETRY[0], SYMMETRY[1], GENERATORS, OPERATIONS];
    let (mut columns, mut lattice, mut has_symmetry) = (None, None, false);
    let (mut generators, mut operations) = (Vec::new(), HashMap::new());
    cif::read(lines, &categories[..if wants_assemblies { 6 } else { 4 }], &mut |row| {
        match row.category {
            ATOMS => match &columns {
                Some(columns) => Columns::add(columns, &row, models)?,
                None => columns.insert(Columns::find(row.tags)?).add(&row, models)?,
            },
            CELL => lattice = Lattice::of_cell(CELL_TAGS.map(|tag| fields::number(row.get(tag)).unwrap_or(0.0))),
            GENERATORS => {
                generators.push(["ASSEMBLY_ID", "OPER_EXPRESSION", "ASYM_ID_LIST"].map(|tag| row.get(tag).to_owned()))
            }
            OPERATIONS => drop(operations.insert(row.get("ID").to_owned(), operation(&row))),
            _ => {
                let group = [row.get("SPACE_GROUP_NAME_H-M"), row.get("NAME_H-M_ALT")].concat().replace(' ', "");
                has_symmetry |= !group.is_empty() && !group.eq_ignore_ascii_case("P1");
            }
        }
        Ok(())
    })?;
    let way_out = |cause| anyhow::anyhow!("{}: {cause}; mend it, or pass --assembly none", lines.name());
    let assemblies = assemblies(&generators, &operations).map_err(way_out)?;
    Ok(Structure { sites: Vec::new(), assemblies, lattice: lattice.filter(|_| !has_symmetry) })
}

fn operation(row: &Row) -> Operation {
    let number = |tag: String| fields::number(row.get(&tag)).unwrap_or(f64::NAN);
    let entry = |i, j| number(if j < 4 { format!("MATRIX[{i}][{j}]") } else { format!("VECTOR[{i}]") });
    Operation([1, 2, 3].map(|i| [1, 2, 3, 4].map(|j| entry(i, j))))
}

fn assemblies(generators: &[[String; 3]], operations: &HashMap<String, Operation>) -> Result<Vec<Assembly>> {
    let (mut assemblies, mut room) = (Vec::<Assembly>::new(), MOST_OPERATIONS);
    for [id, expression, chains] in generators {
        // Those with names, such as PAU and XAU, are a crystal's.
        let Ok(number) = id.parse() else { continue };
        let chains = chains.split([',', ' ']).filter(|chain| !chain.is_empty()).map(Label::new).collect();
        let part = Part { chains: Some(chains), operations: expand(expression, operations, room)? };
        room -= part.operations.len();
        match assemblies.iter_mut().find(|assembly| assembly.number == number) {
            Some(assembly) => assembly.parts.push(part),
            None => assemblies.push(Assembly { number, parts: vec![part] }),
        }
    }
    Ok(assemblies)
}

/// `1,2`, `(1-60)`, or a product such as `(X0)(1-5)`, whose last factor is applied first.
fn expand(expression: &str, operations: &HashMap<String, Operation>, room: usize) -> Result<Vec<Operation>> {
    let find = |id: &str| {
        let found = operations
            .get(id)
            .with_context(|| format!("an assembly uses operation {}, which is not listed", quote(id)));
        found.copied().and_then(|it| {
            it.is_rigid().then_some(it).with_context(|| format!("operation {} is no rotation", quote(id)))
        })
    };
    let mut product = vec![Operation::IDENTITY];
    for factor in expression.split(['(', ')']).filter(|factor| !factor.trim().is_empty()) {
        let mut terms = Vec::new();
        for term in factor.split(',').map(str::trim) {
            match term.split_once('-').and_then(|(first, last)| Some(first.parse::<u32>().ok()?..=last.parse().ok()?)) {
                Some(range) => terms.extend(range.map(|id| find(&id.to_string())).collect::<Result<Vec<_>>>()?),
                None => terms.push(find(term)?),
            }
            ensure!(product.len() * terms.len() <= room, "the assemblies have more than {MOST_OPERATIONS} operations");
        }
        product = product.iter().flat_map(|later| terms.iter().map(|first| later.after(first))).collect();
    }
    ensure!((1..=room).contains(&product.len()), "{} names no operation", quote(expression));
    Ok(product)
}

struct Columns {
    name: Option<usize>,
    element: Option<usize>,
    residue: Option<usize>,
    alternate: Option<usize>,
    occupancy: Option<usize>,
    model: Option<usize>,
    author_chain: Option<usize>,
    /// The chain comes first.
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
            occupancy: any(&["OCCUPANCY"]),
            model: any(&["PDBX_PDB_MODEL_NUM"]),
            author_chain: any(&["AUTH_ASYM_ID", "LABEL_ASYM_ID"]),
            place: [
                any(&["LABEL_ASYM_ID", "AUTH_ASYM_ID"]),
                any(&["AUTH_SEQ_ID", "LABEL_SEQ_ID"]),
                any(&["PDBX_PDB_INS_CODE"]),
            ],
            coordinates,
        })
    }

    fn add(&self, row: &Row, models: &mut Models) -> Result<()> {
        let value = |column: Option<usize>| column.and_then(|index| row.values.get(index)).map_or("", String::as_str);
        let model = match value(self.model) {
            "" => 1,
            number => number.parse().ok().with_context(|| {
                format!(
                    "{} is not a model's number; has this row, or the one above, a value too many or too few?",
                    quote(number)
                )
            })?,
        };
        if models.current() != Some(model) {
            models.start(Some(model));
        }
        models.add(Site {
            name: Label::upper(value(self.name)),
            starts_left: false,
            symbol: Label::upper(value(self.element).trim_end_matches(|letter: char| !letter.is_ascii_alphabetic())),
            residue: Label::upper(value(self.residue)),
            chain: Label::new(value(self.place[0])),
            author_chain: Label::new(value(self.author_chain)),
            place: models::hash(self.place.map(value)),
            alternate: value(self.alternate).chars().next(),
            occupancy: fields::number(value(self.occupancy)),
            point: fields::point(self.coordinates.map(value))?,
            line: row.line,
        })
    }
}
