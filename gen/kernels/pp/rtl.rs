//! The core's Verilog.

use std::borrow::Borrow;

use anyhow::Result;
use askama::Template;

use super::shape::{self, Shape, Tally};
use super::{Design, MAX_PARTICLES, buffers, root};
use crate::verilog;

#[derive(Template)]
#[template(path = "pp/modules.v")]
struct Modules<'a> {
    name: &'a str,
    design: &'a Design,
    shape: Shape,
    tallies: Vec<Tally>,
    root_step: String,
    ports: String,
}

// Templates hand over some numbers by value and some by reference.
impl Modules<'_> {
    fn zeros(&self, signal: &str, from: impl Borrow<u32>, to: impl Borrow<u32>) -> String {
        verilog::zero_extend(signal, *from.borrow(), *to.borrow())
    }

    fn signs(&self, signal: &str, from: impl Borrow<u32>, to: impl Borrow<u32>) -> String {
        verilog::sign_resize(signal, *from.borrow(), *to.borrow())
    }
}

pub fn core(design: &Design) -> Result<String> {
    let name = design.name.as_str();
    let shape = Shape::of(design);
    let (root_step, ports) = (root::step_verilog(name)?, buffers::interface(design).core_ports());
    Ok(Modules { name, design, shape, tallies: shape.tallies(), root_step, ports }.render()?)
}
