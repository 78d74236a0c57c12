//! Reads the directives that the preprocessor leaves in its output.

use std::collections::HashMap;

use anyhow::Result;

use super::{Line, Lines};
use crate::intensity::request::Request;

/// The macros say which of OpenCL's built-in functions exist.
const KEPT: [&str; 5] = ["# ", "#pragma pack", "#pragma OPENCL", "#define __opencl_c_", "#define cl_khr_"];

/// Both texts have the offsets of the preprocessor's output.
#[derive(Default)]
pub struct Directives {
    /// With only the directives that change what the code means.
    pub for_clang: String,
    /// With none.
    pub code: String,
    pub pragmas: Vec<(usize, String)>,
}

pub fn read(expanded: &str, lines: &mut Lines, request: &Request) -> Result<Directives> {
    let (mut found, mut given) = (Directives::default(), HashMap::new());
    let mut line = Line { file: 0, number: 1 };
    for whole in expanded.split_inclusive('\n') {
        let (text, offset) = (whole.trim(), found.code.len());
        let blank = || " ".repeat(whole.len() - 1) + "\n";
        let is_kept = KEPT.iter().any(|kept| text.starts_with(kept));
        let code = if text.starts_with('#') { &blank() } else { whole };
        // Later versions of clang refuse the octal escapes that they write in a file's name.
        let kept = || whole.replace("\\\"", "__").replace('\\', "_");
        found.for_clang += &if is_kept { kept() } else { code.to_owned() };
        found.code += code;
        if let Some((number, file, flags)) = line_marker(text) {
            line = Line { file: lines.file_number(&file, flags.contains('3')), number };
            continue;
        }
        lines.record(offset, line);
        found.pragmas.extend(text.strip_prefix("#pragma ").map(|pragma| (offset, pragma.to_owned())));
        let name = text.strip_prefix("#define ").and_then(|rest| rest.split([' ', '(']).next());
        if let Some(define) = request.defines.iter().rfind(|define| Some(&*define.name) == name) {
            let name = &define.name;
            if lines.file(line).starts_with('<') {
                given.insert(name, text);
            } else if given.get(name) != Some(&text) && !lines.is_library(line) {
                let advice = format!("put it between #ifndef {name} and #endif, or drop the flag");
                return Err(lines.error(line, format_args!("this #define overrides -D {}; {advice}", define.text)));
            }
        }
        line.number = line.number.saturating_add(1);
    }
    Ok(found)
}

/// `# 12 "file.h" 1 3`. A byte of the name that is not plain ASCII is written in octal.
fn line_marker(text: &str) -> Option<(u32, String, &str)> {
    let (number, rest) = text.strip_prefix("# ")?.split_once(" \"")?;
    let (mut escaped, flags) = rest.rsplit_once('"')?;
    let mut name = Vec::new();
    while let Some((plain, rest)) = escaped.split_once('\\') {
        let octal = rest.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        name.extend(plain.bytes().chain(octal.or(rest.bytes().next())));
        escaped = rest.get(if octal.is_some() { 3 } else { 1 }..)?;
    }
    name.extend(escaped.bytes());
    Some((number.parse().ok()?, String::from_utf8_lossy(&name).into_owned(), flags))
}
