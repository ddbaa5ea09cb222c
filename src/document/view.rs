//! What a link says about the page, apart from the experiment. It changes no number.

use crate::Refusal;
use crate::refusal::refuse;
use crate::text::clipped;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How the page shows an experiment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct View {
    /// The lesson whose text goes with the experiment.
    #[cfg_attr(feature = "web", tsify(optional))]
    pub lesson: Option<String>,
    /// The ids of the panels on show.
    #[cfg_attr(feature = "web", tsify(optional))]
    pub panels: Option<Vec<String>>,
    /// The controls that a reader may change.
    #[cfg_attr(feature = "web", tsify(optional))]
    pub controls: Option<Vec<String>>,
    /// The update to open on.
    #[cfg_attr(feature = "web", tsify(optional))]
    pub at: Option<u32>,
    /// What the author's run gave.
    #[cfg_attr(feature = "web", tsify(optional))]
    pub fingerprint: Option<String>,
    /// By `panel.option`.
    #[cfg_attr(feature = "web", tsify(optional, type = "Record<string, string>"))]
    pub options: Option<BTreeMap<String, String>>,
}

impl View {
    /// Keys without their `view.`.
    pub(super) fn pairs(&self) -> Vec<(String, String)> {
        let fixed = [
            ("lesson", self.lesson.clone()),
            ("panels", self.panels.as_ref().map(|panels| panels.join(","))),
            ("controls", self.controls.as_ref().map(|controls| controls.join(","))),
            ("at", self.at.map(|at| at.to_string())),
            ("fingerprint", self.fingerprint.clone()),
        ];
        let fixed = fixed.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        fixed.chain(self.options.clone().into_iter().flatten()).collect()
    }

    pub(super) fn set(&mut self, key: &str, value: String) -> Result<(), Refusal> {
        let list = || Some(value.split(',').filter(|item| !item.is_empty()).map(String::from).collect());
        match key {
            "lesson" => self.lesson = Some(value),
            "panels" => self.panels = list(),
            "controls" => self.controls = list(),
            "at" => match value.parse() {
                Ok(update) => self.at = Some(update),
                Err(_) => refuse!("view.at is {}; it must be a whole number of updates", clipped(&value)),
            },
            "fingerprint" => self.fingerprint = Some(value),
            option if option.contains('.') => {
                drop(self.options.get_or_insert_default().insert(option.into(), value))
            }
            _ => refuse!(
                "view.{} is not a setting; view takes lesson, panels, controls, at, fingerprint or a panel's option",
                clipped(key)
            ),
        }
        Ok(())
    }
}
