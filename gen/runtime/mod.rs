//! Runs a core's jobs. A `Device` takes buffers and jobs; the `Bus` below it is the simulator's or a card's.
//!
//! `opencl` reaches GPUs, and `pool` shares one job among several devices of any kind.

mod bus;
pub mod card;
mod device;
pub mod host;
mod layout;
pub mod opencl;
pub mod pool;
pub mod simulator;

pub use bus::Bus;
pub use device::{Device, Totals};
pub use layout::{MemoryMap, Placement, job_bytes};
