//! The folders in which the preprocessor finds headers.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// These may be included, and are empty.
const STANDARD: &str = "assert.h complex.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h malloc.h math.h memory.h \
    omp.h stdalign.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h tgmath.h time.h unistd.h \
    sys/stat.h sys/time.h sys/types.h algorithm cassert cfloat chrono climits cmath cstddef cstdint cstdio cstdlib \
    cstring ctime fstream iomanip iostream string vector ap_axi_sdata.h ap_fixed.h ap_int.h ap_utils.h hls_half.h \
    hls_math.h hls_stream.h hls_vector.h clc.h";
/// The kernel's copy lies this far down, so that `#include "../x.h"` finds nobody's file in the temporary folder.
const NESTING: &str = "1/2/3/4/5/6/7/8";

/// Writes the kernel's text and the standard headers into `scratch`. Gives the arguments that preprocess it.
pub fn arguments(scratch: &Path, kernel: &Path, text: &str, include: &[PathBuf]) -> Result<Vec<OsString>> {
    let (standard, input) = (scratch.join("<standard>"), scratch.join(NESTING).join("<input>"));
    STANDARD.split_whitespace().try_for_each(|name| write(&standard.join(name), ""))?;
    write(&input, text)?;
    // A leading "./" keeps a folder's name from being read as a flag.
    let folder = |real: &Path| Path::new(".").join(real).components().collect::<PathBuf>().into();
    let own = folder(kernel.parent().unwrap_or(Path::new("")));
    let mut arguments = vec![input.into(), "-idirafter".into(), standard.into(), "-iquote".into(), own];
    for path in include {
        ensure!(path.is_dir(), "-I {}: no such folder", path.display());
        arguments.extend(["-I".into(), folder(path)]);
    }
    Ok(arguments)
}

fn write(path: &Path, text: &str) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, text)).context("cannot write a temporary file")
}
