//! The range within which learned numbers are kept.

use crate::model::Diverged;

/// Sums of 16,384 parameters this large are still finite in `f32`.
pub const LARGEST: f32 = 1e30;
/// Repeated decay would stick at a denormal, which some processors handle slowly.
pub const SMALLEST: f32 = 1e-30;

#[inline]
pub fn flush(value: f32) -> f32 {
    if value.abs() < SMALLEST { 0.0 } else { value }
}

pub fn within_bounds(theta: &[f32]) -> Result<(), Diverged> {
    // No early exit, so that the loop is vectorised.
    let bounded = theta.iter().fold(true, |bounded, value| bounded & (value.abs() <= LARGEST));
    if bounded { Ok(()) } else { Err(Diverged::Overflow) }
}
