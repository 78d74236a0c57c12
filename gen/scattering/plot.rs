//! A spectrum as SVG: alone, or over the measured curve with the residuals below.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;

use super::curve::Curve;
use super::fit::Fit;
use crate::support::plot::{self, Canvas};
use crate::support::units::{counted, figure};

const Q_AXIS: &str = "q (1/Å)";
const MEASURED: RGBColor = RGBColor(120, 120, 120);

pub fn spectrum(title: &str, q_values: &[f64], values: &[f64]) -> Result<String> {
    let line: Vec<_> = q_values.iter().copied().zip(values.iter().copied()).collect();
    plot::svg((900, 560), |canvas| intensities(canvas, title, "I (electrons²)", &line, None))
}

pub fn fit(title: &str, curve: &Curve, fit: &Fit) -> Result<String> {
    let mut line: Vec<_> = curve.points.iter().map(|point| point.q).zip(fit.fitted.iter().copied()).collect();
    line.sort_by(|a, b| a.0.total_cmp(&b.0));
    plot::svg((900, 760), |canvas| {
        let (upper, lower) = canvas.split_vertically(530);
        intensities(&upper, title, "I (as measured)", &line, Some((curve, fit)))?;
        residuals(&lower, curve, fit)
    })
}

/// A logarithmic axis has no place for an I of zero or less. This says how many such points there are, if any.
pub fn unplotted(curve: &Curve) -> Option<String> {
    let count = curve.points.iter().filter(|point| point.intensity <= 0.0).count();
    (count > 0).then(|| format!("{} with I ≤ 0, shown in the residuals only", counted(count as u64, "point")))
}

fn intensities(
    area: &Canvas,
    title: &str,
    name: &str,
    line: &[(f64, f64)],
    fitted: Option<(&Curve, &Fit)>,
) -> Result<()> {
    let measured = fitted.map_or(&[][..], |(curve, _)| &curve.points);
    let heights = line.iter().map(|point| point.1).chain(measured.iter().map(|point| point.intensity));
    let Range { start: floor, end: ceiling } = log_range(heights);
    let q_range = q_range(line.iter().map(|point| point.0));
    let mut chart = plot::frame(area, title).build_cartesian_2d(q_range, (floor..ceiling).log_scale())?;
    plot::axes(&mut chart, Q_AXIS, name)?;
    let shown = || measured.iter().filter(|point| point.intensity >= floor);
    chart.draw_series(shown().map(|point| {
        let ends = [-point.sigma, point.sigma].map(|by| (point.q, (point.intensity + by).clamp(floor, ceiling)));
        PathElement::new(ends, MEASURED.mix(0.35))
    }))?;
    let dot = |at| Circle::new(at, 2, MEASURED.filled());
    let dots = chart.draw_series(shown().map(|point| dot((point.q, point.intensity))))?;
    dots.label("measured, ± σ").legend(|(x, y)| Circle::new((x + 10, y), 2, MEASURED.filled()));
    let stroke = plot::colour(1).stroke_width(2);
    let drawn = chart.draw_series(LineSeries::new(line.iter().map(|&(q, value)| (q, value.max(floor))), stroke))?;
    if let Some((curve, fit)) = fitted {
        let sample = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke);
        drawn.label(format!("fit, χ² = {}", figure(fit.chi2))).legend(sample);
        if let Some(remark) = unplotted(curve) {
            let ring = |(x, y)| Circle::new((x + 10, y), 3, plot::colour(0));
            chart.draw_series(LineSeries::new([], stroke))?.label(remark).legend(ring);
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperRight).label_font(plot::font()).background_style(WHITE).draw()?;
    }
    Ok(())
}

fn residuals(area: &Canvas, curve: &Curve, fit: &Fit) -> Result<()> {
    let pairs = curve.points.iter().zip(&fit.fitted);
    let points: Vec<_> = pairs.map(|(point, fitted)| (point.q, (point.intensity - fitted) / point.sigma)).collect();
    let reach = 1.1 * points.iter().map(|point| point.1.abs()).fold(1.0, f64::max);
    let q_range = q_range(points.iter().map(|point| point.0));
    let mut chart = plot::frame(area, "").build_cartesian_2d(q_range.clone(), -reach..reach)?;
    plot::axes(&mut chart, Q_AXIS, "residual / σ")?;
    chart.draw_series(LineSeries::new([(q_range.start, 0.0), (q_range.end, 0.0)], plot::colour(1)))?;
    chart.draw_series(points.into_iter().zip(&curve.points).map(|(at, point)| match point.intensity > 0.0 {
        true => Circle::new(at, 2, MEASURED.filled()),
        false => Circle::new(at, 3, plot::colour(0)),
    }))?;
    Ok(())
}

fn q_range(q_values: impl Iterator<Item = f64>) -> Range<f64> {
    0.0..q_values.fold(1e-6, f64::max)
}

/// At least one decade, so that the axis has a tick, and at most twelve.
fn log_range(heights: impl Iterator<Item = f64>) -> Range<f64> {
    let positive: Vec<f64> = heights.filter(|height| *height > 1e-200).collect();
    let top = positive.iter().copied().reduce(f64::max).unwrap_or(1.0);
    let bottom = positive.into_iter().fold(top / 5.0, f64::min).max(top * 1e-12);
    bottom / 1.5..top * 1.5
}
