//! Products with a binary matrix, which is given as lists of the entries that are 1.

use super::pair::{Pair, block, pair, plus};
use crate::math::{BLOCK, BitMatrix, Block, Lists, Slabs};
use bytemuck::cast;
use std::arch::x86_64::*;
use std::ops::Range;

/// The lists whose sums a dense product keeps in registers, and how many it expands at once.
const TOGETHER: usize = 6;
const EXPANDED: usize = 22 * TOGETHER;
/// From this share of ones, and this many slabs, multiplying everything is quicker than following the lists.
const MIN_DENSITY: f64 = 0.45;
const MIN_DENSE_SLABS: usize = 8;

#[target_feature(enable = "avx2,fma,popcnt")]
pub fn sum(starts: &[Block], matrix: Slabs, (lists, first): (&Lists, usize), into: &mut [Block]) {
    let count = into.len() / matrix.count;
    let put = |slab: usize, list: usize, sum| into[slab * count + list - first] = block(sum);
    product(|slab| pair(starts[slab]), matrix, (lists, first..first + count), put);
}

#[target_feature(enable = "avx2,fma,popcnt")]
pub fn add((matrix, scale): (Slabs, f32), (lists, first): (&Lists, usize), into: &mut [f32], width: usize) {
    let (range, scale) = (first..first + into.len() / width, _mm256_set1_ps(scale));
    let put = |slab: usize, list: usize, sum: Pair| {
        let scaled = [_mm256_mul_ps(sum[0], scale), _mm256_mul_ps(sum[1], scale)];
        let numbers = &mut into[(list - first) * width..][BLOCK * slab..width];
        match numbers.first_chunk_mut::<BLOCK>() {
            Some(full) => *full = cast(plus(cast(*full), scaled)),
            None => block(scaled).add_to(numbers),
        }
    };
    product(|_| [_mm256_setzero_ps(); 2], matrix, (lists, range), put);
}

/// Gives `put` each slab, each list, and that slab's start plus the list's rows.
#[inline]
#[target_feature(enable = "avx2,fma,popcnt")]
fn product(
    start: impl Fn(usize) -> Pair,
    matrix: Slabs,
    (lists, range): (&Lists, Range<usize>),
    mut put: impl FnMut(usize, usize, Pair),
) {
    let ones = || range.clone().map(|list| lists.get(list).len()).sum::<usize>() as f64;
    let entries = range.len().next_multiple_of(TOGETHER) * lists.bound();
    if matrix.count >= MIN_DENSE_SLABS && ones() > MIN_DENSITY * entries as f64 {
        return dense(start, matrix, (lists, range), put);
    }
    let mut slab = 0;
    while slab < matrix.count {
        let lists = (lists, range.clone());
        slab += match matrix.count - slab {
            1 => single(start(slab), matrix.slab(slab), lists, |list, sum| put(slab, list, sum)),
            2 | 3 => panel::<2>(&start, (matrix, slab), lists, &mut put),
            _ => panel::<4>(&start, (matrix, slab), lists, &mut put),
        };
    }
}

/// `N` slabs side by side, whose additions overlap. Returns `N`.
#[inline]
#[allow(unsafe_code)]
#[target_feature(enable = "avx2,fma,popcnt")]
fn panel<const N: usize>(
    start: &impl Fn(usize) -> Pair,
    (matrix, first): (Slabs, usize),
    (lists, range): (&Lists, Range<usize>),
    put: &mut impl FnMut(usize, usize, Pair),
) -> usize {
    let slabs: [&[Block]; N] = std::array::from_fn(|slab| &matrix.slab(first + slab)[..lists.bound()]);
    let starts: [Pair; N] = std::array::from_fn(|slab| start(first + slab));
    for list in range {
        let mut sums = starts;
        for &row in lists.get(list) {
            for slab in 0..N {
                // SAFETY: every item of `lists` is below its bound, which is the length of each slab.
                sums[slab] = plus(sums[slab], pair(unsafe { *slabs[slab].get_unchecked(usize::from(row)) }));
            }
        }
        for (slab, sum) in sums.into_iter().enumerate() {
            put(first + slab, list, sum);
        }
    }
    N
}

