//! Draws the names of a chart's layers, at the ends of curves and in the legend.

use super::frame::Frame;
use super::geometry::{Rect, is_finite};
use super::naming::{LEADER, Naming, SWATCH};
use super::scene::{Align, Pen, Scene, Shape};
use super::{Layer, Mark, Point, text, theme};
use crate::math::Order;

impl Naming<'_> {
    pub fn draw(&self, frame: &Frame, scene: &mut Scene) {
        let (size, theme) = (scene.paper.font_size(), scene.paper.theme);
        for (layer, label, (x, y)) in &self.legend {
            swatch(layer, (*x, *y), scene);
            scene.text(label, (x + SWATCH + 4.0, *y), size, Align::Left, theme.text());
        }
        let mut ends: Vec<_> =
            self.at_ends.iter().filter_map(|&layer| Some((layer, end(layer, frame)?))).collect();
        ends.order_by(|a, b| a.1.0.total_cmp(&b.1.0));
        // Curves that end near each other share a column of names, to the right of them all.
        for column in ends.chunk_by_mut(|a, b| b.1.0 - a.1.0 < self.gutter) {
            let left = column[column.len() - 1].1.0 + LEADER;
            column.order_by(|a, b| a.1.1.total_cmp(&b.1.1));
            let wanted: Vec<f64> = column.iter().map(|(_, (_, y))| *y).collect();
            let heights = spread(&wanted, size * 1.2, frame.rect.top, frame.rect.bottom - size * 0.7);
            for (&(layer, tip), y) in column.iter().zip(heights) {
                let pen = Pen { opacity: 0.55, width: 0.75, ..Pen::plain(theme.colour(layer.ink)) };
                if (y - tip.1).abs() > 2.0 || left - tip.0 > 2.0 * LEADER {
                    scene.stroke(
                        vec![(tip.0 + 2.0, tip.1), (left - LEADER + 2.0, tip.1), (left - 2.0, y)],
                        pen,
                        &[],
                    );
                }
                if left < frame.rect.right {
                    let behind = Rect::at(
                        (left - 1.0, y - size * 0.55),
                        text::width(&layer.label, size) + 2.0,
                        size * 1.1,
                    );
                    scene.fill(behind.corners(), Pen { opacity: 0.8, ..Pen::plain(theme.paper()) });
                }
                scene.text(&layer.label, (left, y), size, Align::Left, theme.lettering(layer.ink));
            }
        }
    }
}

/// Where a curve ends, or the nearest point of the frame if it ends outside.
fn end(layer: &Layer, frame: &Frame) -> Option<Point> {
    let rect = frame.rect;
    match &layer.mark {
        Mark::Level(y) => Some((rect.right, frame.y.pixel(*y))).filter(|&at| rect.grown(0.5).contains(at)),
        Mark::Line(points) => {
            let (x, y) = points.iter().rev().map(|&point| frame.pixel(point)).find(|&at| is_finite(at))?;
            Some((x.clamp(rect.left, rect.right), y.clamp(rect.top, rect.bottom)))
        }
        _ => None,
    }
}

/// Moves ascending positions as little as possible, so that they lie `gap` apart between the bounds.
/// With the gaps taken out this is isotonic regression, solved by pooling neighbours that are out of order.
fn spread(wanted: &[f64], gap: f64, low: f64, high: f64) -> Vec<f64> {
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (index, position) in wanted.iter().enumerate() {
        let (mut sum, mut count) = (position - index as f64 * gap, 1);
        while let Some(before) = pools.pop_if(|pool| pool.0 / pool.1 as f64 > sum / count as f64) {
            (sum, count) = (sum + before.0, count + before.1);
        }
        pools.push((sum, count));
    }
    let last_start = high - (wanted.len() as f64 - 1.0) * gap;
    let starts =
        pools.into_iter().flat_map(|(sum, count)| vec![(sum / count as f64).min(last_start).max(low); count]);
    starts.enumerate().map(|(index, start)| start + index as f64 * gap).collect()
}

fn swatch(layer: &Layer, (x, y): Point, scene: &mut Scene) {
    let pen = Pen::of(layer, scene.paper.theme);
    let centre = (x + SWATCH - 5.0, y);
    match layer.mark {
        Mark::Dots(_) | Mark::Rings(_) => {
            let filled = matches!(layer.mark, Mark::Dots(_));
            let pen = Pen { opacity: pen.opacity.max(0.6), width: 1.0, ..pen };
            scene.shapes.push(Shape::Circle { centre, radius: 3.0, filled, pen });
        }
        Mark::Band(_) | Mark::Bars { .. } | Mark::Texts(_) => {
            scene.fill(Rect::at(centre, 0.0, 0.0).grown(4.5).corners(), pen);
        }
        _ => scene.stroke(vec![(x, y), (x + SWATCH, y)], pen, theme::dashes(layer.ink)),
    }
}
