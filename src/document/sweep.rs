//! The experiments that a sweep stands for.

use super::{Document, check, describes_settings, path};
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

/// The sweep's path for one setting, or for one key of several runs: `runs.0,3.k`.
pub fn path_of_targets(targets: &[String]) -> Option<String> {
    let first = targets.first()?;
    let Some((_, key)) = path::run_of(first).filter(|_| targets.len() > 1) else {
        return Some(first.clone());
    };
    let runs = targets.iter().filter_map(|target| path::run_of(target)).filter(|(_, other)| *other == key);
    Some(path::canonical(&format!(
        "runs.{}{key}",
        runs.map(|(run, _)| run.to_string()).collect::<Vec<_>>().join(",")
    )))
}

impl Document {
    /// The settings that a sweep's path stands for. `runs.k` is that key of every run that has it, and `runs.0,3.k`
    /// of those two.
    pub(crate) fn targets(&self, swept: &str) -> Vec<String> {
        if let Some(key) = path::in_every_run(swept) {
            let has_key = |(run, given): &(usize, &Value)| {
                let stages = check::resolve_stages(&self.filled, given, &format!("runs[{run}]"));
                stages.is_ok_and(|stages| path::get(&stages[0], key).is_some())
            };
            let runs = self.given["runs"].as_array().into_iter().flatten().enumerate();
            return runs.filter(has_key).map(|(run, _)| format!("runs[{run}].{key}")).collect();
        }
        match swept.strip_prefix("runs.").and_then(|rest| rest.split_once('.')) {
            Some((runs, key)) => {
                runs.split(',').map(|run| path::canonical(&format!("runs.{run}.{key}"))).collect()
            }
            None => vec![swept.into()],
        }
    }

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
            for target in self.targets(setting) {
                *path::entry(&mut settings, &target)? = value.clone();
                // A label such as "CD-1" is true of one value at most.
                let label =
                    path::run_of(&target).map(|(run, _)| format!("runs[{run}].label")).unwrap_or_default();
                let is_changed = path::get(&self.filled, &target) != Some(value);
                if is_changed
                    && path::get(&settings, &label).and_then(Value::as_str).is_some_and(describes_settings)
                {
                    path::remove(&mut settings, &label);
                }
            }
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
            let targets = self.targets(setting);
            if targets.is_empty() {
                refuse!("sweep[{index}].path is {setting}, which no run has");
            }
            if axes[..index]
                .iter()
                .flat_map(|(earlier, _)| self.targets(earlier))
                .any(|earlier| targets.contains(&earlier))
            {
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
