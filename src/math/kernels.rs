//! The inner loops, four lanes at a time. Each gives the bits of its twin in [`super::reference`].
//!
//! Releases are optimised for size, so nothing here counts on the compiler to inline, unroll or vectorise.
//! Each pass is a short loop in a function of its own: V8 then keeps its constants in registers, and the
//! processor overlaps one block's sigmoid with the next, which the end of a list would interrupt.

use super::dispatch::return_if_wide;
use super::reference::{ALMOST_ONE, EXP2, LARGEST_EXPONENT, MULTIPLIERS, ROUNDER, UNIT_STRIDE};
use super::{BLOCK, BitMatrix, Block, Lists, UnitDraws, splat};
use bytemuck::cast;
use std::cell::Cell;
use std::hint::black_box;
use wide::{f32x4, u32x4};

/// A shorter slab stays in the cache anyway, and fewer lists need too little of a long one.
const MIN_ROWS_FETCHED: usize = 128;
const MIN_LISTS_FETCHING: usize = 8;

/// WebAssembly has no prefetch. One reading in order fills the cache sooner than scattered ones would.
#[inline(always)]
pub fn fetch(firsts_of_lines: impl Iterator<Item = f32>) {
    black_box(firsts_of_lines.fold(0, |seen, number| seen | number.to_bits()));
}

/// One slab at a time: the sums and loads of two do not fit x86's sixteen registers, and V8 spills them.
///
/// # Safety
/// Every item of `list` is below `rows.len()`.
#[inline(always)]
#[allow(unsafe_code)]
unsafe fn sum_unchecked(mut sum: Block, rows: &[Block], list: &[u16]) -> Block {
    for &row in list {
        // SAFETY: the caller's promise.
        sum = sum + unsafe { *rows.get_unchecked(usize::from(row)) };
    }
    sum
}

/// With binary states, a matrix product is a sum of rows. Fills `into` with `start` plus the rows of each
/// list, from list `first` on.
#[inline(never)]
#[allow(unsafe_code)]
pub fn sum_lists(start: &Block, rows: &[Block], lists: &Lists, first: usize, into: &mut [Block]) {
    assert!(lists.bound() <= rows.len());
    if rows.len() > MIN_ROWS_FETCHED && into.len() >= MIN_LISTS_FETCHING {
        fetch(rows.iter().map(|row| row.to_array()[0]));
    }
    for (sum, list) in into.iter_mut().zip(lists.starting_at(first)) {
        // SAFETY: every item of `lists` is below its bound, which has just been checked.
        *sum = unsafe { sum_unchecked(*start, rows, list) };
    }
}

/// Adds `scale` times the sum of each list's rows, from list `first` on, to the front of every `stride`
/// numbers of `into`, and to no more than `width` of them.
#[inline(never)]
#[allow(unsafe_code)]
pub fn add_lists(
    (rows, scale): (&[Block], f32),
    (lists, first): (&Lists, usize),
    into: &mut [f32],
    (stride, width): (usize, usize),
) {
    assert!(lists.bound() <= rows.len());
    for (numbers, list) in into.chunks_mut(stride).zip(lists.starting_at(first)) {
        if !list.is_empty() {
            // SAFETY: every item of `lists` is below its bound, which has just been checked.
            let sum = unsafe { sum_unchecked(Block::default(), rows, list) };
            sum.scaled(scale).add_to(&mut numbers[..width]);
        }
    }
}

/// Each subset's sum, for sixteen groups of four rows.
pub type SubsetSums = [Block; 256];

/// As [`sum_lists`] for the rows of `bits`, by the method of the Four Russians: with half the units on, it
/// makes half the additions. Its rounding differs, so measures use it and training does not.
#[inline(never)]
pub fn sum_by_fours(
    start: &Block,
    rows: &[Block],
    (bits, first): (&BitMatrix, usize),
    table: &mut SubsetSums,
    into: &mut [Block],
) {
    into.fill(*start);
    for (word, rows) in rows[..bits.columns().next_multiple_of(8)].chunks(64).enumerate() {
        for (sums, four) in table.as_chunks_mut().0.iter_mut().zip(rows.as_chunks().0) {
            for quarter in 0..4 {
                fill_subsets(four, quarter, sums);
            }
        }
        let bytes = rows.len() / 8;
        for (row, sum) in into.iter_mut().enumerate() {
            let (mut on, mut total) = (bits.row(first + row)[word], *sum);
            for byte in 0..bytes {
                let sum_of = |index: usize| table[index & 255];
                total = total
                    + (sum_of(32 * byte + (on as usize & 15))
                        + sum_of(32 * byte + 16 + (on as usize >> 4 & 15)));
                on >>= 8;
            }
            *sum = total;
        }
    }
}

/// A quarter of a block at a time, which fits the registers.
#[inline(always)]
fn fill_subsets([a, b, c, d]: &[Block; 4], quarter: usize, sums: &mut [Block; 16]) {
    let (a, b, c, d) = (a.0[quarter], b.0[quarter], c.0[quarter], d.0[quarter]);
    let mut fill = |subset: usize, low: f32x4| {
        (sums[subset].0[quarter], sums[subset + 4].0[quarter]) = (low, low + c);
        (sums[subset + 8].0[quarter], sums[subset + 12].0[quarter]) = (low + d, low + c + d);
    };
    fill(0, f32x4::ZERO);
    fill(1, a);
    fill(2, b);
    fill(3, a + b);
}

