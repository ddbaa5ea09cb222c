//! Starts an experiment from a saved model, and compares the two readings of a square matrix of weights.

use super::import::adopt_model;
use super::model_file::{self, Imported, WeightLayout};
use crate::Refusal;
use crate::data::RowSet;
use crate::document::Document;
use crate::experiment::{Lab, Trained};
use crate::refusal::refuse;
use crate::text::nats;
use serde_json::{Value, json};

pub struct Start {
    /// Edits that start every run from the model.
    pub edits: Value,
    pub notes: Vec<String>,
    /// Whether the weights would fit the other layout too.
    pub is_square: bool,
}

/// `data` is what the lab was made with.
pub fn from_model(
    lab: &Lab,
    data: Option<&[u8]>,
    bytes: &[u8],
    layout: WeightLayout,
) -> Result<Start, Refusal> {
    let (document, columns) = (lab.document(), lab.data().training.columns());
    let import = |layout| {
        model_file::import_as(bytes, columns, &document.given()["model"], layout)
            .map_err(|error| Refusal(error.to_string()))
    };
    let Imported { model, mut notes, is_square } = import(layout)?;
    if is_square {
        let other = layout.other();
        notes.push(format!(
            "The matrix of weights is square, so it fits either way. It was read as {layout}."
        ));
        if let (Some((name, own)), Some((_, theirs))) =
            (fit(lab, data, &model), fit(lab, data, &import(other)?.model))
        {
            let advice = if theirs > own { ", which is likelier to be right" } else { "" };
            notes.push(format!(
                "The data's {name} is {} this way, and {} as {other}{advice}.",
                nats(own),
                nats(theirs)
            ));
        }
    }
    Ok(Start { edits: adopt_model(document, model), notes, is_square })
}

/// A saved model, with the data and the measures' settings of one of the lab's variants.
pub fn trained(
    lab: &Lab,
    variant: usize,
    data: Option<&[u8]>,
    bytes: &[u8],
    layout: WeightLayout,
) -> Result<Trained, Refusal> {
    let Some(problem) = lab.variants().get(variant) else { refuse!("the sweep has no setting {variant}") };
    let (document, columns) =
        (lab.document().variant(&problem.spec().swept)?, problem.data().training.columns());
    let imported = model_file::import_as(bytes, columns, &document.given()["model"], layout);
    let mut settings = untrained(&document, &imported.map_err(|error| Refusal(error.to_string()))?.model);
    settings["measure"] = document.filled()["measure"].clone();
    Ok(Lab::reusing(Document::from_json(settings)?, data, Some(lab))?.start(0)?.trained())
}

/// An experiment that only starts from this model.
fn untrained(document: &Document, model: &Value) -> Value {
    json!({ "seed": document.typed().seed, "data": document.given()["data"], "model": model,
        "training": { "updates": 0, "rate": 0, "batch": 1 }, "runs": [{ "rule": "cd" }] })
}

/// The log-likelihood of the lab's data under a model or, where that is out of reach, the pseudo-likelihood.
fn fit(lab: &Lab, data: Option<&[u8]>, model: &Value) -> Option<(&'static str, f64)> {
    let results = Lab::new(Document::from_json(untrained(lab.document(), model)).ok()?, data).ok()?.run_all();
    let measures = &results.traces(0, 0).first()?.points.first()?.measures;
    let pseudo = measures.pseudo_likelihood.map(|value| ("pseudo-likelihood", value));
    measures.log_likelihood.map(|value| ("log-likelihood", value)).or(pseudo)
}
