//! Parallel tempering (Desjardins and others, 2010): hot chains cross between modes easily, and swaps
//! carry their states down a ladder of temperatures to the cold chains, which give the model term.

use super::{Rule, Step};
use crate::math::{Draws, Purpose};
use crate::model::{Diverged, Model};
use crate::sampler::Sampler;

pub struct Tempering<M: Model> {
    pub sampler: Box<dyn Sampler<M>>,
    pub chains: usize,
    /// Inverse temperatures, falling from 1.
    pub betas: Vec<f32>,
    /// Take every particle from one ladder in turn, instead of one from each of many.
    pub shared_ladder: bool,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Ladders<Particles> {
    /// A batch for each temperature, with a particle for each ladder.
    levels: Vec<Particles>,
    #[serde(skip)]
    energies: Vec<Vec<f64>>,
    #[serde(skip)]
    accepted: Vec<usize>,
}

impl<M: Model> Rule<M> for Tempering<M> {
    type Memory = Ladders<M::Particles>;

    fn gradient(
        &self,
        step: &mut Step<M>,
        memory: &mut Self::Memory,
        gradient: &mut [f32],
    ) -> Result<(), Diverged> {
        step.add_data_term(gradient);
        let (ladders, turns) = if self.shared_ladder { (1, self.chains) } else { (self.chains, 1) };
        memory.levels.resize_with(self.betas.len(), Default::default);
        memory.energies.resize_with(self.betas.len(), Vec::new);
        for turn in 0..turns {
            for ((chains, energies), &beta) in
                memory.levels.iter_mut().zip(&mut memory.energies).zip(&self.betas)
            {
                step.ensure_chains(ladders, chains);
                step.run_chains(&*self.sampler, step.weights, beta, chains);
                energies.resize(ladders, 0.0);
                step.model.energy(step.weights, chains, energies);
            }
            let pairs = self.betas.len() - 1;
            for level in (0..pairs).step_by(2).chain((1..pairs).step_by(2)) {
                self.swap(step, memory, level, step.draws(Purpose::Swap).at(turn).at(level));
            }
            step.model.add_statistics(
                step.weights,
                &mut memory.levels[0],
                -1.0 / self.chains as f32,
                gradient,
            );
        }
        Ok(())
    }

    fn sweeps_per_step(&self, batch: usize) -> f64 {
        self.betas.len() as f64 * self.chains as f64 / batch as f64
    }
}

impl<M: Model> Tempering<M> {
    /// Neighbours swap with probability min(1, exp((β - β′)(E - E′))).
    fn swap(&self, step: &mut Step<M>, ladders: &mut Ladders<M::Particles>, level: usize, draws: Draws) {
        let (Some([cold, hot]), Some([cold_energies, hot_energies])) =
            (ladders.levels[level..].first_chunk_mut(), ladders.energies[level..].first_chunk_mut())
        else {
            return;
        };
        let gap = f64::from(self.betas[level]) - f64::from(self.betas[level + 1]);
        ladders.accepted.clear();
        for (ladder, (cold_energy, hot_energy)) in
            cold_energies.iter_mut().zip(hot_energies.iter_mut()).enumerate()
        {
            let log_ratio = gap * (*cold_energy - *hot_energy);
            if log_ratio >= 0.0 || draws.at(ladder).uniform() < libm::exp(log_ratio) {
                std::mem::swap(cold_energy, hot_energy);
                ladders.accepted.push(ladder);
            }
        }
        step.model.exchange(cold, hot, &ladders.accepted);
        step.observer.swapped(level, cold_energies.len(), &ladders.accepted);
    }
}
