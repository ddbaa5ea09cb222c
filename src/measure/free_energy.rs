//! Free energies F = ⟨E⟩ - H, exact and variational, in nats.
//!
//! F∞ = -log Z belongs to the model. F₀ belongs to P_D(v)p(h|v), so its entropy includes the data's.

use super::likelihood::{best_possible, log_likelihood};
use crate::infer::Enumerate;
use crate::infer::mean_field::{Approximation, Family, MeanField};
use crate::math::summary::{dot, extent, spread};
use crate::math::{BitMatrix, Meter};
use crate::model::Diverged;
use crate::model::boltzmann::Boltzmann;

/// F̃∞ is the lowest that descent finds from at most this many rows.
const MAX_STARTS: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct FreeEnergy {
    pub energy: f64,
    pub entropy: f64,
}

impl FreeEnergy {
    pub fn value(self) -> f64 {
        self.energy - self.entropy
    }

    pub fn minus(self, other: Self) -> Self {
        Self { energy: self.energy - other.energy, entropy: self.entropy - other.entropy }
    }

    fn add(&mut self, share: f64, other: Self) {
        (self.energy, self.entropy) =
            (self.energy + share * other.energy, self.entropy + share * other.entropy);
    }

    pub fn of(approximation: &dyn Approximation, q: &[f64], theta: &[f64]) -> Self {
        Self { energy: approximation.energy(q, theta), entropy: approximation.entropy(q) }
    }
}

/// F₀ and F∞. The entropies follow from the normalisers, so it needs no sum over both layers.
pub async fn exact(
    model: &impl Enumerate,
    theta: &[f32],
    data: &BitMatrix,
    meter: &Meter,
) -> Result<[FreeEnergy; 2], Diverged> {
    let wide = crate::math::summary::widen(theta);
    let clamped_energy = -dot(&wide, &super::bias::data_term(model, theta, data)?);
    let clamped = -log_likelihood(model, &wide, data, 0.0, meter).await + best_possible(data);
    let free_energy = -dot(&wide, &model.expected_statistics(&wide)?);
    let log_z = model.log_z(&wide, meter).await;
    Ok([
        FreeEnergy { energy: clamped_energy, entropy: clamped_energy - clamped },
        FreeEnergy { energy: free_energy, entropy: free_energy + log_z },
    ])
}

/// KL(P_D‖p) by three routes that share only the list of energies.
pub struct ThreeWays {
    /// The best possible log-likelihood minus the model's.
    pub likelihood_gap: f64,
    /// Σ P_D log(P_D / p), with p the joint distribution summed over the hidden units.
    pub divergence: f64,
    /// F₀ - F∞, from mean energies and -Σ p log p.
    pub contrastive: f64,
}

pub async fn three_ways(machine: &Boltzmann, theta: &[f64], data: &BitMatrix, meter: &Meter) -> ThreeWays {
    let (joint, matrix) = (machine.joint(theta), machine.matrix(theta));
    let (mut divergence, mut clamped) = (0.0, FreeEnergy::default());
    for (row, count) in data.distinct_rows() {
        let share = count as f64 / data.rows() as f64;
        let marginal: f64 =
            joint.probabilities[data.row(row)[0] as usize..].iter().step_by(1 << machine.visible).sum();
        divergence += share * libm::log(share / marginal);
        let (posterior, visible_term) = machine.posterior(&matrix, data, row);
        clamped.add(
            share,
            FreeEnergy {
                energy: posterior.mean_energy() - visible_term,
                entropy: posterior.entropy() - libm::log(share),
            },
        );
        meter.spend(100.0 * posterior.probabilities.len() as f64).await;
    }
    let free = FreeEnergy { energy: joint.mean_energy(), entropy: joint.entropy() };
    let likelihood_gap = best_possible(data)
        - log_likelihood(machine, theta, data, machine.log_z(theta, meter).await, meter).await;
    ThreeWays { likelihood_gap, divergence, contrastive: clamped.minus(free).value() }
}

/// What one family makes of a frozen model.
pub struct Relaxation {
    /// The mean over rows of F̃ after each sweep, from the clamped solution on. It leaves out the data's entropy.
    pub by_sweep: Vec<FreeEnergy>,
    /// For each sweep, the least that any row's F̃ has fallen.
    pub least_fall: Vec<f64>,
    /// F̃₀, with the data's entropy.
    pub clamped: FreeEnergy,
    /// F̃∞.
    pub free: FreeEnergy,
}

pub async fn relaxation(
    model: &impl MeanField,
    theta: &[f64],
    family: Family,
    data: &BitMatrix,
    sweeps: usize,
    meter: &Meter,
) -> Relaxation {
    let (approximation, patterns) = (model.approximation(theta, family), data.distinct_rows());
    let (mut by_sweep, mut least_fall) =
        (vec![FreeEnergy::default(); sweeps + 1], vec![f64::INFINITY; sweeps + 1]);
    for &(row, count) in &patterns {
        let mut q = approximation.clamped(data, row);
        let start = FreeEnergy::of(&*approximation, &q, theta);
        for (mean, least) in by_sweep.iter_mut().zip(&mut least_fall) {
            let now = FreeEnergy::of(&*approximation, &q, theta);
            mean.add(count as f64 / data.rows() as f64, now);
            *least = least.min(start.value() - now.value());
            approximation.sweep(&mut q);
            meter.spend(10.0 * model.sweep_cost()).await;
        }
    }
    let mut ends = Vec::new();
    for pattern in spread(patterns.len(), MAX_STARTS) {
        let mut q = approximation.clamped(data, patterns[pattern].0);
        approximation.relax(&mut q);
        ends.push(FreeEnergy::of(&*approximation, &q, theta));
        meter.spend(200.0 * model.sweep_cost()).await;
    }
    let lowest = extent(ends.iter().map(|end| end.value())).0;
    let free = ends.into_iter().find(|end| end.value() == lowest).unwrap_or_default();
    let clamped = FreeEnergy { entropy: by_sweep[0].entropy - best_possible(data), ..by_sweep[0] };
    Relaxation { by_sweep, least_fall, clamped, free }
}
