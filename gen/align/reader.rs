//! Reads FASTA and FASTQ, wrapped or not, a record at a time.
//!
//! The usual crates refuse files that people really have (a leading blank line, a title, wrapped FASTQ), and cannot
//! name the line of a bad letter.

use std::fmt::Display;
use std::io::BufRead;

use anyhow::{Error, Result, anyhow};

use super::letters::Census;
use super::sequence::Sequence;
use super::title;
use crate::support::text;

/// Four times the longest human chromosome.
const MAX_LETTERS: usize = 1 << 30;
const MAX_NAME_BYTES: usize = 1 << 12;
const MAX_TITLE_LINES: usize = 100;

pub struct Reader<'a, R> {
    source: R,
    file: &'a str,
    seen: [bool; 256],
    /// Of the records so far. Whether their letters can be scored is decided later.
    pub census: Census,
    count: usize,
    /// The line in hand, trimmed; empty at the end of the file.
    line: Vec<u8>,
    number: u64,
}

impl<'a, R: BufRead> Reader<'a, R> {
    /// Reads up to the first header, past any title.
    pub fn new(source: R, file: &'a str) -> Result<Self> {
        Self::after(source, file, 0)
    }

    /// The same for a file's text after so many lines.
    pub fn after(source: R, file: &'a str, lines: u64) -> Result<Self> {
        let (seen, census) = ([false; 256], Census::new(file));
        let mut reader = Self { source, file, seen, census, count: 0, line: vec![], number: lines };
        let mut first_text = None;
        for _ in 0..MAX_TITLE_LINES {
            reader.advance_past_comments()?;
            match reader.line.first() {
                Some(b'>' | b'@') => return Ok(reader),
                None => break,
                _ if title::reads_as_sequence(&String::from_utf8_lossy(&reader.line), first_text.is_some()) => {
                    let ways_out = "put a line such as '>name' above it, or # before it if it is a title";
                    return Err(reader.error(format_args!("a sequence without a header; {ways_out}")));
                }
                _ => first_text = first_text.or(Some(reader.number)),
            }
        }
        match first_text {
            Some(line) => Err(anyhow!("{file}:{line}: not FASTA or FASTQ: no line here starts with '>' or '@'")),
            None => Ok(reader),
        }
    }

    /// Reads the next record in this one's place, and gives the line of its header.
    pub fn record(&mut self, sequence: &mut Sequence) -> Result<Option<u64>> {
        let Some((&marker, header)) = self.line.split_first() else { return Ok(None) };
        if !matches!(marker, b'>' | b'@') {
            return Err(self.error("expected a header that starts with '@'; has the record above too many qualities?"));
        }
        sequence.clear();
        // Most names are ASCII, and what follows them need not be decoded.
        let plain = header.iter().take_while(|byte| byte.is_ascii_graphic()).count();
        if plain > 0 && header.get(plain).is_none_or(u8::is_ascii) {
            sequence.name.push_str(str::from_utf8(&header[..plain])?);
        } else {
            sequence.name.extend(
                String::from_utf8_lossy(header).trim().split(|c: char| c.is_whitespace() || c.is_control()).next(),
            );
        }
        if sequence.name.len() > MAX_NAME_BYTES {
            return Err(self.error(format_args!("a name is longer than the limit of {MAX_NAME_BYTES} bytes")));
        }
        let header_line = self.number;
        loop {
            self.advance_past_comments()?;
            match (marker, self.line.first()) {
                (b'>', None | Some(b'>' | b'@')) => break,
                (_, None | Some(b'>' | b'@')) => {
                    return Err(self.error("a FASTQ record ends without its '+' line; is the file cut short?"));
                }
                (b'@', Some(b'+')) => {
                    self.read_qualities(sequence)?;
                    break;
                }
                _ => self.append_letters(&mut sequence.letters)?,
            }
        }
        (sequence.index, sequence.length) = (self.count, sequence.letters.len());
        self.count += 1;
        Ok(Some(header_line))
    }

    fn append_letters(&mut self, letters: &mut Vec<u8>) -> Result<()> {
        // Most lines hold nothing but the four bases, which vector instructions can count.
        if b"ACGT".iter().all(|&base| self.seen[usize::from(base)]) && letters.len() + self.line.len() <= MAX_LETTERS {
            let counts = b"ACGT".map(|base| (usize::from(base), bytecount::count(&self.line, base)));
            if counts.iter().map(|(_, count)| count).sum::<usize>() == self.line.len() {
                counts.into_iter().for_each(|(base, count)| self.census.occurrences[base] += count as u64);
                letters.extend_from_slice(&self.line);
                return Ok(());
            }
        }
        for word in self.line.split(u8::is_ascii_whitespace) {
            let mut rest = word;
            while let Some(index) = rest.iter().position(|&byte| !self.seen[usize::from(byte)]) {
                rest = &rest[index..];
                if !rest[0].is_ascii_alphabetic() && rest[0] != b'*' {
                    return Err(self.bad_letter(rest));
                }
                self.seen[usize::from(rest[0])] = true;
                self.census.first_lines.push((rest[0], self.number));
            }
            if letters.len() + word.len() > MAX_LETTERS {
                return Err(self.too_long());
            }
            letters.extend(word.iter().map(u8::to_ascii_uppercase));
            letters[letters.len() - word.len()..]
                .iter()
                .for_each(|&letter| self.census.occurrences[usize::from(letter)] += 1);
        }
        Ok(())
    }

