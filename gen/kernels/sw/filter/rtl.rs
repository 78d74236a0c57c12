//! The core's Verilog.

use anyhow::Result;
use askama::Template;

use super::shape::{COST_BITS, QUEUE_MARGIN, SECTION_SEGMENTS, SEGMENT_CYCLES, SEGMENT_PES, SETTINGS_LINE, Shape};
use super::{FilterDesign, registers};
use crate::support::verilog;

#[derive(Template)]
#[template(path = "filter/modules.v")]
struct FilterModules<'a> {
    name: &'a str,
    design: &'a FilterDesign,
    shape: Shape,
    bits: u32,
    /// A PE's cost, as wide as its sum.
    wide_cost: String,
    ports: String,
}

pub fn modules(design: &FilterDesign) -> Result<String> {
    let (name, bits, ports) = (design.name.as_str(), design.score_bits, registers::interface(design).core_ports());
    let wide_cost = verilog::sign_resize("not_cost_q", COST_BITS, bits + 1);
    Ok(FilterModules { name, design, shape: Shape::of(design), bits, wide_cost, ports }.render()?)
}
