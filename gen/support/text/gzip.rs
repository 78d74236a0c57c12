//! Gzip, a member at a time, so that a bgzip file which was cut between two of them is noticed.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

/// How bgzip's field in a member's header starts.
const BGZIP_FIELD: &[u8] = b"BC\x02\x00";

pub struct Members<R> {
    /// None after the last.
    member: Option<GzDecoder<R>>,
    has_data: bool,
}

impl<R: BufRead> Members<R> {
    pub fn new(source: R) -> Self {
        Self { member: Some(GzDecoder::new(source)), has_data: false }
    }
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                self.has_data |= count > 0;
                return Ok(count);
            }
            let is_bgzip =
                member.header().and_then(|header| header.extra()).is_some_and(|it| it.starts_with(BGZIP_FIELD));
            let is_last = member.get_mut().fill_buf()?.is_empty();
            // bgzip ends a file with an empty member.
            if is_last && is_bgzip && self.has_data {
                return Err(io::Error::other("the file is cut short: bgzip's end marker is missing"));
            }
            self.member = self.member.take().filter(|_| !is_last).map(|done| GzDecoder::new(done.into_inner()));
            self.has_data = false;
        }
        Ok(0)
    }
}
