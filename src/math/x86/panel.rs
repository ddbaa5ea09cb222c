//! Slabs side by side, whose additions overlap.

use super::Simd;
use crate::math::{BLOCK, Block, Lists, Slabs};
use bytemuck::cast;

/// Covers so many slabs with panels of four, two and one. `$body` sees the first slab, and their number as a constant.
macro_rules! for_panels {
    ($slabs:expr, |$first:ident, $n:ident| $body:expr) => {{
        let mut $first = 0;
        while $first < $slabs {
            $first += match $slabs - $first {
                1 => for_panels!($n = 1, $body),
                2 | 3 => for_panels!($n = 2, $body),
                _ => for_panels!($n = 4, $body),
            };
        }
    }};
    ($n:ident = $count:literal, $body:expr) => {{
        const $n: usize = $count;
        $body;
        $n
    }};
}
pub(super) use for_panels;

#[derive(Clone, Copy)]
pub struct Panel<'a, const N: usize> {
    slabs: [&'a [Block]; N],
}

impl<'a, const N: usize> Panel<'a, N> {
    #[inline(always)]
    pub fn new(matrix: Slabs<'a>, first: usize, lists: &Lists) -> Self {
        let mut slabs: [&[Block]; N] = [&[]; N];
        for (index, slab) in slabs.iter_mut().enumerate() {
            *slab = &matrix.slab(first + index)[..lists.bound()];
        }
        Self { slabs }
    }

    /// `sums` plus these rows, in order.
    ///
    /// # Safety
    /// The rows are items of the lists that the panel was made for.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub unsafe fn add<S: Simd>(self, cpu: S, mut sums: [S::Vector; N], rows: &[u16]) -> [S::Vector; N] {
        for &row in rows {
            for (sum, slab) in sums.iter_mut().zip(self.slabs) {
                // SAFETY: every item is below the lists' bound, which is the length of each slab.
                *sum = cpu.add(*sum, cpu.load(unsafe { slab.get_unchecked(usize::from(row)) }));
            }
        }
        sums
    }
}

/// `N` blocks, `stride` apart.
#[inline(always)]
pub fn load<S: Simd, const N: usize>(cpu: S, blocks: &[Block], stride: usize) -> [S::Vector; N] {
    let mut vectors = [cpu.splat(0.0); N];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = cpu.load(&blocks[index * stride]);
    }
    vectors
}

#[inline(always)]
pub fn store<S: Simd, const N: usize>(cpu: S, vectors: [S::Vector; N], blocks: &mut [Block], stride: usize) {
    for index in 0..N {
        blocks[index * stride] = cpu.block(vectors[index]);
    }
}

/// Adds `scale` times the sums to the front of a row, which may end within the last of them.
#[inline(always)]
pub fn add_scaled<S: Simd, const N: usize>(cpu: S, sums: [S::Vector; N], scale: f32, row: &mut [f32]) {
    for index in 0..N {
        let (scaled, numbers) = (cpu.mul(sums[index], cpu.splat(scale)), &mut row[BLOCK * index..]);
        match numbers.first_chunk_mut::<BLOCK>() {
            Some(full) => *full = cast(cpu.add(cast(*full), scaled)),
            None => cpu.block(scaled).add_to(numbers),
        }
    }
}
