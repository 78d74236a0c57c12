//! A line of fields, made without `format!`, which would take longer than all else that the host does for a pair.

use crate::align::alignment::Cigar;

#[derive(Default)]
pub struct Line(Vec<u8>);

impl Line {
    /// What is empty is written `*`.
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.field(|line| line.extend_from_slice(text.as_ref()))
    }

    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    pub fn position(&mut self, position: Option<usize>) -> &mut Self {
        match position {
            Some(position) => self.number(position),
            None => self.text(""),
        }
    }

    /// `tag` opens it.
    pub fn tagged(&mut self, tag: &str, number: impl itoa::Integer) -> &mut Self {
        self.prefix(tag).number(number)
    }

    /// Opens the next field.
    pub fn prefix(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    pub fn cigar(&mut self, cigar: &Cigar) -> &mut Self {
        self.field(|line| {
            for &(length, operation) in &cigar.0 {
                line.extend_from_slice(itoa::Buffer::new().format(length).as_bytes());
                line.push(operation as u8);
            }
        })
    }

    pub fn field(&mut self, append: impl FnOnce(&mut Vec<u8>)) -> &mut Self {
        let before = self.0.len();
        append(&mut self.0);
        self.0.extend_from_slice(if self.0.len() == before { b"*\t" } else { b"\t" });
        self
    }

    /// Writes it, and starts the next.
    pub fn end(&mut self, sink: &mut dyn std::io::Write) -> anyhow::Result<()> {
        self.0.pop();
        self.0.push(b'\n');
        let written = sink.write_all(&self.0);
        self.0.clear();
        Ok(written?)
    }
}
