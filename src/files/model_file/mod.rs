//! A model's parameters as a `.npz` file, out and in.

mod array;
mod error;
mod own_names;
mod rbm;

pub(super) use array::number;
pub use error::ModelFileError;

use crate::data::read::{Array, Values, npz, quoted};
use crate::experiment::Parameters;
use crate::setting::{Numbers, typed};
use serde_json::Value;

/// One array for each block, under its name.
pub fn save(parameters: &Parameters) -> Result<Vec<u8>, ModelFileError> {
    write(parameters.iter().map(|array| {
        let values = Values::Reals(array.values().map(|value| value as f32).collect());
        (array.name().into(), Array { shape: array.shape().to_vec(), values })
    }))
}

/// The same for the `parameters` of a result in JSON.
pub fn export(parameters: &Value) -> Result<Vec<u8>, ModelFileError> {
    let array = |(name, block): (&String, &Value)| {
        let Numbers { shape, values } = typed(block).ok()?;
        Some((name.clone(), Array { shape, values: Values::Reals(values.to_vec()) }))
    };
    let arrays =
        parameters.as_object().and_then(|blocks| blocks.iter().map(array).collect::<Option<Vec<_>>>());
    write(arrays.ok_or(ModelFileError::NoParameters)?)
}

fn write(arrays: impl IntoIterator<Item = (String, Array)>) -> Result<Vec<u8>, ModelFileError> {
    npz::write(&Vec::from_iter(arrays)).map_err(|_| ModelFileError::NoParameters)
}

pub struct Imported {
    /// The document's `model`.
    pub model: Value,
    pub notes: Vec<String>,
}

/// Reads a model for data of this many columns. `current` is the experiment's `model`, which supplies the
/// settings that are not parameters.
pub fn import(bytes: &[u8], columns: usize, current: &Value) -> Result<Imported, ModelFileError> {
    let mut notes = Vec::new();
    let mut arrays = Vec::new();
    for (name, array) in npz::read(bytes)? {
        match array {
            Ok(array) => arrays.push((name, array)),
            Err(error) => notes.push(format!("Set aside {}: {error}.", quoted(&name))),
        }
    }
    let model = match own_names::kind_of(&arrays, current) {
        Some(kind) => own_names::model(kind, &arrays, columns, current, &mut notes)?,
        None => rbm::model(&arrays, columns, &mut notes)?,
    };
    Ok(Imported { model, notes })
}
