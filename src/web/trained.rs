//! Exports that ask a trained model about rows.

use super::convert::from_js;
use super::lab::Lab;
use super::output::Sink;
use crate::Refusal;
use crate::catalogue::capability::GIBBS;
use crate::experiment::{self, Document, Question};
use crate::files::start;
use crate::math::Job;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Trained(experiment::Trained);

#[wasm_bindgen]
impl Trained {
    /// Reads a `.npz` file as a model of a variant's data. `data` is what the lab was made with.
    #[wasm_bindgen(constructor)]
    pub fn new(
        lab: &Lab,
        variant: usize,
        data: Option<Vec<u8>>,
        bytes: &[u8],
        #[wasm_bindgen(unchecked_param_type = "WeightLayout")] layout: JsValue,
    ) -> Result<Trained, JsError> {
        Ok(Self(start::trained(&lab.0, variant, data.as_deref(), bytes, from_js(layout)?)?))
    }

    pub fn sample(&self, count: usize, seed: Option<u32>) -> Result<Asking, JsError> {
        Ok(Asking(self.0.ask(Question::Sample(count), seed)?))
    }

    /// `rows` are the bytes of a data file. Without them, it is about the experiment's own rows.
    pub fn ask(
        &self,
        #[wasm_bindgen(unchecked_param_type = "'score' | 'transform' | 'fill' | 'predict'")] question: &str,
        rows: Option<Vec<u8>>,
        seed: Option<u32>,
    ) -> Result<Asking, JsError> {
        let rows = rows.map_or_else(|| Ok(self.0.own_rows()), |bytes| self.0.rows_in(&bytes))?;
        Ok(Asking(self.0.ask(Question::about(question, rows)?, seed)?))
    }
}

/// The questions that suit an experiment's model.
#[wasm_bindgen(unchecked_return_type = "('sample' | 'score' | 'transform' | 'fill' | 'predict')[]")]
pub fn questions(experiment: &str) -> Result<Vec<String>, JsError> {
    let document = Document::open(experiment)?.0;
    let has_units = document.typed().model.choice().grants.contains(GIBBS);
    let count = 2 + 2 * usize::from(has_units) + usize::from(document.filled()["model"]["labels"] == true);
    Ok(["sample", "score", "transform", "fill", "predict"][..count].iter().map(|&name| name.into()).collect())
}

/// An answer that is computed in slices. Freeing it cancels it.
#[wasm_bindgen]
pub struct Asking(Job<Result<experiment::Answer, Refusal>>);

impl Asking {
    fn answer(&self) -> Result<&experiment::Answer, JsError> {
        Ok(self.0.answer().ok_or_else(|| JsError::new("there is no answer yet"))?.as_ref()?)
    }
}

#[wasm_bindgen]
impl Asking {
    /// One slice. True when the answer is ready.
    pub fn advance(&mut self) -> bool {
        self.0.advance().is_some()
    }

    pub fn columns(&self) -> Result<Vec<String>, JsError> {
        Ok(self.answer()?.columns.clone())
    }

    /// Row by row.
    pub fn values(&self) -> Result<Vec<f64>, JsError> {
        Ok(self.answer()?.values.clone())
    }

    pub fn classes(&self) -> Result<Vec<String>, JsError> {
        Ok(self.answer()?.classes.clone())
    }

    pub fn notes(&self) -> Result<Vec<String>, JsError> {
        Ok(self.answer()?.notes.clone())
    }

    #[wasm_bindgen(js_name = standardError)]
    pub fn standard_error(&self) -> Result<Option<f64>, JsError> {
        Ok(self.answer()?.standard_error)
    }

    #[wasm_bindgen(js_name = writeCsv)]
    pub fn write_csv(&self, sink: &Sink) -> Result<(), JsError> {
        let answer = self.answer()?;
        sink.receive(|into| answer.write_csv(into))
    }
}
