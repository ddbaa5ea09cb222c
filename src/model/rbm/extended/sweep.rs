//! The conditional distributions, and the Gibbs sweep that they make.

use super::product::{Strided, Target};
use super::{Extended, States, Weights};
use crate::math::summary::widen;
use crate::math::{BLOCK, Block, Draws, UnitDraws, kernels, log_sum_exp};
use crate::model::Model;

/// Turns a layer's inputs into its probabilities at inverse temperature `beta`, and perhaps draws its bits.
fn activate(inputs: &mut [f32], beta: f32, drawn: Option<(&mut [f32], UnitDraws)>) {
    let mut means: Vec<Block> =
        inputs.chunks(BLOCK).map(|inputs| Block::from_slice(inputs).scaled(beta)).collect();
    kernels::sigmoid_each(&mut means);
    inputs.chunks_mut(BLOCK).zip(&means).for_each(|(inputs, means)| means.copy_to(inputs));
    if let Some((units, draws)) = drawn {
        for (slab, (units, &means)) in units[..inputs.len()].chunks_mut(BLOCK).zip(&means).enumerate() {
            Block::from_bits(kernels::sample(means, draws, slab)).copy_to(units);
        }
    }
}

impl Extended {
    /// p(h|v), a row for each particle.
    pub fn hidden_means(&self, at: &Weights, states: &States) -> Vec<f32> {
        let mut means = self.hidden_inputs(at, states);
        activate(&mut means, 1.0, None);
        means
    }

    /// Draws h, and then v and y, under exp(-βE). Gives the means that v and y were drawn from.
    pub fn sweep(&self, at: &Weights, beta: f32, states: &mut States, draws: Draws) -> Vec<f32> {
        let (count, hidden, drawn) = (self.count(states), self.hidden, self.drawn());
        let mut inputs = self.hidden_inputs(at, states);
        states.hidden.resize(inputs.len(), 0.0);
        for (chain, units) in states.hidden.chunks_exact_mut(hidden).enumerate() {
            activate(&mut inputs[chain * hidden..][..hidden], beta, Some((units, draws.at(0).units(chain))));
        }
        let mut means = self.biases(at, states);
        Strided { values: &states.hidden, rows: count, columns: hidden, stride: hidden }
            .multiply(&at.down, Target::whole(&mut means, drawn));
        for (chain, units) in states.units.chunks_exact_mut(self.width()).enumerate() {
            let (visible, labels) = means[chain * drawn..][..drawn].split_at_mut(self.visible);
            if self.gaussian {
                let (noise, sd) = (draws.at(1).at(chain), 1.0 / beta.sqrt());
                for (pair, (units, means)) in units.chunks_mut(2).zip(visible.chunks(2)).enumerate() {
                    for ((unit, mean), normal) in
                        units.iter_mut().zip(means).zip(noise.at(pair).normal_pair())
                    {
                        *unit = mean + sd * normal;
                    }
                }
            } else {
                activate(visible, beta, Some((units, draws.at(1).units(chain))));
            }
            if self.classes > 0 {
                labels.iter_mut().for_each(|input| *input *= beta);
                let log_weights = widen(labels);
                let (chosen, log_total) =
                    (draws.at(2).at(chain).choose(&log_weights), log_sum_exp(&log_weights));
                for (class, mean) in labels.iter_mut().enumerate() {
                    *mean = libm::exp(log_weights[class] - log_total) as f32;
                    units[self.visible + class] = f32::from(u8::from(class == chosen));
                }
            }
        }
        means
    }

    /// Starts each missing cell at its value in the row before, or else at its mean, rounded for a bit: from
    /// fractional values the chain tends to stick with too many units on. Gives the units as they were.
    pub fn guess(&self, states: &mut States) -> Vec<f32> {
        let given = states.units.clone();
        for units in states.units.chunks_exact_mut(self.width()) {
            for unit in 0..self.drawn() {
                if units[unit].is_nan() {
                    units[unit] = match unit < self.visible {
                        true if self.past > 0 => units[self.drawn() + unit],
                        true if !self.gaussian => f32::from(u8::from(self.means[unit] > 0.5)),
                        _ => self.means[unit],
                    };
                }
            }
        }
        given
    }

    /// A sweep that moves only the units that are NaN in `given`.
    pub fn sweep_missing(&self, at: &Weights, given: &[f32], states: &mut States, draws: Draws) -> Vec<f32> {
        let means = self.sweep(at, 1.0, states, draws);
        for (unit, &given) in states.units.iter_mut().zip(given) {
            *unit = if given.is_nan() { *unit } else { given };
        }
        means
    }
}
