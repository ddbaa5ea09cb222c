//! A run's name.

use crate::catalogue::{RUN, STAGE, StageSpec};
use crate::setting::{InLabel, Setting, reachable};
use crate::text::{grouped, plain};
use serde_json::Value;

/// Its own label, or else its rule and whatever else it sets for itself. A stage that is never reached is left out.
pub fn of_run(given: &Value, stages: &[StageSpec]) -> String {
    if let Some(label) = given["label"].as_str() {
        return label.into();
    }
    let mut parts = vec![stages[0].rule.name()];
    describe(given, RUN, &mut parts);
    for (pair, given) in stages.windows(2).zip(given["then"].as_array().into_iter().flatten()) {
        if pair[1].at >= stages[0].training.updates.max(1) {
            break;
        }
        let mut changes =
            Vec::from_iter(Some(pair[1].rule.name()).filter(|name| *name != pair[0].rule.name()));
        describe(given, STAGE, &mut changes);
        let change =
            if changes.is_empty() { "forked".into() } else { format!("then {}", changes.join(", ")) };
        parts.push(format!("{change} at {}", grouped(pair[1].at)));
    }
    parts.join(", ")
}

fn describe(given: &Value, settings: &'static [Setting], parts: &mut Vec<String>) {
    let settings = reachable(settings);
    for (key, value) in given.as_object().into_iter().flatten() {
        let Some(setting) = settings.iter().find(|setting| setting.key == key) else { continue };
        let words = key.replace('_', " ");
        match (setting.in_label, value) {
            (InLabel::Omitted, _) => {}
            (InLabel::Symbol(symbol), _) => parts.push(format!("{symbol} = {}", plain(value))),
            (InLabel::Value, _) => parts.push(plain(value)),
            (InLabel::Words(words), _) => {
                let mut choices = setting.kind.choices(None).into_iter().zip(words);
                parts.extend(
                    choices.find(|(choice, _)| value == choice.name).map(|(_, words)| words.to_string()),
                );
            }
            (InLabel::KeyAndValue, Value::Object(_)) => describe(value, setting.kind.members(), parts),
            (InLabel::KeyAndValue, Value::Array(items)) => parts.push(format!("{} {words}", items.len())),
            (InLabel::KeyAndValue, Value::Bool(on)) => {
                parts.push(if *on { words } else { format!("not {words}") })
            }
            (InLabel::KeyAndValue, _) => parts.push(format!("{words} {}", plain(value))),
        }
    }
}
