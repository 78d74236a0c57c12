//! The shell's handshakes on its first port, cycle by cycle and without data. It times work whose streams contend.
//!
//! In each cycle a core looks at its streams, takes from and gives to some of them, and calls `tick`.

mod port;
mod streams;

use self::port::Port;
pub use self::streams::{Queue, Reader, Writer};
use super::Datapath;
use crate::cost::Channel;
use crate::interface::{Flow, Interface};

pub struct Replay {
    now: u64,
    readers: Vec<Reader>,
    writers: Vec<Writer>,
    port: Port,
}

/// A stream's place among those of its direction.
#[derive(Clone, Copy)]
pub struct Place(usize);

impl Replay {
    pub fn new(interface: &Interface, channel: Channel) -> Self {
        let paths = |flow| {
            let streams = interface.streams.iter().filter(move |stream| (stream.port, stream.flow) == (0, flow));
            streams.map(|stream| Datapath { stream, axi_width: interface.axi_width })
        };
        let readers = paths(Flow::Read).map(Reader::new).collect();
        let writers = paths(Flow::Write).map(Writer::new).collect();
        Self { now: 0, readers, writers, port: Port::new(channel) }
    }

    /// Of a stream on the first port, if the interface has it.
    pub fn place(interface: &Interface, name: &str) -> Option<Place> {
        let stream = interface.streams.iter().find(|stream| stream.name == name && stream.port == 0)?;
        let alike = interface.streams.iter().filter(|other| (other.port, other.flow) == (0, stream.flow));
        Some(Place(alike.take_while(|other| other.name != name).count()))
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn reader(&mut self, place: Place) -> &mut Reader {
        &mut self.readers[place.0]
    }

    pub fn writer(&mut self, place: Place) -> &mut Writer {
        &mut self.writers[place.0]
    }

    /// Whether no read will move until the core takes an item.
    pub fn reads_are_buffered(&self) -> bool {
        !self.port.is_reading() && self.readers.iter().all(Reader::is_still)
    }

    pub fn writes_are_stored(&self) -> bool {
        self.writers.iter().all(Writer::is_idle)
    }

    pub fn tick(&mut self) {
        self.port.tick(self.now, &mut self.readers, &mut self.writers);
        self.readers.iter_mut().for_each(Reader::tick);
        self.writers.iter_mut().for_each(Writer::tick);
        self.now += 1;
    }
}
