//! Speed and area before anything is built.

pub mod explore;
pub mod fit;
mod prediction;
pub mod roofline;
mod roofline_svg;
mod shell;
pub mod synth;
mod timing;

pub use prediction::{LAUNCH_SECONDS, Prediction};
pub use timing::{Limit, Method};

use crate::cost::{Area, Cost};
use crate::interface::Interface;

/// The whole top's predicted area: the core and the shell around it.
pub fn area<K: Cost>(design: &K) -> Area {
    area_within(design, &design.interface())
}

fn area_within<K: Cost>(design: &K, interface: &Interface) -> Area {
    let mut area = design.area();
    shell::add_area(&mut area, interface, |stream| design.live_bits(stream));
    area
}

/// A design's flags as they are typed.
fn flags<K: Cost>(design: &K) -> String {
    let flags = design.flags();
    shlex::try_join(flags.iter().map(String::as_str)).unwrap_or_else(|_| flags.join(" "))
}
