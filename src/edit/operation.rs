//! The edits that the page makes, one at a time.

use super::draft::Draft;
use super::memory::Memory;
use super::subject::Subject;
use super::trial::Trials;
use super::{fit, runs, sweeps, typing};
use crate::Refusal;
use crate::document::path::{append, items};
use crate::document::{Document, Edit, path};
use crate::refusal::refuse;
use crate::text::{clipped, plain};
use serde_json::{Value, json};

/// What an edit replaces whole, as a user's file does.
pub fn loads(edit: &Edit) -> Option<Subject> {
    if let Edit::Set { path, .. } = edit { Subject::of_group(path) } else { None }
}

pub fn apply(mut draft: Draft, edit: Edit, trials: &Trials) -> Result<Draft, Refusal> {
    let before = &draft.document;
    let (mut settings, mut removed) = (before.given().clone(), None);
    let edited = match edit {
        Edit::Try { experiment, edits } => return attempt(draft, experiment, &edits, trials),
        Edit::Set { path, value } => {
            let path = path::canonical(&path);
            let subject = Subject::chosen_at(&path).filter(|subject| subject.choice(&value).is_some());
            if let Some(subject) = subject {
                return fit::switch(draft, subject, &value, trials);
            }
            if path::within(&path, "sweep")
                && path.ends_with(".path")
                && path::get(&settings, &path) != Some(&value)
            {
                let (values, swept) = (path.replace(".path", ".values"), path::canonical(&plain(&value)));
                *path::entry(&mut settings, &values)? = sweeps::values_for(before, &swept, trials)?;
            }
            *path::entry(&mut settings, &path)? = match (value, before.setting_at(&path)) {
                (Value::String(text), Some(setting)) => typing::tidied(&text, &setting.kind).into(),
                (value, _) => value,
            };
            path
        }
        Edit::Remove { path } => {
            let path = path::canonical(&path);
            if path == "runs[0]" && items(&settings["runs"]).len() < 2 {
                refuse!("an experiment needs at least one run");
            }
            removed = (path.ends_with(']') && path::get(&settings, &path).is_some()).then(|| path.clone());
            path::remove(&mut settings, &path);
            path
        }
        Edit::Add { path } => {
            let list = path::canonical(&path);
            append(&mut settings, &list, new_item(before, &list, trials)?)?
        }
        Edit::Copy { path } => {
            let path = path::canonical(&path);
            let shown = before.combinations().into_iter().nth(draft.view.variant.unwrap_or(0));
            let item = unlabelled(&before.variant(&shown.unwrap_or_default())?, &path)?;
            append(&mut settings, path.rsplit_once('[').map_or("", |(list, _)| list), item)?
        }
        Edit::Fork { run, at } => {
            let mut fork = unlabelled(before, &format!("runs[{run}]"))?;
            if let Some(stages) = fork["then"].as_array_mut() {
                stages.retain(|stage| stage["at"].as_u64() < Some(at.into()));
            }
            let kept_stages = items(&fork["then"]).len();
            append(&mut fork, "then", json!({ "at": at }))?;
            let copy = append(&mut settings, "runs", fork)?;
            sweeps::extend(before, &mut settings, run, &copy, kept_stages);
            copy
        }
    };

    // What is taken away must be free to give way, so it is not named as the edit.
    let is_removal = removed.is_some() || path::get(&settings, &edited).is_none();
    let firm = if is_removal { "" } else { &edited };
    let mut after = if path::within(&edited, "sweep") {
        Document::after_edit(settings, firm)?
    } else {
        let axes = sweeps::take(before, &mut settings, removed.as_deref());
        sweeps::restore(Document::after_edit(settings, firm)?, axes, |swept| trials.passes(swept))
    };
    let removes_a_run = removed.as_deref().is_some_and(|item| item.matches('[').count() == 1);
    if !removes_a_run {
        after = runs::without_false_labels(after, items(&before.filled()["runs"]))?;
    }
    draft.memory.note(&edited, before, &after);
    draft.document = after;
    match removed {
        Some(item) => draft.removed.push(item),
        None => draft.asked.push(edited),
    }
    Ok(draft)
}

fn attempt(draft: Draft, experiment: Value, edits: &[Edit], trials: &Trials) -> Result<Draft, Refusal> {
    let start = Document::from_json(experiment)?;
    let from = |document: Document| {
        let fresh = Draft { document, memory: Memory::default(), is_rebuilt: true, ..draft.clone() };
        let tried = edits.iter().try_fold(fresh, |draft, edit| apply(draft, edit.clone(), trials))?;
        trials.run(&tried.document).map(|_| tried)
    };
    let (data, plain) = (&draft.document.given()["data"], from(start.clone())?);
    let is_about_data = plain.document.given()["data"] != start.given()["data"];
    if !data["name"].is_null() || is_about_data {
        return Ok(plain);
    }
    let mut settings = start.given().clone();
    settings["data"] = data.clone();
    // Own data that the other experiment's model cannot take stays with the settings that suit it.
    Document::from_json(settings).and_then(from).or_else(|_| from(draft.document.clone()))
}

/// A copy, without the label that would make it look like the original.
fn unlabelled(document: &Document, item: &str) -> Result<Value, Refusal> {
    let Some(mut copy) = path::get(document.given(), item).filter(|item| item.is_object()).cloned() else {
        refuse!("there is no {}", clipped(item));
    };
    path::remove(&mut copy, "label");
    Ok(copy)
}

fn new_item(document: &Document, list: &str, trials: &Trials) -> Result<Value, Refusal> {
    match list {
        "sweep" => sweeps::new_axis(document, trials),
        "runs" => runs::new_run(document, trials),
        _ if list.ends_with(".then") => runs::new_stage(document, list),
        _ => Ok(json!({})),
    }
}
