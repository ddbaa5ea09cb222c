//! The two restricted Boltzmann machines. Their sums run in different orders, which the format fixes, so they
//! share no arithmetic.

mod binary;
pub mod extended;

pub use binary::{Layers, Parts, Rbm, Weights};
