//! Paths into a document, such as `runs[1].training.rate`. `runs.1.training.rate` is the same.

use crate::Refusal;
use crate::refusal::refuse;
use crate::setting::{Setting, reachable};
use crate::text::clipped;
use serde_json::Value;

/// No setting lies deeper, and a deeper tree could exhaust the stack.
const MAX_PARTS: usize = 8;

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|part| !part.is_empty())
}

pub fn child(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

/// The form that messages use.
pub fn canonical(path: &str) -> String {
    parts(path).fold(String::new(), |path, part| match part.parse::<usize>() {
        Ok(index) => format!("{path}[{index}]"),
        Err(_) => child(&path, part),
    })
}

/// Whether `path` is `ancestor` or lies inside it.
pub fn within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

fn pointer(path: &str) -> String {
    parts(path).flat_map(|part| ["/", part]).collect()
}

pub fn get<'a>(root: &'a Value, path: &str) -> Option<&'a Value> {
    root.pointer(&pointer(path))
}

/// The place of a path, made if need be. A list grows only by its next item.
pub fn entry<'a>(root: &'a mut Value, path: &str) -> Result<&'a mut Value, Refusal> {
    let unknown = || Refusal(format!("{} is not the path of a setting", clipped(path)));
    if !(1..=MAX_PARTS).contains(&parts(path).count()) {
        return Err(unknown());
    }
    let mut place = root;
    for part in parts(path) {
        let index = part.parse::<usize>().ok();
        if place.is_null() {
            *place =
                if index.is_some() { Value::Array(Vec::new()) } else { Value::Object(Default::default()) };
        }
        place = match (place, index) {
            (Value::Array(items), Some(index)) => {
                if index > items.len() {
                    refuse!("{} skips item {}; lists count from 0, without gaps", clipped(path), items.len());
                }
                items.resize(items.len().max(index + 1), Value::Null);
                &mut items[index]
            }
            (Value::Object(keys), None) => keys.entry(part).or_insert(Value::Null),
            _ => return Err(unknown()),
        };
    }
    Ok(place)
}

/// Removes a key or a list's item, if it is there.
pub fn remove(root: &mut Value, path: &str) {
    let pointer = pointer(path);
    let Some((parent, last)) = pointer.rsplit_once('/') else { return };
    match (root.pointer_mut(parent), last.parse::<usize>()) {
        (Some(Value::Array(items)), Ok(index)) if index < items.len() => drop(items.remove(index)),
        (Some(Value::Object(keys)), _) => drop(keys.shift_remove(last)),
        _ => {}
    }
}

/// The settings that a path passes through, as far as it names any.
pub fn settings_along(mut settings: &'static [Setting], path: &str) -> Vec<&'static Setting> {
    let step = |key: &str| {
        let setting = reachable(settings).into_iter().find(|setting| setting.key == key)?;
        settings = setting.kind.members();
        Some(setting)
    };
    parts(path).filter(|part| part.parse::<usize>().is_err()).map_while(step).collect()
}
