//! What is wanted, and whether one more of its settings may stay.

use crate::Refusal;
use crate::document::{Document, path};
use crate::edit::memory::{Away, Memory};
use crate::edit::subject::Subject;
use crate::edit::trial::{Trials, cost};
use crate::experiment::Lab;
use crate::setting::{Choice, Object, literal};
use serde_json::Value;

/// Operations in the whole experiment: about ten seconds' worth, and a few minutes'.
const MAX_COST: f64 = 1e11;
const MAX_COST_OF_ESSENTIALS: f64 = 1.5e12;
/// These are what an experiment is about, beside its model and runs. The others give way sooner.
pub const ESSENTIALS: &[&str] = &["training.updates"];

pub struct Fitter<'a> {
    pub away: &'a Away,
    pub current: &'a Value,
    /// Its settings are carried to another kind of model where they apply.
    pub last_model: Value,
    pub subject: Subject,
    pub is_file: bool,
    pub memory: &'a Memory,
    pub trials: &'a Trials,
}

/// An experiment that works.
pub struct Fit {
    pub document: Document,
    /// `None` if its data is not at hand.
    pub lab: Option<Lab>,
}

impl Fitter<'_> {
    pub fn sources(&self) -> [&Value; 3] {
        [&self.away.wanted, &self.away.home, self.current]
    }

    pub fn tried(&self, settings: Value) -> Result<Fit, Refusal> {
        let document = Document::after_edit(settings, "")?;
        Ok(Fit { lab: self.trials.run(&document)?, document })
    }

    /// `fit` with one setting changed, if that works within the limit of cost.
    pub fn changed(&self, fit: &Fit, setting: &str, value: Option<&Value>, limit: f64) -> Option<Fit> {
        let mut settings = fit.document.given().clone();
        if path::get(&settings, setting) == value {
            return None;
        }
        path::put(&mut settings, setting, value);
        let changed = self.tried(settings).ok()?;
        let is_cheap = match (&fit.lab, &changed.lab) {
            (Some(before), Some(after)) => {
                cost(after) <= limit.max(cost(before)).max(self.trials.current_cost())
            }
            // Without the data, only what its catalogue entry has no opinion on is safe.
            _ => Subject::Data
                .chosen(changed.document.given())
                .is_none_or(|data| !names(data.suggests, setting)),
        };
        is_cheap.then_some(changed)
    }

    pub fn limit(&self, fit: &Fit, setting: &str) -> f64 {
        let is_home =
            |subject: Subject| subject.choice_in(fit.document.given()) == subject.choice_in(&self.away.home);
        if is_home(Subject::Data) && is_home(Subject::Model) && !self.is_file {
            f64::INFINITY
        } else if ESSENTIALS.contains(&setting)
            || ["model", "runs", "sweep"].iter().any(|group| path::within(setting, group))
            || self.memory.was_typed(setting)
        {
            MAX_COST_OF_ESSENTIALS
        } else {
            MAX_COST
        }
    }

    /// Whether a setting goes with a data set or model: the new one imposes it, or the old one did.
    pub fn is_imposed(&self, fit: &Fit, setting: &str) -> bool {
        [Subject::Data, Subject::Model].into_iter().any(|subject| {
            let (new, old) = (subject.chosen(fit.document.given()), subject.chosen(&self.away.home));
            let imposes =
                |choice: Option<&Choice>| choice.is_some_and(|choice| names(choice.imposes, setting));
            new.map(|new| new.name) != old.map(|old| old.name)
                && (imposes(new) || imposes(old) && !self.memory.was_typed(setting))
        })
    }
}

pub fn table(json: &str) -> Object {
    literal(json).as_object().cloned().unwrap_or_default()
}

/// Whether a table of suggestions says anything about this setting.
fn names(suggestions: &str, setting: &str) -> bool {
    table(suggestions).keys().any(|named| path::within(named, setting) || path::within(setting, named))
}
