//! Short ways to make the parts of a figure.

use super::{Action, Axis, Body, Chart, Figure, Ink, Layer, Mark, Palette, Point, Tiles, Touch};
use crate::text::NOT_A_NUMBER;

impl Figure {
    pub fn new(title: impl Into<String>, description: impl Into<String>, body: impl Into<Body>) -> Self {
        let body = body.into();
        let warning = match body {
            Body::Tiles(Tiles { has_nan: true, .. }) => {
                format!("Some pixels are {NOT_A_NUMBER}, and are drawn blank.")
            }
            _ => String::new(),
        };
        Self {
            title: title.into(),
            description: description.into(),
            caption: String::new(),
            warning,
            body,
            touch: None,
        }
    }

    /// Says why there is nothing to draw.
    pub fn message(title: impl Into<String>, text: impl Into<String>, offer: Option<Action>) -> Self {
        let text = text.into();
        Self::new(title, text.clone(), Body::Message { text, offer })
    }

    #[must_use]
    pub fn with_caption(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    #[must_use]
    pub fn with_warning(self, warning: impl Into<String>) -> Self {
        Self { warning: warning.into(), ..self }
    }

    #[must_use]
    pub fn with_touch(self, touch: Touch) -> Self {
        Self { touch: Some(touch), ..self }
    }
}

impl From<Chart> for Body {
    fn from(chart: Chart) -> Self {
        Self::Chart(chart)
    }
}

impl From<Tiles> for Body {
    fn from(tiles: Tiles) -> Self {
        Self::Tiles(tiles)
    }
}

impl Chart {
    pub fn new(x: Axis, y: Axis, layers: Vec<Layer>) -> Self {
        Self { x, y, layers, equal_scales: false }
    }

    #[must_use]
    pub fn with_equal_scales(self) -> Self {
        Self { equal_scales: true, ..self }
    }
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn log(label: impl Into<String>) -> Self {
        Self { logarithmic: true, ..Self::linear(label) }
    }

    pub fn unseen() -> Self {
        Self { hidden: true, ..Self::default() }
    }

    /// An end that is NaN is fitted to the layers.
    #[must_use]
    pub fn over(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }

    #[must_use]
    pub fn with_ticks(self, ticks: Vec<(f64, String)>) -> Self {
        Self { ticks, ..self }
    }
}

impl Layer {
    pub fn new(ink: Ink, mark: Mark) -> Self {
        let (opacity, size) = match mark {
            Mark::Band(_) => (0.18, 0.0),
            Mark::Dots(_) | Mark::Rings(_) => (1.0, 3.0),
            Mark::Line(_) => (1.0, 2.0),
            _ => (1.0, 1.0),
        };
        Self { label: String::new(), ink, opacity, size, mark }
    }

    pub fn line(ink: Ink, points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(ink, Mark::Line(points.into_iter().collect()))
    }

    /// A network's edge, with a `strength` from -1 to 1.
    pub fn edge(from: Point, to: Point, strength: f64) -> Self {
        let ink = if strength < 0.0 { Ink::Negative } else { Ink::Positive };
        Self::new(ink, Mark::Segments(vec![(from, to)]))
            .sized(0.4 + 2.6 * strength.abs())
            .faded(0.15 + 0.7 * strength.abs())
    }

    pub fn dots(ink: Ink, points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(ink, Mark::Dots(points.into_iter().collect()))
    }

    #[must_use]
    pub fn named(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    #[must_use]
    pub fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    #[must_use]
    pub fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }
}

impl Tiles {
    /// Images of values from 0 to 1. A short one is padded with 0.
    pub fn shaded(size: (usize, usize), images: impl IntoIterator<Item = Vec<f32>>) -> Self {
        Self::painted(size, Palette::Ink, images, |value| value * 255.0)
    }

    /// Images of values from `-limit` to `limit`.
    pub fn signed(size: (usize, usize), images: impl IntoIterator<Item = Vec<f32>>, limit: f32) -> Self {
        Self::painted(size, Palette::Diverging, images, |value| {
            128.0 + 127.0 * value / limit.max(f32::MIN_POSITIVE)
        })
    }

    fn painted(
        (width, height): (usize, usize),
        palette: Palette,
        images: impl IntoIterator<Item = Vec<f32>>,
        shade: impl Fn(f32) -> f32,
    ) -> Self {
        let padded = |image: Vec<f32>| image.into_iter().chain(std::iter::repeat(0.0)).take(width * height);
        let mut has_nan = false;
        let shades =
            images.into_iter().flat_map(padded).map(shade).inspect(|shade| has_nan |= shade.is_nan());
        let pixels = shades.map(|shade| shade.round() as u8).collect();
        Self {
            width,
            height,
            columns: None,
            palette,
            pixels,
            has_nan,
            frames: Vec::new(),
            row_labels: Vec::new(),
        }
    }

    #[must_use]
    pub fn in_columns(self, columns: usize) -> Self {
        Self { columns: Some(columns), ..self }
    }

    #[must_use]
    pub fn with_frames(self, frames: impl IntoIterator<Item = (usize, Ink)>) -> Self {
        Self { frames: frames.into_iter().collect(), ..self }
    }
}
