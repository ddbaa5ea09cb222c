//! The inner loop of the optimiser.

use super::dispatch::return_if_wide;
use super::reference::{LARGEST, SMALLEST, flush};
use super::{BLOCK, splat};
use wide::f32x4;

/// Δ ← momentum·Δ + rate·g - decay·θ, and θ + Δ.
#[derive(Clone, Copy, Debug)]
pub struct Descent {
    pub momentum: f32,
    pub rate: f32,
    pub decay: f32,
}

impl Descent {
    /// Moves `velocity` on, and writes θ + Δ to `next`. Returns whether all stay within bounds.
    pub fn apply(self, (theta, gradient): (&[f32], &[f32]), velocity: &mut [f32], next: &mut [f32]) -> bool {
        let Self { momentum, rate, decay } = self;
        let mut bounded = by_blocks([momentum, rate, decay], (theta, gradient), velocity, next);
        for i in theta.len() / BLOCK * BLOCK..theta.len() {
            velocity[i] = flush(momentum * velocity[i] + rate * gradient[i] - decay * theta[i]);
            next[i] = flush(theta[i] + velocity[i]);
            bounded &= next[i].abs() <= LARGEST;
        }
        bounded
    }
}

/// Leaves the last few alone.
#[inline(never)]
fn by_blocks(
    factors: [f32; 3],
    (theta, gradient): (&[f32], &[f32]),
    velocity: &mut [f32],
    next: &mut [f32],
) -> bool {
    return_if_wide!(lanes::descend(factors, (theta, gradient), velocity, next));
    let ([momentum, rate, decay], theta) = (factors, &theta[..theta.len() / BLOCK * BLOCK]);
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
    within.all()
}
