//! Figures as values, and their drawing on canvas and SVG.
//!
//! A figure is laid out as a scene of plain shapes, which plotters paints on either backend.

mod area;
mod build;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
mod canvas;
mod field;
mod figure;
mod frame;
mod geometry;
mod hover;
mod labels;
mod layout;
mod marks;
mod naming;
mod paint;
mod scale;
mod scene;
mod style;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod theme;
mod tiles;

pub use area::{Area, Span, area};
#[cfg(all(feature = "web", target_arch = "wasm32"))]
pub use canvas::show;
pub use figure::*;
pub use hover::{Reading, Readout, readout};
pub use layout::{bare, fitted, sheet};
pub use scene::{Paper, Scene};
pub use style::Style;
pub use svg::{document, svg};
pub use theme::{Theme, css, dashes};
