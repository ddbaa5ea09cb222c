//! Exports that bring data and models in, and take models out.

use super::convert::to_js;
use super::lab::Lab;
use crate::data::RowSet;
use crate::data::read::{self, Table, Values};
use crate::document::Document;
use crate::files::{import, model_file};
use crate::panel::Inspection;
use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A user's file, once read.
#[wasm_bindgen]
pub struct DataFile(Table);

#[wasm_bindgen]
impl DataFile {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<DataFile, JsError> {
        Ok(Self(read::read(bytes)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Inspection")]
    pub fn inspect(&self) -> Result<JsValue, JsError> {
        to_js(&Inspection::of(&self.0)?)
    }

    /// A list of `Edit`, as JSON, that makes this the experiment's data.
    pub fn edits(&self, experiment: &str, binarise: Option<String>) -> Result<String, JsError> {
        Ok(import::adopt(&Document::open(experiment)?.0, &self.0, binarise.as_deref())?.to_string())
    }

    /// A list of `Edit`, as JSON, that replaces `data.file` and changes no result.
    pub fn carry(&self, experiment: &str) -> Result<String, JsError> {
        Ok(import::carry(&Document::open(experiment)?.0, &self.0).to_string())
    }

    /// What `data.hash` calls this data.
    pub fn hash(&self) -> String {
        self.0.hash()
    }

    /// What it calls this data when the labels count too.
    #[wasm_bindgen(js_name = labelledHash)]
    pub fn labelled_hash(&self) -> String {
        self.0.labelled_hash()
    }
}

/// A caller should refuse a larger file before loading it.
#[wasm_bindgen(js_name = maxFileBytes)]
pub fn max_file_bytes() -> usize {
    read::MAX_FILE_BYTES
}

/// A list of `Edit`, as JSON, that makes these images of 0 and 1 the experiment's data.
#[wasm_bindgen(js_name = drawnEdits)]
pub fn drawn_edits(
    experiment: &str,
    pixels: Vec<u8>,
    width: usize,
    height: usize,
) -> Result<String, JsError> {
    let columns = width.saturating_mul(height);
    if pixels.is_empty() || !pixels.len().is_multiple_of(columns) {
        return Err(JsError::new("there must be at least one image, and all of one size"));
    }
    let mut table = Table::new(Values::Bytes(pixels), columns, "a drawing");
    table.image_width = Some(width);
    Ok(import::adopt_drawing(&Document::open(experiment)?.0, &table).to_string())
}

/// The parameters in a run's result, as a `.npz` file.
#[wasm_bindgen(js_name = exportModel)]
pub fn export_model(result: &str) -> Result<Vec<u8>, JsError> {
    Ok(model_file::export(&serde_json::from_str::<Value>(result)?["parameters"])?)
}

#[derive(Serialize, Tsify)]
struct ImportedModel {
    /// A list of `Edit`, as JSON.
    edits: String,
    notes: Vec<String>,
}

/// Reads a `.npz` file as the starting model for this experiment's data.
#[wasm_bindgen(js_name = importModel, unchecked_return_type = "ImportedModel")]
pub fn import_model(lab: &Lab, bytes: &[u8]) -> Result<JsValue, JsError> {
    let (columns, current) = (lab.0.data().training.columns(), &lab.0.document().given()["model"]);
    let model_file::Imported { model, notes } = model_file::import(bytes, columns, current)?;
    to_js(&ImportedModel { edits: import::adopt_model(lab.0.document(), model).to_string(), notes })
}
