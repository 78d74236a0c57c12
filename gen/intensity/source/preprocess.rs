//! Runs the C preprocessor, with a prelude in place of the system's headers.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};

use crate::intensity::request::Request;
use crate::tools::Tool;

/// What the preprocessor calls the user's file, whose real name might need escaping.
pub const MAIN_FILE: &str = "<kernel>";
const EXPANDED_LIMIT_MIB: u64 = 4;
const LIMIT_SECONDS: u64 = 5;
const MEMORY_LIMIT_MIB: u64 = 1024;

/// Headers that may be included and are empty.
const KNOWN_HEADERS: &str = "assert.h complex.h ctype.h errno.h float.h inttypes.h limits.h math.h memory.h stdalign.h \
    stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h tgmath.h time.h unistd.h sys/time.h \
    sys/types.h algorithm cassert cfloat climits cmath cstddef cstdint cstdio cstdlib cstring iostream vector \
    ap_axi_sdata.h ap_fixed.h ap_int.h ap_utils.h hls_half.h hls_math.h hls_stream.h hls_vector.h clc.h";

pub fn expand(path: &Path, text: &str, is_opencl: bool, request: &Request) -> Result<String> {
    ensure!(!text.contains('\0'), "{}: not a text file; give the kernel's C source", path.display());
    for folder in &request.include {
        ensure!(folder.is_dir(), "-I {}: no such folder", folder.display());
    }
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let [input, output, headers] = ["<input>", "<output>", "<headers>"].map(|name| scratch.path().join(name));
    let prepare = || {
        fs::create_dir_all(headers.join("sys"))?;
        KNOWN_HEADERS.split_whitespace().try_for_each(|name| fs::write(headers.join(name), ""))?;
        fs::write(
            &input,
            format!("#line 1 \"<prelude>\"\n{}#line 1 \"{MAIN_FILE}\"\n{text}\n", prelude(is_opencl, request)),
        )
    };
    prepare().context("cannot write a temporary file")?;

    let beside = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // -dD keeps the #define lines, to show which of them override a -D.
    let mut command = Tool::CC.command().args(["-E", "-dD", "-x", "c", "-std=gnu11", "-nostdinc", "-undef", "-w"]);
    command =
        command.args(["-Wfatal-errors", "-iquote"]).arg(Path::new(".").join(beside)).arg("-idirafter").arg(&headers);
    for folder in &request.include {
        command = command.arg("-I").arg(Path::new(".").join(folder));
    }
    let command = command.args(request.defines.iter().map(|define| format!("-D{}", define.text)));
    let command = command.limit(LIMIT_SECONDS, MEMORY_LIMIT_MIB, EXPANDED_LIMIT_MIB);
    let finished = command.arg("-o").arg(&output).arg(&input).output()?;
    if !finished.status.success() {
        return Err(explain(path, &String::from_utf8_lossy(&finished.stderr)));
    }
    let expanded = fs::read(&output).context("cannot read the preprocessor's output")?;
    Ok(String::from_utf8_lossy(&expanded).into_owned())
}

fn prelude(is_opencl: bool, request: &Request) -> String {
    let mut text = include_str!("prelude.h").to_owned();
    if is_opencl {
        text += "#define __OPENCL_VERSION__ 120\n";
        for scalar in ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"] {
            for lanes in [2, 3, 4, 8, 16] {
                text += &format!("typedef {scalar} __attribute__((ext_vector_type({lanes}))) {scalar}{lanes};\n");
            }
        }
    }
    let is_replaced = |line: &str| {
        let name = line.strip_prefix("#define ").and_then(|rest| rest.split([' ', '(']).next());
        request.defines.iter().any(|define| name == Some(&define.name))
    };
    text.split_inclusive('\n').filter(|line| !is_replaced(line)).collect()
}

/// Turns `file:line:column: error: cause` into our form.
fn explain(path: &Path, messages: &str) -> Error {
    let file = path.display().to_string();
    let located = messages.lines().find_map(|line| line.split_once(": fatal error: ").or(line.split_once(": error: ")));
    let Some((place, cause)) = located.filter(|(place, _)| place.contains([':', '<'])) else {
        return anyhow!(
            "{file}: the preprocessor stopped; its limits are {EXPANDED_LIMIT_MIB} MiB of output, {MEMORY_LIMIT_MIB} MiB \
             of memory and {LIMIT_SECONDS} s ({})",
            messages.lines().find(|line| !line.is_empty()).unwrap_or("no message")
        );
    };
    let without_column = place.rsplit_once(':').map(|parts| parts.0).filter(|rest| rest.contains(':'));
    let place = without_column.unwrap_or(place).trim_start_matches("./").replace(MAIN_FILE, &file);
    match cause.strip_suffix(": No such file or directory") {
        Some(header) => anyhow!("{place}: cannot find {header}; add its folder with -I DIR"),
        None => anyhow!("{place}: {cause}"),
    }
}
