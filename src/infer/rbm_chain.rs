//! An RBM's Gibbs chain as a distribution over the visible states.

use super::{ExactChain, Transition, ones};
use crate::math::summary::add_scaled;
use crate::math::{BitMatrix, Meter, log_sum_exp, sigmoid, softplus};
use crate::model::Model;
use crate::model::rbm::{Parts, Rbm};

/// Beyond this the tables of conditional means outgrow 100 MB.
const MAX_UNITS_IN_A_LAYER: usize = 20;

pub struct RbmChain {
    rbm: Rbm,
    log_weights: Vec<f64>,
    /// For each visible state, each hidden unit's probabilities of being off and on. Both are kept because
    /// 1 - p would lose the small ones, which set how slowly a trained model mixes.
    up: Vec<[f64; 2]>,
    down: Vec<[f64; 2]>,
}

impl Transition for Rbm {
    type Chain = RbmChain;

    fn transition_cost(&self) -> f64 {
        if self.visible.max(self.hidden) > MAX_UNITS_IN_A_LAYER {
            return f64::INFINITY;
        }
        let tables = (self.hidden << self.visible) + (self.visible << self.hidden);
        libm::exp2((self.visible + self.hidden + 1) as f64) + 40.0 * tables as f64
    }

    fn chain(&self, theta: &[f64]) -> RbmChain {
        let Parts { weights, visible_bias, .. } = self.parts(theta);
        let off_and_on = |input: f64| [sigmoid(-input), sigmoid(input)];
        let (mut log_weights, mut up, mut down) = (Vec::new(), Vec::new(), Vec::new());
        for state in 0..1 << self.visible {
            let inputs = self.hidden_inputs(theta, ones(state));
            let bias: f64 = ones(state).map(|unit| visible_bias[unit]).sum();
            log_weights.push(bias + inputs.iter().copied().map(softplus).sum::<f64>());
            up.extend(inputs.into_iter().map(off_and_on));
        }
        for state in 0..1 << self.hidden {
            let units = visible_bias.iter().zip(weights.chunks_exact(self.hidden));
            down.extend(
                units.map(|(bias, row)| off_and_on(bias + ones(state).map(|unit| row[unit]).sum::<f64>())),
            );
        }
        RbmChain { rbm: self.clone(), log_weights, up, down }
    }
}

impl ExactChain<BitMatrix> for RbmChain {
    fn stationary(&self) -> Vec<f64> {
        let log_z = log_sum_exp(&self.log_weights);
        self.log_weights.iter().map(|log_weight| libm::exp(log_weight - log_z)).collect()
    }

    fn start(&self, data: &BitMatrix, rows: &[u32]) -> Vec<f64> {
        let mut distribution = vec![0.0; self.log_weights.len()];
        for &row in rows {
            distribution[data.row(row as usize)[0] as usize] += 1.0 / rows.len() as f64;
        }
        distribution
    }

    async fn step(&self, distribution: &[f64], meter: &Meter) -> Vec<f64> {
        let hidden = half_step(distribution, &self.up, self.rbm.hidden, meter).await;
        half_step(&hidden, &self.down, self.rbm.visible, meter).await
    }

    fn statistics(&self, distribution: &[f64]) -> Vec<f64> {
        let hidden = self.rbm.hidden;
        let mut statistics = vec![0.0; self.rbm.parameter_count()];
        let Parts { weights, hidden_bias, visible_bias } = self.rbm.parts_mut(&mut statistics);
        let mut means = vec![0.0; hidden];
        for (state, (&mass, units)) in distribution.iter().zip(self.up.chunks_exact(hidden)).enumerate() {
            means.iter_mut().zip(units).for_each(|(mean, [_, on])| *mean = *on);
            add_scaled(hidden_bias, mass, &means);
            for unit in ones(state) {
                visible_bias[unit] += mass;
                add_scaled(&mut weights[unit * hidden..], mass, &means);
            }
        }
        statistics
    }
}

/// The mixture of the next layer's distributions. Each is a product, so it is built from two half tables.
async fn half_step(masses: &[f64], conditionals: &[[f64; 2]], units: usize, meter: &Meter) -> Vec<f64> {
    let mut next = vec![0.0; 1 << units];
    let (mut low, mut high) = (Vec::new(), Vec::new());
    for (&mass, conditional) in masses.iter().zip(conditionals.chunks_exact(units)) {
        if mass == 0.0 {
            continue;
        }
        let (low_units, high_units) = conditional.split_at(units.min(units / 2 + 1));
        product_table(1.0, low_units, &mut low);
        product_table(mass, high_units, &mut high);
        next.chunks_exact_mut(low.len()).zip(&high).for_each(|(sums, &scale)| add_scaled(sums, scale, &low));
        meter.spend(2.0 * next.len() as f64).await;
    }
    next
}

fn product_table(scale: f64, units: &[[f64; 2]], table: &mut Vec<f64>) {
    table.resize(1 << units.len(), 0.0);
    table[0] = scale;
    for (unit, [off, on]) in units.iter().enumerate() {
        let (with_off, with_on) = table.split_at_mut(1 << unit);
        for (with_off, with_on) in with_off.iter_mut().zip(with_on) {
            (*with_off, *with_on) = (*with_off * off, *with_off * on);
        }
    }
}
