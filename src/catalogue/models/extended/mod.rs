//! The model `extended-rbm`.

mod baselines;
mod build;
mod measures;
mod settings;

pub use settings::ExtendedSpec;
