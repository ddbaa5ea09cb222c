//! The kernels again, for AVX2 and AVX-512. Each lane is a separate column, so they give the same bits.
//!
//! A kernel is written once, over [`Simd`]. Only what is inlined into `run` may use the wider instructions directly,
//! so all here is `#[inline(always)]`, and loops are plain: a call for each instruction would be right, but slow.

mod avx2;
mod avx512;
pub mod bits;
mod dense;
pub mod lanes;
mod panel;
mod simd;
pub mod sums;

pub use avx2::Avx2;
pub use avx512::Avx512;
use simd::Simd;
