//! Runs through an edit: new ones, their labels, and where each has gone.

use super::draft::Draft;
use super::trial::Trials;
use crate::Refusal;
use crate::catalogue::MAX_RUNS;
use crate::catalogue::rules::RULE;
use crate::document::path::{append, items};
use crate::document::{Document, View, describes_settings, path};
use crate::refusal::refuse;
use serde_json::{Value, json};

/// The first rule that is not being compared yet, or else the first rule with more steps.
pub fn new_run(document: &Document, trials: &Trials) -> Result<Value, Refusal> {
    let rules = RULE.kind.choices(Some(document.spec()?.model.choice()));
    let plain = rules.iter().filter(|rule| !rule.costly).map(|rule| json!({ "rule": rule.name }));
    let longer = (1..=MAX_RUNS).map(|run| json!({ "rule": rules[0].name, "k": 5 * run }));
    let is_new = |run: &Value| {
        let mut settings = document.given().clone();
        path::remove(&mut settings, "sweep");
        let added = append(&mut settings, "runs", run.clone()).and_then(|_| Document::from_json(settings));
        let runs = added.ok().filter(|added| trials.passes(added)).and_then(|added| added.spec().ok());
        let names: Vec<String> = runs.into_iter().flat_map(|spec| spec.runs).map(|run| run.label).collect();
        let is_listed = items(&document.given()["runs"]).iter().any(|other| bare(other) == *run);
        !is_listed && names.split_last().is_some_and(|(name, others)| !others.contains(name))
    };
    Ok(plain.chain(longer).find(is_new).unwrap_or_else(|| json!({})))
}

/// Half-way through what the run's last stage has left.
pub fn new_stage(document: &Document, list: &str) -> Result<Value, Refusal> {
    let run = path::run_of(list).and_then(|(run, _)| document.spec().ok()?.runs.into_iter().nth(run));
    let Some(run) = run else { refuse!("there is no {list}") };
    let last = run.stages[1..].last().map(|stage| stage.at);
    Ok(json!({ "at": last.map_or(run.updates / 2, |last| last.midpoint(run.updates).max(last + 1)) }))
}

/// Without its label, or the empty sampler that a change of model can leave in a stage.
pub fn bare(run: &Value) -> Value {
    let mut run = run.clone();
    path::remove(&mut run, "label");
    let stages = run.get_mut("then").and_then(Value::as_array_mut).into_iter().flatten();
    stages.filter(|stage| stage["sampler"] == json!({})).for_each(|stage| path::remove(stage, "sampler"));
    run
}

/// Drops each label that describes settings which its run no longer has. `earlier` are the filled runs as they were.
pub fn without_false_labels(document: Document, earlier: &[Value]) -> Result<Document, Refusal> {
    let is_false = |(_, (now, then)): &(usize, (&Value, &Value))| {
        now["label"] == then["label"] && now["label"].as_str().is_some_and(describes_settings) && now != then
    };
    let pairs = items(&document.filled()["runs"]).iter().zip(earlier).enumerate();
    let runs: Vec<usize> = pairs.filter(is_false).map(|(run, _)| run).collect();
    if runs.is_empty() {
        return Ok(document);
    }
    let mut settings = document.given().clone();
    runs.into_iter().for_each(|run| path::remove(&mut settings, &format!("runs[{run}].label")));
    Document::from_json(settings)
}

/// The place of each of `before`'s runs in the draft.
pub fn places(before: &Document, draft: &Draft) -> Vec<Option<usize>> {
    let (old, new) = (items(&before.given()["runs"]), items(&draft.document.given()["runs"]));
    if !draft.is_rebuilt {
        let place = |run| Some(path::run_of(&renumbered(format!("runs[{run}]"), draft)?)?.0);
        return (0..old.len()).map(place).collect();
    }
    let mut places = vec![None; old.len()];
    let tests: [fn(&Value, &Value) -> bool; 2] = [|a, b| bare(a) == bare(b), |a, b| a["rule"] == b["rule"]];
    for is_same in tests {
        for (run, settings) in old.iter().enumerate() {
            let is_it = |&place: &usize| !places.contains(&Some(place)) && is_same(settings, &new[place]);
            places[run] = places[run].or((0..new.len()).find(is_it));
        }
    }
    places
}

fn renumbered(setting: String, draft: &Draft) -> Option<String> {
    draft.removed.iter().try_fold(setting, |setting, item| path::after_removing(&setting, item))
}

/// Where a setting is in the draft, given the `places` of the runs.
pub fn moved(setting: &str, places: &[Option<usize>], draft: &Draft) -> Option<String> {
    match path::run_of(setting).filter(|_| draft.is_rebuilt) {
        Some((run, rest)) => Some(format!("runs[{}]{rest}", (*places.get(run)?)?)),
        None => renumbered(setting.into(), draft),
    }
}

/// The view, with whatever names a run by its place still naming that run.
pub fn followed(before: &Document, draft: &Draft) -> View {
    let (view, places) = (&draft.view, places(before, draft));
    // A run that a change of model sets aside may come back, and its controls with it.
    let is_away = draft.is_rebuilt && draft.removed.is_empty();
    let follow =
        |control: &String| if is_away { Some(control.clone()) } else { moved(control, &places, draft) };
    View {
        controls: view.controls.as_ref().map(|controls| controls.iter().filter_map(follow).collect()),
        run: view.run.and_then(|run| *places.get(run)?),
        ..view.clone()
    }
}
