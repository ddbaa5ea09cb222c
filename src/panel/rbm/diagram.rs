//! An RBM as a picture: the visible layer as its image, each hidden unit beside its filter, and the weights between.

use crate::math::Order;
use crate::math::summary::widen;
use crate::measure::bias::largest;
use crate::model::Model;
use crate::model::rbm::Rbm;
use crate::plot::{Axis, Chart, Grid, Ink, Layer, Mark, Palette, Point};

pub const MAX_HIDDEN: usize = 6;
/// Only the strongest weights are drawn as lines.
const MAX_EDGES: usize = 100;
const WIDTH: f64 = 10.0;
/// The longer side of the visible layer, if it is not a thin strip.
const IMAGE_SIDE: f64 = 3.0;
const HIDDEN_FOOT: f64 = 4.5;

pub struct Diagram<'a> {
    pub rbm: &'a Rbm,
    /// The width and height of a row of the data.
    pub image: (usize, usize),
    /// Laid out as θ: the weights, or anything else that belongs to them.
    pub edges: &'a [f32],
    /// Each layer's values, from 0 to 1. One that is empty is drawn blank.
    pub visible: &'a [f32],
    pub hidden: &'a [f32],
}

impl Diagram<'_> {
    fn shown(&self) -> usize {
        self.rbm.hidden.min(MAX_HIDDEN)
    }

    fn pixel_side(&self) -> f64 {
        (IMAGE_SIDE / self.image.1 as f64).min(2.0 * IMAGE_SIDE / self.image.0 as f64).min(1.0)
    }

    /// The centre of a visible unit.
    pub fn pixel(&self, unit: usize) -> Point {
        let ((width, height), side) = (self.image, self.pixel_side());
        let (column, row) = ((unit % width) as f64, (unit / width) as f64);
        (
            WIDTH / 2.0 + side * (column + 0.5 - width as f64 / 2.0),
            IMAGE_SIDE / 2.0 + side * (height as f64 / 2.0 - row - 0.5),
        )
    }

    /// Beside the image, on the left or the right.
    pub fn margin(&self, on_right: bool) -> Point {
        (if on_right { WIDTH - 1.0 } else { 1.0 }, IMAGE_SIDE / 2.0)
    }

    /// Each hidden unit has two squares of this side: one for itself and one for its filter.
    fn filter_side(&self) -> f64 {
        WIDTH / (2 * MAX_HIDDEN) as f64
    }

    fn filter_height(&self) -> f64 {
        self.filter_side() * (self.image.1 as f64 / self.image.0 as f64).max(0.3)
    }

    fn hidden_unit(&self, unit: usize) -> Point {
        let first = WIDTH / 2.0 - self.shown() as f64 * self.filter_side();
        (first + (2.0 * unit as f64 + 0.5) * self.filter_side(), HIDDEN_FOOT + self.filter_height() / 2.0)
    }

    fn weight(&self, visible: usize, hidden: usize) -> f64 {
        self.edges[visible * self.rbm.hidden + hidden].into()
    }

    /// All in one grid, with gaps where the hidden units stand.
    fn filters(&self) -> Layer {
        let ((width, height), left) = (self.image, self.hidden_unit(0).0 - self.filter_side() / 2.0);
        let columns = 2 * width * self.shown();
        let cell = |index: usize| {
            let (column, row) = (index % columns, height - 1 - index / columns);
            let unit = row * width + column % width;
            let is_filter = column / width % 2 == 1 && unit < self.rbm.visible;
            if is_filter { self.weight(unit, column / (2 * width)) } else { f64::NAN }
        };
        let (x, y) = ((left, WIDTH - left), (HIDDEN_FOOT, HIDDEN_FOOT + self.filter_height()));
        let grid = Grid { x, y, columns, values: (0..columns * height).map(cell).collect() };
        Layer::new(Ink::Data, Mark::Heat { grid, palette: Palette::Diverging })
    }

    /// Those of a pixel that is off are faint, since they carry nothing.
    fn lines(&self) -> impl Iterator<Item = Layer> {
        let mut pairs: Vec<_> =
            (0..self.rbm.visible).flat_map(|v| (0..self.shown()).map(move |h| (v, h))).collect();
        pairs.order_by(|a, b| self.weight(b.0, b.1).abs().total_cmp(&self.weight(a.0, a.1).abs()));
        let limit = largest(&widen(&self.edges[..self.rbm.weight_count()])).max(1e-30);
        pairs.into_iter().take(MAX_EDGES).rev().map(move |(visible, hidden)| {
            let (x, y) = self.hidden_unit(hidden);
            let line = Layer::edge(self.pixel(visible), (x, y - 0.3), self.weight(visible, hidden) / limit);
            let opacity = line.opacity * if self.visible.get(visible) == Some(&0.0) { 0.12 } else { 0.8 };
            line.faded(opacity)
        })
    }

    fn square(&self, unit: usize) -> Layer {
        let ((x, y), half) = (self.pixel(unit), 0.47 * self.pixel_side());
        let band = Mark::Band(vec![(x - half, y - half, y + half), (x + half, y - half, y + half)]);
        if self.visible.get(unit) == Some(&1.0) {
            Layer::new(Ink::Data, band).faded(1.0)
        } else {
            Layer::new(Ink::Faint, band).faded(0.45)
        }
    }

    pub fn chart(&self) -> Chart {
        let mut layers = vec![self.filters()];
        layers.extend(self.lines());
        layers.extend((0..self.rbm.visible).map(|unit| self.square(unit)));
        let top = HIDDEN_FOOT + self.filter_height().max(0.6);
        let mut texts = vec![((WIDTH / 2.0, -0.35), "visible units".into())];
        for unit in 0..self.shown() {
            let (centre, value) = (self.hidden_unit(unit), self.hidden.get(unit).copied());
            layers.push(Layer::dots(Ink::Data, [centre]).sized(10.0).faded(value.unwrap_or(0.0).into()));
            layers.push(Layer::new(Ink::Data, Mark::Rings(vec![centre])).sized(10.0));
            let value =
                value.map(
                    |value| {
                        if value.fract() == 0.0 { format!(" = {value}") } else { format!(": {value:.2}") }
                    },
                );
            texts.push((
                (centre.0 + self.filter_side() / 2.0, top + 0.3),
                format!("h{}{}", unit + 1, value.unwrap_or_default()),
            ));
        }
        layers.push(Layer::new(Ink::Data, Mark::Texts(texts)));
        Chart::new(Axis::unseen().over(0.0, WIDTH), Axis::unseen().over(-0.7, top + 0.7), layers)
            .with_equal_scales()
    }
}
