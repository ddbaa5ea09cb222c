//! The update that every rule shares: Δ ← momentum·Δ + rate·g - decay·θ, and θ ← θ + Δ. Adam first rescales g.

use super::adam::Adam;
use crate::math::Descent;
use crate::model::Diverged;
use serde::{Deserialize, Serialize};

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
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct OptimiserState {
    /// The last Δ.
    pub velocity: Vec<f32>,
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

    /// For the weights, and for the biases.
    pub(super) fn descents(&self, progress: f64) -> [Descent; 2] {
        let (rate, momentum, decay) =
            (self.rate_at(progress), self.momentum as f32, self.weight_decay as f32);
        [decay, if self.decay_biases { decay } else { 0.0 }].map(|decay| Descent { momentum, rate, decay })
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
        let mut bounded = true;
        for (part, descent) in [0..weights, weights..theta.len()].into_iter().zip(self.descents(progress)) {
            let inputs = (&theta[part.clone()], &gradient[part.clone()]);
            bounded &= descent.apply(inputs, &mut velocity[part.clone()], &mut next[part]);
        }
        if bounded { Ok(()) } else { Err(Diverged::Overflow) }
    }
}
