//! A function as SVG: alone, or as fits over the measured curve with the residuals below.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::curve::Curve;
use super::fit::Fit;
use super::job::Computed;
use super::options::Function;
use crate::support::plot::{self, Canvas};
use crate::support::units::{counted, figure};

const Q_AXIS: &str = "q (1/Å)";
const MEASURED: RGBColor = RGBColor(120, 120, 120);

/// So many fits have a colour of their own.
pub const MOST_FITS: usize = 8;

/// A computed curve, and how far its models spread.
struct Line {
    label: Option<String>,
    points: Vec<(f64, f64)>,
    band: Vec<(f64, f64)>,
}

impl Line {
    fn new(Computed { places, values, spread, .. }: &Computed, label: Option<String>) -> Line {
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
        let edge = |sign: f64| {
            order.iter().filter_map(move |&at| Some((places[at], values[at] + sign * spread.as_ref()?[at])))
        };
        let band = edge(1.0).chain(edge(-1.0).rev()).collect();
        Line { label, points: order.iter().map(|&at| (places[at], values[at])).collect(), band }
    }

    /// Nothing is drawn below `floor`.
    fn draw<'a, 'b: 'a, Y: Ranged<ValueType = f64>>(
        &self,
        chart: &mut Chart<'a, 'b, Y>,
        colour: RGBColor,
        floor: f64,
    ) -> Result<()> {
        let raised = |points: &[(f64, f64)]| points.iter().map(|&(x, y)| (x, y.max(floor))).collect::<Vec<_>>();
        if !self.band.is_empty() {
            let patch = move |(x, y)| Rectangle::new([(x, y - 5), (x + 20, y + 5)], colour.mix(0.3).filled());
            let band = chart.draw_series([Polygon::new(raised(&self.band), colour.mix(0.3))])?;
            band.label("± the models' spread").legend(patch);
        }
        let stroke = colour.stroke_width(if self.points.len() > 1500 { 1 } else { 2 });
        let drawn = chart.draw_series(LineSeries::new(raised(&self.points), stroke))?;
        if let Some(label) = &self.label {
            drawn.label(plot::printable(label)).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke));
        }
        Ok(())
    }
}

type Chart<'a, 'b, Y> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, Y>>;

fn legend<'a, 'b: 'a, Y: Ranged<ValueType = f64>>(chart: &mut Chart<'a, 'b, Y>, is_long: bool) -> Result<()> {
    // A falling curve leaves more room below it.
    let corner = if is_long { SeriesLabelPosition::LowerLeft } else { SeriesLabelPosition::UpperRight };
    let mut legend = chart.configure_series_labels();
    Ok(legend.position(corner).label_font(plot::font()).background_style(WHITE.mix(0.8)).draw()?)
}

pub fn function(title: &str, function: Function, computed: &Computed) -> Result<String> {
    let line = Line::new(computed, None);
    let (across, up) = match function {
        Function::Iq => {
            return plot::svg((900, 560), |canvas| intensities(canvas, title, "I (electrons²)", &[line], None));
        }
        Function::Pr => ("r (Å)", "P(r) (electrons²/Å)"),
        Function::Sq => ("Q (1/Å)", "S(Q)"),
        Function::Fq => ("Q (1/Å)", "F(Q) (1/Å)"),
        Function::Gr => ("r (Å)", "G(r) (1/Å²)"),
    };
    let heights = || line.points.iter().chain(&line.band).map(|point| point.1);
    let (low, high) = (heights().fold(0.0, f64::min), heights().fold(f64::MIN_POSITIVE, f64::max));
    let (margin, places) = (0.05 * (high - low).max(1e-200), x_range(computed.places.iter().copied()));
    plot::svg((900, 560), |canvas| {
        let mut chart =
            plot::frame(canvas, title).y_label_area_size(88).build_cartesian_2d(places, low - margin..high + margin)?;
        plot::axes(&mut chart, across, up)?;
        line.draw(&mut chart, plot::colour(1), f64::MIN)?;
        if line.band.is_empty() { Ok(()) } else { legend(&mut chart, false) }
    })
}

/// The structures' fits to one curve, each under its name.
pub fn fits(title: &str, curve: &Curve, named: &[(String, &Computed)]) -> Result<String> {
    let fitted: Vec<_> = named.iter().filter_map(|(name, it)| Some((name, *it, &it.fitted.as_ref()?.1))).collect();
    let line = |(name, computed, fit): &(&String, &Computed, &Fit)| {
        let line = Line::new(computed, Some(format!("{name}, χ² = {}", figure(fit.chi2))));
        if fitted.len() > 1 { Line { band: Vec::new(), ..line } } else { line }
    };
    let lines: Vec<Line> = fitted.iter().map(line).collect();
    plot::svg((900, 760), |canvas| {
        let (upper, lower) = canvas.split_vertically(530);
        intensities(&upper, title, "I (as measured)", &lines, Some(curve))?;
        residuals(&lower, curve, &fitted.iter().map(|(.., fit)| *fit).collect::<Vec<_>>())
    })
}

