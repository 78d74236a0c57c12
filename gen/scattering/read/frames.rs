//! One model of a file, or all of them. Those are read again whenever they are wanted, and only one is held.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::NamedTempFile;

use super::lines::Lines;
use super::{Selection, Survey, each_model, survey};
use crate::scattering::sample::Sample;
use crate::support::files::is_standard;
use crate::support::text;

/// Is handed each model, with its place from 0.
pub type TakeModel<'a> = &'a mut dyn FnMut(usize, &Sample) -> Result<()>;

pub struct Frames {
    /// What messages call the file.
    pub name: String,
    first: Sample,
    others: Option<Others>,
}

struct Others {
    path: PathBuf,
    /// What a pipe gave, which cannot be read twice.
    _copy: Option<NamedTempFile>,
    selection: Selection,
    survey: Survey,
}

impl Frames {
    pub fn of(sample: Sample, name: String) -> Frames {
        Frames { name, first: sample, others: None }
    }

    /// The notes are those of the first model.
    pub fn read(path: &Path, selection: &Selection, notes: &mut Vec<String>) -> Result<Frames> {
        let (name, mut copy) = (text::name(path), None);
        if selection.all_models && (is_standard(path) || !path.is_file()) {
            let (mut source, failed) = (text::open(path)?, || format!("cannot copy {name} to a temporary file"));
            io::copy(&mut source, copy.insert(NamedTempFile::new().with_context(failed)?)).with_context(failed)?;
        }
        let path = copy.as_ref().map_or(path, NamedTempFile::path).to_owned();
        let (first, survey) = survey(&mut Lines::new(name.clone(), text::open(&path)?), selection, notes)?;
        let has_others = selection.all_models && survey.numbers.len() > 1;
        let others = has_others.then(|| Others { path, _copy: copy, selection: selection.clone(), survey });
        Ok(Frames { name, first, others })
    }

    pub fn count(&self) -> usize {
        self.others.as_ref().map_or(1, |others| others.survey.numbers.len())
    }

    pub fn for_each(&self, wanted: Range<usize>, take: TakeModel) -> Result<()> {
        let Some(Others { path, selection, survey, .. }) = &self.others else {
            return if wanted.contains(&0) { take(0, &self.first) } else { Ok(()) };
        };
        // The readers put a line's number before any error, so one that is not the file's goes round them.
        let (mut lines, mut failure) = (Lines::new(self.name.clone(), text::open(path)?), None);
        let mut hand_on = |index, sample: &Sample| {
            let taken = take(index, sample).with_context(|| survey.model_name(index));
            taken.map_err(|error| anyhow!("{}", failure.insert(error)))
        };
        let models = each_model(&mut lines, selection, survey, wanted, &mut hand_on);
        ensure!(
            failure.map_or(models, Err)? == survey.numbers.len(),
            "{}: it changed while it was being read",
            self.name
        );
        Ok(())
    }
}
