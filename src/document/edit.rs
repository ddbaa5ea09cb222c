//! Changes to an experiment, as the page makes them.

use super::check::Reading;
use super::form::Input;
use super::{Document, path};
use crate::Refusal;
use crate::catalogue::EXPERIMENT;
use crate::catalogue::capability::BITS;
use crate::catalogue::data::DataSpec;
use crate::catalogue::rules::RULE;
use crate::refusal::refuse;
use crate::setting::literal;
use crate::text::{clipped, plain};
use serde::Deserialize;
use serde_json::{Value, json};

/// One change. A path is such as `runs[1].training.rate`.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum Edit {
    /// Text is read by the setting's kind.
    Set {
        path: String,
        #[cfg_attr(feature = "web", tsify(type = "unknown"))]
        value: Value,
    },
    /// Returns a setting to its default, or drops a list's item.
    Remove { path: String },
    /// Appends a run, a stage or a sweep's axis.
    Add { path: String },
    /// Appends a copy of a list's item.
    Copy { path: String },
    /// Copies a run, with a new stage from this update.
    Fork { run: usize, at: u32 },
}

impl Document {
    /// Applies a JSON list of edits, in order.
    pub fn edited(&self, edits: &str) -> Result<Self, Refusal> {
        match serde_json::from_str::<Vec<Edit>>(edits) {
            Ok(edits) => edits.into_iter().try_fold(self.clone(), |document, edit| document.apply(edit)),
            Err(error) => refuse!("the edits are not a valid list: {error}"),
        }
    }

    /// Applies one edit. Settings that no longer apply are dropped.
    pub fn apply(&self, edit: Edit) -> Result<Self, Refusal> {
        let mut settings = self.given.clone();
        let edited = match edit {
            Edit::Set { path, value } => {
                let path = path::canonical(&path);
                self.suggest(&mut settings, &path, &value)?;
                *path::entry(&mut settings, &path)? = value;
                path
            }
            Edit::Remove { path } => {
                if path::canonical(&path) == "runs[0]" && self.given["runs"][1].is_null() {
                    refuse!("an experiment needs at least one run");
                }
                path::remove(&mut settings, &path);
                String::new()
            }
            Edit::Add { path } => append(&mut settings, &path, self.new_item(&path::canonical(&path))?)?,
            Edit::Copy { path } => {
                let list = path::canonical(&path).rsplit_once('[').map(|(list, _)| list.to_owned());
                append(&mut settings, &list.unwrap_or_default(), self.item(&path)?)?
            }
            Edit::Fork { run, at } => {
                let mut fork = self.item(&format!("runs[{run}]"))?;
                if let Some(stages) = fork["then"].as_array_mut() {
                    stages.retain(|stage| stage["at"].as_u64() < Some(at.into()));
                }
                append(&mut fork, "then", json!({ "at": at }))?;
                append(&mut settings, "runs", fork)?
            }
        };
        Self::checked(settings, Reading::Edited(&edited))
    }

    /// A copy, without the label that would make it look like the original.
    fn item(&self, path: &str) -> Result<Value, Refusal> {
        let Some(mut item) = path::get(&self.given, path).filter(|item| item.is_object()).cloned() else {
            refuse!("there is no {}", clipped(path));
        };
        path::remove(&mut item, "label");
        Ok(item)
    }

    fn new_item(&self, list: &str) -> Result<Value, Refusal> {
        if list == "sweep" {
            let swept = self.sweep_axes();
            let is_free = |path: &&str| swept.iter().all(|(swept, _)| swept != path);
            let path = ["training.rate", "seed"].into_iter().find(is_free).unwrap_or("seed");
            return Ok(json!({ "path": path, "values": self.values_to_sweep(path)? }));
        }
        if !list.ends_with(".then") {
            return Ok(json!({}));
        }
        let last = path::get(&self.given, list).and_then(|stages| stages.as_array()?.last()?["at"].as_u64());
        let updates = self.filled["training"]["updates"].as_u64().unwrap_or(0);
        Ok(json!({ "at": last.map_or(updates / 2, |last| last.midpoint(updates).max(last + 1)) }))
    }

    /// Makes the changes that suit a new data set, model or swept setting.
    fn suggest(&self, settings: &mut Value, path: &str, value: &Value) -> Result<(), Refusal> {
        let Some((group, key)) =
            path.split_once('.').filter(|_| path::get(&self.filled, path) != Some(value))
        else {
            return Ok(());
        };
        if group.starts_with("sweep[") && key == "path" {
            *path::entry(settings, &format!("{group}.values"))? =
                self.values_to_sweep(&path::canonical(&plain(value)))?;
        }
        let Some(choice) = (match path::settings_along(EXPERIMENT, path)[..] {
            [_, setting] => setting.kind.chosen(value).filter(|choice| choice.suggests != "{}"),
            _ => None,
        }) else {
            return Ok(());
        };
        let is_own = matches!(self.spec.data, DataSpec::Own(_));
        let keeps_data = is_own && self.spec.model.takes_bits() && choice.grants.contains(BITS);
        // What went with the old choice, such as a size, may mean something else to the new one.
        settings[group] = json!({});
        for (path, value) in literal(choice.suggests).as_object().into_iter().flatten() {
            match value {
                _ if path == "data" && keeps_data => {}
                Value::Null => path::remove(settings, path),
                value => *path::entry(settings, path)? = value.clone(),
            }
        }
        // One run that takes hours would hold all the others back.
        let is_slow =
            |run: &Value| choice.costly && RULE.kind.chosen(&run[RULE.key]).is_some_and(|rule| rule.costly);
        if let Some(runs) = settings["runs"].as_array_mut().filter(|runs| !runs.iter().all(is_slow)) {
            runs.retain(|run| !is_slow(run));
        }
        Ok(())
    }

    fn values_to_sweep(&self, path: &str) -> Result<Value, Refusal> {
        let Some(control) = self.sweepable()?.into_iter().find(|control| control.path == path) else {
            return Ok(json!([1]));
        };
        Ok(match control.input {
            Input::Choice { choices } => choices.into_iter().map(|choice| choice.name).collect(),
            Input::Number { integer, min, max, slider, .. } => {
                let middle = slider.map_or(4.0, |slider| {
                    if slider.logarithmic { slider.max / 100.0 } else { slider.max / 2.0 }
                });
                let now = control.value.parse().ok().filter(|&now: &f64| now > 0.0).unwrap_or(middle);
                let near = |factor: f64| {
                    (if integer { (now * factor).round() } else { now * factor }).clamp(min, max)
                };
                let mut values = [0.5, 1.0, 2.0].map(near).to_vec();
                values.dedup();
                json!(values)
            }
            _ => json!([false, true]),
        })
    }
}

/// Gives the new item's path.
fn append(settings: &mut Value, list: &str, item: Value) -> Result<String, Refusal> {
    let length = path::get(settings, list).and_then(Value::as_array).map_or(0, Vec::len);
    let path = format!("{}[{length}]", path::canonical(list));
    *path::entry(settings, &path)? = item;
    Ok(path)
}
