//! The pieces of Verilog that the PE's templates ask for.

use super::PeWidths;
use crate::kernels::sw::scoring::Scoring;
use crate::support::verilog::{bits_for, literal, sign_resize, signed_literal, zero_extend};

const SCORES_IN_A_LINE: usize = 14;

// askama lends a field and moves a computed value, so these take either.
pub trait AnyInteger<T>: std::borrow::Borrow<T> {}
impl<T, N: std::borrow::Borrow<T>> AnyInteger<T> for N {}

/// A template that includes those in rtl-templates/sw.
pub trait PeText {
    fn widths(&self) -> &PeWidths;

    fn scoring(&self) -> &Scoring;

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
        self.widths().decode(signal, *bits.borrow())
    }

    /// A pair's score as the summed cell takes it.
    fn candidate(&self, score: impl AnyInteger<i32>) -> String {
        self.signed(self.widths().difference_bits, self.widths().lowest_pair.max(*score.borrow()) + self.widths().open)
    }

    fn low_height_bits(&self) -> u32 {
        bits_for(self.widths().lowest_pair.unsigned_abs().saturating_sub(1).into())
    }

    fn score_origin(&self) -> String {
        let &PeWidths { score_bits: score, highest_pair, scores: (lowest, _), max_query, .. } = self.widths();
        let highest = format!("{max_query} matches x {highest_pair}");
        match self.widths().local {
            true => format!("{score} bits hold {highest}"),
            false => format!("{score} bits hold {highest}, and the longest gaps' {lowest}"),
        }
    }

    fn link_fields(&self) -> String {
        let fields = [("height", self.widths().local), ("~left gap", self.widths().affine), ("cell - up", true)];
        let present: Vec<_> = fields.into_iter().filter_map(|(field, present)| present.then_some(field)).collect();
        format!("{{{}}}", present.join(", "))
    }

    fn zero_height(&self) -> String {
        if self.widths().tabled { "4'b1000".to_owned() } else { literal(self.widths().height_bits, 0) }
    }

    fn top_border(&self) -> String {
        let step = |step: i32| self.signed(self.widths().difference_bits, step);
        match self.widths().has_corner() {
            true => format!("corner_i ? {} : {}", step(-self.widths().open), step(self.widths().top_step())),
            false => step(self.widths().top_step()),
        }
    }

    fn left_border(&self, first_row: bool) -> String {
        let w = self.widths();
        self.border_link(match (w.global, first_row) {
            (false, _) => 0,
            (true, true) => -w.open,
            (true, false) => -w.extend,
        })
    }

    /// From a border that changes by `down` from row to row.
    fn border_link(&self, down: i32) -> String {
        let w = self.widths();
        let down = if w.tabled { format!("3'b{:03b}", w.encode(down)) } else { self.signed(w.difference_bits, down) };
        let fields = [w.local.then(|| self.zero_height()), w.affine.then(|| format!("~({down})")), Some(down)];
        format!("{{{}}}", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    /// What enters the first PE: no lead, or no difference.
    fn empty_summary(&self) -> String {
        let w = self.widths();
        match w.local {
            true => format!("{{{}, ~{}}}", literal(w.column_bits, 0), literal(w.lead_bits, 0)),
            false => literal(w.difference_bits, 0),
        }
    }

    /// Each query letter with its scores, in lines of Verilog.
    fn matrix_lines(&self) -> Vec<(char, Vec<String>)> {
        let scoring = self.scoring();
        let row = |(query, letter): (u8, &u8)| {
            let score = |target| format!("{:>7}", self.candidate(scoring.score(query, target)));
            let scores: Vec<_> = (0..scoring.letters() as u8).map(score).collect();
            (char::from(*letter), scores.chunks(SCORES_IN_A_LINE).map(|line| line.join(",")).collect())
        };
        (0..).zip(scoring.alphabet()).map(row).collect()
    }
}
