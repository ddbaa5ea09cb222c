//! The update that every rule shares: Δ ← momentum·Δ + rate·g - decay·θ, and θ ← θ + Δ. Adam first rescales g.

use super::adam::Adam;
use super::bounds::{LARGEST, SMALLEST, flush};
use crate::math::splat;
use crate::model::Diverged;
use serde::Deserialize;
use wide::f32x4;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Schedule {
    Constant,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Sgd,
    Adam,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Optimiser {
    #[serde(rename = "optimiser")]
    pub method: Method,
    pub rate: f64,
    pub schedule: Schedule,
    pub momentum: f64,
    pub weight_decay: f64,
    pub decay_biases: bool,
}

/// What the optimiser keeps between updates. Each part is empty until it is first used.
#[derive(Clone, Default)]
pub(super) struct OptimiserState {
    /// The last Δ.
    velocity: Vec<f32>,
    adam: Adam,
}

impl Optimiser {
    /// The vectors as long as θ that it keeps, beside the last step.
    pub fn parameter_copies(&self) -> usize {
        match self.method {
            Method::Sgd => 0,
            Method::Adam => 3,
        }
    }

    /// `progress` is the share of the run's updates that have been made.
    pub fn rate_at(&self, progress: f64) -> f32 {
        match self.schedule {
            Schedule::Constant => self.rate as f32,
            Schedule::Linear => (self.rate * (1.0 - progress).max(0.0)) as f32,
        }
    }

    /// Moves `state` on, and writes θ + Δ to `next`. The first `weights` parameters are not biases.
    pub(super) fn apply(
        &self,
        progress: f64,
        weights: usize,
        (theta, gradient): (&[f32], &[f32]),
        state: &mut OptimiserState,
        next: &mut [f32],
    ) -> Result<(), Diverged> {
        let OptimiserState { velocity, adam } = state;
        let gradient = match self.method {
            Method::Sgd => gradient,
            Method::Adam => adam.direction(gradient)?,
        };
        velocity.resize(theta.len(), 0.0);
        let (rate, momentum, decay) =
            (self.rate_at(progress), self.momentum as f32, self.weight_decay as f32);
        let mut bounded = true;
        for (part, decay) in
            [(0..weights, decay), (weights..theta.len(), if self.decay_biases { decay } else { 0.0 })]
        {
            let inputs = (&theta[part.clone()], &gradient[part.clone()]);
            bounded &= descend([momentum, rate, decay], inputs, &mut velocity[part.clone()], &mut next[part]);
        }
        if bounded { Ok(()) } else { Err(Diverged::Overflow) }
    }
}

/// Four parameters at a time, then the rest singly. Returns whether all stay within bounds.
#[inline(never)]
fn descend(
    [momentum, rate, decay]: [f32; 3],
    (theta, gradient): (&[f32], &[f32]),
    velocity: &mut [f32],
    next: &mut [f32],
) -> bool {
    let flush_four = |values: f32x4| values & !values.abs().simd_lt(splat(SMALLEST));
    let mut within = f32x4::ZERO.simd_le(f32x4::ZERO);
    let inputs = theta.as_chunks::<4>().0.iter().zip(gradient.as_chunks::<4>().0);
    let outputs = velocity.as_chunks_mut::<4>().0.iter_mut().zip(next.as_chunks_mut::<4>().0);
    for ((&theta, &gradient), (velocity, next)) in inputs.zip(outputs) {
        let theta = f32x4::from_array(theta);
        let step = flush_four(
            splat(momentum) * f32x4::from_array(*velocity) + splat(rate) * f32x4::from_array(gradient)
                - splat(decay) * theta,
        );
        let moved = flush_four(theta + step);
        within &= moved.abs().simd_le(splat(LARGEST));
        (*velocity, *next) = (step.to_array(), moved.to_array());
    }
    let mut bounded = within.all();
    for i in theta.len() / 4 * 4..theta.len() {
        velocity[i] = flush(momentum * velocity[i] + rate * gradient[i] - decay * theta[i]);
        next[i] = flush(theta[i] + velocity[i]);
        bounded &= next[i].abs() <= LARGEST;
    }
    bounded
}
