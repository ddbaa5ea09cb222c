//! The two ways in: the page's editor, which has the data at hand, and a document's own methods.

use super::draft::Draft;
use super::memory::Memory;
use super::subject::Subject;
use super::trial::Trials;
use super::{changes, fit, operation, runs};
use crate::Refusal;
use crate::document::{Document, Edit, Input, View, Wording, path};
use crate::experiment::Lab;
use crate::refusal::refuse;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Revision {
    /// JSON, without defaults.
    pub experiment: String,
    /// Its controls and its run follow the runs that have moved.
    pub view: View,
    /// A sentence for each change that was not asked for.
    pub changes: Vec<String>,
    /// What has been set aside. Pass it to the next edit.
    pub memory: String,
    pub has_new_data: bool,
}

/// Edits an experiment whose data is at hand, so that each result is known to work.
pub struct Editor {
    lab: Lab,
    trials: Trials,
}

impl Editor {
    pub fn new(lab: Lab) -> Self {
        Self { trials: Trials::beside(lab.clone()), lab }
    }

    /// Gives the bytes that an experiment's [`Document::needs`] names. An edit that leads to a file that has not
    /// been supplied is cautious, and is best made again once it has.
    pub fn supply(&mut self, name: &str, bytes: Vec<u8>) {
        self.trials.supply(name, bytes);
    }

    /// Applies a JSON list of edits. `memory` is that of the last revision, or empty. A refusal is in the page's words.
    pub fn revise(&self, edits: &str, view: &View, memory: &str) -> Result<Revision, Refusal> {
        let before = self.lab.document();
        let draft = Draft::new(before, view, serde_json::from_str(memory).unwrap_or_default());
        let draft = self.edited(draft, parse(edits)?);
        let draft = draft.map_err(|refusal| Refusal(Wording::of(before).reworded(&refusal.0)))?;
        Ok(Revision {
            experiment: draft.document.given().to_string(),
            view: runs::followed(before, &draft),
            changes: changes::list(before, &draft),
            memory: serde_json::to_string(&draft.memory).unwrap_or_default(),
            has_new_data: before.given()["data"] != draft.document.given()["data"],
        })
    }

    /// The choices of a list or a tick box that cannot work, each with its reason.
    pub fn refusals(&self, setting: &str) -> Result<BTreeMap<String, String>, Refusal> {
        let document = self.lab.document();
        // The rest is fitted to another model or data set, and a lone axis is given values that work.
        let is_lone_axis = path::within(setting, "sweep") && document.sweep_axes().len() < 2;
        let control =
            document.control(setting)?.filter(|_| Subject::chosen_at(setting).is_none() && !is_lone_axis);
        let Some(control) = control else { return Ok(BTreeMap::new()) };
        let names = match control.input {
            Input::Choice { choices } => choices.into_iter().map(|choice| choice.name).collect(),
            Input::Flag => vec!["true".into(), "false".into()],
            _ => Vec::new(),
        };
        let wording = Wording::of(document);
        let refusal = |name: String| {
            let edit = Edit::Set { path: setting.into(), value: name.clone().into() };
            let draft = Draft::new(document, &View::default(), Memory::default());
            let Refusal(message) = self.edited(draft, vec![edit]).err()?;
            let reason = wording.reworded(reason(&message, &format!("{setting} is {name}, ")));
            Some((name, reason))
        };
        Ok(names.into_iter().filter(|name| *name != control.value).filter_map(refusal).collect())
    }

    fn edited(&self, mut draft: Draft, edits: Vec<Edit>) -> Result<Draft, Refusal> {
        let loaded = edits.iter().rev().find_map(operation::loads);
        let kind = draft.document.given()["model"]["kind"].clone();
        let mut wanted = draft.document.given().clone();
        for edit in edits {
            if let (Edit::Set { path, value }, Some(_)) = (&edit, loaded) {
                *path::entry(&mut wanted, path)? = value.clone();
            } else if let (Edit::Remove { path }, Some(_)) = (&edit, loaded) {
                path::remove(&mut wanted, path);
            }
            draft = operation::apply(draft, edit, &self.trials)?;
        }
        let outcome = self.trials.run(&draft.document).map(drop);
        let Some(subject) = loaded else { return outcome.map(|()| draft) };
        // The other edits that came with a file are consequences of it.
        draft.asked = vec![subject.group().into()];
        if outcome.is_ok() && draft.document.given()["model"]["kind"] == kind {
            return Ok(draft);
        }
        fit::around_file(draft, self.lab.document(), wanted, subject, &self.trials)
            .map_err(|refusal| outcome.err().unwrap_or(refusal))
    }
}

/// The cause that a refusal gives, without its opening or its advice.
fn reason<'a>(message: &'a str, opening: &str) -> &'a str {
    let cause = message.split(';').next().unwrap_or(message);
    let rest = cause.strip_prefix(opening);
    rest.map_or(cause, |rest| rest.trim_start_matches("but ").trim_start_matches("which "))
}

fn parse(edits: &str) -> Result<Vec<Edit>, Refusal> {
    match serde_json::from_str(edits) {
        Ok(edits) => Ok(edits),
        Err(error) => refuse!("the edits are not a valid list: {error}"),
    }
}

impl Document {
    /// Applies a JSON list of edits, in order.
    pub fn edited(&self, edits: &str) -> Result<Self, Refusal> {
        parse(edits)?.into_iter().try_fold(self.clone(), |document, edit| document.apply(edit))
    }

    /// Applies one edit. The result is checked against its data only for a change of model or data set.
    pub fn apply(&self, edit: Edit) -> Result<Self, Refusal> {
        let draft = Draft::new(self, &View::default(), Memory::default());
        Ok(operation::apply(draft, edit, &Trials::default())?.document)
    }
}
