//! A sweep through an edit: it stays on its runs, and keeps the values that still work.

use super::trial::Trials;
use crate::Refusal;
use crate::document::path::items;
use crate::document::{Control, Document, Input, path, path_of_targets};
use crate::math::Order;
use crate::refusal::refuse;
use crate::text::plain;
use serde_json::{Value, json};

/// Takes the sweep's axes out of `settings`, renumbered for an item that has been removed from a list.
pub fn take(before: &Document, settings: &mut Value, removed: Option<&str>) -> Vec<Value> {
    let axes = items(&settings["sweep"]).to_vec();
    path::remove(settings, "sweep");
    let Some(item) = removed else { return axes };
    axes.iter()
        .filter_map(|axis| redirected(before, axis, |target| path::after_removing(target, item)))
        .collect()
}

/// The axis with each of its settings moved. `None` if all have gone.
pub fn redirected(before: &Document, axis: &Value, moved: impl Fn(&str) -> Option<String>) -> Option<Value> {
    let swept = plain(&axis["path"]);
    if path::in_every_run(&swept).is_some() {
        return Some(axis.clone());
    }
    let targets: Vec<String> = before.targets(&swept).iter().filter_map(|target| moved(target)).collect();
    Some(json!({ "path": path_of_targets(&targets)?, "values": axis["values"] }))
}

/// Makes each axis that varies `run` vary its fork too.
pub fn extend(before: &Document, settings: &mut Value, run: usize, fork: &str, kept_stages: usize) {
    let is_kept = |rest: &str| {
        !rest.starts_with(".then")
            || (0..kept_stages).any(|stage| path::within(rest, &format!(".then[{stage}]")))
    };
    for axis in settings.get_mut("sweep").and_then(Value::as_array_mut).into_iter().flatten() {
        let swept = plain(&axis["path"]);
        let mut targets = before.targets(&swept);
        let own = targets.iter().filter_map(|target| path::run_of(target)).find(|(owner, _)| *owner == run);
        let Some((_, rest)) = own.filter(|(_, rest)| is_kept(rest) && path::in_every_run(&swept).is_none())
        else {
            continue;
        };
        targets.push(format!("{fork}{rest}"));
        axis["path"] = path_of_targets(&targets).into();
    }
}

fn with_axis(document: &Document, axis: Value) -> Result<Document, Refusal> {
    let mut settings = document.given().clone();
    settings["sweep"] = items(&settings["sweep"]).iter().cloned().chain([axis]).collect();
    Document::from_json(settings)
}

/// Puts axes back, without the values that no longer work.
pub fn restore(unswept: Document, axes: Vec<Value>, works: impl Fn(&Document) -> bool) -> Document {
    axes.into_iter().fold(unswept, |document, axis| {
        let swept = |values: &[Value]| {
            with_axis(&document, json!({ "path": axis["path"], "values": values })).ok().filter(&works)
        };
        let values = items(&axis["values"]);
        let some = || {
            let kept = values.iter().filter(|&value| swept(std::slice::from_ref(value)).is_some());
            swept(&kept.cloned().collect::<Vec<_>>())
        };
        swept(values).or_else(some).unwrap_or(document)
    })
}

/// The shared rate, or else the first setting that is free and has values to compare.
pub fn new_axis(document: &Document, trials: &Trials) -> Result<Value, Refusal> {
    let mut free = document.sweepable()?;
    free.retain(|control| control.unused.is_none());
    free.order_by_key(|control| control.path != "training.rate");
    let axis = |control: &Control| {
        let axis =
            json!({ "path": control.path, "values": values_for(document, &control.path, trials).ok()? });
        with_axis(document, axis.clone()).is_ok_and(|swept| trials.passes(&swept)).then_some(axis)
    };
    match free.iter().find_map(axis) {
        Some(axis) => Ok(axis),
        None => refuse!("this experiment is too large for a further sweep"),
    }
}

/// Values near the present one, or every choice, as far as they work.
pub fn values_for(document: &Document, swept: &str, trials: &Trials) -> Result<Value, Refusal> {
    let mut settings = document.given().clone();
    path::remove(&mut settings, "sweep");
    let unswept = Document::from_json(settings)?;
    let first = unswept.targets(swept).into_iter().next().unwrap_or_default();
    let Some(control) = unswept.control(&first)? else { return Ok(json!([1])) };
    let works = |value: &Value| {
        let one = with_axis(&unswept, json!({ "path": swept, "values": [value] }));
        one.is_ok_and(|one| trials.passes(&one))
    };
    let values: Vec<Value> = proposals(control).into_iter().filter(works).collect();
    if values.is_empty() {
        refuse!("{swept} has no values that work here");
    }
    Ok(values.into())
}

fn proposals(control: Control) -> Vec<Value> {
    match control.input {
        Input::Choice { choices } => choices.into_iter().map(|choice| choice.name.into()).collect(),
        Input::Number { integer, min, max, slider, .. } => {
            let middle =
                slider.map_or(4.0, |slider| slider.max / if slider.logarithmic { 100.0 } else { 2.0 });
            let now = control.value.parse().ok().filter(|&now: &f64| now > 0.0).unwrap_or(middle);
            let factors = if integer && now < 2.0 { [1.0, 2.0, 4.0] } else { [0.5, 1.0, 2.0] };
            let near =
                |factor: f64| (if integer { (now * factor).round() } else { now * factor }).clamp(min, max);
            let mut values = factors.map(near).to_vec();
            values.dedup();
            values.into_iter().map(Value::from).collect()
        }
        _ => vec![false.into(), true.into()],
    }
}
