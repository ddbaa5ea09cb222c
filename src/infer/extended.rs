//! What the extended RBM says about a row: its probability, its class, and its missing cells.

use crate::math::summary::{add_scaled, widen};
use crate::math::{BLOCK, Block, Draws, Meter, kernels, log_sum_exp, softplus};
use crate::model::Model;
use crate::model::rbm::extended::{Extended, States, Weights};
use std::f64::consts::TAU;

/// A continuation stays within so many standard deviations of each column's mean. An unstable one would overflow.
pub const REACH: f32 = 4.0;

impl Extended {
    /// Rough operations to sum out so many missing units of one particle.
    pub fn summing_cost(&self, missing: usize) -> f64 {
        libm::exp2(self.hidden as f64) * (50.0 + missing as f64 * if self.gaussian { 6.0 } else { 60.0 })
    }

    /// log Σ exp(-E) over the hidden units and those that are NaN in this particle. With all NaN, it is log Z.
    pub async fn log_mass(&self, at: &Weights, particle: &[f32], meter: &Meter) -> f64 {
        let missing: Vec<usize> = (0..self.drawn()).filter(|&unit| particle[unit].is_nan()).collect();
        let mut known = States { units: particle.to_vec(), hidden: Vec::new() };
        missing.iter().for_each(|&unit| known.units[unit] = 0.0);
        let (inputs, biases) = (self.hidden_inputs(at, &known), self.biases(at, &known));
        let own = (0..self.drawn()).map(|unit| self.own_term(unit, particle[unit], biases[unit]));
        let mut linear: f64 = own.filter(|term| !term.is_nan()).sum();
        meter.spend(self.sweep_cost() + 60.0 * self.hidden as f64).await;
        if missing.is_empty() {
            return linear + inputs.iter().map(|&input| softplus(input.into())).sum::<f64>();
        }

        // Given h the missing units are independent, so the sum runs over h, one flip at a time.
        let weights: Vec<Vec<f64>> = (0..self.hidden)
            .map(|to| missing.iter().map(|&from| at.up.get(from, to).into()).collect())
            .collect();
        let mut fields: Vec<f64> = missing.iter().map(|&unit| biases[unit].into()).collect();
        let cells = missing.partition_point(|&unit| unit < self.visible);
        if self.gaussian {
            linear += fields[..cells].iter().map(|bias| 0.5 * (libm::log(TAU) - bias * bias)).sum::<f64>();
        }
        let (states, mut largest, mut total) = (1_usize << self.hidden, f64::NEG_INFINITY, 0.0);
        for state in 0..states {
            if state > 0 {
                let flipped = state.trailing_zeros() as usize;
                let sign = if state >> (flipped + 1) & 1 == 0 { 1.0 } else { -1.0 };
                add_scaled(&mut fields, sign, &weights[flipped]);
                linear += sign * f64::from(inputs[flipped]);
            }
            let (visible, labels) = fields.split_at(cells);
            let mut term = linear + if labels.is_empty() { 0.0 } else { log_sum_exp(labels) };
            for &field in visible {
                term += if self.gaussian { 0.5 * field * field } else { softplus(field) };
            }
            if term > largest {
                (total, largest) = (total * libm::exp(largest - term), term);
            }
            total += libm::exp(term - largest);
            if state % 256 == 0 {
                meter.spend(self.summing_cost(missing.len()) * 256.0 / states.max(256) as f64).await;
            }
        }
        largest + libm::log(total)
    }

    /// The mean of each visible and label unit, given those that are not NaN: a row for each particle. It is
    /// an average over Gibbs sweeps, the first quarter of them left out.
    pub async fn predict(
        &self,
        at: &Weights,
        mut states: States,
        sweeps: usize,
        draws: Draws,
        meter: &Meter,
    ) -> Vec<f32> {
        let (given, drawn, skipped) = (self.guess(&mut states), self.drawn(), sweeps / 4);
        let mut sums = vec![0.0; self.count(&states) * drawn];
        for sweep in 0..sweeps {
            let means = self.sweep_missing(at, &given, &mut states, draws.at(sweep));
            if sweep >= skipped {
                sums.iter_mut().zip(means).for_each(|(sum, mean)| *sum += mean);
            }
            meter.spend(self.count(&states) as f64 * self.sweep_cost()).await;
        }
        for (sums, given) in sums.chunks_exact_mut(drawn).zip(given.chunks_exact(self.width())) {
            for (sum, &given) in sums.iter_mut().zip(given) {
                *sum = if given.is_nan() { *sum / (sweeps - skipped) as f32 } else { given };
            }
        }
        sums
    }

