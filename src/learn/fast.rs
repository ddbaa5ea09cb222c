//! Fast PCD (Tieleman and Hinton, 2009): the chains run under θ + θ_fast. The fast parameters learn
//! quickly and decay, so they raise the energy wherever the chains stay.

use super::bounds::within_bounds;
use super::{Rule, Step};
use crate::math::reference::flush;
use crate::model::{Diverged, Model};
use crate::sampler::Sampler;

pub struct FastPersistent<M: Model> {
    pub sampler: Box<dyn Sampler<M>>,
    pub chains: usize,
    pub fast_rate: f32,
    pub retention: f32,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct FastMemory<Weights: Default, Particles> {
    chains: Particles,
    fast: Vec<f32>,
    #[serde(skip)]
    combined: Vec<f32>,
    #[serde(skip)]
    weights: Weights,
}

impl<M: Model> Rule<M> for FastPersistent<M> {
    type Memory = FastMemory<M::Weights, M::Particles>;

    fn gradient(
        &self,
        step: &mut Step<M>,
        memory: &mut Self::Memory,
        gradient: &mut [f32],
    ) -> Result<(), Diverged> {
        let FastMemory { chains, fast, combined, weights } = memory;
        fast.resize(step.theta.len(), 0.0);
        combined.clear();
        combined.extend(step.theta.iter().zip(&*fast).map(|(slow, fast)| slow + fast));
        within_bounds(combined)?;
        step.model.load(combined, weights)?;

        step.add_data_term(gradient);
        step.ensure_chains(self.chains, chains);
        step.run_chains(&*self.sampler, weights, 1.0, chains);
        step.subtract_model_term(weights, chains, gradient);

        for (fast, gradient) in fast.iter_mut().zip(&*gradient) {
            *fast = flush(self.retention * *fast + self.fast_rate * gradient);
        }
        Ok(())
    }

    fn sweeps_per_step(&self, batch: usize) -> f64 {
        self.chains as f64 / batch as f64
    }
}