#[inline(always)]
const fn splat_bits(x: u32) -> u32x4 {
    u32x4::from_array([x, x, x, x])
}

/// e^-x.
#[inline(always)]
fn decay(x: f32x4) -> f32x4 {
    let limit = splat(LARGEST_EXPONENT);
    let exponent = (x * splat(-std::f32::consts::LOG2_E)).fast_max(-limit).fast_min(limit);
    let rounded = exponent + splat(ROUNDER);
    let fraction = exponent - (rounded - splat(ROUNDER));
    let [a, b, c, d, e, f] = EXP2;
    let power = (splat(a) * fraction + splat(b)) * fraction + splat(c);
    let power = ((power * fraction + splat(d)) * fraction + splat(e)) * fraction + splat(f);
    cast(cast::<_, u32x4>(power) + (cast::<_, u32x4>(rounded) << 23_u32))
}

#[inline(always)]
pub fn sigmoid(inputs: Block) -> Block {
    inputs.map(
        #[inline(always)]
        |x| f32x4::ONE / (f32x4::ONE + decay(x)),
    )
}

#[inline(never)]
pub fn sigmoid_each(blocks: &mut [Block]) {
    return_if_wide!(lanes::sigmoid_each(blocks));
    // Unsure whether the two overlap, the compiler loads a whole block before it stores any of it, and V8
    // then interleaves the four long chains of operations.
    let cells = Cell::from_mut(blocks).as_slice_of_cells();
    for (inputs, means) in cells.iter().zip(black_box(cells)) {
        means.set(sigmoid(inputs.get()));
    }
}

#[inline(never)]
pub fn scale_each(blocks: &mut [Block], scale: f32) {
    for block in blocks {
        *block = block.scaled(scale);
    }
}

/// Samples one slab of the rows of `into`, from row `first` on.
#[inline(never)]
pub fn sample_each(
    means: &[Block],
    draws: &[UnitDraws],
    (first, slab): (usize, usize),
    into: &mut BitMatrix,
) {
    return_if_wide!(lanes::sample_each(means, draws, (first, slab), into));
    let (inside, stride, quarters) = into.quarters_mut(first, slab);
    let count = means.len().min(draws.len()).min(quarters.len().div_ceil(stride));
    for row in 0..count {
        quarters[row * stride] = sample(means[row], draws[row], slab) & inside;
    }
}

/// Samples the sixteen units of a slab. Bit `i` of the result is unit `16 * slab + i`.
#[inline(always)]
pub fn sample(probabilities: Block, draws: UnitDraws, slab: usize) -> u16 {
    let first = splat_bits(draws.offset.wrapping_add(((BLOCK * slab) as u32).wrapping_mul(UNIT_STRIDE)));
    let [a, b, c, d] = probabilities.0;
    let low = sample_four(a, first, 0, draws.key) | sample_four(b, first, 4, draws.key);
    (low | sample_four(c, first, 8, draws.key) | sample_four(d, first, 12, draws.key)) as u16
}

#[inline(always)]
fn sample_four(probabilities: f32x4, first: u32x4, lane: u32, key: u32) -> u32 {
    let stride = |lane: u32| lane.wrapping_mul(UNIT_STRIDE);
    let x = first + u32x4::from_array([stride(lane), stride(lane + 1), stride(lane + 2), stride(lane + 3)]);
    let x = ((x ^ (x >> 16_u32)) * splat_bits(MULTIPLIERS[0])) ^ splat_bits(key);
    let x = (x ^ (x >> 15_u32)) * splat_bits(MULTIPLIERS[1]);
    let uniform = cast::<_, f32x4>(x >> 9_u32 | splat_bits(1f32.to_bits())) - splat(ALMOST_ONE);
    uniform.simd_lt(probabilities).to_bitmask() << lane
}

/// The sum of softplus(to * x) - softplus(from * x) over a block, as a term and a factor whose logarithm
/// completes it, so that one logarithm serves many blocks. Measures use it; training does not.
#[inline(always)]
pub fn softplus_change(inputs: Block, from: f32, to: f32) -> (f64, f64) {
    let tails = |beta: f32| {
        inputs.map(
            #[inline(always)]
            |x| f32x4::ONE + decay(x.abs() * splat(beta)),
        )
    };
    softplus_change_from_tails(inputs, (from, tails(from)), (to, tails(to)))
}

/// With each β comes 1 + e^-β|x|.
#[inline(always)]
fn softplus_change_from_tails(
    inputs: Block,
    (from, before): (f32, Block),
    (to, after): (f32, Block),
) -> (f64, f64) {
    let product =
        |Block([a, b, c, d]): Block| (a * b * (c * d)).to_array().into_iter().map(f64::from).product::<f64>();
    let [a, b, c, d] = inputs.map(|x| x.fast_max(f32x4::ZERO)).0;
    let positive: f64 = (a + b + (c + d)).to_array().into_iter().map(f64::from).sum();
    ((f64::from(to) - f64::from(from)) * positive, product(after) / product(before))
}

/// [`softplus_change`] of each block.
#[inline(never)]
pub fn softplus_changes(inputs: &[Block], (from, to): (f32, f32), into: &mut [(f64, f64)]) {
    return_if_wide!(lanes::softplus_tails(
        inputs,
        (from, to),
        #[inline(always)]
        |index, before, after| into[index] =
            softplus_change_from_tails(inputs[index], (from, before), (to, after))
    ));
    for (&inputs, change) in inputs.iter().zip(into) {
        *change = softplus_change(inputs, from, to);
    }
}