    /// A line of qualities may start with any marker, so only their number says where they end.
    fn read_qualities(&mut self, Sequence { letters, qualities, .. }: &mut Sequence) -> Result<()> {
        while qualities.len() < letters.len() {
            self.advance()?;
            let overrun = qualities.len() + self.line.len() > letters.len();
            if self.line.is_empty()
                || overrun
                || !self.line.iter().fold(true, |all, byte| all & byte.is_ascii_graphic())
            {
                let next_header = self.line.starts_with(b"@") && !qualities.is_empty();
                let found = qualities.len() + if next_header { 0 } else { self.line.len() };
                return Err(match found == letters.len() {
                    true => self.error("a quality must be a character from '!' to '~'"),
                    false => self.error(format_args!("a record of {} letters has {found} qualities", letters.len())),
                });
            }
            qualities.extend_from_slice(&self.line);
        }
        self.advance_past_comments()
    }

    /// Letters below a header that was made a comment would join the record above, so they are refused.
    fn advance_past_comments(&mut self) -> Result<()> {
        let mut hidden_header = None;
        loop {
            self.advance()?;
            match (&self.line[..], hidden_header) {
                ([b';' | b'#', ..], _) => {
                    let comment = String::from_utf8_lossy(&self.line);
                    if text::without_comment(&comment).starts_with('#') {
                        return Err(
                            self.error("a spreadsheet's error stands in place of a sequence; mend or remove it")
                        );
                    }
                    let name = comment.trim_start_matches([';', '#', ' ', '\t']).strip_prefix('>');
                    // `# > 5 reads dropped` is a remark.
                    let is_header = name
                        .is_some_and(|name| !name.trim_start().starts_with(char::is_numeric) || !name.starts_with(' '));
                    hidden_header = hidden_header.or(is_header.then_some(self.number));
                }
                ([] | [b'>' | b'@', ..], _) | (_, None) => return Ok(()),
                (_, Some(line)) => {
                    let cause = "this header is a comment, but the letters below it are not; mark them too, or neither";
                    return Err(anyhow!("{}:{line}: {cause}", self.file));
                }
            }
        }
    }

    /// Takes the next line that is not blank.
    fn advance(&mut self) -> Result<()> {
        self.line.clear();
        loop {
            let buffer = match self.source.fill_buf() {
                Ok(buffer) => buffer,
                Err(cause) => return Err(anyhow!("{}:{}: cannot read on: {cause}", self.file, self.number + 1)),
            };
            let end = memchr::memchr2(b'\n', 0, buffer);
            let (text, ending) = (&buffer[..end.unwrap_or(buffer.len())], end.map(|end| buffer[end]));
            let (used, at_end) = (text.len() + usize::from(end.is_some()), buffer.is_empty());
            self.line.extend_from_slice(if self.line.is_empty() { text.trim_ascii_start() } else { text });
            self.source.consume(used);
            let too_long = self.line.len() > MAX_LETTERS;
            if ending.is_some() || (at_end && !self.line.is_empty()) || too_long {
                self.number += 1;
            }
            if ending == Some(0) {
                return Err(self.error("binary data, not FASTA or FASTQ; of compressed files only gzip is read"));
            } else if too_long {
                return Err(self.too_long());
            } else if at_end || (ending.is_some() && !self.line.is_empty()) {
                self.trim_line();
                if at_end || !self.line.is_empty() {
                    return Ok(());
                }
            }
        }
    }

    /// Where files were joined end to end, their byte-order marks and DOS's end-of-file marks open lines.
    fn trim_line(&mut self) {
        if [self.line.first(), self.line.last()].iter().flatten().all(|byte| byte.is_ascii_graphic()) {
            return;
        }
        let mut rest = self.line.trim_ascii_end();
        let end = rest.len();
        while let Some(after) = rest.strip_prefix("\u{feff}".as_bytes()).or_else(|| rest.strip_prefix(b"\x1a")) {
            rest = after.trim_ascii_start();
        }
        let start = end - rest.len();
        self.line.truncate(end - usize::from(rest.ends_with(b"\x1a")));
        self.line.drain(..start);
    }

