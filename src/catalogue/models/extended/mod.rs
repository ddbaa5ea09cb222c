//! The model `extended-rbm`.

mod build;
mod measures;
mod settings;

pub use settings::ExtendedSpec;
