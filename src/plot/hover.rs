//! The values under a pointer.

use super::frame::Frame;
use super::geometry::{distance, is_finite};
use super::scene::Paper;
use super::{Axis, Chart, Layer, Mark, Point, field, theme};
use crate::math::Order;
use crate::text;
use serde::Serialize;

/// How near the pointer must be to a lone point, in pixels.
const NEAR: f64 = 16.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Readout {
    pub heading: String,
    pub readings: Vec<Reading>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Reading {
    pub label: String,
    pub value: String,
    pub colour: String,
    /// Where the value is drawn, in CSS pixels, unless that is outside the plot.
    pub at: Option<(f64, f64)>,
}

fn name(axis: &Axis, value: f64) -> String {
    let tick = axis.ticks.iter().find(|(at, _)| *at == value);
    tick.map_or_else(|| text::reading(value), |(_, label)| label.clone())
}

pub fn readout(chart: &Chart, paper: Paper, pointer: Point) -> Option<Readout> {
    let frame = Frame::new(chart, &paper);
    if !frame.rect.grown(4.0).contains(pointer) {
        return None;
    }
    let reading = |layer: &Layer, point: Point, value: String| Reading {
        label: if layer.label.is_empty() { chart.y.label.clone() } else { layer.label.clone() },
        value,
        colour: theme::css(paper.theme.colour(layer.ink)),
        at: Some(frame.pixel(point)).filter(|&at| frame.rect.grown(0.5).contains(at)),
    };
    let heading = |x: f64| format!("{} {}", chart.x.label, name(&chart.x, x)).trim().to_owned();

    let mut hits: Vec<_> =
        chart.layers.iter().filter_map(|layer| Some((layer, hit(layer, &frame, pointer)?))).collect();
    // Unnamed layers beside named ones are their context, such as single repeats behind a mean.
    if hits.iter().any(|(layer, _)| !layer.label.is_empty()) {
        hits.retain(|(layer, _)| !layer.label.is_empty());
    }
    let off = |point: Point| (frame.x.pixel(point.0) - pointer.0).abs();
    let nearest = hits.iter().map(|hit| hit.1).min_by(|&a, &b| off(a).total_cmp(&off(b)));
    if let Some((x, _)) = nearest.filter(|_| !chart.y.hidden) {
        let levels = chart.layers.iter().filter_map(|layer| match layer.mark {
            Mark::Level(y) if y.is_finite() && !layer.label.is_empty() => Some((layer, (x, y))),
            _ => None,
        });
        hits.extend(levels);
        hits.order_by(|a, b| b.1.1.total_cmp(&a.1.1));
        let readings = hits.into_iter().take(16).map(|(layer, point)| {
            let elsewhere =
                if point.0 == x { String::new() } else { format!(" at {}", name(&chart.x, point.0)) };
            reading(layer, point, name(&chart.y, point.1) + &elsewhere)
        });
        return Some(Readout { heading: heading(x), readings: readings.collect() });
    }

    let point = (frame.x.value(pointer.0), frame.y.value(pointer.1));
    chart.layers.iter().find_map(|layer| {
        let Mark::Heat { grid, .. } = &layer.mark else { return None };
        let value = text::reading(field::value_at(grid, point)?);
        let place = |axis: &Axis, at: f64| {
            let ticks = axis.ticks.iter().map(|tick| tick.0);
            let at = ticks.min_by(|a, b| (a - at).abs().total_cmp(&(b - at).abs())).unwrap_or(at);
            (!axis.hidden).then(|| format!("{} {}", axis.label, name(axis, at)))
        };
        let places: Vec<_> =
            [place(&chart.x, point.0), place(&chart.y, point.1)].into_iter().flatten().collect();
        let readings = vec![Reading { label: layer.label.clone(), ..reading(layer, point, value) }];
        Some(Readout { heading: places.join(", "), readings })
    })
}

/// The layer's point for this pointer: straight above or below it on curves and bars, else close by.
fn hit(layer: &Layer, frame: &Frame, pointer: Point) -> Option<Point> {
    let (points, by_column) = match &layer.mark {
        Mark::Line(points) => (points, points.windows(2).all(|pair| pair[0].0 <= pair[1].0)),
        Mark::Bars { tops, .. } => (tops, true),
        Mark::Dots(points) | Mark::Rings(points) => (points, false),
        _ => return None,
    };
    let off = |point: Point| {
        let at = frame.pixel(point);
        if by_column { (at.0 - pointer.0).abs() } else { distance(at, pointer) }
    };
    let drawn = points.iter().copied().filter(|&point| is_finite(frame.pixel(point)));
    let nearest = drawn.min_by(|&a, &b| off(a).total_cmp(&off(b)))?;
    let spanned = by_column && (points.first()?.0..=points.last()?.0).contains(&frame.x.value(pointer.0));
    (spanned || off(nearest) <= NEAR).then_some(nearest)
}
