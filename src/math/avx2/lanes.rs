//! Kernels that treat each number by itself, and a dense layer.

use super::pair::{block, pair, plus};
use crate::math::reference::{
    ALMOST_ONE, EXP2, LARGEST, LARGEST_EXPONENT, MULTIPLIERS, ROUNDER, SMALLEST, UNIT_STRIDE,
};
use crate::math::{BLOCK, BitMatrix, Block, UnitDraws};
use bytemuck::cast;
use std::arch::x86_64::*;
use std::arch::x86_64::{
    _mm256_add_ps as add, _mm256_mul_ps as mul, _mm256_set1_ps as splat, _mm256_sub_ps as sub,
};

/// 1 + e^-x.
#[inline]
#[target_feature(enable = "avx2,fma,popcnt")]
fn one_plus_decay(x: __m256) -> __m256 {
    let exponent = mul(x, splat(-std::f32::consts::LOG2_E));
    let exponent = _mm256_min_ps(_mm256_max_ps(exponent, splat(-LARGEST_EXPONENT)), splat(LARGEST_EXPONENT));
    let rounded = add(exponent, splat(ROUNDER));
    let fraction = sub(exponent, sub(rounded, splat(ROUNDER)));
    let mut power = splat(EXP2[0]);
    for &coefficient in &EXP2[1..] {
        power = add(mul(power, fraction), splat(coefficient));
    }
    add(splat(1.0), cast(_mm256_add_epi32(cast(power), _mm256_slli_epi32::<23>(cast(rounded)))))
}

#[target_feature(enable = "avx2,fma,popcnt")]
pub fn sigmoid_each(blocks: &mut [Block]) {
    for inputs in blocks {
        let [low, high] = pair(*inputs);
        *inputs = block([
            _mm256_div_ps(splat(1.0), one_plus_decay(low)),
            _mm256_div_ps(splat(1.0), one_plus_decay(high)),
        ]);
    }
}

#[target_feature(enable = "avx2,fma,popcnt")]
pub fn sample_each(
    means: &[Block],
    draws: &[UnitDraws],
    (first, slab): (usize, usize),
    into: &mut BitMatrix,
) {
    let (inside, stride, quarters) = into.quarters_mut(first, slab);
    let steps: [__m256i; 2] = cast(std::array::from_fn::<_, BLOCK, _>(|lane| {
        ((BLOCK * slab + lane) as u32).wrapping_mul(UNIT_STRIDE)
    }));
    let all = |x: u32| _mm256_set1_epi32(x as i32);
    for ((&means, draws), quarter) in means.iter().zip(draws).zip(quarters.iter_mut().step_by(stride)) {
        let half = |half: usize| {
            let x = _mm256_add_epi32(all(draws.offset), steps[half]);
            let x = _mm256_mullo_epi32(_mm256_xor_si256(x, _mm256_srli_epi32::<16>(x)), all(MULTIPLIERS[0]));
            let x = _mm256_xor_si256(x, all(draws.key));
            let x = _mm256_mullo_epi32(_mm256_xor_si256(x, _mm256_srli_epi32::<15>(x)), all(MULTIPLIERS[1]));
            let uniform =
                sub(cast(_mm256_or_si256(_mm256_srli_epi32::<9>(x), all(1f32.to_bits()))), splat(ALMOST_ONE));
            _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(uniform, pair(means)[half])) as u16
        };
        *quarter = (half(0) | half(1) << 8) & inside;
    }
}

#[target_feature(enable = "avx2,fma,popcnt")]
pub fn descend(
    [momentum, rate, decay]: [f32; 3],
    (theta, gradient): (&[f32], &[f32]),
    velocity: &mut [f32],
    next: &mut [f32],
) -> bool {
    let size = |x| _mm256_andnot_ps(splat(-0.0), x);
    let flush = |x| _mm256_andnot_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(size(x), splat(SMALLEST)), x);
    let mut outside = _mm256_setzero_ps();
    let inputs = theta.as_chunks::<8>().0.iter().zip(gradient.as_chunks::<8>().0);
    let outputs = velocity.as_chunks_mut::<8>().0.iter_mut().zip(next.as_chunks_mut::<8>().0);
    for ((&theta, &gradient), (velocity, next)) in inputs.zip(outputs) {
        let pushed = add(mul(splat(momentum), cast(*velocity)), mul(splat(rate), cast(gradient)));
        let step = flush(sub(pushed, mul(splat(decay), cast(theta))));
        let moved = flush(add(cast(theta), step));
        outside = _mm256_or_ps(outside, _mm256_cmp_ps::<_CMP_NLE_UQ>(size(moved), splat(LARGEST)));
        (*velocity, *next) = (cast(step), cast(moved));
    }
    _mm256_movemask_ps(outside) == 0
}

/// Four rows at a time. The last row stands in for those beyond it.
#[target_feature(enable = "avx2,fma,popcnt")]
pub fn multiply(weights: &[f32], bias: &[f32], inputs: &[Block], into: &mut [Block]) {
    let (width, last) = (inputs.len(), into.len() - 1);
    for first in (0..into.len()).step_by(4) {
        let rows = [first, last.min(first + 1), last.min(first + 2), last.min(first + 3)];
        let (mut sums, mut factors) = ([[splat(0.0); 2]; 4], [weights; 4]);
        for (index, row) in rows.into_iter().enumerate() {
            sums[index] = [splat(bias.get(row).copied().unwrap_or(0.0)); 2];
            factors[index] = &weights[row * width..][..width];
        }
        for (column, &input) in inputs.iter().enumerate() {
            let [low, high] = pair(input);
            for index in 0..4 {
                let factor = splat(factors[index][column]);
                sums[index] = plus(sums[index], [mul(low, factor), mul(high, factor)]);
            }
        }
        for (row, sum) in rows.into_iter().zip(sums) {
            into[row] = block(sum);
        }
    }
}
