//! Biological assemblies: the copies of a file's chains that make up the particle.

use std::collections::{BTreeSet, HashMap};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::{Atom, Label, listed};
use crate::kernels::pp::JOB_PARTICLES;
use crate::scattering::neighbours::{self, Clusters, Cube, Neighbours};
use crate::scattering::sample::{Point, dot};
use crate::support::units::{counted, grouped};

/// Atoms of two copies that are closer than this, in Å, clash. A real interface has a few that do.
const CLASH: f64 = 1.4;
const MOST_CLASHING_PERCENT: usize = 2;
/// Copies touch if they have atoms in neighbouring cubes of this edge.
const TOUCHING: f64 = 10.0;
/// An atom that a copy moves less than this lies on an axis.
const ON_AXIS: f64 = 0.5;

/// The value of `--assembly`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AssemblyChoice {
    AsListed,
    Number(u32),
}

impl FromStr for AssemblyChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(number) => Ok(Self::Number(number)),
            Err(_) if text.eq_ignore_ascii_case("none") => Ok(Self::AsListed),
            Err(_) => Err("expected an assembly's number, or none"),
        }
    }
}

/// A rotation's rows, each followed by its part of the translation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Operation(pub [[f64; 4]; 3]);

impl Operation {
    pub const IDENTITY: Operation = Operation([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    fn apply(&self, point: &Point) -> Point {
        self.0.map(|[x, y, z, shift]| dot(&[x, y, z], point) + shift)
    }

    /// This one, done after `first`.
    pub fn after(&self, first: &Operation) -> Operation {
        let column = |at: usize| first.0.map(|row| row[at]);
        Operation(self.0.map(|[x, y, z, shift]| {
            [0, 1, 2, 3].map(|at| dot(&[x, y, z], &column(at)) + if at == 3 { shift } else { 0.0 })
        }))
    }

    /// A rotation keeps lengths and angles. Old entries give few digits.
    pub fn is_rigid(&self) -> bool {
        let rows = self.0.map(|[x, y, z, _]| [x, y, z]);
        let is_unit = |at: usize| (dot(&rows[at / 3], &rows[at % 3]) - f64::from(at / 3 == at % 3)).abs() < 0.05;
        (0..9).all(is_unit) && self.0.iter().all(|row| row[3].abs() < 1e9)
    }
}

/// Operations that are each applied to some chains.
#[derive(Clone, Default)]
pub struct Part {
    /// None stands for all.
    pub chains: Option<BTreeSet<Label>>,
    pub operations: Vec<Operation>,
}

impl Part {
    fn names(&self, chain: &Label) -> bool {
        self.chains.as_ref().is_none_or(|chains| chains.contains(chain))
    }
}

#[derive(Clone)]
pub struct Assembly {
    pub number: u32,
    pub parts: Vec<Part>,
}

/// One atom of the particle.
pub(super) struct Placed {
    /// Which of the listed atoms it is.
    pub atom: usize,
    pub point: Point,
    /// Which copy it belongs to, from 0.
    copy: usize,
}

/// The particle's atoms: those of the chosen assembly, or else those that are listed.
pub(super) fn build(
    atoms: &[Atom],
    assemblies: &[Assembly],
    choice: Option<AssemblyChoice>,
    note: &mut impl FnMut(String),
) -> Result<Vec<Placed>> {
    let Some(assembly @ Assembly { number, .. }) = choose(atoms, assemblies, choice, note)? else {
        return Ok(atoms.iter().enumerate().map(|(atom, it)| Placed { atom, point: it.site.point, copy: 0 }).collect());
    };

    let (mut placed, copies) = place(atoms, assembly)?;
    if let Some(fault) = (copies > 1).then(|| inspect(atoms, &mut placed, copies)).flatten() {
        if choice.is_none() {
            bail!(
                "the copies of assembly {number} {fault}, as when atoms were moved after the records were written; pass \
                 --assembly none for the atoms as listed, or --assembly {number} to build it all the same"
            );
        }
        note(format!("the copies of assembly {number} {fault}"));
    }
    if copies > 1 || placed.len() != atoms.len() {
        let built = counted(placed.len() as u64, "atom");
        note(format!(
            "built assembly {number}: {built} from the {} listed; --assembly none takes those",
            grouped(atoms.len() as u64)
        ));
    }
    Ok(placed)
}

/// The assembly that was asked for, or by default the first, if the file's records still describe its atoms.
fn choose<'a>(
    atoms: &[Atom],
    assemblies: &'a [Assembly],
    choice: Option<AssemblyChoice>,
    note: &mut impl FnMut(String),
) -> Result<Option<&'a Assembly>> {
    let chains: BTreeSet<Label> = atoms.iter().map(|atom| atom.site.chain).collect();
    let names = |assembly: &Assembly, chain| assembly.parts.iter().any(|part| part.names(chain));
    let has_atoms = |assembly: &&Assembly| chains.iter().any(|chain| names(assembly, chain));
    let unnamed: Vec<Label> =
        chains.iter().filter(|chain| !assemblies.iter().any(|it| names(it, chain))).copied().collect();
    Ok(match choice {
        Some(AssemblyChoice::Number(number)) => {
            let numbers: Vec<_> = assemblies.iter().filter(has_atoms).map(|it| it.number.to_string()).collect();
            let has = if numbers.is_empty() { "none".to_owned() } else { numbers.join(", ") };
            let found = assemblies.iter().filter(has_atoms).find(|assembly| assembly.number == number);
            let is_listed = assemblies.iter().any(|assembly| assembly.number == number);
            ensure!(
                found.is_some() || !is_listed,
                "--assembly {number} has none of the chains {}; take one of: {has}",
                listed(chains.iter().copied())
            );
            Some(found.with_context(|| format!("--assembly {number}: no such assembly; the file has {has}"))?)
        }
        None if !assemblies.is_empty() && !unnamed.is_empty() => {
            note(format!(
                "no assembly names chain {}, so the atoms are taken as listed; --assembly N builds one",
                listed(unnamed)
            ));
            None
        }
        None => assemblies.iter().find(has_atoms),
        Some(AssemblyChoice::AsListed) => None,
    })
}

