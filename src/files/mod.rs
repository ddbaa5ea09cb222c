//! Users' tables and models on their way into an experiment, and models on their way out.

pub mod import;
pub mod model_file;
