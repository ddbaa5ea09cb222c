//! Variational CD (sections 2.5 and 3 of Turner's notes): both terms come from a tractable Q, without noise.

use super::{Rule, Step};
use crate::infer::mean_field::{Family, MeanField};
use crate::math::summary::widen;
use crate::model::Diverged;

pub struct Variational {
    pub family: Family,
    /// Follow F̃₀ - F̃∞, with one free Q that is kept between updates and relaxed to convergence. Otherwise
    /// follow F̃₀ - F̃_k, freeing each row's own Q for k sweeps.
    pub converged: bool,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct FreeField(Option<Vec<f64>>);

impl<M: MeanField> Rule<M> for Variational {
    type Memory = FreeField;

    fn gradient(
        &self,
        step: &mut Step<M>,
        free: &mut FreeField,
        gradient: &mut [f32],
    ) -> Result<(), Diverged> {
        let theta = widen(step.theta);
        let approximation = step.model.approximation(&theta, self.family);
        let (mut sums, share) = (vec![0.0; theta.len()], 1.0 / step.rows.len() as f64);
        for &row in step.rows {
            let mut q = approximation.clamped(step.data, row as usize);
            approximation.add_statistics(&q, share, &mut sums);
            if !self.converged {
                (0..step.k).for_each(|_| approximation.sweep(&mut q));
                approximation.add_statistics(&q, -share, &mut sums);
            }
        }
        if self.converged {
            let q = free.0.get_or_insert_with(|| approximation.clamped(step.data, step.rows[0] as usize));
            approximation.relax(q);
            approximation.add_statistics(q, -1.0, &mut sums);
        }
        gradient.iter_mut().zip(sums).for_each(|(gradient, sum)| *gradient = sum as f32);
        Ok(())
    }

    /// A sweep of the means counts as one of the chains. One Q's relaxation counts as none.
    fn sweeps_per_step(&self, _batch: usize) -> f64 {
        f64::from(u8::from(!self.converged))
    }
}