/// Also gives how many copies there are. Chains that the same operation moves are one copy.
fn place(atoms: &[Atom], assembly: &Assembly) -> Result<(Vec<Placed>, usize)> {
    let members =
        |part: &Part| (0..atoms.len()).filter(|&atom| part.names(&atoms[atom].site.chain)).collect::<Vec<_>>();
    let count: u64 = assembly.parts.iter().map(|part| members(part).len() as u64 * part.operations.len() as u64).sum();
    let number = assembly.number;
    ensure!(
        count <= u64::from(JOB_PARTICLES),
        "assembly {number} has more than the limit of {JOB_PARTICLES} particles; pass --assembly none"
    );
    let (mut placed, mut copies, mut done) = (Vec::with_capacity(count as usize), HashMap::new(), BTreeSet::new());
    for part in &assembly.parts {
        let members = members(part);
        let chains: BTreeSet<Label> = members.iter().map(|&atom| atoms[atom].site.chain).collect();
        for operation in part.operations.iter().filter(|_| !members.is_empty()) {
            let (digits, next) = (operation.0.map(|row| row.map(|value| (value * 1e4).round() as i64)), copies.len());
            let copy = *copies.entry(digits).or_insert(next);
            // A record that is repeated adds nothing.
            let new: BTreeSet<_> = chains.iter().filter(|&&chain| done.insert((copy, chain))).collect();
            let members = members.iter().filter(|&&atom| new.contains(&atoms[atom].site.chain));
            placed.extend(members.map(|&atom| Placed { atom, point: operation.apply(&atoms[atom].site.point), copy }));
        }
    }
    Ok((placed, copies.len()))
}

/// Says what is wrong with the copies, if anything. A whole ion on an axis is left there once.
fn inspect(atoms: &[Atom], placed: &mut Vec<Placed>, copies: usize) -> Option<&'static str> {
    let points: Vec<Point> = placed.iter().map(|it| it.point).collect();
    let (neighbours, has_polymer) = (Neighbours::new(&points, CLASH), atoms.iter().any(|atom| atom.is_standard));
    // Parts of an atom may share a site.
    let is_solid = |it: &Placed| atoms[it.atom].share == 1.0 && !atoms[it.atom].is_hydrogen();
    let (mut is_repeat, mut clashing) = (vec![false; placed.len()], 0);
    for (index, this) in placed.iter().enumerate().filter(|(_, it)| is_solid(it)) {
        let mut clashes = false;
        for (other, distance) in
            neighbours.of(index).filter(|&(other, _)| placed[other].copy != this.copy && is_solid(&placed[other]))
        {
            let is_on_axis =
                placed[other].atom == this.atom && distance < ON_AXIS && has_polymer && !atoms[this.atom].is_standard;
            is_repeat[index] |= is_on_axis && other < index;
            clashes |= !is_on_axis;
        }
        clashing += usize::from(clashes);
    }
    let fault = match 100 * clashing > MOST_CLASHING_PERCENT * placed.len() {
        true => Some("clash"),
        false => (!all_touch(placed, copies)).then_some("lie far apart"),
    };
    let mut is_repeat = is_repeat.into_iter();
    placed.retain(|_| is_repeat.next() == Some(false));
    fault
}

fn all_touch(placed: &[Placed], copies: usize) -> bool {
    let (mut clusters, mut owners) = (Clusters::new(copies), HashMap::<Cube, usize>::new());
    for it in placed {
        clusters.join(it.copy, *owners.entry(neighbours::cube_of(&it.point, TOUCHING)).or_insert(it.copy));
    }
    for (&cube, &copy) in &owners {
        neighbours::around(cube).filter_map(|cube| owners.get(&cube)).for_each(|&other| clusters.join(copy, other));
    }
    (0..copies).all(|copy| clusters.leader(copy) == 0)
}
