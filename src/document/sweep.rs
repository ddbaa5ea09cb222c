//! The experiments that a sweep stands for.

use super::{Document, path};
use crate::Refusal;
use crate::catalogue::{EXPERIMENT, MAX_VARIANTS};
use crate::refusal::refuse;
use crate::text::plain;
use serde_json::Value;

/// Each variant has its own copy of the document.
const MAX_BYTES_IN_ALL: usize = 8 << 20;

/// All variants must share the settings that decide how many results there are, and which file is read.
pub fn can_sweep(path: &str) -> bool {
    path::settings_along(EXPERIMENT, path).iter().all(|setting| setting.sweepable)
}

impl Document {
    /// Each swept path and its values.
    pub fn sweep_axes(&self) -> Vec<(String, Vec<Value>)> {
        let axes = self.given["sweep"].as_array().into_iter().flatten();
        axes.map(|axis| (plain(&axis["path"]), axis["values"].as_array().cloned().unwrap_or_default()))
            .collect()
    }

    /// The settings of each variant, the last axis varying fastest. Without a sweep, one with none.
    pub fn combinations(&self) -> Vec<Vec<(String, Value)>> {
        self.sweep_axes().iter().fold(vec![Vec::new()], |earlier, (path, values)| {
            let extend =
                |start: &Vec<_>, value: &Value| [start.clone(), vec![(path.clone(), value.clone())]].concat();
            earlier.iter().flat_map(|start| values.iter().map(|value| extend(start, value))).collect()
        })
    }

    /// The experiment for one of its [`combinations`](Self::combinations), with no sweep.
    pub fn variant(&self, combination: &[(String, Value)]) -> Result<Self, Refusal> {
        if combination.is_empty() {
            return Ok(self.clone());
        }
        let mut settings = self.given.clone();
        path::remove(&mut settings, "sweep");
        for (setting, value) in combination {
            *path::entry(&mut settings, setting)? = value.clone();
        }
        let variant =
            Self::from_json(settings).map_err(|refusal| Refusal(format!("in the sweep, {refusal}")))?;
        if variant.spec.runs.len() != self.spec.runs.len() {
            refuse!("the sweep names a run that the experiment lacks");
        }
        Ok(variant)
    }

    pub(super) fn check_sweep(&self) -> Result<(), Refusal> {
        let axes = self.sweep_axes();
        if axes.is_empty() {
            return Ok(());
        }
        for (index, (setting, _)) in axes.iter().enumerate() {
            if !can_sweep(setting) {
                refuse!("sweep[{index}].path is {setting}, which a sweep cannot vary");
            }
            if axes[..index].iter().any(|(earlier, _)| earlier == setting) {
                refuse!("sweep[{index}].path is {setting}, which the sweep varies already");
            }
        }
        let variants: usize = axes.iter().map(|(_, values)| values.len()).product();
        if variants > MAX_VARIANTS {
            refuse!("sweep has {variants} combinations; it may have at most {MAX_VARIANTS}");
        }
        if self.given.to_string().len() > MAX_BYTES_IN_ALL / variants {
            refuse!(
                "sweep has too many combinations for an experiment of this size; put its data in a file, or use fewer values"
            );
        }
        self.combinations().iter().try_for_each(|combination| self.variant(combination).map(drop))
    }
}
