//! Fits an experiment to another model or data set.
//!
//! It starts from what the catalogue suggests for the pair, which is known to work, and puts the user's settings
//! back one at a time. Each stays if the experiment still works, and has not become too slow.

mod carry;
mod fitter;
mod start;

use super::draft::Draft;
use super::memory::Away;
use super::subject::Subject;
use super::trial::Trials;
use crate::Refusal;
use crate::document::Document;
use fitter::Fitter;
use serde_json::{Value, json};

/// Chooses the model or the data set called `name`.
pub fn switch(mut draft: Draft, subject: Subject, name: &Value, trials: &Trials) -> Result<Draft, Refusal> {
    let current = draft.document.given();
    if subject.choice_in(current) == name {
        return Ok(draft);
    }
    let mut away = draft.memory.away.take().unwrap_or_else(|| Away::leaving(&draft.document));
    let known = [&away.wanted, &away.home].into_iter().find(|settings| subject.choice_in(settings) == name);
    let group =
        known.map_or_else(|| json!({ subject.key(): name }), |settings| settings[subject.group()].clone());
    let last_model = away.wanted["model"].clone();
    away.wanted[subject.group()] = group;

    let fitter =
        Fitter { away: &away, current, last_model, subject, is_file: false, memory: &draft.memory, trials };
    let fitted = fitter.fit()?;
    let is_home = |subject: Subject| fitted.given()[subject.group()] == away.home[subject.group()];
    if subject == Subject::Model {
        away.wanted["model"] = fitted.given()["model"].clone();
    }
    draft.memory.away = (!is_home(Subject::Data) || !is_home(Subject::Model)).then_some(away);
    draft.asked.push(subject.path());
    Ok(Draft { document: fitted, is_rebuilt: true, ..draft })
}

/// Keeps the data or the model of `wanted`, which came from a user's file, and fits the rest to it.
pub fn around_file(
    draft: Draft,
    before: &Document,
    wanted: Value,
    subject: Subject,
    trials: &Trials,
) -> Result<Draft, Refusal> {
    let last_model = wanted["model"].clone();
    let away = Away { home: wanted.clone(), wanted, ..Away::leaving(before) };
    let (current, memory) = (&away.wanted, &draft.memory);
    let document =
        Fitter { away: &away, current, last_model, subject, is_file: true, memory, trials }.fit()?;
    Ok(Draft { document, is_rebuilt: true, ..draft })
}