/// A logarithmic axis has no place for an I of zero or less. This says how many such points there are, if any.
pub fn unplotted(curve: &Curve) -> Option<String> {
    let count = curve.points.iter().filter(|point| point.intensity <= 0.0).count();
    (count > 0).then(|| format!("{} with I ≤ 0, shown in the residuals only", counted(count as u64, "point")))
}

fn intensities(area: &Canvas, title: &str, name: &str, lines: &[Line], curve: Option<&Curve>) -> Result<()> {
    let measured = curve.map_or(&[][..], |curve| &curve.points);
    let drawn = || lines.iter().flat_map(|line| &line.points);
    let heights = drawn().map(|point| point.1).chain(measured.iter().map(|point| point.intensity));
    let Range { start: floor, end: ceiling } = log_range(heights);
    let x_range = x_range(drawn().map(|point| point.0));
    let mut chart = plot::frame(area, title).build_cartesian_2d(x_range, (floor..ceiling).log_scale())?;
    plot::axes(&mut chart, Q_AXIS, name)?;
    let shown = || measured.iter().filter(|point| point.intensity >= floor);
    chart.draw_series(shown().map(|point| {
        let ends = [-point.sigma, point.sigma].map(|by| (point.q, (point.intensity + by).clamp(floor, ceiling)));
        PathElement::new(ends, MEASURED.mix(0.35))
    }))?;
    let dot = |at| Circle::new(at, 2, MEASURED.filled());
    let dots = chart.draw_series(shown().map(|point| dot((point.q, point.intensity))))?;
    if curve.is_some() {
        dots.label("measured, ± σ").legend(|(x, y)| Circle::new((x + 10, y), 2, MEASURED.filled()));
    }
    lines.iter().enumerate().try_for_each(|(rank, line)| line.draw(&mut chart, plot::colour(rank + 1), floor))?;
    // The best is first in the legend, and drawn once more to lie on top.
    if let [best, _, ..] = lines {
        Line { label: None, points: best.points.clone(), band: Vec::new() }.draw(&mut chart, plot::colour(1), floor)?;
    }
    if let Some(remark) = curve.and_then(unplotted) {
        let ring = |(x, y)| Circle::new((x + 10, y), 3, plot::colour(0));
        chart.draw_series(LineSeries::new([], MEASURED))?.label(remark).legend(ring);
    }
    if curve.is_some() || lines.iter().any(|line| !line.band.is_empty()) {
        legend(&mut chart, lines.len() > 1)
    } else {
        Ok(())
    }
}

/// Several fits' are in their colours, with the best on top.
fn residuals(area: &Canvas, curve: &Curve, fits: &[&Fit]) -> Result<()> {
    let of = |fit: &&Fit| -> Vec<(f64, f64)> {
        curve
            .points
            .iter()
            .zip(&fit.fitted)
            .map(|(point, fitted)| (point.q, (point.intensity - fitted) / point.sigma))
            .collect()
    };
    let all: Vec<_> = fits.iter().map(of).collect();
    let reach = 1.1 * all.iter().flatten().map(|point| point.1.abs()).fold(1.0, f64::max);
    let x_range = x_range(curve.points.iter().map(|point| point.q));
    let mut chart = plot::frame(area, "").build_cartesian_2d(x_range.clone(), -reach..reach)?;
    plot::axes(&mut chart, Q_AXIS, "residual / σ")?;
    chart.draw_series(LineSeries::new([(x_range.start, 0.0), (x_range.end, 0.0)], plot::colour(1)))?;
    for (rank, points) in all.into_iter().enumerate().rev() {
        let colour = if fits.len() > 1 { plot::colour(rank + 1) } else { MEASURED };
        chart.draw_series(points.into_iter().zip(&curve.points).map(|(at, point)| match point.intensity > 0.0 {
            true => Circle::new(at, 2, colour.filled()),
            false => Circle::new(at, 3, plot::colour(0)),
        }))?;
    }
    Ok(())
}

/// From 0, unless that would leave much of the chart empty.
fn x_range(xs: impl Iterator<Item = f64>) -> Range<f64> {
    let (least, most) = xs.fold((f64::MAX, 1e-6_f64), |(least, most), x| (least.min(x), most.max(x)));
    if (0.2 * most..most).contains(&least) { least..most } else { 0.0..most }
}

/// At least one decade, so that the axis has a tick, and at most twelve.
fn log_range(heights: impl Iterator<Item = f64>) -> Range<f64> {
    let positive: Vec<f64> = heights.filter(|height| *height > 1e-200).collect();
    let top = positive.iter().copied().reduce(f64::max).unwrap_or(1.0);
    let bottom = positive.into_iter().fold(top / 5.0, f64::min).max(top * 1e-12);
    bottom / 1.5..top * 1.5
}
