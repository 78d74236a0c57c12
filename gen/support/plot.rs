//! What every SVG plot shares: the canvas, the type, the colours and the axes.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::coord::ranged1d::ValueFormatter;
use plotters::prelude::*;

use crate::support::units::compact;

pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub const INK: RGBColor = RGBColor(40, 40, 40);
const GRID: RGBColor = RGBColor(225, 225, 225);

/// Okabe and Ito's colours, which colour-blind readers can tell apart, with a darker yellow. Each board has its own.
const SERIES: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(153, 153, 51),
    RGBColor(0, 0, 0),
];

pub fn colour(series: usize) -> RGBColor {
    SERIES[series % SERIES.len()]
}

pub fn font() -> TextStyle<'static> {
    ("sans-serif", 16).into_font().color(&INK)
}

/// Draws on a white canvas of that many pixels, and gives the SVG.
pub fn svg(size: (u32, u32), draw: impl FnOnce(&Canvas) -> Result<()>) -> Result<String> {
    let mut text = String::new();
    {
        let canvas = SVGBackend::with_string(&mut text, size).into_drawing_area();
        canvas.fill(&WHITE)?;
        draw(&canvas)?;
        canvas.present()?;
    }
    Ok(text)
}

/// A chart with room for its axes, to be given its ranges. An empty title takes no room.
pub fn frame<'a, 'b>(area: &'a Canvas<'b>, title: &str) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut frame = ChartBuilder::on(area);
    frame.margin(14).margin_right(28).x_label_area_size(46).y_label_area_size(72);
    if !title.is_empty() {
        frame.caption(printable(title), ("sans-serif", 21).into_font().color(&INK));
    }
    frame
}

/// Draws the grid, the ticks and the names of linear or logarithmic axes.
pub fn axes<X, Y>(chart: &mut ChartContext<SVGBackend, Cartesian2d<X, Y>>, x_name: &str, y_name: &str) -> Result<()>
where
    X: Ranged<ValueType = f64> + ValueFormatter<f64>,
    Y: Ranged<ValueType = f64> + ValueFormatter<f64>,
{
    let (across, up) = (chart.x_range(), chart.y_range());
    let (x_label, y_label) = (|x: &f64| tick_label(*x, &across), |y: &f64| tick_label(*y, &up));
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(x_name).y_desc(y_name).label_style(font()).axis_style(INK);
    mesh.bold_line_style(GRID).max_light_lines(0).x_label_formatter(&x_label).y_label_formatter(&y_label);
    Ok(mesh.draw()?)
}

/// A user's text as XML can hold it. The backend escapes markup, but not the characters that XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// plotters finds linear ticks by adding up steps, so the one at zero may be off by a rounding error.
fn tick_label(value: f64, axis: &Range<f64>) -> String {
    let is_zero = axis.contains(&0.0) && value.abs() < 1e-9 * (axis.end - axis.start);
    compact(if is_zero { 0.0 } else { value }, 6)
}

#[test]
fn a_rounding_error_is_labelled_zero_and_a_small_tick_is_not() {
    assert_eq!([2.2e-16, -2.2e-16, 0.5].map(|value| tick_label(value, &(-1.1..1.1))), ["0", "0", "0.5"]);
    assert_eq!(tick_label(2e-20, &(-1e-19..1e-19)), "2e-20");
    // The foot of a logarithmic axis.
    assert_eq!(tick_label(1e-12, &(1e-12..10.0)), "1e-12");
}
