//! The one place where ranges are cleaned: whatever comes in, a scale is finite and not empty.

use super::{Axis, Chart, Mark, Point};
use crate::math::Order;
use crate::text::{fixed, scientific};

/// Far enough from overflow that spans and margins stay finite.
const LARGEST: f64 = 1e150;
/// Pixels beyond this are off any screen, and clipping them cannot overflow.
const FAR: f64 = 1e9;

/// Maps values to pixels. `low` and `high` are logarithms on a logarithmic axis.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
    /// The pixels of `low` and `high`.
    pub pixels: (f64, f64),
}

#[derive(Clone)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

fn transform(value: f64, logarithmic: bool) -> Option<f64> {
    let along = if logarithmic { value.log10() } else { value };
    along.is_finite().then(|| along.clamp(-LARGEST, LARGEST))
}

/// The least and greatest of the finite values.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Points whose coordinates the axes should cover. NaN stands for "any".
fn reach(mark: &Mark) -> Vec<Point> {
    match mark {
        Mark::Line(points) | Mark::Dots(points) | Mark::Rings(points) => points.clone(),
        Mark::Band(spans) | Mark::ErrorBars(spans) => {
            spans.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]).collect()
        }
        Mark::Bars { tops, width } => {
            tops.iter().flat_map(|&(x, y)| [(x - width / 2.0, 0.0), (x + width / 2.0, y)]).collect()
        }
        Mark::Level(y) => vec![(f64::NAN, *y)],
        Mark::Upright(x) => vec![(*x, f64::NAN)],
        Mark::Segments(pairs) | Mark::Arrows(pairs) => pairs.iter().flat_map(|&(a, b)| [a, b]).collect(),
        Mark::Texts(texts) => texts.iter().map(|(at, _)| *at).collect(),
        Mark::Heat { grid, .. } | Mark::Contours { grid, .. } => {
            vec![(grid.x.0, grid.y.0), (grid.x.1, grid.y.1)]
        }
    }
}

/// Both scales of a chart, not yet given their pixels.
pub fn fit(chart: &Chart) -> (Scale, Scale) {
    let points: Vec<Point> = chart.layers.iter().flat_map(|layer| reach(&layer.mark)).collect();
    let has = |test: fn(&Mark) -> bool| chart.layers.iter().any(|layer| test(&layer.mark));
    let filled = has(|mark| matches!(mark, Mark::Heat { .. } | Mark::Contours { .. }));
    let scattered = has(|mark| matches!(mark, Mark::Dots(_) | Mark::Rings(_) | Mark::Texts(_)));
    let x_margin = if scattered && !filled { 0.05 } else { 0.0 };
    (
        Scale::new(&chart.x, points.iter().map(|point| point.0), x_margin),
        Scale::new(&chart.y, points.iter().map(|point| point.1), if filled { 0.0 } else { 0.06 }),
    )
}

impl Scale {
    pub fn new(axis: &Axis, values: impl Iterator<Item = f64>, margin: f64) -> Scale {
        let logarithmic = axis.logarithmic;
        let fitted = extent(values.filter_map(|value| transform(value, logarithmic)));
        let (lowest, highest) = fitted.unwrap_or((0.0, 1.0));
        let room = (highest - lowest) * margin;
        // Quantities that start at zero keep their foot on the axis.
        let foot = if lowest == 0.0 && !logarithmic && !axis.hidden { 0.0 } else { lowest - room };
        let (given_low, given_high) = axis.range.unwrap_or((f64::NAN, f64::NAN));
        let a = transform(given_low, logarithmic).unwrap_or(foot);
        let b = transform(given_high, logarithmic).unwrap_or(highest + room);
        let (mut low, mut high) = (a.min(b), a.max(b));
        if high - low <= (high.abs() * 1e-10).max(1.0 / LARGEST) {
            let half = if logarithmic || high.abs() < 1e-100 { 0.5 } else { high.abs() * 0.1 };
            (low, high) = (low - half, high + half);
        }
        Scale { low, high, logarithmic, pixels: (0.0, 1.0) }
    }

    pub fn onto(self, from: f64, to: f64) -> Scale {
        Scale { pixels: (from, to), ..self }
    }

    pub fn length(&self) -> f64 {
        (self.pixels.1 - self.pixels.0).abs()
    }

    pub fn span(&self) -> f64 {
        self.high - self.low
    }

