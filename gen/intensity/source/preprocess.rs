//! Runs the C preprocessor, with a prelude in place of the system's headers.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::headers;
use crate::intensity::request::Request;
use crate::support::tools::Tool;

/// What the preprocessor calls the user's file, whose real name might need escaping.
pub const MAIN_FILE: &str = "<kernel>";
const EXPANDED_LIMIT_MIB: u64 = 4;
const LIMIT_SECONDS: u64 = 5;
const MEMORY_LIMIT_MIB: u64 = 1024;

pub fn expand(path: &Path, text: &str, is_opencl: bool, is_cpp: bool, request: &Request) -> Result<String> {
    ensure!(!text.contains('\0'), "{}: not a text file; give the kernel's C source", path.display());
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let whole =
        format!("#line 1 \"<prelude>\"\n{}#line 1 \"{MAIN_FILE}\"\n{text}\n", prelude(is_opencl, is_cpp, request));
    let output = scratch.path().join("<output>");
    // -dD keeps the #define lines, to show which of them override a -D.
    let command = Tool::CC.command().args("-E -dD -x c -std=gnu11 -nostdinc -undef -w -Wfatal-errors".split(' '));
    let command = command.args(headers::arguments(scratch.path(), path, &whole, &request.include)?);
    let command = command.args(request.defines.iter().map(|define| format!("-D{}", define.text)));
    let finished =
        command.limit(LIMIT_SECONDS, MEMORY_LIMIT_MIB, EXPANDED_LIMIT_MIB).arg("-o").arg(&output).output()?;
    if !finished.status.success() {
        return Err(explain(path, &String::from_utf8_lossy(&finished.stderr)));
    }
    let expanded = fs::read(&output).context("cannot read the preprocessor's output")?;
    Ok(String::from_utf8_lossy(&expanded).into_owned())
}

fn prelude(is_opencl: bool, is_cpp: bool, request: &Request) -> String {
    let mut text = include_str!("prelude.h").to_owned();
    if is_cpp {
        text += "#define __cplusplus 201402L\n";
    }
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
