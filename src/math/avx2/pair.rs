//! A block as two registers.

use crate::math::Block;
use bytemuck::cast;
use std::arch::x86_64::{__m256, _mm256_add_ps};

pub type Pair = [__m256; 2];

#[inline(always)]
pub fn pair(block: Block) -> Pair {
    cast(block.0)
}

#[inline(always)]
pub fn block(pair: Pair) -> Block {
    Block(cast(pair))
}

#[inline]
#[target_feature(enable = "avx2,fma,popcnt")]
pub fn plus(a: Pair, b: Pair) -> Pair {
    [_mm256_add_ps(a[0], b[0]), _mm256_add_ps(a[1], b[1])]
}
