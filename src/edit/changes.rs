//! What an edit changed without being asked, found by comparing the experiment before and after.

use super::draft::Draft;
use super::runs;
use super::subject::Subject;
use crate::document::path::items;
use crate::document::{Document, Wording, path};
use crate::text::plain;
use serde_json::Value;

/// A sentence for each change.
pub fn list(before: &Document, draft: &Draft) -> Vec<String> {
    let comparison = Comparison {
        before,
        after: &draft.document,
        old: Wording::of(before),
        new: Wording::of(&draft.document),
        places: runs::places(before, draft),
        draft,
    };
    [comparison.settings(), comparison.runs(), comparison.sweep()].concat()
}

struct Comparison<'a> {
    before: &'a Document,
    after: &'a Document,
    old: Wording<'a>,
    new: Wording<'a>,
    places: Vec<Option<usize>>,
    draft: &'a Draft,
}

/// The paths below `root` that hold a value, in any of these trees. A list of numbers is one value.
fn leaves(trees: &[Option<&Value>], root: &str, found: &mut Vec<String>) {
    for tree in trees.iter().flatten() {
        match tree {
            Value::Object(keys) => {
                keys.iter().for_each(|(key, value)| leaves(&[Some(value)], &path::child(root, key), found));
            }
            Value::Array(list) if list.iter().any(Value::is_object) => {
                list.iter()
                    .enumerate()
                    .for_each(|(index, item)| leaves(&[Some(item)], &format!("{root}[{index}]"), found));
            }
            _ if found.iter().any(|known| known == root) => {}
            _ => found.push(root.into()),
        }
    }
}

impl Comparison<'_> {
    fn was_asked(&self, setting: &str) -> bool {
        self.draft.asked.iter().any(|asked| path::within(setting, asked))
    }

    /// About one setting, which may have moved from `from` to `to`.
    fn sentence(&self, from: &str, to: &str) -> Option<String> {
        let [old, new] =
            [(self.before, from), (self.after, to)].map(|(document, at)| path::get(document.filled(), at));
        let was_given = path::get(self.before.given(), from).is_some();
        let is_given = path::get(self.after.given(), to).is_some();
        match (old, new) {
            _ if old == new || self.was_asked(to) || !was_given && !is_given => None,
            (Some(old), Some(new)) => Some(format!(
                "{}: {} → {}.",
                self.old.name(from),
                self.old.value(from, old),
                self.new.value(to, new)
            )),
            (Some(old), None) if was_given => {
                Some(format!("Dropped: {} ({}).", self.old.name(from), self.old.value(from, old)))
            }
            (None, Some(new)) if is_given => {
                Some(format!("{}: {}.", self.new.name(to), self.new.value(to, new)))
            }
            _ => None,
        }
    }

    fn settings(&self) -> Vec<String> {
        let (old, new) = (self.before.given(), self.after.given());
        let mut settings = Vec::new();
        leaves(&[Some(old), Some(new)], "", &mut settings);
        settings.retain(|setting| !["runs", "sweep"].iter().any(|list| path::within(setting, list)));
        let mut sentences = Vec::new();
        if Subject::Data.choice_in(old) != Subject::Data.choice_in(new) {
            // A data set's own settings come and go with it.
            settings.retain(|setting| !path::within(setting, "data"));
            let name = |wording: &Wording, settings: &Value| match Subject::Data.choice_in(settings) {
                Value::Null => "your own".into(),
                name => wording.value(&Subject::Data.path(), name),
            };
            let was_asked = self.draft.asked.iter().any(|asked| path::within(asked, "data"));
            if !was_asked || Subject::Data.choice_in(old).is_null() {
                sentences.push(format!("Data: {} → {}.", name(&self.old, old), name(&self.new, new)));
            }
        }
        if Subject::Model.choice_in(old) != Subject::Model.choice_in(new) {
            // What only the new model has is part of choosing it.
            settings.retain(|setting| {
                !path::within(setting, "model") || path::get(self.before.filled(), setting).is_some()
            });
        }
        sentences.extend(settings.iter().filter_map(|setting| self.sentence(setting, setting)));
        sentences
    }

    fn runs(&self) -> Vec<String> {
        let (old, new) = (items(&self.before.given()["runs"]), items(&self.after.given()["runs"]));
        let mut sentences = Vec::new();
        for (run, (settings, place)) in old.iter().zip(&self.places).enumerate() {
            let name = self.old.run(run);
            let Some(place) = *place else {
                sentences.extend(self.draft.is_rebuilt.then(|| format!("The run {name} was removed.")));
                continue;
            };
            let (from, to) = (format!("runs[{run}]"), format!("runs[{place}]"));
            let lost_a_stage = self.draft.removed.iter().any(|item| path::within(item, &from));
            let mut keys = Vec::new();
            leaves(&[Some(settings), new.get(place)], "", &mut keys);
            keys.retain(|key| key != "label" && !(lost_a_stage && path::within(key, "then")));
            sentences.extend(
                keys.iter().filter_map(|key| self.sentence(&path::child(&from, key), &path::child(&to, key))),
            );
            if settings["label"] != new[place]["label"] && !self.was_asked(&path::child(&to, "label")) {
                sentences.push(format!("{name} is now called {}.", self.new.run(place)));
            }
        }
        let added =
            (0..new.len()).filter(|&place| self.draft.is_rebuilt && !self.places.contains(&Some(place)));
        sentences.extend(added.map(|place| format!("The run {} was added.", self.new.run(place))));
        sentences
    }

    fn sweep(&self) -> Vec<String> {
        let mut edits = self.draft.asked.iter().chain(&self.draft.removed);
        if edits.clone().count() == 1 && edits.all(|edit| path::within(edit, "sweep")) {
            return Vec::new();
        }
        let (mut sentences, mut new) = (Vec::new(), self.after.sweep_axes());
        for (swept, values) in self.before.sweep_axes() {
            let targets = self.before.targets(&swept);
            let moved: Vec<_> =
                targets.iter().filter_map(|target| runs::moved(target, &self.places, self.draft)).collect();
            let is_it = |(other, _): &(String, _)| {
                path::in_every_run(other).is_some() && *other == swept
                    || self.after.targets(other).iter().any(|target| moved.contains(target))
            };
            let name = self.old.name(&swept);
            match new.iter().position(is_it).map(|axis| new.remove(axis).1) {
                None => sentences.push(format!("The sweep no longer varies {name}.")),
                Some(kept) if kept != values => {
                    sentences.push(format!("The sweep varies {name} over {}.", plain(&kept.into())));
                }
                Some(_) => {}
            }
        }
        sentences.extend(new.iter().map(|(swept, _)| format!("The sweep varies {}.", self.new.name(swept))));
        sentences
    }
}
