//! The core's Verilog.

use std::borrow::Borrow;

use anyhow::Result;
use askama::Template;

use super::shape::{self, BinSum, Shape};
use super::{RowsDesign, registers};
use crate::kernels::pp::{MAX_PARTICLES, root};
use crate::support::verilog;

#[derive(Template)]
#[template(path = "rows/modules.v")]
struct RowsModules<'a> {
    name: &'a str,
    design: &'a RowsDesign,
    shape: Shape,
    tallies: Vec<BinSum>,
    root_step: String,
    ports: String,
}

// Templates hand over some numbers by value and some by reference.
impl RowsModules<'_> {
    fn zeros(&self, signal: &str, from: impl Borrow<u32>, to: impl Borrow<u32>) -> String {
        verilog::zero_extend(signal, *from.borrow(), *to.borrow())
    }

    fn signs(&self, signal: &str, from: impl Borrow<u32>, to: impl Borrow<u32>) -> String {
        verilog::sign_resize(signal, *from.borrow(), *to.borrow())
    }
}

pub fn core(design: &RowsDesign) -> Result<String> {
    let name = design.name.as_str();
    let shape = Shape::of(design);
    let (root_step, ports) = (root::step_verilog(name)?, registers::interface(design).core_ports());
    Ok(RowsModules { name, design, shape, tallies: shape.tallies(), root_step, ports }.render()?)
}