    /// NaN for a value that has no place on this axis.
    pub fn pixel(&self, value: f64) -> f64 {
        let Some(along) = transform(value, self.logarithmic) else { return f64::NAN };
        let share = (along - self.low) / self.span();
        (self.pixels.0 + share * (self.pixels.1 - self.pixels.0)).clamp(-FAR, FAR)
    }

    /// For the ends of bars and bands, which stop at the frame: zero lies at a logarithmic axis's foot.
    pub fn pixel_within(&self, value: f64) -> f64 {
        let (from, to) = self.pixels;
        if self.logarithmic && value <= 0.0 {
            return from;
        }
        self.pixel(value.clamp(f64::MIN, f64::MAX)).clamp(from.min(to), from.max(to))
    }

    pub fn value(&self, pixel: f64) -> f64 {
        let along = self.low + (pixel - self.pixels.0) / (self.pixels.1 - self.pixels.0) * self.span();
        if self.logarithmic { 10f64.powf(along) } else { along }
    }

    fn covers(&self, value: f64) -> bool {
        let slack = self.span() * 1e-9;
        transform(value, self.logarithmic)
            .is_some_and(|along| (self.low - slack..=self.high + slack).contains(&along))
    }

    /// The axis's named ticks, or at most about `max_ticks` round numbers; ascending.
    pub fn ticks(&self, axis: &Axis, max_ticks: f64) -> Vec<Tick> {
        let max_ticks = max_ticks.clamp(2.0, 12.0);
        let mut ticks = if axis.hidden {
            Vec::new()
        } else if !axis.ticks.is_empty() {
            axis.ticks.iter().map(|(value, label)| Tick { value: *value, label: label.clone() }).collect()
        } else if !self.logarithmic {
            linear_ticks(self.low, self.high, max_ticks)
        } else if self.span() < 0.8 {
            linear_ticks(10f64.powf(self.low).min(LARGEST), 10f64.powf(self.high).min(LARGEST), max_ticks)
        } else {
            logarithmic_ticks(self.low, self.high, max_ticks)
        };
        ticks.retain(|tick| self.covers(tick.value));
        ticks.order_by(|a, b| a.value.total_cmp(&b.value));
        ticks
    }
}

/// Multiples of 1, 2 or 5 times a power of ten: the finest step that gives few enough, and two at least.
fn linear_ticks(low: f64, high: f64, max_ticks: f64) -> Vec<Tick> {
    let unit = 10f64.powf(((high - low) / max_ticks).log10().floor());
    let first = |step: f64| (low / step - 1e-9).ceil();
    let count = |step: f64| (high / step + 1e-9).floor() - first(step) + 1.0;
    let steps = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0].map(|multiple| multiple * unit);
    let mut usable = steps.into_iter().filter(|&step| count(step) >= 2.0);
    let Some(step) = usable.clone().find(|&step| count(step) <= max_ticks + 1.0).or(usable.next_back())
    else {
        return Vec::new();
    };
    let size = low.abs().max(high.abs());
    let place = (step.log10() + 1e-9).floor();
    let label = |value| {
        if (1e-3..2e6).contains(&size) {
            fixed(value, -place as usize)
        } else {
            scientific(value, (size.log10().floor() - place) as usize)
        }
    };
    let values = (0..count(step).min(50.0) as usize).map(|index| (first(step) + index as f64) * step);
    values.map(|value| Tick { value, label: label(value) }).collect()
}

fn logarithmic_ticks(low: f64, high: f64, max_ticks: f64) -> Vec<Tick> {
    let decades = high - low;
    let multiples: &[f64] = if decades * 3.0 <= max_ticks || decades < 1.3 {
        &[1.0, 2.0, 5.0]
    } else if decades < 2.0 {
        &[1.0, 3.0]
    } else {
        &[1.0]
    };
    let stride = if decades < 4.0 { 1 } else { (decades / max_ticks).ceil() as i32 };
    let plain = low > -4.0 && high < 5.0;
    let mut ticks = Vec::new();
    for power in (low.floor() as i32..=high.ceil() as i32).filter(|power| power % stride == 0) {
        for value in multiples.iter().map(|multiple| multiple * 10f64.powi(power)) {
            let label = if plain { fixed(value, (-power).max(0) as usize) } else { scientific(value, 0) };
            ticks.push(Tick { value, label });
        }
    }
    ticks
}
