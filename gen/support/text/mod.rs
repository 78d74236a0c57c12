//! Opens the user's files as text, however they were saved.

mod gzip;
mod line_ends;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use self::gzip::Members;
use self::line_ends::LineEnds;
use super::files::is_standard;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// What a message calls the file.
pub fn name(path: &Path) -> String {
    if is_standard(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Streams a file, or standard input for `-`, as `decoded` gives it.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    let opened = if is_standard(path) { decoded(io::stdin()) } else { File::open(path).and_then(decoded) };
    opened.with_context(|| format!("cannot read {}", name(path)))
}

/// Gzip is unpacked, a byte-order mark dropped, UTF-16 made UTF-8, and every line end made `\n`.
pub fn decoded(mut source: impl Read + Send + 'static) -> io::Result<Box<dyn BufRead + Send>> {
    let mut head = Vec::new();
    source.by_ref().take(2).read_to_end(&mut head)?;
    let gzipped = head == GZIP_MAGIC;
    let whole = BufReader::new(io::Cursor::new(head).chain(source));
    let bytes: Box<dyn Read + Send> = if gzipped { Box::new(Members::new(whole)) } else { Box::new(whole) };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(Box::new(BufReader::with_capacity(1 << 16, LineEnds::new(text))))
}

/// Reads a whole file of at most `limit_mib` once unpacked.
pub fn read(path: &Path, limit_mib: u64) -> Result<String> {
    let limit = limit_mib << 20;
    let mut bytes = Vec::new();
    open(path)?.take(limit + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(bytes.len() as u64 <= limit, "{}: larger than the limit of {limit_mib} MiB", name(path));
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A line up to its `#` comment. What a spreadsheet writes for a failed formula is a bad value, not a comment.
pub fn without_comment(line: &str) -> &str {
    const FAILURES: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    let is_quoted = |at: usize| line[..at].matches('"').count() % 2 == 1;
    let is_comment = |at: &usize| !FAILURES.iter().any(|failure| line[*at..].starts_with(failure)) && !is_quoted(*at);
    &line[..line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len())]
}

/// `hdlgen` with these arguments, quoted for a shell.
pub fn pasteable(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    arguments.into_iter().fold("hdlgen".to_owned(), |line, argument| {
        let argument = argument.as_ref();
        line + " " + &shlex::try_quote(argument).unwrap_or(Cow::Borrowed(argument))
    })
}
