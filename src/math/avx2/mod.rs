//! The kernels again, eight lanes at a time. Each lane is a separate column, so they give the same bits.

pub mod lanes;
mod pair;
pub mod sums;
