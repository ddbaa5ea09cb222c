//! The extended RBM: Gaussian units, a label group, missing cells and a past.

mod baselines;
mod brute;
mod mathematics;
mod tables;
