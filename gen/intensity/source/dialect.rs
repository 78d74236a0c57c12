//! Makes plain C of what HLS and OpenCL users write. What matters of the rest is kept as marks.

use std::collections::HashSet;
use std::mem;

use anyhow::Result;

use super::Lines;
use super::tokens::{Token, is_word};
use crate::intensity::request::parse_integer;

/// Sizes are None where the attribute's argument is more than a product of literals.
#[derive(Clone, PartialEq)]
pub enum Mark {
    Kernel,
    Local,
    Global,
    /// C++'s `&`, before a declared name.
    Reference,
    Packed,
    /// `#pragma pack`: from here on, the most that a member is aligned to.
    Pack(Option<u64>),
    Aligned(Option<u64>),
    Lanes(Option<u64>),
    VectorBytes(Option<u64>),
    GroupSize(Option<Vec<u64>>),
}

const QUALIFIERS: [&str; 7] = ["kernel", "local", "global", "constant", "private", "read_only", "write_only"];
const TEMPLATES: [&str; 7] = ["template", "ap_int", "ap_uint", "ap_fixed", "ap_ufixed", "ap_axis", "ap_axiu"];
const CASTS: [&str; 3] = ["static_cast", "reinterpret_cast", "const_cast"];
const NUMBER_TYPES: [&str; 7] = ["char", "short", "int", "long", "unsigned", "float", "double"];

#[derive(Default)]
struct Plain<'a> {
    is_opencl: bool,
    is_cpp: bool,
    text: String,
    marks: Vec<(usize, Mark)>,
    /// The last token that was copied.
    previous: &'a str,
    /// For each open brace, whether it is an `extern "C"` block's.
    braces: Vec<bool>,
    /// For each open parenthesis, whether it holds the operand of a C++ cast.
    parentheses: Vec<bool>,
    /// What `#pragma pack(push)` saved, then what holds now.
    packing: Vec<Option<u64>>,
    /// The typedefs that have `__local` in them.
    local_types: HashSet<&'a str>,
    /// Where the typedef at hand began, as a number of marks.
    typedef_from: Option<usize>,
    /// Between `=` and `;`.
    in_value: bool,
    /// Between `case` and its colon.
    in_case: bool,
}

pub fn to_plain_c(
    tokens: &[Token],
    lines: &mut Lines,
    is_opencl: bool,
    is_cpp: bool,
) -> Result<(String, Vec<(usize, Mark)>)> {
    let mut texts: Vec<&str> = tokens.iter().map(|token| token.text).collect();
    free_half(&mut texts);
    let mut plain = Plain { is_opencl, is_cpp, ..Plain::default() };
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if let Some(name) = template(&texts[at..]) {
            let advice = "write the kernel in C, with plain types and pointers";
            return Err(lines.error(token.line, format_args!("C++ templates are not counted ({name}<...>); {advice}")));
        }
        if let Some(name) = resizing_attribute(&texts[at..]) {
            return Err(
                lines.error(token.line, format_args!("the attribute {name} is not counted; use a type of that size"))
            );
        }
        lines.record(plain.text.len(), token.line);
        at += plain.take(&texts[at..]);
    }
    Ok((plain.text, plain.marks))
}

/// The parser lets no parameter hide a typedef, so the prelude's `half` gives way to a file's `int half`.
fn free_half(texts: &mut [&str]) {
    let is_number = |word: &str| NUMBER_TYPES.contains(&word) || word.ends_with("_t") || word == "uint";
    if texts.windows(3).any(|three| is_number(three[0]) && three[1] == "half" && [",", ")"].contains(&three[2]))
        && let Some(declared) = texts.iter_mut().find(|text| **text == "half")
    {
        *declared = "__half";
    }
}

