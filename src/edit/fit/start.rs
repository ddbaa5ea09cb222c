//! The catalogue's experiment for a pair of model and data.

use super::fitter::{Fit, Fitter, table};
use crate::Refusal;
use crate::catalogue::data::DATA;
use crate::catalogue::models::ModelSpec;
use crate::document::path;
use crate::edit::subject::Subject;
use crate::setting::{Choice, literal};
use serde_json::{Value, json};

fn assign(settings: &mut Value, edits: impl IntoIterator<Item = (String, Value)>) {
    for (setting, value) in edits {
        path::put(settings, &setting, Some(&value).filter(|value| !value.is_null()));
    }
}

/// The model that a data set is usually shown with.
fn usual_model(data: &Choice) -> Option<&'static Choice> {
    let suggests_it = |model: &&Choice| literal(model.suggests)["data"]["name"] == data.name;
    let capable = || ModelSpec::CHOICES.iter().filter(|model| model.grants.contains(data.needs));
    capable().find(suggests_it).or_else(|| capable().next())
}

impl Fitter<'_> {
    /// The first pair of model and data that works, with the catalogue's suggestions.
    pub fn start(&self) -> Result<Fit, Refusal> {
        let wanted = &self.away.wanted;
        let mut models: Vec<&Choice> =
            self.sources().into_iter().filter_map(|s| Subject::Model.chosen(s)).collect();
        let mut data: Vec<Value> = self.sources().map(|settings| settings["data"].clone()).to_vec();
        if self.subject == Subject::Model || self.is_file {
            models.truncate(1);
        }
        if self.subject == Subject::Data || self.is_file {
            data.truncate(1);
        }
        match (self.subject, Subject::Data.chosen(wanted)) {
            _ if self.is_file => {}
            (Subject::Data, named) => {
                models.extend(named.and_then(usual_model).into_iter().chain(ModelSpec::CHOICES))
            }
            (Subject::Model, _) => {
                data.extend(models.iter().map(|model| literal(model.suggests)["data"].clone()))
            }
        }
        data.dedup();
        let mut refusal = Refusal("no model suits this data".into());
        for (model, data) in models.into_iter().flat_map(|model| data.iter().map(move |data| (model, data))) {
            for settings in self.suggestions(model, data) {
                match self.tried(settings) {
                    Ok(fit) => return Ok(fit),
                    Err(cause) => refusal = cause,
                }
            }
        }
        Err(refusal)
    }

    /// The catalogue's experiment for a pair, and then its variations that may suit other data.
    fn suggestions(&self, model: &'static Choice, data: &Value) -> Vec<Value> {
        let named = Subject::Data.choice(&data["name"]);
        if named.is_some_and(|named| !model.grants.contains(named.needs)) {
            return Vec::new();
        }
        let mut usual = json!({ "model": { "kind": model.name }, "runs": [{}] });
        assign(&mut usual, table(model.suggests));
        if let Some(named) = named {
            let is_usual = usual_model(named).is_some_and(|usual| usual.name == model.name);
            let suggested = table(named.suggests).into_iter();
            assign(&mut usual, suggested.filter(|(setting, _)| is_usual || !path::within(setting, "model")));
            assign(&mut usual, table(named.imposes));
        }
        usual["data"] = data.clone();
        if self.is_file && self.subject == Subject::Model {
            usual["model"] = self.away.wanted["model"].clone();
            return vec![usual];
        }
        let with = |settings: &Value, setting: &str, value: Option<&Value>| {
            let mut settings = settings.clone();
            path::put(&mut settings, setting, value);
            settings
        };
        let mut all = vec![usual.clone()];
        for setting in model.settings {
            let choices = setting.kind.choices(None).into_iter().skip(1);
            all.extend(
                choices.map(|choice| {
                    with(&usual, &path::child("model", setting.key), Some(&choice.name.into()))
                }),
            );
        }
        // Some ways of preparing a table need what only some models can do.
        let unsupported = DATA.iter().filter(|setting| !model.grants.contains(setting.needs));
        let unsupported: Vec<_> = unsupported.filter(|setting| !data[setting.key].is_null()).collect();
        for settings in &mut all {
            unsupported.iter().for_each(|setting| path::remove(settings, &path::child("data", setting.key)));
        }
        all
    }
}
