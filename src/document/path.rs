//! Paths into a document, such as `runs[1].training.rate`. `runs.1.training.rate` is the same.

use crate::Refusal;
use crate::refusal::refuse;
use crate::setting::{Setting, reachable};
use crate::text::clipped;
use serde_json::Value;

/// No setting lies deeper, and a deeper tree could exhaust the stack.
const MAX_PARTS: usize = 8;

pub fn parts(path: &str) -> impl Iterator<Item = &str> {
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
    parts(path).filter(|part| !is_index(part)).map_while(step).collect()
}

/// Whether a part of a path names one item of a list, or in a sweep several.
pub fn is_index(part: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_digit())
}

/// Sets a path, or with `None` removes it. A path that cannot exist is left for the checks to refuse.
pub fn put(root: &mut Value, path: &str, value: Option<&Value>) {
    match value {
        Some(value) => drop(entry(root, path).map(|place| *place = value.clone())),
        None => remove(root, path),
    }
}

/// Makes `to` agree with `from` at one path.
pub fn copy(from: &Value, to: &mut Value, path: &str) {
    put(to, path, get(from, path));
}

/// The run that a path lies in, and the rest of the path from its first dot.
pub fn run_of(path: &str) -> Option<(usize, &str)> {
    let (index, rest) = path.strip_prefix("runs[")?.split_once(']')?;
    Some((index.parse().ok()?, rest))
}

/// The key that a sweep's path such as `runs.k` names in every run.
pub fn in_every_run(path: &str) -> Option<&str> {
    path.strip_prefix("runs.").filter(|key| key.starts_with(|first: char| first.is_ascii_lowercase()))
}

/// Where a path leads once `item` has been taken out of its list. `None` if it lay inside the item.
pub fn after_removing(path: &str, item: &str) -> Option<String> {
    let places = || {
        let (list, removed) = item.strip_suffix(']')?.rsplit_once('[')?;
        let (index, rest) = path.strip_prefix(list)?.strip_prefix('[')?.split_once(']')?;
        Some((list, removed.parse::<usize>().ok()?, index.parse::<usize>().ok()?, rest))
    };
    match places() {
        Some((_, removed, index, _)) if index == removed => None,
        Some((list, removed, index, rest)) if index > removed => Some(format!("{list}[{}]{rest}", index - 1)),
        _ => Some(path.into()),
    }
}

/// Empty for anything but a list.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Adds to a list, and gives the new item's path.
pub fn append(settings: &mut Value, list: &str, item: Value) -> Result<String, Refusal> {
    let path = format!("{list}[{}]", get(settings, list).map_or(0, |list| items(list).len()));
    *entry(settings, &path)? = item;
    Ok(path)
}
