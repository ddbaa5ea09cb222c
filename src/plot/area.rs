//! Where a figure's coordinates lie on the screen, so that the page can lay touchable things over it.

use super::frame::Frame;
use super::scene::Paper;
use super::{Body, tiles};
use serde::Serialize;

/// A chart's plotting area, or the first of some tiles, whose coordinates count pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Area {
    pub x: Span,
    pub y: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Span {
    /// The left and right edges, or the top and bottom, in CSS pixels.
    pub edges: (f64, f64),
    /// The coordinates at those edges.
    pub values: (f64, f64),
    pub logarithmic: bool,
}

pub fn area(body: &Body, paper: Paper) -> Option<Area> {
    match body {
        Body::Chart(chart) => {
            let Frame { rect, x, y, .. } = Frame::new(chart, &paper);
            let across = (x.value(rect.left), x.value(rect.right));
            let down = (y.value(rect.top), y.value(rect.bottom));
            Some(Area {
                x: Span { edges: (rect.left, rect.right), values: across, logarithmic: chart.x.logarithmic },
                y: Span { edges: (rect.top, rect.bottom), values: down, logarithmic: chart.y.logarithmic },
            })
        }
        Body::Tiles(images) => {
            let rect = tiles::draw(images, paper).images.first()?.rect;
            let span =
                |edges, pixels: usize| Span { edges, values: (0.0, pixels as f64), logarithmic: false };
            Some(Area {
                x: span((rect.left, rect.right), images.width),
                y: span((rect.top, rect.bottom), images.height),
            })
        }
        Body::Table { .. } | Body::Message { .. } => None,
    }
}
