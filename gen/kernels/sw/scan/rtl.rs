//! Fills the core's templates.

use anyhow::Result;
use askama::Template;

use super::datapath::{self, Datapath};
use super::params::ScanDesign;
use super::tables::{TruthTable, tables};
use super::{cells, registers};
use crate::support::verilog::{bits_for, literal, sign_resize, signed_literal, zero_extend};

const SCORES_IN_A_LINE: usize = 14;

pub fn modules(design: &ScanDesign) -> Result<String> {
    let (name, w) = (design.name.as_str(), Datapath::new(design));
    let ports = registers::interface(design).core_ports();
    Ok(ScanModules { name, d: design, cells: cells::modules(name, &w)?, tables: tables(&w), w, ports }.render()?)
}

#[derive(Template)]
#[template(path = "scan/modules.v")]
struct ScanModules<'a> {
    name: &'a str,
    d: &'a ScanDesign,
    w: Datapath,
    cells: Vec<String>,
    tables: Vec<TruthTable>,
    ports: String,
}

// askama lends a field and moves a computed value, so these take either.
trait AnyInteger<T>: std::borrow::Borrow<T> {}
impl<T, N: std::borrow::Borrow<T>> AnyInteger<T> for N {}

impl ScanModules<'_> {
    fn signed(&self, bits: impl AnyInteger<u32>, value: impl AnyInteger<i32>) -> String {
        signed_literal(*bits.borrow(), (*value.borrow()).into())
    }

    fn unsigned(&self, signal: &str, from: impl AnyInteger<u32>, to: impl AnyInteger<u32>) -> String {
        zero_extend(signal, *from.borrow(), *to.borrow())
    }

    fn resized(&self, signal: &str, from: impl AnyInteger<u32>, to: impl AnyInteger<u32>) -> String {
        sign_resize(signal, *from.borrow(), *to.borrow())
    }

    fn decoded(&self, signal: &str, bits: impl AnyInteger<u32>) -> String {
        self.w.decode(signal, *bits.borrow())
    }

    /// A pair's score as the summed cell takes it.
    fn candidate(&self, score: impl AnyInteger<i32>) -> String {
        self.signed(self.w.difference_bits, self.w.lowest_pair.max(*score.borrow()) + self.w.open)
    }

    fn low_height_bits(&self) -> u32 {
        bits_for(self.w.lowest_pair.unsigned_abs().saturating_sub(1).into())
    }

    fn score_origin(&self) -> String {
        let Datapath { score_bits: score, highest_pair, scores: (lowest, _), .. } = self.w;
        let highest = format!("{} matches x {highest_pair}", self.d.max_query);
        match self.w.local {
            true => format!("{score} bits hold {highest}"),
            false => format!("{score} bits hold {highest}, and the longest gaps' {lowest}"),
        }
    }

    fn link_fields(&self) -> String {
        let fields = [("height", self.w.local), ("~left gap", self.w.affine), ("cell - up", true)];
        let present: Vec<_> = fields.into_iter().filter_map(|(field, present)| present.then_some(field)).collect();
        format!("{{{}}}", present.join(", "))
    }

    fn zero_height(&self) -> String {
        if self.w.tabled { "4'b1000".to_owned() } else { literal(self.w.height_bits, 0) }
    }

    fn top_border(&self) -> String {
        let step = |step: i32| self.signed(self.w.difference_bits, step);
        match self.w.has_corner() {
            true => format!("corner_i ? {} : {}", step(-self.w.open), step(self.w.top_step())),
            false => step(self.w.top_step()),
        }
    }

    fn left_border(&self, first_row: bool) -> String {
        let w = &self.w;
        let down = match (w.global, first_row) {
            (false, _) => 0,
            (true, true) => -w.open,
            (true, false) => -w.extend,
        };
        let down = if w.tabled { format!("3'b{:03b}", w.encode(down)) } else { self.signed(w.difference_bits, down) };
        let fields = [w.local.then(|| self.zero_height()), w.affine.then(|| format!("~({down})")), Some(down)];
        format!("{{{}}}", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    /// What enters the first PE: no lead, or no difference.
    fn empty_summary(&self) -> String {
        match self.w.local {
            true => format!("{{{}, ~{}}}", literal(self.w.column_bits, 0), literal(self.w.lead_bits, 0)),
            false => literal(self.w.difference_bits, 0),
        }
    }

    /// The bits of a result that can be set.
    fn result_mask(&self) -> String {
        let score = if self.w.local { self.w.score_bits } else { 32 };
        let fields = [0, self.w.row_bits, self.w.length_bits, score].map(|bits| format!("{:08x}", (1u64 << bits) - 1));
        format!("128'h{}", fields.join("_"))
    }

    /// The width of a stripe's place among the directions, in units of 64 bytes.
    fn offset_bits(&self) -> u32 {
        let words = self.d.max_target_bytes() + u64::from(self.d.pes);
        let units = (words * u64::from(self.w.word_bits)).div_ceil(512);
        bits_for(units * self.d.stripes(self.d.max_query.into())).min(58)
    }

    fn unit_shift(&self) -> u32 {
        self.w.words_in_unit().ilog2()
    }

    /// One port's word, out of all the directions.
    fn share(&self, port: impl AnyInteger<u32>) -> String {
        let first_pe = |port: u32| (port * self.d.pes_per_port()).min(self.d.total_pes());
        let [low, end] = [0, 1].map(|next| first_pe(port.borrow() + next) * self.w.direction_bits);
        match end - low {
            0 => literal(self.w.word_bits, 0),
            bits => zero_extend(&format!("directions_q[{}:{low}]", end - 1), bits, self.w.word_bits),
        }
    }

    fn every_port(&self, signal: &str) -> String {
        let signals = (0..self.d.ports).map(|port| format!("{}_{signal}", registers::directions(port)));
        signals.collect::<Vec<_>>().join(" && ")
    }

    /// Each query letter with its scores, in lines of Verilog.
    fn matrix_lines(&self) -> Vec<(char, Vec<String>)> {
        let scoring = &self.d.scoring;
        let row = |(query, letter): (u8, &u8)| {
            let score = |target| format!("{:>7}", self.candidate(scoring.score(query, target)));
            let scores: Vec<_> = (0..scoring.letters() as u8).map(score).collect();
            (char::from(*letter), scores.chunks(SCORES_IN_A_LINE).map(|line| line.join(",")).collect())
        };
        (0..).zip(scoring.alphabet()).map(row).collect()
    }
}
