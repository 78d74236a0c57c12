//! Every kind of line end as `\n`.

use std::io::{self, Read};

pub struct LineEnds<R> {
    source: R,
    /// An LF that comes next is the second half of a CRLF.
    after_cr: bool,
}

impl<R> LineEnds<R> {
    pub fn new(source: R) -> Self {
        Self { source, after_cr: false }
    }
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if count == 0 || !(self.after_cr || memchr::memchr(b'\r', &buffer[..count]).is_some()) {
            return Ok(count);
        }
        let mut kept = 0;
        for at in 0..count {
            let byte = buffer[at];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!(self.after_cr && byte == b'\n'));
            self.after_cr = byte == b'\r';
        }
        // Nothing at all would mean the end of the file.
        if kept == 0 { self.read(buffer) } else { Ok(kept) }
    }
}

#[test]
fn a_crlf_is_one_line_end_wherever_a_read_ends() {
    let text = b"a\r\n\r\nb\r\rc\n\r\n";
    for cut in 0..text.len() {
        let lines = io::read_to_string(LineEnds::new(text[..cut].chain(&text[cut..=cut]).chain(&text[cut + 1..])));
        assert_eq!(lines.unwrap(), "a\n\nb\n\nc\n\n");
    }
}
