//! What each continuous model supplies.

use super::Position;
use crate::model::Diverged;

pub trait Energy {
    fn parameter_count(&self) -> usize;

    /// Refuses parameters that describe no distribution.
    fn check(&self, theta: &[f64]) -> Result<(), Diverged>;

    fn energy(&self, theta: &[f64], x: Position) -> f64;

    /// ∇E with respect to x.
    fn gradient(&self, theta: &[f64], x: Position) -> Position;

    /// Adds `scale` times -dE/dθ.
    fn add_statistics(&self, theta: &[f64], x: Position, scale: f64, into: &mut [f64]);

    /// The range of each coordinate that holds all but a negligible part of the mass.
    fn window(&self, theta: &[f64]) -> (f64, f64);

    /// log Z and the mean of -dE/dθ, where quadrature is not needed for them.
    fn closed_form(&self, _theta: &[f64]) -> Option<(f64, Vec<f64>)> {
        None
    }
}

/// Refuses a scale, given as its logarithm, whose square would overflow or vanish.
pub(super) fn check_log_scale(log_scale: f64) -> Result<(), Diverged> {
    if log_scale.abs() <= 60.0 { Ok(()) } else { Err(Diverged::Scale) }
}
