//! What PDB and mmCIF share: collecting the atoms of the model that is wanted, or of each in turn.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;

use super::check_count;
use crate::scattering::periodic::Lattice;
use crate::scattering::structure::Site;

/// Is handed a model's atoms and its own periodic box.
pub type TakeSites<'a> = &'a mut dyn FnMut(Vec<Site>, Option<Lattice>) -> Result<()>;

#[derive(Default)]
pub struct Models<'a> {
    /// None stands for the first.
    wanted: Option<u32>,
    pub numbers: Vec<u32>,
    pub sites: Vec<Site>,
    /// The box that was stated last, and the one that held at the first of `sites` and of `undecided`.
    /// At constant pressure each frame has its own.
    pub cell: Option<Lattice>,
    pub lattice: Option<Lattice>,
    undecided_lattice: Option<Lattice>,
    /// With this, every model is wanted. Those that have ended wait for it.
    take: Option<TakeSites<'a>>,
    ended: Vec<(Vec<Site>, Option<Lattice>)>,
    /// Blocks that END parted were found to be parts of one model, as when files are joined.
    pub was_joined: bool,
    /// The atoms of a block that follows END, until it is known whether they repeat those before.
    undecided: Option<Vec<Site>>,
    /// The identities of the present model's atoms. Those of the wanted one are added only when END asks for them.
    seen: HashSet<u64>,
}

pub fn hash(fields: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    fields.hash(&mut hasher);
    hasher.finish()
}

fn identity(site: &Site) -> u64 {
    hash((site.place, site.residue, site.name))
}

impl<'a> Models<'a> {
    pub fn new(wanted: Option<u32>) -> Self {
        Models { wanted, ..Models::default() }
    }

    pub fn all(take: TakeSites<'a>) -> Self {
        Models { take: Some(take), ..Models::default() }
    }

    pub fn current(&self) -> Option<u32> {
        self.numbers.last().copied()
    }

    /// Without a number it follows the one before.
    pub fn start(&mut self, number: Option<u32>) {
        self.decide();
        self.end_model();
        self.numbers.push(number.unwrap_or_else(|| self.current().map_or(1, |number| number.saturating_add(1))));
        self.seen.clear();
    }

    /// The atoms that follow are the next frame if most of them repeat, and otherwise more of this one.
    pub fn start_block(&mut self) {
        self.decide();
        if self.is_wanted() && self.seen.is_empty() {
            self.seen.extend(self.sites.iter().map(identity));
        }
        (self.undecided, self.undecided_lattice) = (Some(Vec::new()), self.cell.clone());
    }

    pub fn add(&mut self, site: Site) -> Result<()> {
        if self.numbers.is_empty() {
            self.numbers.push(1);
        }
        self.hand_on()?;
        let is_wanted = self.is_wanted();
        if is_wanted && self.sites.is_empty() {
            self.lattice = self.cell.clone();
        }
        match &mut self.undecided {
            Some(block) => block.push(site),
            None if is_wanted => self.sites.push(site),
            None => drop(self.seen.insert(identity(&site))),
        }
        check_count(self.sites.len().max(self.undecided.as_ref().map_or(0, Vec::len)))
    }

    /// Must follow the last atom.
    pub fn finish(&mut self) -> Result<()> {
        self.decide();
        self.end_model();
        self.hand_on()
    }

    fn end_model(&mut self) {
        if self.take.is_some() && !self.numbers.is_empty() {
            self.ended.push((std::mem::take(&mut self.sites), self.lattice.take()));
        }
    }

    fn hand_on(&mut self) -> Result<()> {
        let Some(take) = &mut self.take else { return Ok(()) };
        self.ended.drain(..).try_for_each(|(sites, lattice)| take(sites, lattice))
    }

    fn decide(&mut self) {
        let Some(block) = self.undecided.take() else { return };
        // Frames may each have other waters, and joined files the same.
        let has_solute = !block.iter().all(Site::is_named_water);
        let voters = || block.iter().filter(|site| !(has_solute && site.is_named_water()));
        let is_frame = 2 * voters().filter(|site| self.seen.contains(&identity(site))).count() > voters().count();
        if is_frame {
            self.start(None);
        }
        self.was_joined |= !is_frame && !self.seen.is_empty();
        self.seen.extend(block.iter().map(identity));
        if self.is_wanted() {
            if self.sites.is_empty() {
                self.lattice = self.undecided_lattice.take();
            }
            self.sites.extend(block);
        }
    }

    fn is_wanted(&self) -> bool {
        self.take.is_some() || self.wanted.map_or(self.numbers.len() == 1, |number| self.current() == Some(number))
    }
}
