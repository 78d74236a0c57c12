//! Says why a file cannot be parsed.

use anyhow::Error;
use lang_c::driver::SyntaxError;

use super::Lines;
use super::tokens::mentions;
use crate::intensity::request::Request;

/// Words that the parser stops at or just after, and what to say of them.
const FOREIGN: [(&str, &str); 5] = [
    ("class namespace operator using", "is C++ that is not counted; write it in C"),
    ("auto", "is not counted; write the type out"),
    ("pipe", "is not counted; count each kernel with a local array in the pipe's place"),
    (
        "image1d_t image2d_t image3d_t sampler_t",
        "is not counted, since its bytes depend on the host's format; use a buffer",
    ),
    ("__global__ __device__ __shared__", "is CUDA, which is not counted; write the kernel in C or OpenCL"),
];

pub fn explain(error: &SyntaxError, lines: &Lines, request: &Request) -> Error {
    let (before, after) = error.source.split_at_checked(error.offset).unwrap_or_default();
    let (last, next) = (before.split_whitespace().next_back(), after.split_whitespace().next());
    let line = lines.at(error.offset);
    for word in [last, next].into_iter().flatten() {
        if let Some((_, advice)) = FOREIGN.iter().find(|(words, _)| mentions(words, word)) {
            return lines.error(line, format_args!("'{word}' {advice}"));
        }
    }
    let written = lines.texts(line.file).into_iter().nth((line.number as usize).wrapping_sub(1)).unwrap_or_default();
    let advice = match request.defines.iter().find(|define| mentions(&written, &define.name)) {
        Some(define) => format!(
            "-D {} replaces a name on this line; a parameter takes --param, and a constant is changed in the file",
            define.text
        ),
        None => "check the syntax, and that every type is declared; classes and overloading are not read".to_owned(),
    };
    let place = next.map_or("the end of the file".to_owned(), |token| format!("'{token:.40}'"));
    lines.error(line, format_args!("cannot parse the C at {place}; {advice}"))
}
