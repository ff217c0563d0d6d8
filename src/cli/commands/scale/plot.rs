//! Plots a scaling run as an SVG: time and memory against cells, on log scales.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::row::{Contender, MEBIBYTE, Measurement, Row, Setting};

const SIZE: (u32, u32) = (1100, 520);
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, less the yellow that is faint on white. Markers differ too.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
/// The outlines of a square, a triangle and a diamond.
const MARKERS: [&[(i32, i32)]; 3] = [
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 4), (-5, 4)],
    &[(0, -6), (6, 0), (0, 6), (-6, 0)],
];

/// What one of the two charts shows.
struct Quantity {
    title: &'static str,
    value: fn(&Measurement) -> f64,
    label: fn(f64) -> String,
}

const QUANTITIES: [Quantity; 2] = [
    Quantity {
        title: "Time",
        value: |m| m.timing.min_ns.max(1) as f64,
        label: |nanoseconds| format!("{:.0?}", Duration::from_nanos(nanoseconds.round() as u64)),
    },
    Quantity {
        title: "Peak memory, MiB",
        value: |m| m.peak_bytes.max(1) as f64 / MEBIBYTE,
        label: |mebibytes| ((mebibytes * 1e9).round() / 1e9).to_string(),
    },
];

/// The plot of rows of which at least one was measured.
pub fn svg(rows: &[Row], setting: &Setting) -> Result<String> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let busy = if rows.iter().any(Row::is_busy) { ", which was busy" } else { "" };
        let title = format!("{}, tiled, on {}{busy}", setting.name, setting.cpu);
        let page = page.margin(12, 0, 0, 0).titled(&title, (FONT, 20))?;
        for (area, quantity) in page.split_evenly((1, 2)).iter().zip(&QUANTITIES) {
            chart(area, quantity, &lines(rows, quantity))?;
        }
        page.present()?;
    }
    Ok(svg)
}

type Line = (Contender, Vec<(f64, f64)>);

/// Each contender's points, from left to right.
fn lines(rows: &[Row], quantity: &Quantity) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for row in rows {
        let Ok(measured) = &row.outcome else { continue };
        let point = (row.cells as f64, (quantity.value)(measured));
        match lines.iter_mut().find(|(contender, _)| *contender == row.contender) {
            Some((_, points)) => points.insert(points.partition_point(|p| p.0 < point.0), point),
            None => lines.push((row.contender, vec![point])),
        }
    }
    lines
}

fn chart(
    area: &DrawingArea<SVGBackend<'_>, Shift>,
    quantity: &Quantity,
    lines: &[Line],
) -> Result<()> {
    let points = || lines.iter().flat_map(|(_, points)| points);
    let (cells, values) = (decades(points().map(|p| p.0)), decades(points().map(|p| p.1)));
    let mut chart = ChartBuilder::on(area)
        .caption(quantity.title, (FONT, 22))
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(65)
        .build_cartesian_2d(cells.log_scale(), values.log_scale())?;
    chart
        .configure_mesh()
        .x_labels(9)
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.12))
        .label_style((FONT, 15))
        .x_desc("cells")
        .x_label_formatter(&|cells| format!("{cells:.0e}"))
        .y_label_formatter(&|value| (quantity.label)(*value))
        .draw()?;
    for (index, (contender, points)) in lines.iter().enumerate() {
        let colour = COLOURS[index % COLOURS.len()];
        let marker = move || Polygon::new(MARKERS[index % MARKERS.len()], colour.filled());
        let Contender { engine, backend, .. } = contender;
        chart
            .draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?
            .label(format!("{engine}, {}, {backend}", contender.threads_in_words()))
            .legend(move |(x, y)| EmptyElement::at((x + 12, y)) + marker());
        chart.draw_series(points.iter().map(|&point| EmptyElement::at(point) + marker()))?;
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerRight)
        .label_font((FONT, 15))
        .background_style(WHITE.mix(0.85))
        .border_style(BLACK.mix(0.2))
        .draw()?;
    Ok(())
}

/// The whole powers of ten that enclose the values, at least one apart.
fn decades(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let low = values.clone().fold(f64::MAX, f64::min).log10().floor();
    let high = values.fold(0.0, f64::max).log10().ceil().max(low + 1.0);
    10f64.powf(low)..10f64.powf(high)
}
