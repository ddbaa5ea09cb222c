//! The edits that lead from one experiment to another, for a lesson's Try.

use crate::document::{Document, Wording, path};
use serde::Serialize;
use serde_json::{Value, json};

/// More changes than this make too long a label.
const MAX_NAMED: usize = 2;

#[derive(Clone, Debug, Serialize)]
pub struct Recording {
    pub label: String,
    pub edits: Vec<Value>,
}

impl Recording {
    /// `None` if the two give the same results.
    pub fn of(before: &Document, after: &Document) -> Option<Self> {
        let paths = before.differences(after);
        let edit = |path: &String| match path::get(after.given(), path) {
            Some(value) => json!({ "op": "set", "path": path, "value": value }),
            None => json!({ "op": "remove", "path": path }),
        };
        let mut edits: Vec<Value> = paths.iter().map(edit).collect();
        // An edit may change more than it names, as one of the model does. The outcome is then kept whole.
        if !before.edited(&json!(edits).to_string()).is_ok_and(|edited| edited.differences(after).is_empty())
        {
            edits = vec![json!({ "op": "try", "experiment": after.given(), "edits": [] })];
        }
        let wording = Wording::of(before);
        let words = |path: &String| {
            let value = path::get(after.filled(), path).filter(|value| !value.is_object())?;
            before
                .setting_at(path)
                .map(|_| format!("{} = {}", wording.name(path), wording.value(path, value)))
        };
        let named =
            paths.iter().map(words).collect::<Option<Vec<_>>>().filter(|named| named.len() <= MAX_NAMED);
        let label = named.map_or("Other settings".into(), |named| named.join("; "));
        (!paths.is_empty()).then_some(Self { label, edits })
    }
}
