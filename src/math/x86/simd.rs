//! What the kernels need of an instruction set.

use crate::math::Block;
use bytemuck::{Pod, cast};

/// Operations on sixteen lanes. A value of the type is proof that the processor has them.
pub trait Simd: Copy {
    /// A block in registers. The whole-number operations read its bits.
    type Vector: Pod;

    /// The blocks that the registers hold.
    const REGISTERS: usize;

    fn splat(self, x: f32) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn div(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// a·b + c, rounded once.
    fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// A bit for each lane in which `a` is below `b`.
    fn below(self, a: Self::Vector, b: Self::Vector) -> u16;
    /// `x`, with 0 wherever `a` is below `b`.
    fn zero_if_below(self, x: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn add_bits(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul_bits(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left(self, a: Self::Vector, by: Self::Vector) -> Self::Vector;
    fn shift_right(self, a: Self::Vector, by: Self::Vector) -> Self::Vector;

    /// Asks for a block to be brought into the cache.
    fn prefetch(self, block: &Block);

    #[inline(always)]
    fn splat_bits(self, x: u32) -> Self::Vector {
        self.splat(f32::from_bits(x))
    }

    #[inline(always)]
    fn abs(self, x: Self::Vector) -> Self::Vector {
        self.and(x, self.splat_bits(u32::MAX >> 1))
    }

    #[inline(always)]
    fn load(self, block: &Block) -> Self::Vector {
        cast(block.0)
    }

    #[inline(always)]
    fn block(self, vector: Self::Vector) -> Block {
        Block(cast(vector))
    }
}
