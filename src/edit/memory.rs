//! What changes of model and data have set aside, so that changing back restores it.

use super::subject::Subject;
use crate::document::{Document, path};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Memory {
    /// The settings that the user has edited.
    typed: Vec<String>,
    /// Present while the model or the data differs from those that the other settings were chosen for.
    pub away: Option<Away>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Away {
    /// The experiment before the first such change.
    pub home: Value,
    /// Every setting as the user last chose it. They need not work together.
    pub wanted: Value,
    /// The wanted runs with their defaults, as they were when their labels were true.
    pub runs: Value,
}

impl Away {
    pub fn leaving(document: &Document) -> Self {
        let (given, runs) = (document.given(), document.filled()["runs"].clone());
        Self { home: given.clone(), wanted: given.clone(), runs }
    }
}

impl Memory {
    pub fn was_typed(&self, setting: &str) -> bool {
        self.typed.iter().any(|typed| path::within(typed, setting))
    }

    /// Notes an edit that the user has made to `setting`.
    pub fn note(&mut self, setting: &str, before: &Document, after: &Document) {
        if !self.typed.iter().any(|typed| typed == setting) {
            self.typed.push(setting.into());
        }
        let Some(away) = &mut self.away else { return };
        let given = after.given();
        let (group, rest) = setting.split_once(['.', '[']).unwrap_or((setting, ""));
        let key = path::child(group, rest.split(['.', '[']).next().unwrap_or_default());
        let key = key.trim_end_matches('.');
        if let Some(subject) = Subject::of_group(group) {
            for settings in [&mut away.home, &mut away.wanted] {
                if subject.choice_in(settings) == subject.choice_in(given) && subject == Subject::Model {
                    path::copy(given, settings, key);
                }
            }
            if subject == Subject::Data && subject.choice_in(&away.home) == subject.choice_in(given) {
                path::copy(given, &mut away.home, group);
            }
            if subject == Subject::Data || subject.choice_in(&away.wanted) != subject.choice_in(given) {
                path::copy(given, &mut away.wanted, group);
            }
        } else if ["runs", "sweep"].contains(&group) {
            // A sweep names runs by their places, so the two are remembered together.
            ["runs", "sweep"].into_iter().for_each(|list| path::copy(given, &mut away.wanted, list));
            away.runs = after.filled()["runs"].clone();
        } else if path::get(before.given(), key) != path::get(given, key) {
            path::copy(given, &mut away.wanted, key);
        }
    }
}
