//! hdlgen generates FPGA accelerators as Verilog, checks them in simulation and predicts their speed.
//!
//! [`sw`] aligns sequences, and [`pp`] makes pair-distance histograms and X-ray spectra. Each has a [`Design`], which
//! gives Verilog and an estimate, and each runs on any [`Engine`].
//!
//! ```
//! use hdlgen::{Target, sw};
//!
//! let mut options = sw::Options::default();
//! options.pes = Some(64);
//! let design = sw::Design::new(&options)?;
//! assert!(design.verilog()?.contains("module hdlgen_sw ("));
//!
//! let mut size = sw::Size::default();
//! size.target_length = Some(1_000_000);
//! let estimate = design.estimate(&size, &Target::new("ku3", 250.0)?)?;
//! // A letter of the target in each cycle.
//! assert!(estimate.fits && (0.004..0.0041).contains(&estimate.seconds));
//! # hdlgen::Result::Ok(())
//! ```
//!
//! An error's message names the cause, in the words of the command line's flags.

#![warn(missing_docs)]

mod align;
mod api;
mod boards;
mod check;
mod cli;
mod contract;
mod engines;
mod estimate;
mod export;
mod intensity;
mod kernels;
mod runtime;
mod scattering;
mod shell;
mod support;

pub use api::{Design, Estimate, pp, sw};
pub use boards::Target;
pub use cli::main;
pub use contract::interface::ShellOptions;
pub use engines::Engine;
pub use support::errors::HardwareFault;

/// Any failure is an [`anyhow::Error`]. One that `is::<HardwareFault>()` is the hardware's.
pub type Result<T> = anyhow::Result<T>;
