//! What a panel says when a model has too many states to list.

use crate::catalogue::models::binary::Binary;
use crate::infer::MAX_TRANSITION_COST;
use crate::plot::{Action, Figure};

/// Operations that a panel may spend without being asked to: about a third of a second.
pub const AUTOMATIC_BUDGET: f64 = 1.5e9;
/// What it may spend on a curve over training, once asked.
pub const REQUESTED_BUDGET: f64 = 4e10;

pub fn smaller_model() -> Action {
    let edits = r#"[{"op": "set", "path": "data.name", "value": "bars-and-stripes"}, {"op": "set", "path": "data.size", "value": 3},
        {"op": "remove", "path": "model.parameters"}, {"op": "set", "path": "model.hidden", "value": 6}]"#;
    Action { label: "Use 3 × 3 bars and 6 hidden units".into(), edits: edits.into() }
}

pub fn too_large(title: &str, units: usize) -> Figure {
    let text =
        format!("This is computed exactly, by listing states, and a model of {units} units has too many.");
    Figure::message(title, text, Some(smaller_model()))
}

/// The message, if the model's chain cannot be followed exactly.
pub fn unless_followable(title: &str, model: &impl Binary) -> Option<Vec<Figure>> {
    (model.transition_cost() > MAX_TRANSITION_COST).then(|| vec![too_large(title, model.units())])
}

/// Whether so many exact steps are slow enough to wait for a button. A refusal is quick.
pub fn is_slow(model: &impl Binary, steps: f64) -> bool {
    model.transition_cost() <= MAX_TRANSITION_COST && model.transition_cost() * steps > AUTOMATIC_BUDGET
}
