//! The exact likelihood of binary data, and the values to compare it with. All are in nats per example.

use crate::infer::Enumerate;
use crate::math::summary::mean;
use crate::math::{BitMatrix, Meter};

pub async fn log_likelihood(
    model: &impl Enumerate,
    theta: &[f64],
    rows: &BitMatrix,
    log_z: f64,
    meter: &Meter,
) -> f64 {
    mean(&model.log_weights(theta, rows, meter).await) - log_z
}

/// No model can beat the data's own distribution.
pub fn best_possible(rows: &BitMatrix) -> f64 {
    let shares = rows.distinct_rows().into_iter().map(|(_, count)| count as f64 / rows.rows() as f64);
    shares.map(|share| share * libm::log(share)).sum()
}

pub fn uniform_baseline(rows: &BitMatrix) -> f64 {
    -(rows.columns() as f64) * std::f64::consts::LN_2
}

/// One of the different rows of a data set.
pub struct Pattern {
    pub share_of_data: f64,
    pub log_probability: f64,
}

pub async fn patterns(
    model: &impl Enumerate,
    theta: &[f64],
    rows: &BitMatrix,
    meter: &Meter,
) -> Vec<Pattern> {
    let log_z = model.log_z(theta, meter).await;
    let log_weights = model.log_weights(theta, rows, meter).await;
    let pattern = |(row, count): (usize, usize)| Pattern {
        share_of_data: count as f64 / rows.rows() as f64,
        // With huge parameters, rounding can put it above 0.
        log_probability: (log_weights[row] - log_z).min(0.0),
    };
    rows.distinct_rows().into_iter().map(pattern).collect()
}

/// The model's probability of drawing any of the patterns.
pub fn mass(patterns: &[Pattern]) -> f64 {
    patterns.iter().map(|pattern| libm::exp(pattern.log_probability)).sum()
}

/// Half the L1 distance between the data's distribution and the model's.
pub fn total_variation(patterns: &[Pattern]) -> f64 {
    let gap = |pattern: &Pattern| (pattern.share_of_data - libm::exp(pattern.log_probability)).abs();
    (patterns.iter().map(gap).sum::<f64>() + (1.0 - mass(patterns)).max(0.0)) / 2.0
}
