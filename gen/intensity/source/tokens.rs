//! Splits the preprocessor's output into tokens, and reads the directives that are left in it.

use std::collections::HashMap;

use anyhow::Result;

use super::{Line, Lines};
use crate::intensity::request::Request;

const MOST_BRACKETS: usize = 128;
const LONGEST_STATEMENT: usize = 20_000;
const PUNCTUATORS: [&str; 23] = [
    "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "::",
];

/// A whole `#pragma pack` line is one token.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub line: Line,
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

pub fn mentions(line: &str, word: &str) -> bool {
    line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|found| found == word)
}

pub fn split<'a>(expanded: &'a str, lines: &mut Lines, request: &Request) -> Result<Vec<Token<'a>>> {
    let mut tokens = Vec::new();
    let mut given = HashMap::new();
    let mut line = Line { file: 0, number: 1 };
    for text in expanded.lines() {
        if let Some((number, file)) = line_marker(text) {
            line = Line { file: lines.file_number(&file), number };
            continue;
        }
        if let Some(definition) = text.strip_prefix("#define ") {
            let name = definition.split([' ', '(']).next().unwrap_or_default();
            if let Some(define) = request.defines.iter().rfind(|define| define.name == name) {
                if lines.file(line).starts_with('<') {
                    given.insert(name, definition);
                } else if given.get(name) != Some(&definition) {
                    let advice = format!("put it between #ifndef {name} and #endif, or drop the flag");
                    return Err(lines.error(line, format_args!("this #define overrides -D {}; {advice}", define.text)));
                }
            }
        } else if text.starts_with("#pragma pack") {
            tokens.push(Token { text, line });
        } else if !text.starts_with('#') {
            let mut rest = text.trim_start();
            while !rest.is_empty() {
                let (text, after) = rest.split_at(token_length(rest));
                tokens.push(Token { text, line });
                rest = after.trim_start();
            }
        }
        line.number = line.number.saturating_add(1);
    }
    check_nesting(&tokens, lines)?;
    Ok(tokens)
}

/// `# 12 "file.h" 2`
fn line_marker(text: &str) -> Option<(u32, String)> {
    let (number, rest) = text.strip_prefix("# ")?.split_once(" \"")?;
    Some((number.parse().ok()?, rest.rsplit_once('"')?.0.replace("\\\"", "\"").replace("\\\\", "\\")))
}

fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let end = |goes_on: &mut dyn FnMut(usize) -> bool| (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len());
    match bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => end(&mut |at| {
            in_word(bytes[at]) || bytes[at] == b'.' || (b"+-".contains(&bytes[at]) && b"eEpP".contains(&bytes[at - 1]))
        }),
        [quote @ (b'"' | b'\''), ..] => {
            let mut escaped = false;
            let closing = end(&mut |at| {
                let closes = !escaped && bytes[at] == *quote;
                escaped = !escaped && bytes[at] == b'\\';
                !closes
            });
            bytes.len().min(closing + 1)
        }
        [first, ..] if in_word(*first) => end(&mut |at| in_word(bytes[at])),
        _ => match PUNCTUATORS.iter().find(|punctuator| text.starts_with(**punctuator)) {
            Some(punctuator) => punctuator.len(),
            None => text.chars().next().map_or(0, char::len_utf8),
        },
    }
}

/// The parser recurses on brackets, and on chains of operators or of `else if`.
fn check_nesting(tokens: &[Token], lines: &Lines) -> Result<()> {
    // The length of the unfinished statements at each open bracket, outer ones included.
    let mut opened: Vec<usize> = Vec::new();
    let mut length = 0;
    for (at, token) in tokens.iter().enumerate() {
        length += 1;
        match token.text {
            "(" | "[" | "{" => opened.push(length),
            ")" | "]" => drop(opened.pop()),
            "}" => length = opened.pop().unwrap_or(0),
            _ => {}
        }
        let goes_on = tokens.get(at + 1).is_some_and(|next| next.text == "else");
        if [";", "}", ","].contains(&token.text) && !goes_on {
            length = opened.last().copied().unwrap_or(0);
        }
        if opened.len() > MOST_BRACKETS {
            let cause = format!("nesting is deeper than the limit of {MOST_BRACKETS} brackets; split the code");
            return Err(lines.error(token.line, cause));
        }
        if length > LONGEST_STATEMENT {
            let cause = format!("this statement is longer than the limit of {LONGEST_STATEMENT} tokens; split it");
            return Err(lines.error(token.line, cause));
        }
    }
    Ok(())
}
