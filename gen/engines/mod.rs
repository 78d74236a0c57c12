//! Whatever answers a kernel's question: the CPU, a GPU, or a core on a device. Work is packed and planned here.

mod engine;
mod observer;
mod open;
pub mod pp;
pub mod sw;
mod worker;

pub use engine::Engine;
pub use observer::{Observer, Repeating, with_notes};
pub use open::{CardSetup, Driver, EngineChoice};
pub use worker::{DeviceTotals, DeviceWork};
