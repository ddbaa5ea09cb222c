//! The error of CD's update against k, split into bias and variance.

use crate::math::summary::dot;
use crate::plot::{Axis, Chart, Figure, Ink, Layer};
use crate::text::{grouped, rounded};

pub const TRIALS: usize = 100;
/// Below this the exact bias is rounding error.
pub const FLOOR: f64 = 1e-12;

pub fn against_k(steps: &[u32], ink: Ink, values: impl IntoIterator<Item = f64>) -> Layer {
    Layer::line(ink, steps.iter().map(|&k| f64::from(k)).zip(values))
}

pub fn squared_errors(steps: &[u32], biases: &[Vec<f64>], variances: &[f64], chains: usize) -> Figure {
    let squares: Vec<f64> = biases.iter().map(|bias| dot(bias, bias).max(FLOOR)).collect();
    let errors: Vec<f64> =
        squares.iter().zip(variances).map(|(square, variance)| square + variance).collect();
    let description = format!(
        "At k = {} the squared bias is {} and the variance {}.",
        steps[0],
        rounded(squares[0]),
        rounded(variances[0])
    );
    let layers = vec![
        against_k(steps, Ink::Data, errors).sized(3.0).faded(0.5).named("mean squared error"),
        against_k(steps, Ink::Series(0), squares).named("bias²"),
        against_k(steps, Ink::Series(1), variances.iter().copied()).named("variance"),
    ];
    Figure::new(
        "Bias against variance",
        description,
        Chart::new(Axis::log("Steps, k"), Axis::log("Sum over parameters"), layers),
    )
    .with_caption(format!("The variance is estimated from {TRIALS} updates of {} chains.", grouped(chains)))
}
