//! A block as two registers.
//!
//! Safety, for all of this file: the instructions touch only their arguments, and are unsafe only on a processor that
//! lacks them. Each needs an [`Avx2`], which only [`Avx2::detect`] makes.
#![allow(unsafe_code)]

use super::Simd;
use crate::math::Block;
use crate::math::cpu::is_wide;
use bytemuck::cast;
use std::arch::x86_64::*;

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        is_wide().then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi2,fma,popcnt")]
        fn enabled<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        unsafe { enabled(kernel) }
    }

    #[inline(always)]
    fn compare(self, a: [__m256; 2], b: [__m256; 2]) -> [__m256; 2] {
        unsafe { [_mm256_cmp_ps::<_CMP_LT_OQ>(a[0], b[0]), _mm256_cmp_ps::<_CMP_LT_OQ>(a[1], b[1])] }
    }
}

macro_rules! on_both_halves {
    ($($method:ident: $instruction:expr),*) => {$(
        #[inline(always)]
        fn $method(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            unsafe { cast([$instruction(cast(a[0]), cast(b[0])), $instruction(cast(a[1]), cast(b[1]))]) }
        }
    )*};
}

impl Simd for Avx2 {
    type Vector = [__m256; 2];

    const REGISTERS: usize = 8;

    on_both_halves! {
        add: _mm256_add_ps, sub: _mm256_sub_ps, mul: _mm256_mul_ps, div: _mm256_div_ps,
        min: _mm256_min_ps, max: _mm256_max_ps,
        add_bits: _mm256_add_epi32, mul_bits: _mm256_mullo_epi32, and: _mm256_and_si256, xor: _mm256_xor_si256,
        shift_left: _mm256_sllv_epi32, shift_right: _mm256_srlv_epi32
    }

    #[inline(always)]
    fn splat(self, x: f32) -> Self::Vector {
        unsafe { [_mm256_set1_ps(x); 2] }
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
        unsafe { [_mm256_fmadd_ps(a[0], b[0], c[0]), _mm256_fmadd_ps(a[1], b[1], c[1])] }
    }

    #[inline(always)]
    fn below(self, a: Self::Vector, b: Self::Vector) -> u16 {
        let [low, high] = self.compare(a, b);
        unsafe { (_mm256_movemask_ps(low) | _mm256_movemask_ps(high) << 8) as u16 }
    }

    #[inline(always)]
    fn zero_if_below(self, x: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        let [low, high] = self.compare(a, b);
        unsafe { [_mm256_andnot_ps(low, x[0]), _mm256_andnot_ps(high, x[1])] }
    }

    #[inline(always)]
    fn prefetch(self, block: &Block) {
        unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(block).cast()) }
    }
}
