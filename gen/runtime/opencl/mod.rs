//! OpenCL devices. The library is loaded when first needed, so the program builds and starts without it.

mod gpu;
mod list;
mod owned;

pub use gpu::{Buffer, Gpu, GpuTotals, Kernel, Launch};
pub use list::{DeviceInfo, devices};