/// One slab's additions would wait for each other, so two lists go side by side. Returns 1.
#[inline]
#[allow(unsafe_code)]
#[target_feature(enable = "avx2,fma,popcnt")]
fn single(
    start: Pair,
    rows: &[Block],
    (lists, range): (&Lists, Range<usize>),
    mut put: impl FnMut(usize, Pair),
) -> usize {
    assert!(lists.bound() <= rows.len());
    // SAFETY: it is given only items of `lists`, which are below its bound, and that has just been checked.
    let with = |sum: Pair, row: &u16| plus(sum, pair(unsafe { *rows.get_unchecked(usize::from(*row)) }));
    for list in range.clone().step_by(2) {
        let has_second = list + 1 < range.end;
        let (first, second) = (lists.get(list), if has_second { lists.get(list + 1) } else { &[] });
        let (mut upper, mut lower, shared) = (start, start, first.len().min(second.len()));
        for (above, below) in first.iter().zip(second) {
            (upper, lower) = (with(upper, above), with(lower, below));
        }
        put(list, first[shared..].iter().fold(upper, with));
        if has_second {
            put(list + 1, second[shared..].iter().fold(lower, with));
        }
    }
    1
}

/// A fused multiply-add by 1 rounds as an addition does, and one by 0 changes at most the sign of a zero.
#[inline]
#[target_feature(enable = "avx2,fma,popcnt")]
fn dense(
    start: impl Fn(usize) -> Pair,
    matrix: Slabs,
    (lists, range): (&Lists, Range<usize>),
    mut put: impl FnMut(usize, usize, Pair),
) {
    let (bound, mut factors) = (lists.bound(), Vec::new());
    for first in range.clone().step_by(EXPANDED) {
        let count = EXPANDED.min(range.end - first);
        factors.clear();
        factors.resize(count.div_ceil(TOGETHER) * bound, [0.0_f32; TOGETHER]);
        for list in 0..count {
            let (factors, place) = (&mut factors[list / TOGETHER * bound..], list % TOGETHER);
            lists.get(first + list).iter().for_each(|&row| factors[usize::from(row)][place] = 1.0);
        }
        for slab in 0..matrix.count {
            for (group, factors) in factors.chunks_exact(bound).enumerate() {
                let sums = multiply(start(slab), &matrix.slab(slab)[..bound], factors);
                for (list, sum) in (group * TOGETHER..count).zip(sums) {
                    put(slab, first + list, sum);
                }
            }
        }
    }
}

#[inline(never)]
#[target_feature(enable = "avx2,fma,popcnt")]
fn multiply(start: Pair, rows: &[Block], factors: &[[f32; TOGETHER]]) -> [Pair; TOGETHER] {
    let mut sums = [start; TOGETHER];
    for (&row, factors) in rows.iter().zip(factors) {
        let [low, high] = pair(row);
        for list in 0..TOGETHER {
            let factor = _mm256_set1_ps(factors[list]);
            sums[list] =
                [_mm256_fmadd_ps(low, factor, sums[list][0]), _mm256_fmadd_ps(high, factor, sums[list][1])];
        }
    }
    sums
}

#[target_feature(enable = "avx2,fma,popcnt")]
pub fn sum_by_fours(
    start: &Block,
    rows: &[Block],
    (bits, first): (&BitMatrix, usize),
    table: &mut [Block; 256],
    into: &mut [Block],
) {
    into.fill(*start);
    for (word, rows) in rows[..bits.columns().next_multiple_of(8)].chunks(64).enumerate() {
        for (sums, &[a, b, c, d]) in table.as_chunks_mut::<16>().0.iter_mut().zip(rows.as_chunks().0) {
            let (a, b, c, d) = (pair(a), pair(b), pair(c), pair(d));
            for (subset, low) in [[_mm256_setzero_ps(); 2], a, b, plus(a, b)].into_iter().enumerate() {
                (sums[subset], sums[subset + 4]) = (block(low), block(plus(low, c)));
                (sums[subset + 8], sums[subset + 12]) = (block(plus(low, d)), block(plus(plus(low, c), d)));
            }
        }
        let tables = &table.as_chunks::<32>().0[..rows.len() / 8];
        for (row, sum) in into.iter_mut().enumerate() {
            let (mut on, mut total) = (bits.row(first + row)[word] as usize, pair(*sum));
            for table in tables {
                total = plus(total, plus(pair(table[on & 15]), pair(table[16 + (on >> 4 & 15)])));
                on >>= 8;
            }
            *sum = block(total);
        }
    }
}
