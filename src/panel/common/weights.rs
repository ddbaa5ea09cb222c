//! Each hidden unit's weights, as an image.

use crate::text::rounded;

use crate::plot::{Figure, Tiles};

const MAX_UNITS: usize = 100;

/// `weights` has a row for each pixel, and a column for each of the `hidden` units.
pub fn filters(weights: &[f32], hidden: usize, image: (usize, usize)) -> Figure {
    let shown = hidden.min(MAX_UNITS);
    let images: Vec<Vec<f32>> =
        (0..shown).map(|unit| weights[unit..].iter().step_by(hidden).copied().collect()).collect();
    let limit = images.iter().flatten().fold(0.0, |limit: f32, weight| limit.max(weight.abs()));
    let part = if shown < hidden { format!("First {shown}; ") } else { String::new() };
    let caption = format!("{part}±{} at full colour", rounded(limit.into()));
    let description = format!(
        "The weights of {shown} hidden units, as images. The largest is {} in size.",
        rounded(limit.into())
    );
    Figure::new("Weights", description, Tiles::signed(image, images, limit)).with_caption(caption)
}
