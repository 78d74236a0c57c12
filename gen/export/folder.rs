//! Puts a project into a folder, which may hold an earlier one.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::{DESIGN_FILE, File, Project};
use crate::contract::design_file::DesignFile;
use crate::support::destination;
use crate::support::errors::Usage;
use crate::support::files::Files;

pub fn is_empty(folder: &Path) -> Result<bool> {
    match fs::read_dir(folder) {
        Ok(mut entries) => Ok(entries.next().is_none()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(true),
        Err(error) => Err(anyhow!("cannot use {} as a folder: {error}", folder.display())),
    }
}

impl Project<'_> {
    /// Writes all the files or none. They may replace none of `inputs`, but `source`, the design file that was read,
    /// may be the folder's own.
    pub fn write(
        &self,
        files: &[File],
        folder: &Path,
        source: Option<(&Path, &DesignFile)>,
        inputs: Files,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let design_path = folder.join(DESIGN_FILE);
        let own = source.filter(|(path, _)| destination::identity(path) == destination::identity(&design_path));
        let mut placed: Vec<_> = files.iter().map(|file| (folder.join(&file.path), file.text.clone())).collect();
        let replacing = placed.iter().map(|(path, _)| path).filter(|path| own.is_none() || **path != design_path);
        inputs.writes("-o", replacing).check_apart()?;
        if let Some((path, stored)) = own {
            let same_board = stored.board.as_ref().is_none_or(|board| board == self.board);
            ensure!(
                same_board && stored.clock.is_none_or(|clock| clock == self.clock),
                Usage(format!(
                    "-o would replace {}, the file of --design; change the board or the clock there, or name another folder",
                    path.display()
                ))
            );
            placed.retain(|(path, _)| *path != design_path);
            placed.extend(stored.completed(self.board, self.clock)?.map(|text| (design_path, text)));
        }
        notes.extend(changed_target(folder, files));
        // `board/` is for the user's own pin and memory files, which only a whole card's design reads.
        let board_folder = self.card.is_ok().then(|| folder.join("board"));
        destination::write_all(&placed, board_folder.as_slice())?;
        if let (Err(no_card), None) = (&self.card, &self.board.vitis) {
            notes.push((*no_card).to_owned());
        }
        let stale = ["reports", "build"].into_iter().filter(|name| folder.join(name).exists());
        notes.extend(stale.map(|name| format!("{name}/ is from an earlier export, until Vivado runs again")));
        Ok(())
    }
}

/// Without `--board` and `--clock`, or a design file that has them, exporting again can change them unasked.
fn changed_target(folder: &Path, files: &[File]) -> Vec<String> {
    let Some(file) = files.iter().find(|file| file.path == "vivado/common.tcl") else { return Vec::new() };
    let earlier = fs::read_to_string(folder.join(&file.path)).unwrap_or_default();
    let change = |(start, flag): (&str, &str)| {
        let [before, now] = [&earlier, &file.text].map(|text| text.lines().find_map(|line| line.strip_prefix(start)));
        let (before, now) = before.zip(now).filter(|(before, now)| before != now)?;
        Some(format!("{flag} changes this folder from {before} to {now}"))
    };
    [("set part ", "--board"), ("set clock_mhz ", "--clock")].into_iter().filter_map(change).collect()
}
