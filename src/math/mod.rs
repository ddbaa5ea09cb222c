//! Random draws, special functions, and the SIMD kernels with their plain reference.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bins;
mod bits;
pub mod cpu;
pub mod dense;
mod descent;
mod draws;
pub mod eigen;
mod fingerprint;
mod job;
pub mod kernels;
pub mod normal;
mod order;
mod packed;
pub mod products;
pub mod reference;
pub mod scaled;
mod special;
pub mod summary;
pub mod threads;

pub use bins::{Bins, quick_cdf};
pub use bits::{BitMatrix, Lists};
pub use descent::Descent;
pub use draws::{Draws, Purpose, UnitDraws};
pub use fingerprint::Fingerprint;
pub use job::{Job, Meter, SLICE, finish};
pub(crate) use order::Order;
pub use packed::{BLOCK, Band, Block, Packed, Slabs, splat};
pub use special::{log_sum_exp, logit, sigmoid, softplus};
