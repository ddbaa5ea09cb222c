//! Closed forms for a Gaussian that learns by drift and diffusion.

use crate::math::summary::mean;
use crate::model::continuous::Gaussian;

/// The data's mean and standard deviation: the maximum-likelihood parameters.
pub fn fit(data: &[f64]) -> (f64, f64) {
    let centre = mean(data);
    (centre, (data.iter().map(|x| (x - centre) * (x - centre)).sum::<f64>() / data.len() as f64).sqrt())
}

/// Per example, of data with that `fit`.
pub fn log_likelihood((centre, spread): (f64, f64), (mean, sd): (f64, f64)) -> f64 {
    -libm::log(std::f64::consts::TAU.sqrt() * sd)
        - (spread * spread + (centre - mean) * (centre - mean)) / (2.0 * sd * sd)
}

/// The variance of a full batch's gradient, summed over the parameters. `memory` is α^K, the part of its
/// offset from the mean that a chain keeps.
pub fn update_variance(
    gaussian: &Gaussian,
    normal @ (mean, sd): (f64, f64),
    memory: f64,
    data: &[f64],
) -> f64 {
    let of_chain = |x: &f64| {
        gaussian.statistic_variance(normal, mean + memory * (x - mean), (1.0 - memory * memory) * sd * sd)
    };
    data.iter().map(of_chain).sum::<f64>() / (data.len() as f64 * data.len() as f64)
}

/// The share of the mean's error that is expected to be left after one update, when only it is learned.
pub fn contraction(gaussian: &Gaussian, sd: f64, rate: f64, memory: f64) -> f64 {
    1.0 - rate * (1.0 - memory) * if gaussian.natural { sd * sd } else { 1.0 / (sd * sd) }
}
