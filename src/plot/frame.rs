//! Where a chart's plotting area lies, and the axes around it.

use super::geometry::Rect;
use super::naming::Naming;
use super::scale::{self, Scale, Tick};
use super::scene::{Align, Paper, Scene};
use super::{Chart, Layer, Mark, Point, text};
use crate::text::split_power;

const TICK: f64 = 4.0;

pub struct Frame<'a> {
    pub rect: Rect,
    pub x: Scale,
    pub y: Scale,
    pub naming: Naming<'a>,
    y_ticks: Vec<Tick>,
    /// A label that would not fit beside the axis stands above it.
    y_label_above: bool,
}

fn widest(ticks: &[Tick], size: f64) -> f64 {
    text::widest(ticks.iter().map(|tick| tick.label.as_str()), size)
}

impl<'a> Frame<'a> {
    pub fn new(chart: &'a Chart, paper: &Paper) -> Frame<'a> {
        let size = paper.font_size();
        let line = size * 1.4;
        let (x, y) = scale::fit(chart);
        let naming = Naming::new(chart, paper);
        let x_labelled = !chart.x.hidden && !chart.x.label.is_empty();
        let y_labelled = !chart.y.hidden && !chart.y.label.is_empty();
        let y_label_above = y_labelled
            && (paper.width < 420.0 || text::width(&chart.y.label, size) > paper.height - 4.0 * line);

        let top = naming.legend_height + if y_label_above { line } else { 0.0 } + size * 0.7;
        let foot =
            if chart.x.hidden { size * 0.6 } else { TICK + line } + if x_labelled { line } else { 0.0 };
        let top = top.min(paper.height * 0.6);
        let bottom = (paper.height - foot).max(top + 8.0);
        let y_ticks = y.ticks(&chart.y, (bottom - top) / (size * 3.4));
        // Room for three digits at least, so that the plot holds still while its range grows.
        let tick_room = widest(&y_ticks, size).max(size * 1.7).min(paper.width * 0.3).ceil() + TICK + 4.0;
        let beside = if y_labelled && !y_label_above { line + 4.0 } else { 0.0 };
        let left = if chart.y.hidden { 4.0 } else { tick_room + beside };
        let margin = naming.gutter + bar_room(chart, paper);
        let right = (paper.width - margin.max(6.0)).max(left + 8.0);

        let mut rect = Rect { left, top, right, bottom };
        if chart.equal_scales {
            let unit = (rect.width() / x.span()).min(rect.height() / y.span());
            let (width, height) = ((x.span() * unit).max(8.0), (y.span() * unit).max(8.0));
            rect = Rect::at((left + (rect.width() - width) / 2.0, top), width, height);
        }
        let (x, y) = (x.onto(rect.left, rect.right), y.onto(rect.bottom, rect.top));
        Frame { rect, x, y, naming, y_ticks, y_label_above }
    }

    pub fn pixel(&self, (x, y): Point) -> Point {
        (self.x.pixel(x), self.y.pixel(y))
    }

    pub fn draw_axes(&self, chart: &Chart, scene: &mut Scene) {
        if !chart.y.hidden {
            self.draw_y_axis(chart, scene);
        }
        if !chart.x.hidden {
            self.draw_x_axis(chart, scene);
        }
    }

    fn draw_y_axis(&self, chart: &Chart, scene: &mut Scene) {
        let (rect, paper) = (self.rect, scene.paper);
        let (size, muted) = (paper.font_size(), paper.theme.muted());
        let gridded = !chart.layers.iter().any(|layer| matches!(layer.mark, Mark::Heat { .. }));
        let mut free_above = f64::INFINITY;
        for tick in &self.y_ticks {
            let y = self.y.pixel(tick.value);
            if y > free_above {
                continue;
            }
            free_above = y - size * 1.1;
            if gridded {
                scene.rule((rect.left, y), (rect.right, y), paper.theme.grid());
            }
            scene.rule((rect.left - TICK, y), (rect.left, y), muted);
            let label = text::shorten(&tick.label, size, rect.left - TICK - 3.0);
            tick_label(scene, &label, (rect.left - TICK - 3.0, y), Align::Right);
        }
        scene.rule((rect.left, rect.top), (rect.left, rect.bottom), muted);
        if self.y_label_above {
            let label = text::shorten(&chart.y.label, size, paper.width);
            scene.text(&label, (0.0, self.naming.legend_height + size * 0.6), size, Align::Left, muted);
        } else {
            let beside = rect.left - widest(&self.y_ticks, size).max(size * 1.7) - TICK - size - 6.0;
            let at = (beside.max(size * 0.6), (rect.top + rect.bottom) / 2.0);
            scene.text(&chart.y.label, at, size, Align::Upwards, muted);
        }
    }

    fn draw_x_axis(&self, chart: &Chart, scene: &mut Scene) {
        let (rect, paper) = (self.rect, scene.paper);
        let (size, muted) = (paper.font_size(), paper.theme.muted());
        let room = widest(&self.x.ticks(&chart.x, 5.0), size) + size * 2.2;
        let mut free_from = f64::NEG_INFINITY;
        for tick in self.x.ticks(&chart.x, self.x.length() / room.max(size * 4.0)) {
            let label = text::shorten(&tick.label, size, paper.width / 2.0);
            let (x, half) = (self.x.pixel(tick.value), text::width(&label, size) / 2.0);
            scene.rule((x, rect.bottom), (x, rect.bottom + TICK), muted);
            let centre = x.min(paper.width - half - 1.0).max(half);
            if centre - half >= free_from {
                free_from = centre + half + size * 0.5;
                tick_label(scene, &label, (centre, rect.bottom + TICK + size * 0.8), Align::Centre);
            }
        }
        scene.rule((rect.left, rect.bottom), (rect.right, rect.bottom), muted);
        let label = text::shorten(&chart.x.label, size, paper.width);
        let half = text::width(&label, size) / 2.0;
        let centre = ((rect.left + rect.right) / 2.0).min(paper.width - half).max(half);
        scene.text(&label, (centre, rect.bottom + TICK + size * 2.15), size, Align::Centre, muted);
    }
}

fn tick_label(scene: &mut Scene, label: &str, (x, y): Point, align: Align) {
    let (size, muted) = (scene.paper.font_size(), scene.paper.theme.muted());
    let (base, power) = split_power(label);
    if power.is_empty() {
        return scene.text(label, (x, y), size, align, muted);
    }
    let end = if align == Align::Centre { x + text::width(label, size) / 2.0 } else { x };
    let joint = end - text::width(&power, size * 0.74);
    scene.text(base, (joint, y), size, Align::Right, muted);
    scene.text(&power, (joint, y - size * 0.32), size * 0.74, Align::Left, muted);
}

/// Of a colour bar.
pub const BAR_WIDTH: f64 = 9.0;
/// A narrower figure has room for a colour bar's numbers, but not for its name.
pub const MIN_LABELLED_WIDTH: f64 = 220.0;

/// The room that a colour bar takes at the right of the paper.
fn bar_room(chart: &Chart, paper: &Paper) -> f64 {
    let beside = if paper.width < MIN_LABELLED_WIDTH { 2.4 } else { 4.6 };
    let has_bar = |layer: &Layer| matches!(layer.mark, Mark::Heat { .. }) && !layer.label.is_empty();
    if chart.layers.iter().any(has_bar) { BAR_WIDTH + 12.0 + paper.font_size() * beside } else { 0.0 }
}
