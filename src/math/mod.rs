//! Random draws, special functions, and the SIMD kernels with their plain reference.

mod bins;
mod bits;
pub mod dense;
mod draws;
pub mod eigen;
mod fingerprint;
mod job;
pub mod kernels;
pub mod normal;
mod order;
mod packed;
pub mod reference;
pub mod scaled;
mod special;
pub mod summary;

pub use bins::{Bins, quick_cdf};
pub use bits::{BitMatrix, Lists};
pub use draws::{Draws, Purpose, UnitDraws};
pub use fingerprint::Fingerprint;
pub use job::{Job, Meter, SLICE, finish};
pub(crate) use order::Order;
pub use packed::{BLOCK, Block, Packed, splat};
pub use special::{log_sum_exp, logit, sigmoid, softplus};
