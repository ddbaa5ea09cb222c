//! Which of a chart's layers are named at their ends, and where the others stand in a legend.

use super::scene::Paper;
use super::{Chart, Layer, Mark, Point, text};

pub const LEADER: f64 = 10.0;
pub const SWATCH: f64 = 18.0;

pub struct Naming<'a> {
    pub at_ends: Vec<&'a Layer>,
    pub legend: Vec<(&'a Layer, String, Point)>,
    /// The room that names take to the right of the plot.
    pub gutter: f64,
    pub legend_height: f64,
}

impl<'a> Naming<'a> {
    pub fn new(chart: &'a Chart, paper: &Paper) -> Naming<'a> {
        let size = paper.font_size();
        let is_curve = |layer: &Layer| matches!(layer.mark, Mark::Line(_) | Mark::Level(_));
        let (curves, others): (Vec<_>, Vec<_>) = chart.layers.iter().partition(|layer| is_curve(layer));
        let mut named: Vec<&Layer> = Vec::new();
        for layer in curves.into_iter().chain(others) {
            let known = named.iter().any(|other| other.label == layer.label && other.ink == layer.ink);
            if !known && !layer.label.is_empty() && !matches!(layer.mark, Mark::Heat { .. }) {
                named.push(layer);
            }
        }

        let curves = named.iter().take_while(|layer| is_curve(layer)).count();
        let longest = text::widest(named[..curves].iter().map(|layer| layer.label.as_str()), size);
        let fits = paper.width >= 280.0
            && longest <= paper.width * 0.3
            && curves as f64 * size * 1.2 <= paper.height - size * 6.0;
        let at_ends: Vec<_> = named.drain(..if fits { curves } else { 0 }).collect();
        let gutter = if at_ends.is_empty() { 0.0 } else { longest + LEADER + 4.0 };

        let (mut x, mut y) = (0.0, size * 0.65);
        let mut legend = Vec::new();
        for layer in named {
            let label = text::shorten(&layer.label, size, paper.width - SWATCH - 4.0);
            let width = SWATCH + 4.0 + text::width(&label, size);
            if x > 0.0 && x + width > paper.width {
                (x, y) = (0.0, y + size * 1.3);
            }
            if y > paper.height * 0.5 {
                break;
            }
            legend.push((layer, label, (x, y)));
            x += width + size;
        }
        let legend_height = legend.last().map_or(0.0, |(_, _, (_, y))| y + size * 0.8);
        Naming { at_ends, legend, gutter, legend_height }
    }
}
