//! `align --pairwise` and `align --candidates`.

use anyhow::Result;

use super::{AlignArgs, BLASTS_NOTE, OutputFormat};
use crate::align::listed::sizing::ListChoice;
use crate::align::listed::source::Source;
use crate::align::listed::{ListRun, Results};
use crate::align::parts::{AlignParts, Job};
use crate::align::run::Effort;
use crate::align::sizing::BLASTS_MATRIX;
use crate::api::sw::{AlignOptions, Preset};
use crate::cli::board_flags::NamedTarget;
use crate::cli::list::{Stored, choose_scores};
use crate::cli::output;
use crate::cli::parts::write_part;
use crate::cli::progress::Terminal;
use crate::engines::Engine;

impl AlignArgs {
    pub(super) fn align_list(
        &self,
        mut choice: ListChoice,
        options: AlignOptions,
        engine: &mut Engine,
        named: &NamedTarget,
    ) -> Result<()> {
        let heuristic = self.list.heuristic;
        let is_in_parts = self.parts.shard.is_some() || self.parts.to_merge().is_some();
        let smallest = choice.for_lengths([], heuristic)?;
        self.check_usage(smallest.scoring(), smallest.is_score_only(), options)?;
        // SAM's header lists every target, and a part names its input by a hash.
        let must_store = self.output.format == OutputFormat::Sam || is_in_parts;
        let (paths, mates) = ([&*self.queries, &*self.targets], self.output.mates.as_deref());
        self.list.with_source(paths, mates, must_store, smallest.mode(), |mut source, stored| {
            choose_scores(&mut choice, &source)?;
            if self.output.format == OutputFormat::Blast && !engine.is_prebuilt() {
                take_blasts_matrix(&mut choice, &source);
            }
            let design = &choice.suited(&source, heuristic)?;
            let observer = &Terminal::new("aligning", named, engine.choice());
            let (reference, task) = (stored.and_then(Stored::reference), self.task());
            let run = &ListRun {
                design,
                is_sized: choice.is_open(),
                reference,
                task,
                options,
                heuristic,
                traceback_mib: self.max_traceback_mib,
                observer,
            };
            run.check(&source)?;
            let format =
                &self.output.format(design.scoring(), design.mode(), task, stored.map(|it| it.files), reference)?;
            let report = |effort: Effort, counts, engine: &mut Engine| {
                self.report(design.as_core(), counts, effort, engine, named)
            };

            if let Some(stored) = stored.filter(|_| is_in_parts) {
                let job = &Job::of_list(run, stored.files, stored.candidates)?;
                let counts = stored.files.map(|file| file.count);
                if let Some(shard) = self.parts.shard {
                    return write_part(self.output.path(), |sink| {
                        let effort = job.write_list(sink, run, |indices| stored.source(indices), shard, engine)?;
                        report(effort, counts, engine).map(drop)
                    });
                }
                let parts = AlignParts::read(self.parts.to_merge().unwrap_or_default(), job)?;
                return self
                    .output
                    .write(format, |out| report(format.write_body(out, |sink| parts.run(sink))?, counts, engine));
            }
            run.open(engine)?;
            self.output.write(format, |out| {
                let render = |results: Results| {
                    let mut text = Vec::new();
                    format.write_body(&mut text, results).map(|()| text)
                };
                let mut separator = "";
                let effort = run.run(&mut source, engine, render, |text| {
                    if !text.is_empty() {
                        out.write_all(separator.as_bytes())?;
                        out.write_all(&text)?;
                        separator = format.separator();
                    }
                    Ok(())
                })?;
                report(effort, stored.map_or([source.reads_taken; 2], |it| it.files.map(|file| file.count)), engine)
            })
        })
    }
}

/// Puts BLAST's matrix in place of the preset's BLOSUM62, unless the letters are known to score the same under both.
fn take_blasts_matrix(choice: &mut ListChoice, source: &Source) {
    let may_differ = source.is_streamed() || source.censuses().iter().any(|census| census.has_ambiguous_amino_acids());
    if let Some(scoring) =
        choice.scoring_mut().filter(|it| may_differ && it.preset == Some(Preset::Protein) && it.matrix.is_none())
    {
        output::note(BLASTS_NOTE);
        scoring.matrix = Some(BLASTS_MATRIX.into());
    }
}
