//! How each family of models answers a [`Question`](super::question::Question).

mod bits;
pub mod boltzmann;
pub mod density;
pub mod extended;
pub mod rbm;
mod shared;

pub use shared::{narrow, whole_bits};
