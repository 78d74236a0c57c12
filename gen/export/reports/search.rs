//! Finds the reports in an exported folder, in a Vivado project or in one of its runs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// `build/_x/reports/link/imp`, where `v++` puts them, is this far down.
const DEEPEST: usize = 5;
/// Tables of other shapes, whose names have `util` in them too.
const OTHER_TABLES: [&str; 3] = ["clock_util", "kernel_util", "slr_util"];
const MOST_ENTRIES: usize = 100_000;
/// How the names of a run's reports end, earliest first.
const STAGES: [&str; 5] = ["_synth", "_placed", "_physopted", "_routed", "_postroute_physopted"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Utilization,
    Timing,
}

impl Kind {
    /// What messages call it, which is also its flag.
    fn name(self) -> &'static str {
        match self {
            Self::Utilization => "utilization",
            Self::Timing => "timing",
        }
    }
}

/// The reports nearest to the top of a folder. Those further down belong to other runs.
pub struct Found<'a> {
    folder: &'a Path,
    reports: Vec<Candidate>,
}

/// A file that is named like a report.
struct Candidate {
    kind: Kind,
    /// Its place in `STAGES`, if its name gives one.
    stage: Option<usize>,
    path: PathBuf,
}

impl<'a> Found<'a> {
    pub fn search(folder: &'a Path) -> Result<Self> {
        ensure!(
            !folder.is_file(),
            "{} is a file; give its folder, or name both reports with --utilization and --timing",
            folder.display()
        );
        let (mut level, mut reports, mut entries) = (vec![folder.to_owned()], Vec::new(), 0);
        for depth in 0..=DEEPEST {
            for parent in std::mem::take(&mut level) {
                let listing = match fs::read_dir(&parent) {
                    Err(_) if depth > 0 => continue,
                    listing => listing.with_context(|| format!("cannot read {}", parent.display()))?,
                };
                for entry in listing.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
                    entries += 1;
                    ensure!(
                        entries <= MOST_ENTRIES,
                        "{} holds over {MOST_ENTRIES} files; give the folder that has the reports",
                        folder.display()
                    );
                    match entry.path() {
                        path if path.is_dir() => level.push(path),
                        path => reports.extend(recognise(path)),
                    }
                }
            }
            if !reports.is_empty() {
                break;
            }
        }
        Ok(Self { folder, reports })
    }

    /// The report of this kind from the latest stage of the run.
    pub fn report(&self, kind: Kind) -> Result<PathBuf> {
        let (folder, name) = (self.folder.display(), kind.name());
        let of_kind = || self.reports.iter().filter(|report| report.kind == kind);
        let latest = of_kind().map(|report| report.stage).max();
        // A name without a stage may be of any.
        let rivals = of_kind().filter(|report| report.stage.is_none() || Some(report.stage) == latest);
        let mut paths: Vec<&PathBuf> = rivals.map(|report| &report.path).collect();
        paths.sort();
        match paths[..] {
            [path] => Ok(path.clone()),
            [] => bail!(
                "{folder} has no {name} report (*{name}*.rpt); `make ooc` in an exported folder writes it, \
                 or name yours with --{name}"
            ),
            _ => {
                let listed: String = paths.iter().take(10).map(|path| format!("\n  {}", path.display())).collect();
                bail!("{folder} has {} {name} reports; choose one with --{name}:{listed}", paths.len())
            }
        }
    }
}

/// A report's kind and stage, from its name.
fn recognise(path: PathBuf) -> Option<Candidate> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    let name = name.trim_end_matches(".gz");
    let stem = name.strip_suffix(".rpt").or(name.strip_suffix(".txt"))?;
    let kind = match stem {
        _ if OTHER_TABLES.iter().any(|name| stem.contains(name)) => return None,
        _ if stem.contains("util") => Kind::Utilization,
        _ if stem.contains("timing") => Kind::Timing,
        _ => return None,
    };
    Some(Candidate { kind, stage: STAGES.iter().rposition(|stage| stem.ends_with(stage)), path })
}