    /// The probability that each visible bit of one particle is on, given those that are not NaN. It is exact
    /// where that is quick, and otherwise a mean over several chains.
    pub async fn probabilities(
        &self,
        at: &Weights,
        particle: &[f32],
        draws: Draws,
        meter: &Meter,
    ) -> Vec<f64> {
        const MAX_COST: f64 = 5e7;
        const CHAINS: usize = 16;
        const SWEEPS: usize = 100;
        let mut probabilities = widen(&particle[..self.visible]);
        if self.summing_cost(self.drawn()) * self.visible as f64 > MAX_COST {
            let chains = States { units: particle.repeat(CHAINS), hidden: Vec::new() };
            probabilities.fill(0.0);
            for means in self.predict(at, chains, SWEEPS, draws, meter).await.chunks(self.drawn()) {
                add_scaled(&mut probabilities, 1.0 / CHAINS as f64, &widen(means));
            }
            return probabilities;
        }
        let (log_total, mut units) = (self.log_mass(at, particle, meter).await, particle.to_vec());
        for unit in (0..self.visible).filter(|&unit| particle[unit].is_nan()) {
            units[unit] = 1.0;
            probabilities[unit] = libm::exp(self.log_mass(at, &units, meter).await - log_total);
            units[unit] = f32::NAN;
        }
        probabilities
    }

    /// log p(class | v) for one particle: minus each class's free energy, normalised. With cells missing that
    /// has no closed form, and is estimated by Gibbs sampling.
    pub async fn classify(&self, at: &Weights, particle: &[f32], draws: Draws, meter: &Meter) -> Vec<f64> {
        const SWEEPS: usize = 40;
        let (mut states, labels) =
            (States { units: particle.to_vec(), hidden: Vec::new() }, self.visible..self.drawn());
        if particle[..self.visible].iter().any(|unit| unit.is_nan()) {
            states.units[labels.clone()].fill(f32::NAN);
            let means = self.predict(at, states, SWEEPS, draws, meter).await;
            return means[labels].iter().map(|&mean| libm::log(mean.max(f32::MIN_POSITIVE).into())).collect();
        }
        states.units[labels.clone()].fill(0.0);
        let (inputs, biases) = (self.hidden_inputs(at, &states), self.biases(at, &states));
        let log_weight = |unit: usize| {
            let (mut sum, mut product) = (f64::from(biases[unit]), 1.0);
            for (slab, inputs) in inputs.chunks(BLOCK).enumerate() {
                let (term, factor) =
                    kernels::softplus_change(Block::from_slice(inputs) + at.up.slab(slab)[unit], 0.0, 1.0);
                (sum, product) = (sum + term, product * factor);
                if product < 1e-200 {
                    sum += libm::log(std::mem::replace(&mut product, 1.0));
                }
            }
            sum + libm::log(product)
        };
        let log_weights: Vec<f64> = labels.map(log_weight).collect();
        meter.spend(self.sweep_cost()).await;
        let log_total = log_sum_exp(&log_weights);
        log_weights.iter().map(|log_weight| log_weight - log_total).collect()
    }

    /// Goes on from one particle's past, and gives so many rows. Each is the mean of v after a few sweeps that
    /// start on the row before. Gaussian units pass `noise` times their own noise on to the next row's past: with
    /// none, motion dies away.
    pub async fn continuation(
        &self,
        at: &Weights,
        mut state: States,
        (rows, noise): (usize, f32),
        draws: Draws,
        meter: &Meter,
    ) -> Vec<Vec<f32>> {
        const SWEEPS: usize = 10;

        let (visible, drawn, mut made) = (self.visible, self.drawn(), Vec::new());
        for row in 0..rows {
            state.units[..visible].fill(f32::NAN);
            let (given, mut means) = (self.guess(&mut state), Vec::new());
            for sweep in 0..SWEEPS {
                means = self.sweep_missing(at, &given, &mut state, draws.at(row).at(sweep));
            }
            // Bits are passed on as drawn, since a past of probabilities is unlike any in the data.
            let mut next = state.units[..visible].to_vec();
            if self.gaussian {
                for (unit, (next, mean)) in next.iter_mut().zip(&mut means).enumerate() {
                    let (drawn_noise, middle, reach) =
                        (*next - *mean, self.means[unit], REACH * self.sds[unit]);
                    *mean = mean.max(middle - reach).min(middle + reach);
                    *next = *mean + noise * drawn_noise;
                }
            }
            state.units.copy_within(drawn..drawn + self.context() - visible, drawn + visible);
            state.units[drawn..drawn + visible].copy_from_slice(&next);
            made.push(self.cells(if self.gaussian { &means } else { &next }));
            meter.spend(SWEEPS as f64 * self.sweep_cost()).await;
        }
        made
    }
}
