//! Exact answers. What only some models can do is a trait of its own.

pub mod binned;
mod boltzmann;
mod boltzmann_anneal;
pub mod extended;
mod layer_sum;
pub mod mean_field;
pub mod quadrature;
mod rbm;
mod rbm_anneal;
mod rbm_chain;

use crate::math::summary::add_scaled;
use crate::math::{BitMatrix, Draws, Meter};
use crate::model::{Diverged, Model};

/// A model whose expectations can be computed without sampling.
pub trait Exact: Model {
    /// Rough operations for one expectation or normaliser.
    fn exact_cost(&self) -> f64;

    /// The mean of -dE/dθ under the model.
    fn expected_statistics(&self, theta: &[f64]) -> Result<Vec<f64>, Diverged>;

    /// [`Model::add_statistics`] for clamped particles, even where that would sample the hidden units.
    fn add_exact_statistics(
        &self,
        at: &Self::Weights,
        clamped: &mut Self::Particles,
        scale: f32,
        into: &mut [f32],
    ) {
        self.add_statistics(at, clamped, scale, into);
    }

    /// What that costs for each row, beyond a sweep.
    fn exact_row_cost(&self) -> f64 {
        0.0
    }
}

/// A model of binary data that is normalised by listing states.
pub trait Enumerate: Exact<Rows = BitMatrix> {
    /// The most that `enumerated_units` may be, on request.
    const MAX_ENUMERATED: usize;

    /// Sums run over two to the power of this many states.
    fn enumerated_units(&self) -> usize;

    fn log_z(&self, theta: &[f64], meter: &Meter) -> impl Future<Output = f64>;

    /// log p(v) + log Z for each row.
    fn log_weights(&self, theta: &[f64], rows: &BitMatrix, meter: &Meter) -> impl Future<Output = Vec<f64>>;

    /// Independent draws of the visible units.
    fn samples(
        &self,
        theta: &[f64],
        count: usize,
        draws: Draws,
        meter: &Meter,
    ) -> impl Future<Output = BitMatrix>;
}

/// The operations in one exact step of a chain that is still worth following: about 28 units in all.
pub const MAX_TRANSITION_COST: f64 = 1.5e9;

/// A model whose Gibbs chain can be followed as a distribution over all its states.
pub trait Transition: Exact {
    type Chain: ExactChain<Self::Rows>;

    /// Rough operations for one [`ExactChain::step`]; infinite if the states cannot be held.
    fn transition_cost(&self) -> f64;

    fn chain(&self, theta: &[f64]) -> Self::Chain;
}

/// The Gibbs chain of a frozen model. A distribution is a list of probabilities, one for each state.
pub trait ExactChain<Rows> {
    fn stationary(&self) -> Vec<f64>;

    /// The distribution of a chain that starts on one of these rows.
    fn start(&self, data: &Rows, rows: &[u32]) -> Vec<f64>;

    /// The distribution one sweep later. It is linear, so the argument may be any vector.
    fn step(&self, distribution: &[f64], meter: &Meter) -> impl Future<Output = Vec<f64>>;

    /// The mean of -dE/dθ under a distribution.
    fn statistics(&self, distribution: &[f64]) -> Vec<f64>;

    fn steps(&self, mut distribution: Vec<f64>, count: u32, meter: &Meter) -> impl Future<Output = Vec<f64>> {
        async move {
            for _ in 0..count {
                distribution = self.step(&distribution, meter).await;
            }
            distribution
        }
    }

    /// The statistics of `a` minus those of `b`.
    fn contrast(&self, a: &[f64], b: &[f64]) -> Vec<f64> {
        let mut difference = a.to_vec();
        add_scaled(&mut difference, -1.0, b);
        self.statistics(&difference)
    }
}

/// A model with a path of distributions p_β, from a base that can be sampled (β = 0) to itself (β = 1).
pub trait Anneal: Model {
    type Base;

    fn base(&self) -> Self::Base;

    fn base_log_z(&self, base: &Self::Base) -> f64;

    fn base_samples(&self, base: &Self::Base, count: usize, draws: Draws) -> Self::Particles;

    /// Adds log p*_to - log p*_from to each particle's weight, then moves it by a reversible step that
    /// keeps p_to.
    fn anneal(
        &self,
        ends: (&Self::Base, &Self::Weights),
        from_and_to: (f32, f32),
        particles: &mut Self::Particles,
        draws: Draws,
        log_weights: &mut [f64],
    );
}

/// The indices of a number's one bits, ascending.
pub fn ones(state: usize) -> impl Iterator<Item = usize> + Clone {
    (0..(usize::BITS - state.leading_zeros()) as usize).filter(move |unit| state >> unit & 1 == 1)
}
