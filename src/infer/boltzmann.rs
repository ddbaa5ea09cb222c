//! A general Boltzmann machine's exact answers, by listing all of its states.

use super::{Enumerate, Exact, ExactChain, Transition};
use crate::math::{BitMatrix, Draws, Meter, log_sum_exp, sigmoid, softplus};
use crate::model::boltzmann::{Boltzmann, Couplings, States, conditional};
use crate::model::spins::{Moments, Spins};
use crate::model::{Diverged, Model};

const MAX_UNITS: usize = 20;
/// In a machine too large for exact answers, up to this many coupled hidden units are still summed out.
const MAX_HIDDEN_IN_A_LARGE_MACHINE: usize = 12;

impl Boltzmann {
    pub fn joint(&self, theta: &[f64]) -> Spins {
        let matrix = self.matrix(theta);
        Spins::new(&theta[self.pairs.len()..], |i, j| matrix[i][j])
    }

    /// p(h|v) for a row, and the part of -E that only the visible units decide.
    pub fn posterior(&self, matrix: &[Vec<f64>], data: &BitMatrix, row: usize) -> (Spins, f64) {
        let spins = self.spins_of(data, row);
        (conditional(|i, j| matrix[i][j], &spins, &self.hidden_units()), self.visible_term(matrix, &spins))
    }

    fn visible_term(&self, matrix: &[Vec<f64>], spins: &[f32]) -> f64 {
        (0..self.visible).map(|unit| f64::from(spins[unit]) * field_from(&spins[..unit], unit, matrix)).sum()
    }

    /// Whether a row's weight is an estimate.
    pub fn anneals_rows(&self) -> bool {
        self.connections.hidden && self.units() > MAX_UNITS && self.hidden > MAX_HIDDEN_IN_A_LARGE_MACHINE
    }

    /// Exact unless many coupled hidden units make that impossible; an annealed estimate then stands in.
    fn log_weight(&self, matrix: &[Vec<f64>], data: &BitMatrix, row: usize) -> (f64, f64) {
        if self.connections.hidden && !self.anneals_rows() {
            let (posterior, visible_term) = self.posterior(matrix, data, row);
            return (visible_term + posterior.log_z, f64::from(60 << self.hidden));
        }
        let spins = self.spins_of(data, row);
        let fields: Vec<f64> = self
            .hidden_units()
            .into_iter()
            .map(|unit| field_from(&spins[..self.visible], unit, matrix))
            .collect();
        // log 2cosh(x)
        let independent: f64 = fields.iter().map(|field| softplus(2.0 * field) - field).sum();
        let (coupled, cost) =
            if self.connections.hidden { self.coupling_gain(matrix, &fields, row) } else { (0.0, 0.0) };
        (self.visible_term(matrix, &spins) + independent + coupled, cost)
    }
}

/// A unit's bias, plus its input from the first few spins.
fn field_from(spins: &[f32], unit: usize, matrix: &[Vec<f64>]) -> f64 {
    matrix[unit][unit]
        + spins.iter().zip(&matrix[unit]).map(|(&spin, coupling)| f64::from(spin) * coupling).sum::<f64>()
}

impl Exact for Boltzmann {
    fn exact_cost(&self) -> f64 {
        libm::exp2(self.units() as f64) * (4 * self.units() + 30) as f64
    }

    fn expected_statistics(&self, theta: &[f64]) -> Result<Vec<f64>, Diverged> {
        let (moments, mut statistics) = (self.joint(theta).moments(), vec![0.0; theta.len()]);
        self.add_moments(1.0, |i, j| moments.get(i, j), &mut statistics);
        Ok(statistics)
    }

    fn add_exact_statistics(&self, at: &Couplings, clamped: &mut States, scale: f32, into: &mut [f32]) {
        self.add_state_statistics(at, clamped, true, scale, into);
    }

    fn exact_row_cost(&self) -> f64 {
        libm::exp2(self.hidden as f64) * (4 * self.hidden + 30) as f64
    }
}

