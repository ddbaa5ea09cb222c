//! Kernels that treat each number by itself, and a dense layer.

use super::Simd;
use crate::math::reference::{
    ALMOST_ONE, EXP2, LARGEST, LARGEST_EXPONENT, MULTIPLIERS, ROUNDER, SMALLEST, UNIT_STRIDE,
};
use crate::math::{BLOCK, BitMatrix, Block, UnitDraws};
use bytemuck::cast;

/// 1 + e^-x.
#[inline(always)]
fn one_plus_decay<S: Simd>(cpu: S, x: S::Vector) -> S::Vector {
    let exponent = cpu.mul(x, cpu.splat(-std::f32::consts::LOG2_E));
    let exponent = cpu.min(cpu.max(exponent, cpu.splat(-LARGEST_EXPONENT)), cpu.splat(LARGEST_EXPONENT));
    let rounded = cpu.add(exponent, cpu.splat(ROUNDER));
    let fraction = cpu.sub(exponent, cpu.sub(rounded, cpu.splat(ROUNDER)));
    let mut power = cpu.splat(EXP2[0]);
    for &coefficient in &EXP2[1..] {
        power = cpu.add(cpu.mul(power, fraction), cpu.splat(coefficient));
    }
    cpu.add(cpu.splat(1.0), cpu.add_bits(power, cpu.shift_left(rounded, cpu.splat_bits(23))))
}

#[inline(always)]
pub fn sigmoid_each<S: Simd>(cpu: S, blocks: &mut [Block]) {
    for inputs in blocks {
        *inputs = cpu.block(cpu.div(cpu.splat(1.0), one_plus_decay(cpu, cpu.load(inputs))));
    }
}

/// Gives `each` a block's index, and 1 + e^-β|x| at both β.
#[inline(always)]
pub fn softplus_tails<S: Simd>(
    cpu: S,
    inputs: &[Block],
    (from, to): (f32, f32),
    mut each: impl FnMut(usize, Block, Block),
) {
    for (index, inputs) in inputs.iter().enumerate() {
        let size = cpu.abs(cpu.load(inputs));
        let before = one_plus_decay(cpu, cpu.mul(size, cpu.splat(from)));
        let after = one_plus_decay(cpu, cpu.mul(size, cpu.splat(to)));
        each(index, cpu.block(before), cpu.block(after));
    }
}

#[inline(always)]
pub fn sample_each<S: Simd>(
    cpu: S,
    means: &[Block],
    draws: &[UnitDraws],
    (first, slab): (usize, usize),
    into: &mut BitMatrix,
) {
    let (inside, stride, quarters) = into.quarters_mut(first, slab);
    let units: [u32; BLOCK] = std::array::from_fn(|lane| (BLOCK * slab + lane) as u32);
    let steps = cpu.mul_bits(cast(units), cpu.splat_bits(UNIT_STRIDE));
    for (row, (means, draws)) in means.iter().zip(draws).enumerate() {
        let x = cpu.add_bits(cpu.splat_bits(draws.offset), steps);
        let x = cpu.xor(x, cpu.shift_right(x, cpu.splat_bits(16)));
        let x = cpu.xor(cpu.mul_bits(x, cpu.splat_bits(MULTIPLIERS[0])), cpu.splat_bits(draws.key));
        let x = cpu.xor(x, cpu.shift_right(x, cpu.splat_bits(15)));
        let x = cpu.shift_right(cpu.mul_bits(x, cpu.splat_bits(MULTIPLIERS[1])), cpu.splat_bits(9));
        let uniform = cpu.sub(cpu.xor(x, cpu.splat(1.0)), cpu.splat(ALMOST_ONE));
        quarters[row * stride] = cpu.below(uniform, cpu.load(means)) & inside;
    }
}

#[inline(always)]
fn flush<S: Simd>(cpu: S, x: S::Vector) -> S::Vector {
    cpu.zero_if_below(x, cpu.abs(x), cpu.splat(SMALLEST))
}

#[inline(always)]
pub fn descend<S: Simd>(
    cpu: S,
    [momentum, rate, decay]: [f32; 3],
    (theta, gradient): (&[f32], &[f32]),
    velocity: &mut [f32],
    next: &mut [f32],
) -> bool {
    let mut within = u16::MAX;
    let inputs = theta.as_chunks::<BLOCK>().0.iter().zip(gradient.as_chunks::<BLOCK>().0);
    let outputs = velocity.as_chunks_mut::<BLOCK>().0.iter_mut().zip(next.as_chunks_mut::<BLOCK>().0);
    for ((&theta, &gradient), (velocity, next)) in inputs.zip(outputs) {
        let kept = cpu.mul(cpu.splat(momentum), cast(*velocity));
        let pushed = cpu.add(kept, cpu.mul(cpu.splat(rate), cast(gradient)));
        let step = flush(cpu, cpu.sub(pushed, cpu.mul(cpu.splat(decay), cast(theta))));
        let moved = flush(cpu, cpu.add(cast(theta), step));
        within &= cpu.below(cpu.abs(moved), cpu.splat(LARGEST.next_up()));
        (*velocity, *next) = (cast(step), cast(moved));
    }
    within == u16::MAX
}

#[inline(always)]
pub fn multiply<S: Simd>(cpu: S, weights: &[f32], bias: &[f32], inputs: &[Block], into: &mut [Block]) {
    if S::REGISTERS >= 32 && into.len() > 4 {
        multiply_by::<S, 8>(cpu, weights, bias, inputs, into);
    } else {
        multiply_by::<S, 4>(cpu, weights, bias, inputs, into);
    }
}

/// `N` rows at a time. The last row stands in for those beyond it.
#[inline(always)]
fn multiply_by<S: Simd, const N: usize>(
    cpu: S,
    weights: &[f32],
    bias: &[f32],
    inputs: &[Block],
    into: &mut [Block],
) {
    let (width, last) = (inputs.len(), into.len() - 1);
    for first in (0..into.len()).step_by(N) {
        let (mut sums, mut factors) = ([cpu.splat(0.0); N], [weights; N]);
        for index in 0..N {
            let row = last.min(first + index);
            sums[index] = cpu.splat(bias.get(row).copied().unwrap_or(0.0));
            factors[index] = &weights[row * width..][..width];
        }
        for (column, input) in inputs.iter().enumerate() {
            for index in 0..N {
                sums[index] =
                    cpu.add(sums[index], cpu.mul(cpu.load(input), cpu.splat(factors[index][column])));
            }
        }
        for index in 0..N {
            into[last.min(first + index)] = cpu.block(sums[index]);
        }
    }
}
