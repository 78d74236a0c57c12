//! The traits that make some Rust and some templates a core.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::cost::{Area, HostWork, Launch};
use super::interface::{Interface, Stream};
use super::job::Case;
use crate::support::text;

/// A problem, which several cores may solve.
pub struct Kernel {
    /// The subcommand.
    pub name: &'static str,
    /// What it computes many of: `cell`, `pair`.
    pub update: &'static str,
    /// The operations of the plain C that one update replaces.
    pub operations: u32,
    /// The host's work, which no estimate includes.
    pub host_work: &'static str,
}

/// What reports say of one core.
pub struct Wording {
    pub kernel: &'static Kernel,
    /// The value of `--core`.
    pub name: &'static str,
    /// What computes one update a cycle: `PE`, `lane`.
    pub unit: &'static str,
    /// Why units stand idle although memory keeps up.
    pub idleness: &'static str,
    /// The flags that make a design smaller when fewer units will not.
    pub smaller: &'static str,
}

/// The parts of a core that may lie in different SLRs. They are alike, and nearly all of its area.
#[derive(Clone, Copy)]
pub struct Arrays {
    pub count: u32,
    /// Each is joined only to the one before it, and the first and last to the shell. Otherwise all are joined to the shell.
    pub is_chain: bool,
    /// The instance name of the array with this number, within the core.
    pub instance: fn(u32) -> String,
}

/// Whether a design fits the room that there is.
pub type Fits<'a> = &'a dyn Fn(&dyn Core) -> bool;

/// A design: one core with validated parameters.
pub trait Core: Any + Send + Sync {
    fn wording(&self) -> &'static Wording;

    /// The arguments that make this design again, without the subcommand.
    fn flags(&self) -> Vec<String>;

    /// The `[design]` table of design.toml.
    fn stored(&self) -> Result<toml::Table>;

    fn interface(&self) -> Interface;

    /// The core's Verilog, ending with the module `<name>_core`. The shell supplies the rest of the file.
    fn modules(&self) -> Result<String>;

    /// The boundary cases for this design, impossible jobs included.
    fn suite(&self, seed: u64) -> Result<Vec<Case>>;

    /// A few jobs that are small enough to export as test vectors. The first uses all of the design.
    fn examples(&self) -> Result<Vec<Case>>;

    /// All its PEs or lanes.
    fn units(&self) -> u64;

    /// Counted from its structure. The shell's area follows from the interface.
    fn area(&self) -> Area;

    /// The bits of a stream's items that the core reads, or that it writes as anything but 0. Synthesis drops the rest.
    fn live_bits(&self, stream: &Stream) -> Vec<Range<u32>> {
        std::iter::once(0..stream.item_bits).collect()
    }

    /// Without any, all of the design must lie in one SLR.
    fn arrays(&self) -> Option<Arrays> {
        None
    }

    /// The same design with as many units as fit, if any number does.
    fn shrunk(&self, _fits: Fits) -> Option<Arc<dyn Core>> {
        None
    }

    /// How a job could move less over PCIe.
    fn fewer_bytes(&self) -> Option<&'static str> {
        None
    }

    /// What the user goes without on this design, such as alignments.
    fn lacks(&self) -> Option<&'static str> {
        None
    }
}

/// A core that can say how it would do some work: a kernel's size, or an engine's plan.
pub trait Timed<Work>: Core {
    /// Its runs, where a run's buffers may take `channel_bytes` of each DRAM channel.
    /// An error names the SIZE flag that is missing or too large.
    fn launches(&self, work: &Work, channel_bytes: u64) -> Result<Vec<Launch>>;

    /// Designs one change away. `estimate` suggests those that are faster.
    fn alternatives(&self, _work: &Work, _fits: Fits) -> TimedDesigns<Work> {
        Vec::new()
    }

    /// For work that says enough about the host's share.
    fn host_work(&self, _work: &Work) -> Result<Option<HostWork>> {
        Ok(None)
    }

    /// What `launches` had to assume about the work.
    fn assumption(&self, _work: &Work) -> Option<&'static str> {
        None
    }
}

/// A core that can make up work of its kernel's size, for `hdlgen sim`.
pub trait SizedJobs<Size>: Timed<Size> {
    /// One job, or as many as the design needs for that size.
    fn cases(&self, size: &Size, seed: u64) -> Result<Vec<Case>>;
}

pub type TimedDesigns<Work> = Vec<Arc<dyn Timed<Work>>>;

/// Designs of one core, in a list that may also hold other cores'.
pub fn timed<Work>(designs: impl IntoIterator<Item = impl Timed<Work>>) -> TimedDesigns<Work> {
    designs.into_iter().map(|design| Arc::new(design) as _).collect()
}

impl dyn Core {
    pub fn kernel(&self) -> &'static Kernel {
        self.wording().kernel
    }

    /// The command that generates this design's Verilog.
    pub fn command(&self) -> String {
        text::pasteable([self.kernel().name.to_owned()].into_iter().chain(self.flags()))
    }

    /// The design as its own type, for an engine, which packs each core's buffers in that core's way.
    pub fn concrete<C: Core>(&self) -> Result<&C> {
        (self as &dyn Any).downcast_ref().with_context(|| format!("no engine runs --core {}", self.wording().name))
    }
}