impl Enumerate for Boltzmann {
    const MAX_ENUMERATED: usize = MAX_UNITS;

    fn enumerated_units(&self) -> usize {
        self.units()
    }

    async fn log_z(&self, theta: &[f64], meter: &Meter) -> f64 {
        meter.spend(self.exact_cost()).await;
        self.joint(theta).log_z
    }

    async fn log_weights(&self, theta: &[f64], rows: &BitMatrix, meter: &Meter) -> Vec<f64> {
        let (matrix, mut log_weights) = (self.matrix(theta), Vec::new());
        for row in 0..rows.rows() {
            let (log_weight, cost) = self.log_weight(&matrix, rows, row);
            log_weights.push(log_weight);
            meter.spend(cost + self.sweep_cost()).await;
        }
        log_weights
    }

    async fn samples(&self, theta: &[f64], count: usize, draws: Draws, meter: &Meter) -> BitMatrix {
        meter.spend(self.exact_cost()).await;
        let states = self.joint(theta).draw((0..count).map(|sample| draws.at(sample)));
        BitMatrix::from_fn(count, self.visible, |sample, unit| states[sample] >> unit & 1 == 1)
    }
}

/// The chain runs over all units, hidden ones included.
pub struct BoltzmannChain {
    machine: Boltzmann,
    joint: Spins,
}

impl Transition for Boltzmann {
    type Chain = BoltzmannChain;

    fn transition_cost(&self) -> f64 {
        if self.units() > MAX_UNITS {
            f64::INFINITY
        } else {
            libm::exp2(self.units() as f64) * (10 * self.units()) as f64
        }
    }

    fn chain(&self, theta: &[f64]) -> BoltzmannChain {
        BoltzmannChain { machine: self.clone(), joint: self.joint(theta) }
    }
}

impl ExactChain<BitMatrix> for BoltzmannChain {
    fn stationary(&self) -> Vec<f64> {
        self.joint.probabilities.clone()
    }

    fn start(&self, data: &BitMatrix, rows: &[u32]) -> Vec<f64> {
        let stride = 1 << self.machine.visible;
        let (mut shares, mut distribution) = (vec![0.0; stride], vec![0.0; self.joint.log_weights.len()]);
        rows.iter().for_each(|&row| shares[data.row(row as usize)[0] as usize] += 1.0 / rows.len() as f64);
        for (visible, share) in shares.into_iter().enumerate().filter(|(_, share)| *share > 0.0) {
            let log_weights: Vec<f64> =
                self.joint.log_weights[visible..].iter().step_by(stride).copied().collect();
            let log_total = log_sum_exp(&log_weights);
            for (mass, log_weight) in distribution[visible..].iter_mut().step_by(stride).zip(log_weights) {
                *mass = share * libm::exp(log_weight - log_total);
            }
        }
        distribution
    }

    async fn step(&self, distribution: &[f64], meter: &Meter) -> Vec<f64> {
        let (Spins { log_weights, probabilities, .. }, mut next) = (&self.joint, distribution.to_vec());
        for bit in (0..self.machine.units()).map(|unit| 1 << unit) {
            for (down, up) in (0..next.len()).filter(|state| state & bit == 0).map(|down| (down, down | bit))
            {
                let (mass, total) = (next[down] + next[up], probabilities[down] + probabilities[up]);
                (next[down], next[up]) = if total > 1e-250 {
                    (mass * (probabilities[down] / total), mass * (probabilities[up] / total))
                } else {
                    let lead = log_weights[up] - log_weights[down];
                    (mass * sigmoid(-lead), mass * sigmoid(lead))
                };
            }
            meter.spend(10.0 * next.len() as f64).await;
        }
        next
    }

    fn statistics(&self, distribution: &[f64]) -> Vec<f64> {
        let (moments, mut statistics) =
            (Moments::of(distribution.to_vec()), vec![0.0; self.machine.parameter_count()]);
        self.machine.add_moments(1.0, |i, j| moments.get(i, j), &mut statistics);
        statistics
    }
}
