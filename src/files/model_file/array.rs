//! A model file's arrays, on their way into a document.

use super::error::{MAX_PARAMETERS, ModelFileError};
use crate::data::read::{Array, quoted};
use serde_json::{Value, json};

pub type Named = (String, Array);

/// The shortest decimal that reads back as this f32, so that documents and links stay short.
pub fn number(value: f32) -> Value {
    if value == f32::from(value as i16) {
        return json!(value as i16);
    }
    let short = value.to_string().parse::<f64>().ok().filter(|&short| short as f32 == value);
    json!(short.unwrap_or(f64::from(value)))
}

pub fn check_values((name, array): &Named) -> Result<(), ModelFileError> {
    if array.values.len() > MAX_PARAMETERS {
        Err(ModelFileError::TooLarge)
    } else if array.values.iter().any(|value| !value.is_finite()) {
        Err(ModelFileError::NotFinite(quoted(name)))
    } else {
        Ok(())
    }
}
