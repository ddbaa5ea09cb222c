//! The path from independent pixels to an RBM (Salakhutdinov and Murray, 2008). With a the base's biases,
//! log p*_β(v) = ((1 - β)a + βb)ᵀv + Σ softplus(β(c + Wv)).

use super::Anneal;
use crate::math::{BitMatrix, Draws, Packed, kernels, sigmoid, softplus};
use crate::model::rbm::{Layers, Rbm, Weights};

pub struct IndependentPixels {
    biases: Vec<f32>,
    packed: Packed,
}

impl Anneal for Rbm {
    type Base = IndependentPixels;

    fn base(&self) -> IndependentPixels {
        let (biases, mut packed) = (self.independent_biases(), Packed::default());
        packed.pack(&biases, self.visible);
        IndependentPixels { biases, packed }
    }

    fn base_log_z(&self, base: &IndependentPixels) -> f64 {
        let pixels: f64 = base.biases.iter().map(|&bias| softplus(bias.into())).sum();
        pixels + self.hidden as f64 * std::f64::consts::LN_2
    }

    fn base_samples(&self, base: &IndependentPixels, count: usize, draws: Draws) -> Layers {
        let means: Vec<f64> = base.biases.iter().map(|&bias| sigmoid(bias.into())).collect();
        let is_on = |row: usize, unit: usize| draws.at(row).at(unit).uniform() < means[unit];
        let mut particles = Layers::default();
        particles.change_visible(|visible| *visible = BitMatrix::from_fn(count, self.visible, is_on));
        particles
    }

    fn anneal(
        &self,
        (base, at): (&IndependentPixels, &Weights),
        (from, to): (f32, f32),
        particles: &mut Layers,
        draws: Draws,
        log_weights: &mut [f64],
    ) {
        let gap = |(unit, &bias): (usize, &f32)| f64::from(at.visible_bias(unit)) - f64::from(bias);
        let gaps: Vec<f64> = base.biases.iter().enumerate().map(gap).collect();
        for (log_weight, ones) in log_weights.iter_mut().zip(particles.visible_lists().iter()) {
            let gap: f64 = ones.iter().map(|&unit| gaps[usize::from(unit)]).sum();
            *log_weight += (f64::from(to) - f64::from(from)) * gap;
        }
        let (mut factors, mut changes) = (vec![1.0; log_weights.len()], Vec::new());
        particles.sample_hidden_with(at, draws.at(0), &mut |first, _, inputs| {
            changes.resize(inputs.len(), (0.0, 1.0));
            kernels::softplus_changes(inputs, (from, to), &mut changes);
            for (&(term, change), (log_weight, factor)) in
                changes.iter().zip(log_weights[first..].iter_mut().zip(&mut factors[first..]))
            {
                *log_weight += term;
                *factor *= change;
                if !(1e-200..1e200).contains(factor) {
                    *log_weight += libm::log(std::mem::replace(factor, 1.0));
                }
            }
            kernels::scale_each(inputs, to);
        });
        log_weights.iter_mut().zip(factors).for_each(|(log_weight, factor)| *log_weight += libm::log(factor));
        particles.sample_visible_between((&base.packed, at), to, draws.at(1));
    }
}
