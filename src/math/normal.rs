//! The standard normal distribution function and its inverse, on `libm` so that every platform agrees.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

/// Φ.
pub fn cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z * FRAC_1_SQRT_2)
}

/// Φ⁻¹, for a probability strictly between 0 and 1.
pub fn quantile(probability: f64) -> f64 {
    let tail = probability.min(1.0 - probability);
    // Abramowitz and Stegun's 26.2.22 is within 0.003, and each of Halley's steps cubes the error.
    let t = (-2.0 * libm::log(tail)).sqrt();
    let mut z = (2.30753 + 0.27061 * t) / (1.0 + t * (0.99229 + 0.04481 * t)) - t;
    for _ in 0..2 {
        let newton = (cdf(z) - tail) * TAU.sqrt() * libm::exp(z * z / 2.0);
        z -= newton / (1.0 + z * newton / 2.0);
    }
    if probability < 0.5 { z } else { -z }
}

/// Of a normal with this standard deviation, at `offset` from its mean.
pub fn log_density(offset: f64, sd: f64) -> f64 {
    -0.5 * (offset / sd) * (offset / sd) - libm::log(sd * std::f64::consts::TAU.sqrt())
}
