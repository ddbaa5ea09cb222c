//! Traces as CSV.

use super::{Results, Status};
use crate::text::{exact, plain};
use serde_json::json;
use std::io::Write;

impl Results {
    /// A row for each trace point, and a column for each measure that any has.
    pub fn csv(&self) -> String {
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        self.write_csv(&mut bytes).ok();
        String::from_utf8_lossy(&bytes).into()
    }

    /// The same, row by row. After an interruption, a last column gives each run's status.
    pub fn write_csv(&self, into: impl Write) -> Result<(), csv::Error> {
        let traces = || self.cells().flat_map(|(variant, run)| self.traces(variant, run));
        let mut measures: Vec<String> = Vec::new();
        for point in traces().flat_map(|trace| &trace.points) {
            for (key, value) in json!(point).as_object().into_iter().flatten() {
                if value.is_number() && !measures.contains(key) {
                    measures.push(key.clone());
                }
            }
        }
        let is_interrupted = traces().any(|trace| trace.status == Status::Interrupted);
        let mut writer = csv::Writer::from_writer(into);
        let swept = self.lab().variants()[0].spec().swept.iter().map(|(path, _)| path.clone());
        let names = swept.chain(["run", "label", "repeat"].map(String::from)).chain(measures.clone());
        writer.write_record(names.chain(is_interrupted.then(|| "status".into())))?;
        for (variant, run) in self.cells() {
            let spec = self.lab().variants()[variant].spec();
            for (repeat, trace) in self.traces(variant, run).iter().enumerate() {
                let swept = spec.swept.iter().map(|(_, value)| plain(value));
                let task: Vec<_> = swept
                    .chain([run.to_string(), as_text(&spec.runs[run].label), repeat.to_string()])
                    .collect();
                let status = is_interrupted.then(|| plain(&json!(trace.status)));
                for point in trace.points.iter().map(|point| json!(point)) {
                    let values =
                        measures.iter().map(|key| point[key].as_f64().map(exact).unwrap_or_default());
                    writer.write_record(task.iter().cloned().chain(values).chain(status.clone()))?;
                }
            }
        }
        Ok(writer.flush()?)
    }
}

/// A terminal would obey a control character, and a spreadsheet would run a cell that starts like a formula.
fn as_text(label: &str) -> String {
    let label = label.replace(char::is_control, " ");
    if label.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{label}") } else { label }
}