fn resizing_attribute<'a>(rest: &'a [&'a str]) -> Option<&'a str> {
    let ["__attribute__" | "__attribute", "(", ..] = rest else { return None };
    let pairs = bracketed(&rest[1..]).windows(2);
    pairs
        .map(|pair| (pair[0].trim_matches('_'), pair[1]))
        .find(|pair| matches!(pair, ("mode" | "bitwidth", "(")))
        .map(|pair| pair.0)
}

fn template(rest: &[&str]) -> Option<String> {
    match rest {
        [name, "<", ..] if TEMPLATES.contains(name) => Some((*name).to_owned()),
        [space, "::", name, "<", ..] => Some(format!("{space}::{name}")),
        _ => None,
    }
}

impl<'a> Plain<'a> {
    /// Gives the number of tokens used.
    fn take(&mut self, rest: &[&'a str]) -> usize {
        let word = rest[0];
        let bare = word.trim_start_matches("__");
        let is_qualifier = word != bare || (self.is_opencl && rest.get(1).is_some_and(|next| is_word(next)));
        if let Some((ty, used)) = self.cpp_cast(rest) {
            self.text += &format!("(({})( ", ty.join(" ").replace("std :: ", ""));
            self.parentheses.push(true);
            self.previous = "(";
            return used;
        }
        match rest {
            ["extern", "\"C\"", "{", ..] => {
                self.braces.push(true);
                return 3;
            }
            ["extern", "\"C\"", ..] | ["std" | "hls", "::", ..] => return 2,
            ["using", "namespace", _, ";", ..] => return 4,
            ["__attribute__" | "__attribute", "(", ..] => return 1 + self.attributes(&rest[1..]),
            ["[", "[", ..] => return bracketed(rest).len(),
            ["}", ..] if self.braces.pop() == Some(true) => {}
            ["&", name, next, ..] if is_word(name) && self.declares_reference(next) => self.mark(Mark::Reference),
            _ if is_qualifier && QUALIFIERS.contains(&bare) => match bare {
                "kernel" => self.mark(Mark::Kernel),
                "local" => self.mark(Mark::Local),
                "global" => self.mark(Mark::Global),
                "constant" => self.text += "const ",
                _ => {}
            },
            _ if word.starts_with('#') => self.pack(word),
            // In C++ a tag names its type.
            ["struct" | "union" | "enum", tag, "{", ..]
                if self.is_cpp && [";", "}"].contains(&self.previous) && self.at_file_scope() =>
            {
                self.text += &format!("typedef {word} {tag} {tag}; ");
                self.copy(word);
            }
            _ => self.copy(word),
        }
        1
    }

    fn copy(&mut self, word: &'a str) {
        match word {
            "{" => self.braces.push(false),
            "(" => self.parentheses.push(false),
            ")" if self.parentheses.pop() == Some(true) => self.text += ")",
            "=" => self.in_value = true,
            "case" | "default" => self.in_case = true,
            "typedef" => self.typedef_from = Some(self.marks.len()),
            ";" => {
                self.in_value = false;
                if self
                    .typedef_from
                    .take()
                    .is_some_and(|from| self.marks[from..].iter().any(|mark| mark.1 == Mark::Local))
                {
                    self.local_types.insert(self.previous);
                }
            }
            _ if self.local_types.contains(word) => self.mark(Mark::Local),
            _ => {}
        }
        self.text.extend([word, " "]);
        // C11 wants a statement after a case label, where C++ and C23 take a declaration or the closing brace.
        if word == ":" && mem::take(&mut self.in_case) {
            self.text += "; ";
        }
        self.previous = word;
    }

    fn at_file_scope(&self) -> bool {
        !self.braces.contains(&false)
    }

    /// Whether the `&` before a name and `next` is one that C has no meaning for.
    fn declares_reference(&self, next: &str) -> bool {
        let follows_type = is_word(self.previous) || self.previous == "*";
        match next {
            "=" => (follows_type || self.previous == ",") && self.is_cpp,
            "," | ")" => (follows_type || self.previous == "(") && self.at_file_scope() && !self.in_value,
            _ => false,
        }
    }

    /// The type in `static_cast<type>(` or `float(`, and the number of those tokens.
    fn cpp_cast<'b>(&self, rest: &'b [&'a str]) -> Option<(&'b [&'a str], usize)> {
        let starts_operand = self.previous == "return" || !(is_word(self.previous) || ";{}".contains(self.previous));
        match rest {
            [cast, "<", ..] if CASTS.contains(cast) => {
                let end = rest.iter().position(|token| [">", ";"].contains(token))?;
                rest[end..].starts_with(&[">", "("]).then(|| (&rest[2..end], end + 2))
            }
            [ty, "(", first, ..] if NUMBER_TYPES.contains(ty) && self.is_cpp && starts_operand => {
                (!["*", "&"].contains(first)).then(|| (&rest[..1], 2))
            }
            _ => None,
        }
    }

    fn mark(&mut self, mark: Mark) {
        self.marks.push((self.text.len(), mark));
    }

    fn attributes(&mut self, rest: &[&str]) -> usize {
        let list = bracketed(rest);
        for (at, name) in list.iter().enumerate() {
            let sizes = || sizes(bracketed(&list[at + 1..]));
            let size = || sizes()?.first().copied();
            match name.trim_matches('_') {
                "packed" => self.mark(Mark::Packed),
                "aligned" => self.mark(Mark::Aligned(size())),
                "ext_vector_type" => self.mark(Mark::Lanes(size())),
                "vector_size" => self.mark(Mark::VectorBytes(size())),
                "reqd_work_group_size" => self.mark(Mark::GroupSize(sizes())),
                _ => {}
            }
        }
        list.len()
    }

    fn pack(&mut self, pragma: &str) {
        let size = pragma.split(['(', ',', ')']).find_map(literal);
        if pragma.contains("push") {
            self.packing.push(size.or(self.packing.last().copied().flatten()));
        } else {
            self.packing.pop();
            self.packing.extend((!pragma.contains("pop")).then_some(size));
        }
        self.mark(Mark::Pack(self.packing.last().copied().flatten()));
    }
}

/// The tokens from an opening bracket to its partner; only the first if it opens nothing.
fn bracketed<'a>(rest: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth = 0;
    let closing = rest.iter().position(|token| {
        depth += i32::from(["(", "["].contains(token)) - i32::from([")", "]"].contains(token));
        depth <= 0
    });
    &rest[..closing.map_or(rest.len(), |at| at + 1)]
}

fn literal(token: &str) -> Option<u64> {
    parse_integer(token.trim_end_matches(['u', 'U', 'l', 'L']))?.try_into().ok().filter(|&size| size > 0)
}

fn sizes(arguments: &[&str]) -> Option<Vec<u64>> {
    let product = |argument: &[&str]| {
        let mut factors = argument.iter().filter(|token| !["(", ")", "*"].contains(token));
        let first = literal(factors.next()?)?;
        factors.try_fold(first, |product, factor| product.checked_mul(literal(factor)?))
    };
    arguments.split(|&token| token == ",").map(product).collect()
}
