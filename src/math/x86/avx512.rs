//! A block as one register.
//!
//! Safety, for all of this file: the instructions touch only their arguments, and are unsafe only on a processor that
//! lacks them. Each needs an [`Avx512`], which only [`Avx512::detect`] makes.
#![allow(unsafe_code)]

use super::Simd;
use crate::math::Block;
use crate::math::cpu::{InstructionSet, instruction_set};
use bytemuck::cast;
use std::arch::x86_64::*;

#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        (instruction_set() == InstructionSet::Avx512).then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,bmi2,popcnt")]
        fn enabled<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        unsafe { enabled(kernel) }
    }
}

macro_rules! by_instruction {
    ($($method:ident: $instruction:expr),*) => {$(
        #[inline(always)]
        fn $method(self, a: __m512, b: __m512) -> __m512 {
            unsafe { cast($instruction(cast(a), cast(b))) }
        }
    )*};
}

impl Simd for Avx512 {
    type Vector = __m512;

    const REGISTERS: usize = 32;

    by_instruction! {
        add: _mm512_add_ps, sub: _mm512_sub_ps, mul: _mm512_mul_ps, div: _mm512_div_ps,
        min: _mm512_min_ps, max: _mm512_max_ps,
        add_bits: _mm512_add_epi32, mul_bits: _mm512_mullo_epi32, and: _mm512_and_si512, xor: _mm512_xor_si512,
        shift_left: _mm512_sllv_epi32, shift_right: _mm512_srlv_epi32
    }

    #[inline(always)]
    fn splat(self, x: f32) -> __m512 {
        unsafe { _mm512_set1_ps(x) }
    }

    #[inline(always)]
    fn mul_add(self, a: __m512, b: __m512, c: __m512) -> __m512 {
        unsafe { _mm512_fmadd_ps(a, b, c) }
    }

    #[inline(always)]
    fn below(self, a: __m512, b: __m512) -> u16 {
        unsafe { _mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b) }
    }

    #[inline(always)]
    fn zero_if_below(self, x: __m512, a: __m512, b: __m512) -> __m512 {
        unsafe { _mm512_maskz_mov_ps(!self.below(a, b), x) }
    }

    #[inline(always)]
    fn prefetch(self, block: &Block) {
        unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(block).cast()) }
    }
}
