//! What a user's file is, told from its bytes.

use super::model_file;
use crate::data::read::{decode, npz};
use crate::document::is_experiment;
use serde::Serialize;

/// An experiment shows its nature in this much of its start, or else has `data` or `model` there.
const MAX_INSPECTED_BYTES: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum FileKind {
    Experiment,
    Model,
    Data,
}

impl FileKind {
    pub fn of(bytes: &[u8]) -> Self {
        if npz::is_npz(bytes) {
            if model_file::is_model(bytes) { Self::Model } else { Self::Data }
        } else if is_experiment(&decode(&bytes[..bytes.len().min(MAX_INSPECTED_BYTES)])) {
            Self::Experiment
        } else {
            Self::Data
        }
    }
}
