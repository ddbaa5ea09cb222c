//! Products with a binary matrix of many ones, by multiplying everything.
//!
//! A fused multiply-add by 1 rounds as an addition does, and one by 0 changes at most the sign of a zero.

use super::Simd;
use crate::math::{Block, Lists, Slabs};
use std::ops::Range;

/// The lists whose sums stay in registers, and how many are expanded at once.
pub const TOGETHER: usize = 6;
const EXPANDED: usize = 22 * TOGETHER;

/// Gives `put` each slab, each list, and that slab's start, or 0, plus the list's rows.
#[inline(always)]
pub fn product<S: Simd>(
    cpu: S,
    (starts, matrix): (&[Block], Slabs),
    (lists, range): (&Lists, Range<usize>),
    mut put: impl FnMut(usize, usize, S::Vector),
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
        let (mut slab, lists) = (0, (&factors[..], bound, first..first + count));
        while slab < matrix.count {
            slab += match matrix.count - slab {
                4.. if S::REGISTERS >= 32 => {
                    multiply::<S, 4>(cpu, (starts, matrix, slab), lists.clone(), &mut put)
                }
                _ => multiply::<S, 1>(cpu, (starts, matrix, slab), lists.clone(), &mut put),
            };
        }
    }
}

/// `N` slabs from `first` on. Returns `N`.
#[inline(always)]
fn multiply<S: Simd, const N: usize>(
    cpu: S,
    (starts, matrix, first): (&[Block], Slabs, usize),
    (factors, bound, range): (&[[f32; TOGETHER]], usize, Range<usize>),
    put: &mut impl FnMut(usize, usize, S::Vector),
) -> usize {
    let (mut slabs, mut start): ([&[Block]; N], _) = ([&[]; N], [cpu.splat(0.0); N]);
    for index in 0..N {
        slabs[index] = &matrix.slab(first + index)[..bound];
        start[index] = cpu.load(starts.get(first + index).unwrap_or(&Block::default()));
    }
    for (group, factors) in range.clone().step_by(TOGETHER).zip(factors.chunks_exact(bound)) {
        let mut sums = [start; TOGETHER];
        for row in 0..bound {
            let mut terms = start;
            for index in 0..N {
                terms[index] = cpu.load(&slabs[index][row]);
            }
            for list in 0..TOGETHER {
                for index in 0..N {
                    sums[list][index] =
                        cpu.mul_add(terms[index], cpu.splat(factors[row][list]), sums[list][index]);
                }
            }
        }
        // Indexing the sums themselves would keep them in memory throughout.
        let sums = std::hint::black_box(sums);
        for (list, sums) in (group..range.end).zip(&sums) {
            for (slab, &sum) in (first..).zip(sums) {
                put(slab, list, sum);
            }
        }
    }
    N
}
