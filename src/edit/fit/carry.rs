//! Puts the user's settings back, in the order in which they matter.

use super::fitter::{ESSENTIALS, Fit, Fitter};
use crate::Refusal;
use crate::catalogue::Likelihood;
use crate::catalogue::rules::RULE;
use crate::document::path::items;
use crate::document::{Document, path};
use crate::edit::memory::Away;
use crate::edit::subject::Subject;
use crate::edit::trial::{cost, fails_at_once};
use crate::edit::{runs, sweeps};
use crate::experiment::Lab;
use crate::math::Order;
use crate::setting::Object;
use serde_json::{Value, json};

/// More repeats than this serve one model's own picture, and are not carried to another.
const MAX_CARRIED_REPEATS: u64 = 10;
const RATE: &str = "training.rate";
const MAX_RATE_CUTS: usize = 5;

fn has_likelihood(lab: &Lab) -> bool {
    lab.variants()[0].references().method != Likelihood::None
}

impl Fitter<'_> {
    pub fn fit(&self) -> Result<Document, Refusal> {
        let mut fit = self.start()?;
        // A model's size outranks a run that needs it small, unless that size was chosen for another model.
        let own_model = self.sources().into_iter().map(|settings| &settings["model"]).find(|model| {
            model["kind"] == fit.document.given()["model"]["kind"] && !self.is_new_model(model)
        });
        if let Some(model) = own_model {
            fit = self.with_model(fit, model, true);
        }
        let places;
        (fit, places) = self.with_runs(fit);
        if own_model.is_none() {
            fit = self.with_model(fit, &self.last_model, false);
        }
        fit = self.with_stages_in_proportion(self.with_other_settings(fit));
        self.with_sweep_and_labels(self.with_stable_rate(fit), &places)
    }

    /// Whether `model` is just the name of the kind that has been chosen.
    fn is_new_model(&self, model: &Value) -> bool {
        let is_known = *model == self.away.home["model"] || *model == self.last_model;
        self.subject == Subject::Model && !is_known
    }

    /// With `is_own`, `model` is of the fit's kind, so a setting that it leaves out is wanted at its default.
    fn with_model(&self, mut fit: Fit, model: &Value, is_own: bool) -> Fit {
        if is_own && self.is_file && self.subject == Subject::Model {
            return fit;
        }
        // Some settings work only together, so all are tried at once first.
        let imposed = keys_of(&[model, &fit.document.given()["model"]])
            .iter()
            .any(|key| self.is_imposed(&fit, &path::child("model", key)));
        if let Some(whole) = (is_own && !imposed)
            .then(|| self.changed(&fit, "model", Some(model), self.limit(&fit, "model")))
            .flatten()
        {
            return whole;
        }
        let suggested = &fit.document.given()["model"];
        let mut keys = keys_of(&[model, if is_own { suggested } else { &Value::Null }]);
        keys.retain(|key| key != "kind");
        // Starting parameters fit only once the sizes are back.
        keys.order_by_key(|key| key == "parameters");
        for key in keys {
            let setting = path::child("model", &key);
            let keeps_likelihood = |changed: &Fit| match (&fit.lab, &changed.lab) {
                (Some(before), Some(after)) if !is_own && !self.memory.was_typed(&setting) => {
                    has_likelihood(after) || !has_likelihood(before)
                }
                _ => true,
            };
            // Another kind of model takes only the starting parameters that it can use, and keeps its own otherwise.
            let has_it = |changed: &Fit| is_own || !changed.document.given()["model"][&key].is_null();
            if !self.is_imposed(&fit, &setting) {
                let changed = self.changed(&fit, &setting, model.get(&key), self.limit(&fit, &setting));
                fit = changed.filter(keeps_likelihood).filter(has_it).unwrap_or(fit);
            }
        }
        fit
    }

    /// Gives the place of each wanted run too.
    fn with_runs(&self, mut fit: Fit) -> (Fit, Vec<Option<usize>>) {
        let settings = fit.document.given();
        let is_costly = fit.lab.is_none() && Subject::Data.chosen(settings).is_some_and(|data| data.costly);
        let rules = RULE.kind.choices(Subject::Model.chosen(settings));
        let is_allowed = |stage: &Value| {
            stage["rule"].is_null()
                || rules.iter().any(|rule| stage["rule"] == rule.name && !(rule.costly && is_costly))
        };
        let wanted = items(&self.away.wanted["runs"]);
        let (mut kept, mut places): (Vec<Value>, Vec<Option<usize>>) = (Vec::new(), Vec::new());
        for run in wanted {
            let add = |version: Value| {
                let all = Value::from_iter(kept.iter().cloned().chain([version]));
                if fit.document.given()["runs"] == all {
                    return Some(Fit { document: fit.document.clone(), lab: fit.lab.clone() });
                }
                self.changed(&fit, "runs", Some(&all), self.limit(&fit, "runs"))
            };
            let is_no_copy = |added: &Fit| {
                let now = runs::bare(&added.document.given()["runs"][kept.len()]);
                let mut earlier =
                    wanted.iter().zip(&places).filter_map(|(other, place)| Some((other, (*place)?)));
                !earlier.any(|(other, place)| {
                    runs::bare(&kept[place]) == now && runs::bare(other) != runs::bare(run)
                })
            };
            let added = versions(run, is_allowed).into_iter().find_map(add).filter(is_no_copy);
            places.push(added.is_some().then_some(kept.len()));
            if let Some(added) = added {
                kept = items(&added.document.given()["runs"]).to_vec();
                fit = added;
            }
        }
        (fit, places)
    }

    fn with_other_settings(&self, mut fit: Fit) -> Fit {
        let Away { home, wanted, .. } = self.away;
        let is_home = |subject: Subject| subject.choice_in(fit.document.given()) == subject.choice_in(home);
        let has_home_model = is_home(Subject::Model);
        // Rates and lengths that were chosen for another model on other data mean nothing here.
        let is_related = has_home_model || is_home(Subject::Data);
        let mut settings = Vec::new();
        for key in keys_of(&[wanted, fit.document.given()]) {
            let members = keys_of(&[&wanted[&key], &fit.document.given()[&key]]);
            match key.as_str() {
                "data" | "model" | "runs" | "sweep" => {}
                _ if members.is_empty() => settings.push(key),
                _ => {
                    let members = members.iter().map(|member| path::child(&key, member));
                    settings.extend(members.filter(|setting| is_related || self.memory.was_typed(setting)));
                }
            }
        }
        let is_carried = has_home_model || wanted["repeats"].as_u64() <= Some(MAX_CARRIED_REPEATS);
        settings.retain(|setting| setting != "repeats" || is_carried || self.memory.was_typed(setting));
        settings.order_by_key(|setting| (!ESSENTIALS.contains(&setting.as_str()), setting == "repeats"));
        // A setting may work only beside a later one, as few updates allow frequent measuring.
        for setting in settings.iter().chain(&settings) {
            if !self.is_imposed(&fit, setting) {
                let changed =
                    self.changed(&fit, setting, path::get(wanted, setting), self.limit(&fit, setting));
                fit = changed.unwrap_or(fit);
            }
        }
        fit
    }

    /// A stage that began nine tenths of the way through still does, though the updates have changed.
    fn with_stages_in_proportion(&self, fit: Fit) -> Fit {
        let mut settings = fit.document.given().clone();
        let updates = [&self.away.wanted, &settings].map(|settings| settings["training"]["updates"].as_u64());
        let [Some(old @ 1..), Some(new)] = updates else { return fit };
        let runs = settings["runs"].as_array_mut().into_iter().flatten();
        let stages = runs
            .filter(|run| run["training"]["updates"].is_null())
            .filter_map(|run| run.get_mut("then")?.as_array_mut());
        for stage in stages.flatten() {
            stage["at"] = stage["at"].as_u64().map(|at| at * new / old).into();
        }
        self.changed(&fit, "runs", Some(&settings["runs"]), f64::INFINITY).unwrap_or(fit)
    }

    /// Real numbers are unbounded, so a rate that suited another model or scale can ruin the first updates.
    fn with_stable_rate(&self, mut fit: Fit) -> Fit {
        let is_unchanged =
            ["model", "data"].iter().all(|group| fit.document.given()[group] == self.away.home[group]);
        if is_unchanged || self.is_imposed(&fit, RATE) {
            return fit;
        }
        for _ in 0..MAX_RATE_CUTS {
            let rate = path::get(fit.document.given(), RATE).and_then(Value::as_f64);
            let Some(rate) = rate.filter(|_| fit.lab.as_ref().is_some_and(fails_at_once)) else { break };
            // Through text, so that a tenth of 0.07 is 0.007 exactly as it is written.
            let tenth = format!("{:.1e}", rate / 10.0).into();
            fit = self.changed(&fit, RATE, Some(&tenth), f64::INFINITY).unwrap_or(fit);
        }
        fit
    }

    fn with_sweep_and_labels(&self, fit: Fit, places: &[Option<usize>]) -> Result<Document, Refusal> {
        let earlier = places.iter().zip(items(&self.away.runs)).filter(|(place, _)| place.is_some());
        let earlier: Vec<Value> = earlier.map(|(_, run)| run.clone()).collect();
        let limit = self.limit(&fit, "sweep").max(self.trials.current_cost());
        let document = runs::without_false_labels(fit.document, &earlier)?;
        let moved = |target: &str| match path::run_of(target) {
            Some((run, rest)) => Some(format!("runs[{}]{rest}", (*places.get(run)?)?)),
            None => Some(target.into()),
        };
        let axes = items(&self.away.wanted["sweep"]).iter();
        let axes = axes.filter_map(|axis| sweeps::redirected(&document, axis, moved)).collect();
        let works = |swept: &Document| {
            self.trials.run(swept).is_ok_and(|lab| lab.is_none_or(|lab| cost(&lab) <= limit))
        };
        Ok(sweeps::restore(document, axes, works))
    }
}

fn keys_of(objects: &[&Value]) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for key in objects.iter().filter_map(|object| object.as_object()).flat_map(Object::keys) {
        if !keys.contains(key) {
            keys.push(key.clone());
        }
    }
    keys
}

/// A run as it is, then without each of its settings in turn, then as its rule alone. None if its rule is not allowed.
fn versions(run: &Value, is_allowed: impl Fn(&Value) -> bool) -> Vec<Value> {
    if !is_allowed(run) {
        return Vec::new();
    }
    let mut run = run.clone();
    if let Some(stages) = run.get_mut("then").and_then(Value::as_array_mut) {
        stages.retain(&is_allowed);
    }
    let own_training = keys_of(&[&run["training"]]).into_iter().map(|key| path::child("training", &key));
    let settings = own_training.chain(keys_of(&[&run])).filter(|key| key != "rule" && key != "label");
    let without = |setting: String| {
        let mut run = run.clone();
        path::remove(&mut run, &setting);
        run
    };
    let fewer: Vec<Value> = settings.map(without).collect();
    let alone = json!({ "rule": run["rule"] });
    [vec![run], fewer, vec![alone]].concat()
}
