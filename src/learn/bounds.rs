//! The range within which learned numbers are kept.

use crate::math::reference::LARGEST;
use crate::model::Diverged;

pub fn within_bounds(theta: &[f32]) -> Result<(), Diverged> {
    // No early exit, so that the loop is vectorised.
    let bounded = theta.iter().fold(true, |bounded, value| bounded & (value.abs() <= LARGEST));
    if bounded { Ok(()) } else { Err(Diverged::Overflow) }
}
