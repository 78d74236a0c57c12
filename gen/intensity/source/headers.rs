//! The folders in which the preprocessor finds headers.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::read_text;

/// These may be included, and are empty.
const STANDARD: &str = "assert.h complex.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h malloc.h math.h memory.h \
    omp.h stdalign.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h tgmath.h time.h unistd.h \
    sys/stat.h sys/time.h sys/types.h algorithm cassert cfloat chrono climits cmath cstddef cstdint cstdio cstdlib \
    cstring ctime fstream iomanip iostream string vector ap_axi_sdata.h ap_fixed.h ap_int.h ap_utils.h hls_half.h \
    hls_math.h hls_stream.h hls_vector.h clc.h";
/// Each stand-in folder is this far down, so that `#include "../x.h"` finds nobody's file in the temporary folder.
const NESTING: &str = "1/2/3/4/5/6/7/8";

/// One of the user's folders, behind a stand-in for the headers in it that have to be decoded.
struct Folder {
    real: PathBuf,
    stand_in: PathBuf,
}

pub struct Headers {
    /// The kernel's own folder, then those of `-I`.
    folders: Vec<Folder>,
    standard: PathBuf,
}

impl Headers {
    pub fn new(scratch: &Path, kernel: &Path, include: &[PathBuf]) -> Result<Headers> {
        for folder in include {
            ensure!(folder.is_dir(), "-I {}: no such folder", folder.display());
        }
        let real = [kernel.parent().unwrap_or(Path::new(""))].into_iter().chain(include.iter().map(PathBuf::as_path));
        // A leading "./" keeps a folder's name from being read as a flag.
        let folder = |(number, real): (usize, &Path)| Folder {
            real: Path::new(".").join(real).components().collect(),
            stand_in: scratch.join(number.to_string()).join(NESTING),
        };
        let headers = Headers { folders: real.enumerate().map(folder).collect(), standard: scratch.join("<standard>") };
        STANDARD.split_whitespace().try_for_each(|name| write(&headers.standard.join(name), ""))?;
        Ok(headers)
    }

    /// Puts a file where its `#include "..."` lines mean what they do in the kernel's folder.
    pub fn write_beside(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folders[0].stand_in.join(name);
        write(&path, text).map(|()| path)
    }

    pub fn flags(&self) -> Vec<OsString> {
        let mut flags = vec!["-idirafter".into(), self.standard.clone().into()];
        for (number, folder) in self.folders.iter().enumerate() {
            for path in [&folder.stand_in, &folder.real] {
                flags.extend([if number == 0 { "-iquote" } else { "-I" }.into(), path.into()]);
            }
        }
        flags
    }

    /// Writes a stand-in for a header that the preprocessor misreads, such as one in UTF-16. Gives whether it did.
    pub fn decode(&self, header: &Path) -> Result<bool> {
        let text = read_text(header)?;
        let as_read = String::from_utf8_lossy(&fs::read(header)?).replace("\r\n", "\n").replace('\r', "\n");
        if as_read.trim_start_matches('\u{feff}') == text {
            return Ok(false);
        }
        let stand_in = |folder: &Folder| {
            let name = header.strip_prefix(&folder.real).ok()?;
            name.components().all(|part| matches!(part, Component::Normal(_))).then(|| folder.stand_in.join(name))
        };
        let stand_ins: Vec<PathBuf> = self.folders.iter().filter_map(stand_in).filter(|path| !path.exists()).collect();
        ensure!(
            !stand_ins.is_empty(),
            "{}: the preprocessor cannot read its encoding; save it as UTF-8",
            header.display()
        );
        let name = header.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
        stand_ins.iter().try_for_each(|path| write(path, &format!("#line 1 \"{name}\"\n{text}\n")))?;
        Ok(true)
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, text)).context("cannot write a temporary file")
}
