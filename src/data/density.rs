//! The density that generated a data set, where it is known.

use crate::math::{Draws, log_sum_exp, normal};

/// The checkerboard has this many unit squares on a side, about the origin.
const SQUARES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Density {
    /// Round normal bumps of one width. The weights sum to 1.
    Bumps { centres: Vec<[f64; 2]>, weights: Vec<f64>, sd: f64 },
    /// Uniform on every other square.
    Checkerboard,
}

impl Density {
    pub fn log_at(&self, x: [f64; 2]) -> f64 {
        match self {
            Self::Bumps { centres, weights, sd } => {
                let peak = 2.0 * normal::log_density(0.0, *sd);
                let term = |(centre, weight): (&[f64; 2], &f64)| {
                    let [a, b] = [0, 1].map(|axis| (x[axis] - centre[axis]) / sd);
                    libm::log(*weight) - (a * a + b * b) / 2.0
                };
                peak + log_sum_exp(&centres.iter().zip(weights).map(term).collect::<Vec<_>>())
            }
            // Every row lies on a square, though rounding may put it on the border.
            Self::Checkerboard => -libm::log((SQUARES * SQUARES / 2) as f64),
        }
    }

    /// `quantile`, from 0 to 1, chooses the bump or the square, so that evenly spaced ones give each its share.
    pub fn sample(&self, quantile: f64, draws: Draws) -> [f64; 2] {
        match self {
            Self::Bumps { centres, weights, sd } => {
                let totals = weights.iter().scan(0.0, |total, weight| {
                    *total += weight;
                    Some(*total)
                });
                let bump = totals.take_while(|&total| total < quantile).count().min(centres.len() - 1);
                [0, 1].map(|axis| centres[bump][axis] + sd * draws.at(axis).normal())
            }
            Self::Checkerboard => {
                let square = 2 * (quantile * (SQUARES * SQUARES / 2) as f64) as usize;
                let corner = [square % SQUARES + square / SQUARES % 2, square / SQUARES];
                [0, 1].map(|axis| corner[axis] as f64 - SQUARES as f64 / 2.0 + draws.at(axis).uniform())
            }
        }
    }
}
