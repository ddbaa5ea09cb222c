//! Questions to a trained model of any kind.

use crate::source::Source;
use crate::train::restore;
use crate::work::{Control, Output, Work, doubles};
use cd_playground::Refusal;
use cd_playground::experiment::{Question, Trained};
use cd_playground::files::model_file::WeightLayout;
use cd_playground::files::start;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde_json::json;

pub fn answer(
    trained: &Trained,
    question: Question,
    seed: Option<u32>,
    control: &Control,
) -> Result<Output, Refusal> {
    let answer = control.finish(trained.ask(question, seed)?)??;
    let about = json!({
        "columns": answer.columns, "classes": answer.classes, "standard_error": answer.standard_error, "notes": answer.notes,
    });
    Ok(Output { about, buffers: vec![doubles(&answer.values)] })
}

/// `model` is a task's checkpoint or, with no task, a `.npz` file. `rows` are a data file, by default the experiment's.
#[pyfunction]
pub fn ask(
    source: Source,
    model: (Option<usize>, PyBackedBytes),
    question: String,
    rows: Option<PyBackedBytes>,
    count: usize,
    seed: Option<u32>,
) -> PyResult<Work> {
    Work::start(move |control| {
        let (lab, (task, bytes)) = (source.lab()?, model);
        let trained = match task {
            Some(task) => restore(&lab, task, &bytes)?.trained(),
            None => start::trained(&lab, 0, source.bytes().as_deref(), &bytes, WeightLayout::default())?,
        };
        let question = match question.as_str() {
            "check" => return Ok(Output::default()),
            "sample" => Question::Sample(count),
            "log-z" => Question::LogZ,
            name => Question::about(
                name,
                rows.map_or_else(|| Ok(trained.own_rows()), |rows| trained.rows_in(&rows))?,
            )?,
        };
        answer(&trained, question, seed, control)
    })
}