    fn bad_letter(&self, rest: &[u8]) -> Error {
        let found = String::from_utf8_lossy(&rest[..rest.len().min(4)]).chars().next().unwrap_or_default();
        let cause = match found {
            '-' | '.' => "marks a gap in an alignment; remove the gaps first",
            '0'..='9' => "is not a sequence letter; remove the numbering of positions",
            '>' | '@' => "is inside a sequence; a header needs a line of its own",
            _ => "is not a sequence letter",
        };
        self.error(format_args!("{found:?} {cause}"))
    }

    fn too_long(&self) -> Error {
        self.error(format_args!("longer than the limit of {MAX_LETTERS} letters; split the sequence"))
    }

    fn error(&self, cause: impl Display) -> Error {
        anyhow!("{}:{}: {cause}", self.file, self.number)
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    /// A small buffer, so that lines and CRLF pairs straddle its end.
    fn read(text: &[u8]) -> Result<Vec<String>> {
        let mut reader =
            Reader::new(BufReader::with_capacity(3, text::decoded(std::io::Cursor::new(text.to_vec()))?), "f")?;
        let (mut records, sequence) = (Vec::new(), &mut Sequence::default());
        while reader.record(sequence)?.is_some() {
            records.push(format!("{}={}", sequence.name, sequence.letters.escape_ascii()));
        }
        Ok(records)
    }

    #[test]
    fn records_read_the_same_however_they_were_saved() {
        for text in [
            ">a\nACGT\n>b\n>c\nGG\n",
            "\r\n>a first\r\nac\r\n\r\ngt \r\n>b\tsecond\r\n>c\r\nGG",
            ">a\nACGT\n#>hidden\n#TTTT\n>b\n>c\nGG\n",
            ">a\u{a0}first\rACGT\r>b\r>c\rGG\r",
            "My sequences, March\n# note\n; note\n > a\nAC GT\n>b\n;note\n>c\n\tGG\n\n\n",
            ">a\r\nACGT\r\n\x1a\u{feff}>b\n\u{feff}\n>c\nGG\x1a",
            "@a\nACGT\n+\n@@+#\n@b\n\n+\n\n@c\nGG\n+c\n>;",
            "@a\nAC\nGT\n+a\n@I\n+I\n\n@b\n+\n@c\nG\nG\n+\n#\n@\n",
        ] {
            assert_eq!(read(text.as_bytes()).unwrap(), ["a=ACGT", "b=", "c=GG"], "{text:?}");
        }
    }

    #[test]
    fn a_bad_file_is_refused_with_line_and_cause() {
        for (text, message) in [
            ("p1\nMKVLAAGIVGLLLAQPEF*\n>b\nMK\n", "f:2: a sequence without a header"),
            (">a\nGATTACA\n#>b\nGGCTTAACC\n", "f:3: this header is a comment"),
            (">a\nGATTACA\n; >b\n# more\nGGCTTAACC\n", "f:3: this header is a comment"),
            (">a\n#N/A\n", "f:2: a spreadsheet's error"),
            ("\nname,sequence\na,ACGT\n", "f:2: not FASTA or FASTQ"),
            ("ACGT\n>a\nACGT\n", "f:1: a sequence without a header"),
            (">a\r\n\r\nAC\r\nA?", "f:4: '?' is not a sequence letter"),
            (">a\nAC-GT\n", "f:2: '-' marks a gap"),
            (">a\nACé\n", "f:2: 'é' is not a sequence letter"),
            (">a\n 1 acgt\n", "f:2: '1' is not a sequence letter; remove the numbering"),
            (">a\nAC>b\nGT\n", "f:2: '>' is inside a sequence"),
            (">a\nAC\0", "f:2: binary data"),
            ("@a\nACGT\n", "f:2: a FASTQ record ends without"),
            ("@a\nACGT\n+\nII\n", "f:4: a record of 4 letters has 2 qualities"),
            ("@a\nACGT\n+\nIIIII\n", "f:4: a record of 4 letters has 5 qualities"),
            ("@a\nACGT\n+\nIII\n@next\n", "f:5: a record of 4 letters has 3 qualities"),
            ("@a\nACGT\n+\nI II\n", "f:4: a quality must be"),
            ("@a\nAC\n+\nII\nII\n", "f:5: expected a header"),
        ] {
            let error = read(text.as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(message), "{text:?}: {error}");
        }
    }

    #[test]
    fn no_bytes_make_the_reader_panic() {
        let pieces: [&[u8]; 13] =
            [b">", b"@", b"+", b"\n", b"\n", b"\r", b"A", b"cg", b" ", b"#", b"\xff", b"\0", b"!"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: Vec<u8> = (0..random.usize(..20)).flat_map(|_| pieces[random.usize(..13)]).copied().collect();
            match read(&text) {
                Ok(records) => assert!(records.len() <= text.iter().filter(|byte| b">@".contains(byte)).count()),
                Err(error) => assert!(error.to_string().starts_with("f:"), "{error}"),
            }
        }
    }
}
